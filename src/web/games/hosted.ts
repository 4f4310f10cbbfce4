import type { GameCode, GameInfo, ReplayFrame } from '../../client/index.ts';
import { GridplayError } from '../../core/errors.ts';
import type { Stats, StatsPeriod } from '../../protocol/stats.ts';
import { addBasePath } from '../shell/router.ts';
import { readStored, writeStored } from '../shell/storage.ts';

/** The title from the last `fetchHostedGames` call, so that a page can render before the next response. */
export function getCachedTitle(id: string): string | undefined {
  return readStored(`title.${id}`);
}

/** Lists the server's games over HTTP, without opening a WebSocket or creating a guest. */
export async function fetchHostedGames(): Promise<GameInfo[]> {
  const games = await fetchJson<GameInfo[]>('/api/games');
  for (const { id, title } of games) writeStored(`title.${id}`, title);
  return games;
}

export function fetchGameCode(id: string): Promise<GameCode> {
  return fetchJson(`/api/games/${encodeURIComponent(id)}/code`);
}

export function fetchReplayFrames(match: string): Promise<ReplayFrame[]> {
  return fetchJson(`/api/matches/${match}/views`);
}

export function fetchStats(
  game: string,
  preset: string | undefined,
  period: StatsPeriod,
  signal: AbortSignal,
): Promise<Stats> {
  return fetchJson(
    `/api/stats/${game}?${new URLSearchParams({ period, ...(preset && { preset }) })}`,
    signal,
  );
}

export async function fetchHostedGame(id: string): Promise<GameInfo> {
  const gameInfo = (await fetchHostedGames()).find((game) => game.id === id);
  if (!gameInfo) throw new GridplayError('unknown-game', `There is no game "${id}" here.`);
  return gameInfo;
}

export function getHostedPresetTitle(
  games: readonly GameInfo[],
  { game, preset }: { game: string; preset?: string },
): string {
  const presets = games.find(({ id }) => id === game)?.presets;
  return presets?.find(({ name }) => name === preset)?.title ?? preset ?? 'House rules';
}

async function fetchJson<T>(path: string, signal?: AbortSignal): Promise<T> {
  const response = await fetch(addBasePath(path), { signal }).catch(() => undefined);
  const body = await response?.json().catch(() => undefined);
  if (response?.ok && body) return body;
  throw new GridplayError(body?.code ?? 'unreachable', body?.message ?? 'The server does not answer.');
}
