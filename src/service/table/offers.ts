// The conditions for draws, takebacks, rematches and claims of a win. None of these functions changes a table.
import type { Seat, Simulation } from '../../core/index.ts';
import type { OfferKind } from '../../protocol/requests.ts';
import { refuse } from '../errors.ts';
import type { Subscriber } from './subscribers.ts';
import { getPlayerSeats, isPresent, type TableState } from './table-state.ts';

/** Each takeback replays the match. */
const MAX_TAKEBACK_COUNT = 200;
const MAX_DECLINED_REMATCHES = 20;

/** Throws unless `seat` may make or accept the offer that `proposer` began. */
export function validateOffer(state: TableState, seat: Seat, kind: OfferKind, proposer: Seat): void {
  const { log } = state;
  const { declinedOffers = [], takebackCount } = log.seating;
  if (kind === 'rematch') {
    if (log.status !== 'over') refuse('not-over', 'A rematch can be offered once the match is over.');
    if (declinedOffers.length >= MAX_DECLINED_REMATCHES)
      refuse('already-declined', 'The rematch was declined.');
    if (log.detachment) refuse('not-possible', 'The rules have changed since this match. Open a new table.');
    if (getPlayerSeats(state).some((other) => other !== seat && !isPresent(state, other))) {
      refuse('player-left', 'There can be no rematch, since a player has left.');
    }
    return;
  }
  if (log.status === 'over') refuse('match-over', 'The match is over.');
  if (log.status !== 'playing') refuse('not-started', 'The match has not started.');
  if (log.ruleset.realTime) refuse('not-possible', `There is no ${kind} in a real-time match.`);
  requireNotForfeited(state, seat);
  if (seat === proposer && declinedOffers.includes(`${kind} ${seat}`)) {
    refuse('already-declined', `Your ${kind} offer was declined. You can make another after the next move.`);
  }
  if (kind !== 'takeback') return;
  if (!log.ruleset.open) refuse('no-takeback', 'There is no takeback in a game with secrets.');
  if (takebackCount >= MAX_TAKEBACK_COUNT)
    refuse('no-takeback', `A match has at most ${MAX_TAKEBACK_COUNT} takebacks.`);
  log.findTakebackStep(proposer);
}

/** Whether every player whom the offer concerns has made it. Bots always agree. */
export function isOfferAgreed(state: TableState, kind: OfferKind): boolean {
  const { seating, simulation } = state.log;
  return getPlayerSeats(state).every(
    (seat) =>
      seating.offers[kind]?.includes(seat) || (kind !== 'rematch' && simulation?.forfeited.includes(seat)),
  );
}

/** Returns the seats that lose by a claim: those absent too long, or in an untimed counted match, not moving. */
export function resolveClaim(
  state: TableState,
  simulation: Simulation,
  claimant: Subscriber,
  seat: Seat,
): { seats: readonly Seat[]; reason: string } {
  const { log, reconnectTimers, tickLoop, expiresAt, scheduler, limits } = state;
  const { active } = simulation;
  const now = scheduler.now();
  if (simulation.outcome) refuse('match-over', 'The match is over.');
  requireNotForfeited(state, seat);
  const absent = active.filter(
    (other) => now >= (reconnectTimers?.getDeadline(other) ?? Number.POSITIVE_INFINITY),
  );
  if (absent.length > 0) return { seats: absent, reason: 'left' };
  const lastStepAt = expiresAt - limits.abandonedMs;
  const hasMoveTimeout = log.counts.length > 0 && !log.clock && !tickLoop && !active.includes(seat);
  if (hasMoveTimeout && now - Math.max(claimant.since, lastStepAt) >= limits.moveTimeoutMs) {
    return { seats: active, reason: 'timeout' };
  }
  return refuse('too-early', 'No player has run out of time to return or to move.');
}

export function requireNotForfeited({ log }: TableState, seat: Seat): void {
  if (log.simulation?.forfeited.includes(seat)) refuse('already-out', 'You have already left the match.');
}
