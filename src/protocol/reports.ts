import type { Seat } from '../core/index.ts';

export type LeaderboardKind = 'rating' | 'wins' | 'score';

export interface RatingChange {
  readonly before: number;
  readonly after: number;
  /** The gain is against new accounts only, and is credited when one of them has played other opponents. */
  readonly held?: true;
}

export interface GameInfo {
  readonly id: string;
  readonly title: string;
  readonly version: number;
  readonly realTime: boolean;
  readonly bots: readonly string[];
  readonly presets: readonly PresetInfo[];
}

/** The files that a browser may load for a hosted game, as paths on the server. */
export interface GameCode {
  /** A module whose default export is the game. */
  readonly rules?: string;
  /** A module whose default export is its board. */
  readonly board?: string;
  readonly style?: string;
  /**
   * The reasons why files are missing. Present only in development, where the page reloads when this object
   * changes.
   */
  readonly problems?: readonly string[];
}

/** A spectator's view of one step, for replaying a match without its rules. */
export interface ReplayFrame {
  readonly view: unknown;
  readonly active: readonly Seat[];
  readonly events: readonly { readonly event: unknown; readonly text?: string }[];
  readonly tickMs?: number;
}

export interface PresetInfo {
  readonly name: string;
  readonly title: string;
  readonly seats: { readonly min: number; readonly max: number; readonly default: number };
  readonly leaderboards: readonly LeaderboardKind[];
}
