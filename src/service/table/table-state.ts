// The state of a table as its collaborators read it, and the values that derive from it.
import { allSeats, type Seat } from '../../core/index.ts';
import { getNextTimeout, type SeatDeadline } from '../../local/clock.ts';
import type { PlayerInfo } from '../../protocol/frames.ts';
import type { RatingChange } from '../../protocol/reports.ts';
import type { Limits } from '../limits.ts';
import type { Scheduler } from '../scheduler.ts';
import { type ReconnectTimers, requiresClaim } from './reconnect-timers.ts';
import type { Subscribers } from './subscribers.ts';
import type { TableLog } from './table-log.ts';
import type { TickLoop } from './tick-loop.ts';

/** Only `Table` changes it. */
export interface TableState {
  readonly id: string;
  /** The number by which frames refer to the table. */
  readonly channel: number;
  readonly log: TableLog;
  readonly subscribers: Subscribers;
  readonly scheduler: Pick<Scheduler, 'now' | 'isInOutage'>;
  readonly limits: Limits;
  readonly players: readonly PlayerInfo[];
  readonly ratingChanges: readonly (RatingChange | null)[] | undefined;
  /** Defined while a real-time match is running. */
  readonly tickLoop: TickLoop | undefined;
  /** Defined while an absent player may lose by being absent. */
  readonly reconnectTimers: ReconnectTimers | undefined;
  /** When the table counts as abandoned. A match with a clock never does, since the clock ends it. */
  readonly expiresAt: number;
}

/** A table whose deadline is within this time stays in memory, and is loaded this long before it. */
export const WAKE_HORIZON_MS = 120_000;
/** After a restart or a failover, a clock waits this long for its player. A client detects a dead node within it. */
export const RECONNECT_WINDOW_MS = 15_000;

const RELAY_POLL_MS = 50;

/** The seats of players, as opposed to the server's bots. */
export function getPlayerSeats({ log: { seating } }: TableState): Seat[] {
  return allSeats(seating.seats.length).filter((seat) => seating.seats[seat]?.player !== undefined);
}

export function isPresent({ log, subscribers }: TableState, seat: Seat): boolean {
  return subscribers.has(log.seating.seats[seat]?.player);
}

/** When the table must be loaded even if nobody asks for it. Null if never. */
export function getStoredDeadline({ log, expiresAt }: TableState): number | null {
  const { status, clock, simulation, detachment } = log;
  if (status === 'over' || status === 'closed') return null;
  if (detachment) return detachment.mustEnd ? 0 : null;
  return (clock && simulation && getNextTimeout(clock, simulation.active)?.at) ?? expiresAt;
}

/** When a table in memory must next act by itself. */
export function getNextDeadline(state: TableState): number {
  const never = Number.POSITIVE_INFINITY;
  const { tickLoop, reconnectTimers, log, subscribers, scheduler } = state;
  let at = Math.min(getStoredDeadline(state) ?? never, getAbsenceForfeit(state)?.at ?? never);
  // An overdue timeout may be waiting for `hasReadUpTo`.
  if (log.clock && at <= scheduler.now() && subscribers.lists.all.some(({ peer }) => peer.getReadTime)) {
    at = scheduler.now() + RELAY_POLL_MS;
  }
  return Math.min(at, tickLoop?.timer.dueAt ?? never, reconnectTimers?.getNextCallTime() ?? never);
}

/** The absent seats that will next forfeit without a claim. */
export function getAbsenceForfeit({ reconnectTimers, log }: TableState): SeatDeadline | undefined {
  return reconnectTimers && !requiresClaim(log.seating.settings)
    ? reconnectTimers.getNextDeadline()
    : undefined;
}

/** False while a move sent before the deadline may be unread on the node that holds the player's connection. */
export function hasReadUpTo({ subscribers, log }: TableState, { seats, at }: SeatDeadline): boolean {
  return seats
    .flatMap((seat) => subscribers.getByPlayer(log.seating.seats[seat]?.player))
    .every(({ peer }) => (peer.getReadTime?.() ?? at) >= at);
}
