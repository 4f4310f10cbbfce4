import { registerHooks, setSourceMapsSupport } from 'node:module';
import { type AnyGame, GridplayError, getErrorMessage } from '../core/index.ts';
import { load, locateSyntaxError, resolve } from './module-hooks.ts';

const PACKAGE_URL = new URL('..', import.meta.url).href;

let hasHooks = false;

/** Imports a user's module by URL, whether it is written in JavaScript or TypeScript. */
export async function importModule(url: string): Promise<Record<string, unknown>> {
  try {
    if (!hasHooks && !isBuiltInModule(url)) installHooks();
    const module = await import(url);
    // CommonJS that was transpiled from an ES module nests its exports under `default`.
    return module.default?.__esModule ? module.default : module;
  } catch (error) {
    const message = (error instanceof SyntaxError && locateSyntaxError()) || getErrorMessage(error);
    throw new GridplayError('unloadable-module', `Cannot load ${url}: ${message}`, { cause: error });
  }
}

/** Loads a game by its `module` and `id`, such as in a worker thread. */
export async function importGame(module: string, id: string): Promise<AnyGame> {
  const game = findExportedGames(await importModule(module)).find((candidate) => candidate.id === id);
  if (game) return game;
  throw new GridplayError('unknown-game', `${module} does not export the game "${id}".`);
}

/** Returns the games that `module` exports, its default export first. */
export function findExportedGames(module: Record<string, unknown>): AnyGame[] {
  const exported = new Set([module.default, ...Object.values(module)]);
  return [...exported].filter(
    (value): value is AnyGame =>
      typeof value === 'object' && value !== null && 'id' in value && 'rules' in value,
  );
}

/** Whether a module is part of Gridplay, as a built-in game is. */
export function isBuiltInModule(url: string): boolean {
  return url.startsWith(PACKAGE_URL);
}

/** The source maps give stack traces the line numbers of users' TypeScript files. */
function installHooks(): void {
  setSourceMapsSupport(true);
  registerHooks({ resolve, load });
  hasHooks = true;
}
