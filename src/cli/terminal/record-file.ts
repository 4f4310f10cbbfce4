import { type AnyGame, GridplayError, type MatchRecord, parseRecord } from '../../core/index.ts';
import { quoteValue } from '../../core/json.ts';
import { builtInGames } from '../games.ts';
import { readJson } from '../input.ts';

export function readRecord(path: string): MatchRecord {
  return parseRecord(readJson(path));
}

/** An id from a file or a server is never treated as a path: only the user may choose code to run. */
export async function loadBuiltInGame(id: string): Promise<AnyGame | undefined> {
  return Object.hasOwn(builtInGames, id) ? builtInGames[id].load() : undefined;
}

export async function loadRecordGame({ game: id }: MatchRecord, advice: string): Promise<AnyGame> {
  const game = await loadBuiltInGame(id);
  if (game) return game;
  throw new GridplayError(
    'unknown-game',
    `The record is of ${quoteValue(id)}, which is not built in. ${advice}`,
  );
}
