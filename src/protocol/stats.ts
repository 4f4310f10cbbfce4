export const STATS_PERIODS = ['all', 'month', 'day'] as const;

/** All time, the last 30 days, or the last 24 hours. */
export type StatsPeriod = (typeof STATS_PERIODS)[number];

/** The response of `/api/stats/:game`. docs/events.md documents each field. */
export interface Stats {
  readonly game: string;
  readonly preset?: string;
  readonly period: StatsPeriod;
  /** When it was read, in milliseconds since 1970. */
  readonly asOf: number;
  /** Whether every match saved by then was counted. Null where only Kafka feeds the analytics. */
  readonly caughtUp: boolean | null;
  /** Across all games. */
  readonly playersOnline: number;
  readonly matches: MatchCounts;
  readonly length: { readonly steps: Distribution; readonly ms: Distribution };
  readonly waitMs: { readonly queue: Distribution; readonly table: Distribution };
  readonly winsBySeat: readonly SeatWins[];
  /** How many matches ended for each reason. */
  readonly endings: Readonly<Record<string, number>>;
  /** What the game's own `tally` counts, such as `causesOfDeath`. */
  readonly tallies: Readonly<Record<string, Readonly<Record<string, number>>>>;
  /** Oldest first: 24 hours for a day, and otherwise 30 days, in UTC. */
  readonly timeline: readonly (MatchCounts & { readonly from: number; readonly mostOnline: number })[];
}

export interface MatchCounts {
  readonly started: number;
  readonly finished: number;
  readonly abandoned: number;
}

export interface Distribution {
  readonly count: number;
  readonly mean: number | null;
  /** Each bucket counts the values above the previous bucket's `upTo`, up to and including its own. */
  readonly buckets: readonly { readonly upTo: number; readonly count: number }[];
}

/** Finished matches with this many seats. */
export interface SeatWins {
  readonly seats: number;
  readonly matches: number;
  readonly wins: readonly number[];
  readonly noWinner: number;
}
