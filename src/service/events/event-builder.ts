import { getForfeitingSeats, type Outcome } from '../../core/index.ts';
import type { LeaderboardKind } from '../../protocol/reports.ts';
import type { Batch } from '../ports/store.ts';
import { type Entry, getStepIndexes, type OpenEntry, type StepEntry, toStep } from '../table/entry.ts';
import { Seating } from '../table/seating.ts';
import { isVoidingStep } from '../table/summary.ts';
import {
  EVENT_VERSION,
  type EventHeader,
  type EventSeat,
  type FinishedSeat,
  type MatchEvent,
  type MatchFinished,
  type MatchStarted,
} from './events.ts';

/** The log entries `[from, to)` of a match. The feed stores only spans, and events are built when it is read. */
export type Span = [match: string, from: number, to: number, news?: Lifecycle];

/** Present where a match starts or ends within the span. */
export interface Lifecycle {
  startDate?: number;
  end?: {
    readonly date: number;
    /** Service time. */
    readonly time: number;
    readonly outcome: Outcome;
    readonly leaderboards: readonly LeaderboardKind[];
  };
}

export function buildSpans(batches: readonly Batch[]): Span[] {
  const spans: Span[] = [];
  for (const { appends, date, time } of batches) {
    for (const { table, seq, entries, summary } of appends) {
      if (entries.length === 0) continue;
      const span: Span = [table, seq, seq + entries.length];
      spans.push(span);
      if (!summary) continue;
      const { outcome, counts: leaderboards = [] } = summary;
      const hasStart = entries.some(({ type }) => type === 'start');
      if (hasStart) span[3] = { startDate: date };
      if (outcome && (hasStart || entries.some(({ type }) => type === undefined)))
        span[3] = { ...span[3], end: { date, time, outcome, leaderboards } };
    }
  }
  return mergeSpans(spans);
}

/** Returns one span for each match. The spans of a match must be contiguous, and may be in any order. */
export function mergeSpans(spans: readonly Span[]): Span[] {
  const merged = new Map<string, Span>();
  for (const span of spans) {
    const [match, from, to, lifecycle] = span;
    const existing = merged.get(match);
    if (!existing) {
      merged.set(match, [...span]);
      continue;
    }
    existing[1] = Math.min(existing[1], from);
    existing[2] = Math.max(existing[2], to);
    if (lifecycle) existing[3] = { ...existing[3], ...lifecycle };
  }
  return [...merged.values()];
}

// An event's `seq` is twice the index of its log entry. The odd number after the last step is for `match-finished`.

export function buildStartedEvent(match: string, log: readonly Entry[], date: number): MatchStarted {
  const entryIndex = log.findIndex(({ type }) => type === 'start');
  const seating = new Seating(log.slice(0, entryIndex + 1));
  const { settings, startEntry } = seating;
  return {
    type: 'match-started',
    ...buildHeader(match, settings, 2 * entryIndex, date),
    gameVersion: settings.gameVersion,
    seats: toEventSeats(seating),
    waitedMs: Math.max(0, (startEntry?.at ?? 0) - settings.at),
    ...(settings.open && { options: settings.options, setupDraws: startEntry?.draws }),
  };
}

/** Builds a `step` or `takeback` event. A hidden game has none, because even the acting seat can be secret. */
export function buildStepEvent(
  match: string,
  settings: OpenEntry,
  entry: Entry,
  entryIndex: number,
  date: number,
): MatchEvent | undefined {
  if (!settings.open) return undefined;
  const header = buildHeader(match, settings, 2 * entryIndex, date);
  if (entry.type === undefined) return { type: 'step', ...header, step: toStep(entry) };
  return entry.type === 'takeback' ? { type: 'takeback', ...header, steps: entry.step } : undefined;
}

export function buildFinishedEvent(
  match: string,
  log: readonly Entry[],
  { date, time, outcome, leaderboards }: NonNullable<Lifecycle['end']>,
): MatchFinished {
  const seating = new Seating(log);
  const steps = getStepIndexes(log).map((entryIndex) => log[entryIndex] as StepEntry);
  const last = steps.at(-1);
  const entryIndex = log.findLastIndex(({ type }) => type === undefined || type === 'start');
  const conduct = log.findLast((entry) => entry.type === 'conduct');
  const seats = toEventSeats(seating).map((occupant, seat): FinishedSeat => {
    const refused = conduct?.seats.find((seatConduct) => seatConduct.seat === seat)?.refused ?? 0;
    return { ...occupant, ...getSeatActivity(steps, seat), refused };
  });
  return {
    type: 'match-finished',
    ...buildHeader(match, seating.settings, 2 * entryIndex + 1, date),
    seats,
    outcome,
    abandoned: isVoidingStep(last),
    steps: steps.length,
    durationMs: Math.max(0, time - (seating.startEntry?.at ?? time)),
    leaderboards,
  };
}

function buildHeader(match: string, { game, preset }: OpenEntry, seq: number, date: number): EventHeader {
  return { version: EVENT_VERSION, match, seq, game, preset, date };
}

function toEventSeats({ seats }: Seating): EventSeat[] {
  return seats.map((occupant) => {
    const { player, program, bot, queuedMs } = occupant ?? {};
    return { player, program, bot, queuedMs };
  });
}

function getSeatActivity(
  steps: readonly StepEntry[],
  seat: number,
): Pick<FinishedSeat, 'actions' | 'forfeited'> {
  let actions = 0;
  let forfeited: string | undefined;
  for (const step of steps) {
    if ('inputs' in step ? step.inputs[seat] !== null : 'action' in step && step.seat === seat) actions++;
    else if ('forfeit' in step && getForfeitingSeats(step).includes(seat)) forfeited = step.reason;
  }
  return { actions, forfeited };
}
