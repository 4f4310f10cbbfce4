// What derives from a table's log without running its game: its result, its stored summary and its record.
import {
  allSeats,
  getForfeitingSeats,
  type MatchRecord,
  type Outcome,
  type Seat,
  type Step,
} from '../../core/index.ts';
import { createRecord } from '../../core/record.ts';
import type { PlayerInfo } from '../../protocol/frames.ts';
import { DELETED_PLAYER_NAME, getBotName } from '../../protocol/names.ts';
import type { LeaderboardKind } from '../../protocol/reports.ts';
import { refuse } from '../errors.ts';
import type { TableSummary } from '../ports/store.ts';
import { type Entry, getStepIndexes, type Occupant, type StepEntry, toStep } from './entry.ts';
import { Seating } from './seating.ts';
import type { TableLog } from './table-log.ts';

/** A match that is stopped for one of these reasons is void: its end says nothing of its players. */
export const VOID_REASONS = {
  abandoned: 'abandoned',
  gameError: 'game-error',
  rulesChanged: 'rules-changed',
} as const;

export function isVoidingStep(step: Step | undefined): boolean {
  return step !== undefined && 'stop' in step && Object.values<string>(VOID_REASONS).includes(step.stop);
}

/** Who took part in a finished match. */
export interface Participation {
  readonly isAborted: boolean;
  /** The seats that never moved. */
  readonly idleSeats: readonly Seat[];
  /** The seats whose forfeit aborted the match, or came before their own first move. */
  readonly abortingSeats: readonly Seat[];
}

const FULL_PARTICIPATION: Participation = { isAborted: false, idleSeats: [], abortingSeats: [] };

/**
 * A match is aborted if it ends before each player has moved. So that a third player cannot void a result by
 * never moving, it counts among the others if they played on without that seat. A tick is a move of every seat.
 */
export function getParticipation({ entries, seating }: TableLog): Participation {
  const seatCount = seating.seats.length;
  const moveCounts = new Array<number>(seatCount).fill(0);
  const forfeited: Seat[] = [];
  let lastStep: StepEntry | undefined;
  for (const entry of entries) {
    if (entry.type !== undefined) continue;
    lastStep = entry;
    forfeited.push(...getForfeitingSeats(entry));
    if ('action' in entry) moveCounts[entry.seat]++;
    else if ('inputs' in entry)
      for (const seat of allSeats(seatCount)) if (!forfeited.includes(seat)) moveCounts[seat]++;
    if (!moveCounts.includes(0)) return FULL_PARTICIPATION;
  }
  const idleSeats = allSeats(seatCount).filter((seat) => moveCounts[seat] === 0);
  const hasLeftEarlier = (seat: Seat): boolean =>
    forfeited.includes(seat) && !getForfeitingSeats(lastStep).includes(seat);
  const requiredMoveCount = idleSeats.every(hasLeftEarlier) ? 1 : 2;
  const isAborted = moveCounts.filter((count) => count >= requiredMoveCount).length < 2;
  return {
    isAborted,
    idleSeats,
    abortingSeats: forfeited.filter((seat) => isAborted || idleSeats.includes(seat)),
  };
}

/** What a match counts for, as of now. */
export function getScoring(log: TableLog): { counts: readonly LeaderboardKind[] } & Partial<Participation> {
  const { counts, entries, status } = log;
  if (counts.length === 0 || status !== 'over') return { counts };
  if (isVoidingStep(entries.findLast((entry) => entry.type === undefined))) return { counts: [] };
  const participation = getParticipation(log);
  return { ...participation, counts: participation.isAborted ? [] : counts };
}

export function buildSummary(log: TableLog): TableSummary {
  const { settings, seats } = log.seating;
  const outcome = log.simulation?.outcome;
  const { counts, isAborted, idleSeats, abortingSeats } = getScoring(log);
  const isSolo = seats.length === 1;
  return {
    game: settings.game,
    gameVersion: settings.gameVersion,
    preset: settings.preset,
    status: log.status,
    public:
      outcome !== undefined &&
      (settings.listed || (isSolo && counts.length > 0 && settings.publishesScore !== false)),
    seats: seats.map((occupant, seat) => {
      if (!occupant?.player) return occupant && { bot: occupant.bot ?? '' };
      const unscored = idleSeats?.includes(seat) || undefined;
      const causedAbort = (!isSolo && abortingSeats?.includes(seat)) || undefined;
      return { player: occupant.player, ticket: occupant.ticket, unscored, causedAbort };
    }),
    outcome,
    aborted: isAborted || undefined,
    counts: outcome ? counts : [],
  };
}

export function getOccupantName(occupant: Occupant, players: readonly PlayerInfo[]): string {
  if (occupant.bot !== undefined) return getBotName(occupant.bot);
  return players.find(({ id }) => id === occupant.player)?.name ?? DELETED_PLAYER_NAME;
}

/** Needs no rules, so a match of a game or version that the server no longer has can still be fetched. */
export function buildRecord(
  entries: readonly Entry[],
  players: readonly PlayerInfo[],
  outcome: Outcome | undefined,
): MatchRecord {
  const { settings, seats, startEntry } = new Seating(entries);
  if (!startEntry) refuse('not-started', 'The match has not started, so it has no record.');
  if (!settings.open && !outcome)
    refuse('hidden', 'This game has secrets, so its record opens when it is over.');
  return createRecord({
    game: settings.game,
    gameVersion: settings.gameVersion,
    options: settings.options,
    seats: seats.length,
    names: seats.map((occupant) => getOccupantName(occupant ?? {}, players)),
    setupDraws: startEntry.draws,
    steps: getStepIndexes(entries).map((index) => toStep(entries[index] as StepEntry)),
    outcome,
  });
}
