import type { Outcome, Step } from '../../core/index.ts';
import type { LeaderboardKind } from '../../protocol/reports.ts';

/** Incremented when a field is removed or changes its meaning, but not for new fields or types. */
export const EVENT_VERSION = 1;

export const EVENT_TYPES = ['match-started', 'step', 'takeback', 'match-finished'] as const;

export type EventType = (typeof EVENT_TYPES)[number];

/** docs/events.md describes each. */
export type MatchEvent = MatchStarted | StepPlayed | TakenBack | MatchFinished;

export interface EventHeader {
  readonly version: typeof EVENT_VERSION;
  readonly match: string;
  /** Increases within a match, with gaps. `match` and `seq` identify the event. */
  readonly seq: number;
  readonly game: string;
  readonly preset?: string;
  /** When it was saved, in milliseconds since 1970. */
  readonly date: number;
  /** Present if fields were omitted to fit a Kafka message. */
  readonly truncated?: true;
}

export interface EventSeat {
  readonly player?: string;
  readonly program?: true;
  readonly bot?: string;
  readonly queuedMs?: number;
}

export interface MatchStarted extends EventHeader {
  readonly type: 'match-started';
  readonly gameVersion: number;
  readonly seats: readonly EventSeat[];
  /** From the table's opening to the start. */
  readonly waitedMs: number;
  /** Both only in an open game. */
  readonly options?: unknown;
  readonly setupDraws?: readonly number[];
}

/** Only in an open game. */
export interface StepPlayed extends EventHeader {
  readonly type: 'step';
  readonly step?: Step;
}

/** Only in an open game. */
export interface TakenBack extends EventHeader {
  readonly type: 'takeback';
  /** The number of steps that remain. */
  readonly steps: number;
}

export interface MatchFinished extends EventHeader {
  readonly type: 'match-finished';
  readonly seats: readonly FinishedSeat[];
  readonly outcome: Outcome;
  /** The server ended the match because of inactivity, repeated game errors or a change of rules. */
  readonly abandoned: boolean;
  readonly steps: number;
  readonly durationMs: number;
  readonly leaderboards: readonly LeaderboardKind[];
}

export interface FinishedSeat extends EventSeat {
  /** The seat's number of actions in the record, and of actions that the rules refused. */
  readonly actions: number;
  readonly refused: number;
  readonly forfeited?: string;
}

/** Whether `types` includes events between the start and the finish of a match. */
export function needsSteps(types: readonly EventType[]): boolean {
  return types.includes('step') || types.includes('takeback');
}
