import type { Seat, Step } from '../../core/index.ts';
import type { PlayerInfo } from '../../protocol/frames.ts';
import type { LeaderboardKind } from '../../protocol/reports.ts';
import type { ClockSettings, OfferKind } from '../../protocol/requests.ts';
import type { SeatConduct } from './conduct.ts';

/** An entry of a table's append-only log, which is a stored format. `at` is service time.
 * It holds no names, so that deleting an account rewrites no log. */
export type Entry = StepEntry | TableEntry;

/** A step has no `type`, and has `at` only where a clock runs or a turn is rated. */
export type StepEntry = Step & { readonly type?: undefined; readonly at?: number };

export type TableEntry =
  | OpenEntry
  | ({ readonly type: 'sit'; readonly seat: Seat } & Occupant)
  | { readonly type: 'stand' | 'arrive'; readonly seat: Seat }
  | {
      readonly type: 'start';
      readonly draws: readonly number[];
      readonly at: number;
      readonly away?: readonly Seat[];
      /** The leaderboards that the match counts for. Absent in a log that release 0.1 started. */
      readonly counts?: readonly LeaderboardKind[];
    }
  | { readonly type: 'offer' | 'decline'; readonly kind: OfferKind; readonly seat: Seat }
  | { readonly type: 'takeback'; readonly step: number; readonly at: number }
  | { readonly type: 'rematch'; readonly table: string }
  | { readonly type: 'conduct'; readonly seats: readonly SeatConduct[] }
  | { readonly type: 'credit'; readonly ms: number }
  | { readonly type: 'pause'; readonly seat?: Seat; readonly at: number; readonly until: number }
  | { readonly type: 'close' };

export interface OpenEntry {
  readonly type: 'open';
  readonly at: number;
  readonly game: string;
  readonly gameVersion: number;
  readonly options: unknown;
  readonly seats: number;
  readonly preset?: string;
  readonly host: string;
  readonly clock?: ClockSettings;
  readonly listed: boolean;
  /** Whether the host asked for the result to count. The `counts` of the start entry says whether it does. */
  readonly rated: boolean;
  /** Whether a lone player asked for the leaderboard, which then links to the record. Absent in release 0.1. */
  readonly publishesScore?: boolean;
  readonly onLeave?: 'forfeit' | 'claim';
  /** Whether the log may be shown while the match runs. */
  readonly open: boolean;
}

/** A player, or one of the server's bots. */
export interface Occupant {
  readonly player?: string;
  /** With `player`: it is the account of a program. */
  readonly program?: true;
  readonly bot?: string;
  /** The idempotency key of the `queue` request that led to this seat. */
  readonly ticket?: string;
  readonly queuedMs?: number;
}

/** The indexes of the step entries that no takeback has undone. */
export function getStepIndexes(entries: readonly Entry[]): number[] {
  const stepIndexes: number[] = [];
  entries.forEach((entry, index) => {
    if (entry.type === undefined) stepIndexes.push(index);
    else if (entry.type === 'takeback') stepIndexes.length = entry.step;
  });
  return stepIndexes;
}

export function toStep({ at: _at, ...step }: StepEntry): Step {
  return step;
}

/** Parses and concatenates the stored chunks of a log, each of which is a JSON array of entries. */
export function parseChunks(chunks: readonly string[]): Entry[] {
  return JSON.parse(`[${chunks.map((chunk) => chunk.slice(1, -1)).join()}]`);
}

/** One of the server's bots, or the account of a program. */
export function isAutomatic(occupant: Occupant | null): boolean {
  return occupant?.bot !== undefined || occupant?.program === true;
}

export function createOccupant({ id, bot }: PlayerInfo): Occupant {
  return bot ? { player: id, program: true } : { player: id };
}
