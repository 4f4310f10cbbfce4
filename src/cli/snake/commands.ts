import { type Command, InvalidArgumentError } from 'commander';
import { SERVER_DEFAULTS } from '../../integrations/battlesnake/defaults.ts';
import type { BattlesnakeServerSettings } from '../../integrations/battlesnake/index.ts';
import { createIntegerParser } from '../input.ts';
import { print, printError } from '../output.ts';

interface BattlesnakeFlags extends BattlesnakeServerSettings {
  readonly bot: string;
  readonly margin: number;
}

export function addSnakeCommands(program: Command): void {
  program
    .command('battlesnake')
    .description('Serve a Snake bot over the Battlesnake HTTP API')
    .option('--bot <bot>', 'a built-in bot, or the path of your own module', SERVER_DEFAULTS.bot)
    .option('--port <n>', 'the port; 0 picks one', createIntegerParser(0, 65_535), SERVER_DEFAULTS.port)
    .option('--host <address>', 'the address to listen on', SERVER_DEFAULTS.host)
    .option(
      '--ms <n>',
      'the most time to think (default: the timeout less the margin)',
      createIntegerParser(1),
    )
    .option(
      '--margin <ms>',
      'time left for the network, at most half the timeout',
      createIntegerParser(10),
      SERVER_DEFAULTS.marginMs,
    )
    .option('--threads <n>', 'moves at once (default: one a core, from 4 to 16)', createIntegerParser(1, 256))
    .option('--author <name>', 'your Battlesnake user name')
    .option('--color <hex>', "the snake's colour", parseHexColor, SERVER_DEFAULTS.color)
    .option('--head <name>', "the snake's head", SERVER_DEFAULTS.head)
    .option('--tail <name>', "the snake's tail", SERVER_DEFAULTS.tail)
    .action(runBattlesnake);
}

async function runBattlesnake({ margin, ...flags }: BattlesnakeFlags): Promise<void> {
  const [{ serveBattlesnake }, { snake }, { parseLocalBot }] = await Promise.all([
    import('../../integrations/battlesnake/server.ts'),
    import('../../games/snake/index.ts'),
    import('../arena/entrant.ts'),
  ]);
  const bot = parseLocalBot(snake, flags.bot);
  const { url } = await serveBattlesnake({ ...flags, bot, marginMs: margin, onWarning: printError });
  print(`${bot.name} is a Battlesnake at ${url}`);
}

function parseHexColor(text: string): string {
  if (/^#?[0-9a-f]{6}$/i.test(text)) return `#${text.slice(-6)}`;
  throw new InvalidArgumentError('It must be six hexadecimal digits, such as 2e9e5b.');
}
