import type { Command } from 'commander';
import { collectValues, createIntegerParser } from '../input.ts';
import type { ArenaFlags } from './run.ts';

const BOT_HELP = `
A bot is one of:
  NAME              a built-in bot, such as random or mcts
  FILE              your own module, in JavaScript or TypeScript
  'cmd:PROGRAM …'   a Jungle engine that speaks the line protocol
  http://HOST:PORT  a Battlesnake server

Examples:
  gridplay arena jungle --bot ./my-bot.js --bot mcts --ms 50 --opening 4
  gridplay arena snake --bot perfect --options '{"preset":"plain"}' --games 20`;

export function addArenaCommand(program: Command): void {
  program
    .command('arena')
    .description('Play bots against bots')
    .argument('<game>', 'a built-in game, or the path of a module')
    .requiredOption('--bot <bot>', 'a bot; repeat it for each', collectValues)
    .option('--games <n>', 'games to play (default: 100)', createIntegerParser(1))
    .option('--seed <seed>', 'repeats a run (default: a fresh one)')
    .option('--options <json|file>', "the game's options")
    .option('--board <file>', 'a board file')
    .option(
      '--seats <n>',
      'seats in a game (default: one a bot, as far as the game allows)',
      createIntegerParser(1),
    )
    .option('--ms <n>', 'thinking time for a move', createIntegerParser(1))
    .option('--nodes <n>', 'search limit for a move; repeatable, unlike --ms', createIntegerParser(1))
    .option('--opening <n>', 'random steps that open each pair of games', createIntegerParser(0))
    .option(
      '--max-steps <n>',
      'a longer game is a draw (default: 20000, or 2000000 alone)',
      createIntegerParser(1),
    )
    .option('--hang-ms <n>', 'a slower move forfeits (default: 5000 plus twice --ms)', createIntegerParser(1))
    .option('--threads <n>', 'games at once (default: all cores)', createIntegerParser(1))
    .option('--records <dir>', 'save the record of every game here')
    .option('--json', 'print the result as JSON')
    .addHelpText('after', BOT_HELP)
    .action(async (game: string, flags: ArenaFlags) =>
      (await import('./run.ts')).runArenaCommand(game, flags),
    );
}
