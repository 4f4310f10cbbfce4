import { existsSync, statSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import type { Entrant } from '../../arena/index.ts';
import { getBotNames } from '../../bots/index.ts';
import { type AnyGame, GridplayError } from '../../core/index.ts';

/** Parses the value of a `--bot` flag. An integration is imported only if the flag uses it. */
export async function parseEntrant(game: AnyGame, text: string): Promise<Entrant> {
  if (/^https?:/i.test(text)) {
    return (await import('../../integrations/battlesnake/driver.ts')).createBattlesnakeEntrant(text);
  }
  if (!/^cmd:/i.test(text)) return parseLocalBot(game, text);
  const command = splitCommandLine(text.slice('cmd:'.length));
  if (!command[0]) throw new GridplayError('bad-usage', '"cmd:" must be followed by a program.');
  return (await import('../../integrations/engine-protocol/driver.ts')).createEngineEntrant(command, {
    name: text,
  });
}

/** Parses the name of a built-in bot or the path of a bot module. */
export function parseLocalBot(game: AnyGame, text: string): Entrant {
  const names = getBotNames(game);
  // `getBotNames` may omit mcts. It is still accepted: it either plays or throws an error that gives the reason.
  const name = [...names, 'mcts'].find((known) => known.toLowerCase() === text.toLowerCase());
  if (name) return { name };
  if (existsSync(text) && statSync(text).isFile()) return { name: text, module: pathToFileURL(text).href };
  throw new GridplayError(
    'unknown-bot',
    `"${text}" is neither a bot that can play ${game.title} (${names.join(', ')}) nor a file.`,
  );
}

const ARGUMENT_PATTERN = /(?:"[^"]*"|'[^']*'|[^\s"'])+/g;

/** Splits at spaces outside quotes. There is no shell: `$`, `*`, `;` and `\` are ordinary characters. */
export function splitCommandLine(text: string): string[] {
  if (text.replace(ARGUMENT_PATTERN, '').trim() !== '') {
    throw new GridplayError('bad-usage', `A quote is never closed in: ${text}`);
  }
  return (text.match(ARGUMENT_PATTERN) ?? []).map((argument) =>
    argument.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'),
  );
}
