import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type AnyGame, GridplayError } from '../core/index.ts';
import { readOptions, readText } from './input.ts';

interface GameSetup {
  readonly options: object;
  /** The players' names, if a board file lists them. */
  readonly names?: readonly string[];
}

interface GameLoader {
  load(): Promise<AnyGame>;
  /** Parses the text of a `--board` file. `overrides` is the value of `--options`. */
  readBoard(text: string, path: string, overrides: object): Promise<GameSetup>;
}

/** Each game is imported on first use, which keeps startup short. */
export const builtInGames: Readonly<Record<string, GameLoader>> = {
  snake: {
    load: async () => (await import('../games/snake/index.ts')).snake,
    readBoard: async (text) => ({
      options: { maze: (await import('../games/snake/index.ts')).parseMaze(text) },
    }),
  },
  ladders: {
    load: async () => (await import('../games/ladders/index.ts')).ladders,
    readBoard: async (text, path, overrides) =>
      (await import('../games/ladders/index.ts')).parseBoard(text, path, overrides),
  },
  jungle: {
    load: async () => (await import('../games/jungle/index.ts')).jungle,
    readBoard: async (text, path) =>
      (await import('../games/jungle/variant/file.ts')).readVariant(text, path),
  },
};

/** Loads a built-in game by name, or the game that a module exports. */
export async function loadGame(nameOrPath: string): Promise<AnyGame> {
  const name = nameOrPath.toLowerCase();
  if (Object.hasOwn(builtInGames, name)) return builtInGames[name].load();
  if (!existsSync(nameOrPath)) {
    const names = Object.keys(builtInGames).join(', ');
    throw new GridplayError(
      'unknown-game',
      `"${nameOrPath}" is neither a built-in game (${names}) nor a file.`,
    );
  }
  const { findExportedGames, importModule } = await import('../loader/import-module.ts');
  const module = pathToFileURL(resolve(nameOrPath)).href;
  const [game] = findExportedGames(await importModule(module));
  if (!game) throw new GridplayError('unknown-game', `${nameOrPath} exports no game.`);
  return { ...game, module };
}

/** Merges the options from `--board` and `--options`. `--options` takes precedence. */
export async function readSetup(
  game: AnyGame,
  flags: { board?: string; options?: string },
): Promise<GameSetup> {
  const options = readOptions(flags.options);
  if (flags.board === undefined) return { options };
  if (!Object.hasOwn(builtInGames, game.id)) {
    throw new GridplayError('bad-usage', `${game.title} has no board files. Use --options.`);
  }
  const board = await builtInGames[game.id].readBoard(readText(flags.board), flags.board, options);
  return { ...board, options: { ...board.options, ...options } };
}
