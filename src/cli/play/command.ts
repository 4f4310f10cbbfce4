import { type Command, InvalidArgumentError, Option } from 'commander';
import type { ClockSettings } from '../../client/index.ts';
import { builtInGames } from '../games.ts';
import { collectValues, createIntegerParser } from '../input.ts';
import type { PlayFlags } from './flags.ts';

const HELP_EXAMPLES = `
Examples:
  gridplay play GAME --name Ann --name Bob    two people at one keyboard
  gridplay play GAME --clock 5+3              5 minutes each, and 3 s more a move
  gridplay play GAME --watch                  bots only
  gridplay play GAME --resume                 go on with the match you left
  gridplay play GAME --server URL --seats 2   open a table, and get a link
  gridplay play URL/t/ID                      join it

In a match, type "help". Piped input is one action a line, or one tick a line.`;

export function addPlayCommand(program: Command): void {
  const games = Object.keys(builtInGames).join(', ');
  program
    .command('play')
    .description('Play in the terminal, here or on a server')
    .argument('[game]', `${games}, the path of a game's module, or a table's link`)
    .optionsGroup('Rules:')
    .option('--preset <name>', "one of the game's named sets of rules")
    .option('--options <json>', "the game's options, as JSON text or a file")
    .option('--board <file>', 'a board file')
    .option('--clock <time>', 'minutes+increment such as 5+3, or seconds a move such as 30s', parseClock)
    .optionsGroup('Players:')
    .option('--bot <name>', 'a bot to play against; repeat it for more', collectValues)
    .option('--name <name>', 'your name; repeat it for each person at the keyboard', collectValues)
    .option('--seats <n>', 'how many play in all', createIntegerParser(1, 1000))
    .option('--humans <n>', 'how many of them are at this keyboard', createIntegerParser(0, 1000))
    .option('--seat <n>', 'which seat is yours, counting from 0', createIntegerParser(0, 999))
    .addOption(
      new Option('--watch [table]', 'watch bots play, or a table by its id or link').conflicts([
        'humans',
        'seat',
        'join',
        'quick',
      ]),
    )
    .optionsGroup('On this machine:')
    .option('--seed <seed>', 'the same dice, food and bot luck each time')
    .option('--think <ms>', "a bot's time for a move", createIntegerParser(1, 3_600_000))
    .option('--nodes <n>', "limit a bot's search by size, which is repeatable", createIntegerParser(1))
    .option('--speed <factor>', 'run this many times as fast, such as 0.5 or 10', parseSpeed)
    .option('--resume [file]', 'go on with a saved match; by default the last one you left')
    .optionsGroup('On a server:')
    .option('--server <url>', 'open a table there')
    .option('--join <table>', 'take a seat at a table, by its id or link')
    .addOption(new Option('--quick', 'get matched with whoever is waiting').conflicts('join'))
    .option('--listed', 'make the new table and its replay public; otherwise only its link leads to them')
    .option('--unrated', 'keep the match off the ratings and leaderboards')
    .option('--resign', "resign at the link's table without opening it")
    .optionsGroup('Output:')
    .option('--save <file>', "keep the match's record in this file")
    .option('--force', 'let --save replace a file that exists')
    .option('--plain', 'print lines instead of taking over the screen')
    .option('--json', 'print only the final state, as JSON')
    .addHelpText('after', HELP_EXAMPLES)
    .action(async (game: string | undefined, flags: PlayFlags) =>
      (await import('./play.ts')).runPlayCommand(game, flags),
    );
}

function parseSpeed(text: string): number {
  const speed = Number(text);
  if (speed >= 0.1 && speed <= 1000) return speed;
  throw new InvalidArgumentError('It must be a number from 0.1 to 1000.');
}

function parseClock(text: string): ClockSettings {
  const [, amount, perMove, increment = 0] = /^(\d+(?:\.\d+)?)(?:(s)|\+(\d+))?$/i.exec(text.trim()) ?? [];
  if (!(Number(amount) > 0)) throw new InvalidArgumentError('Write it as 5+3, 10 or 30s.');
  return perMove
    ? { perMoveMs: Math.round(Number(amount) * 1000) }
    : { initialMs: Math.round(Number(amount) * 60_000), incrementMs: Number(increment) * 1000 };
}
