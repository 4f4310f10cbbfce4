import type { Seat } from '../../core/index.ts';
import type { ArenaConfig } from '../config.ts';
import type { Fault } from '../driver.ts';
import type { ScheduledMatch } from '../schedule.ts';

/** `load` checks that the entrant at that index can be loaded. `play` runs a batch of matches. */
export type WorkerRequest = { readonly load: number } | { readonly play: readonly ScheduledMatch[] };

export type WorkerResponse =
  | { readonly reports: readonly MatchReport[] }
  /** An error that is not a bot's forfeit. `code` is set if it was a `GridplayError`. */
  | { readonly failure: { readonly message: string; readonly code: string | undefined } }
  | { readonly crash: WorkerCrash };

/** The IPC message from a worker process to the parent. */
export interface WorkerMessage {
  readonly response: WorkerResponse;
  /** The worker process's total CPU time. */
  readonly cpuMs: number;
}

/** The state of a worker when its match thread or process crashed or hung. */
export interface WorkerCrash {
  readonly matchIndex: number;
  readonly seat: Seat;
  readonly fault: Fault;
  /** The stack trace of the uncaught error or `process.exit` call. */
  readonly stack?: string;
  /** Undefined if the whole process died, since shared memory is lost with it. */
  readonly journal?: readonly unknown[];
}

export interface ThreadData {
  readonly arenaConfig: ArenaConfig;
  readonly heartbeat: SharedArrayBuffer;
  readonly journal: SharedArrayBuffer;
}

export const STEP_LIMIT_REASON = 'max-steps';

/** The result of one match. `ranks`, `scores` and `seatReports` are indexed by seat. */
export interface MatchReport {
  readonly steps: number;
  readonly reason: string;
  readonly winners: readonly Seat[];
  /** The game's ranks, except that a seat that forfeited comes last. */
  readonly ranks: readonly number[];
  readonly scores: readonly number[];
  readonly seatReports: readonly SeatReport[];
  /** A hash of the inputs, for detecting repeated matches. Absent if the match used random draws or an opening. */
  readonly fingerprint?: string;
}

export interface SeatReport {
  forfeit?: Fault & { readonly step: number };
  warnings?: { count: number; readonly step: number; readonly message: string };
  /** Measured only under a time budget. */
  time?: { moves: number; totalMs: number; maxMs: number };
}
