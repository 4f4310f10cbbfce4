import type { LeaderboardKind } from '../../protocol/reports.ts';

export interface BoardName {
  readonly game: string;
  readonly preset: string;
  readonly kind: LeaderboardKind;
}

export const NEW_RATING = 1500;

const DAY_MS = 86_400_000;
/** 1 January 1970 was a Thursday. */
const DAYS_AFTER_MONDAY_AT_EPOCH = 3;

/** A leaderboard's key in the store: of all time, or of the week that holds `date`, from Monday in UTC. */
export function getBoardKey({ game, preset, kind }: BoardName, date?: number): string {
  if (date === undefined) return `${game} ${preset} ${kind}`;
  const day = Math.floor(date / DAY_MS);
  const monday = new Date((day - ((day + DAYS_AFTER_MONDAY_AT_EPOCH) % 7)) * DAY_MS);
  return `${game} ${preset} ${kind} ${monday.toISOString().slice(0, 10)}`;
}

export function isScoreBoard(key: string): boolean {
  return / score( [\d-]+)?$/.test(key);
}
