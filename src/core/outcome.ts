import { GridplayError } from './errors.ts';
import { toFrozenCopy } from './json.ts';
import type { Result, Seat } from './rules.ts';

export interface Outcome {
  /** By seat. Rank 1 is first, and seats that tie share a rank. */
  readonly ranks: readonly number[];
  readonly scores: readonly number[];
  /** Empty for a draw. */
  readonly winners: readonly Seat[];
  readonly reason: string;
}

export function buildOutcome(result: Result, seats: number, scores?: readonly number[]): Outcome {
  const seatList = allSeats(seats);
  const ranks = result.ranks ?? ranksBy(seatList.map((seat) => (result.winners?.includes(seat) ? 1 : 0)));
  const topSeats = seatList.filter((seat) => ranks[seat] === 1);
  const winners = result.winners ?? (topSeats.length < seats ? topSeats : []);
  const isValid =
    [ranks, scores ?? ranks].every((list) => list.length === seats && list.every(Number.isFinite)) &&
    winners.every((seat) => seatList.includes(seat));
  if (!isValid)
    throw new GridplayError(
      'bad-outcome',
      `An outcome needs a rank and a score for each seat, and winners that are seats: ${JSON.stringify({ seats, ranks, scores, winners })}`,
    );
  return toFrozenCopy({
    ranks,
    scores: scores ?? seatList.map((seat) => (winners.includes(seat) ? 1 : 0)),
    winners,
    reason: result.reason,
  });
}

/** Gives the seats of each group the worst rank among them. A group wins only if all of its seats did. */
export function shareRanks(outcome: Outcome, groups: readonly (readonly Seat[])[]): Result {
  const getGroup = (seat: Seat): readonly Seat[] => groups.find((group) => group.includes(seat)) ?? [seat];
  const ranks = ranksBy(
    outcome.ranks.map((_, seat) => -Math.max(...getGroup(seat).map((it) => outcome.ranks[it]))),
  );
  const winners = outcome.winners.filter((seat) =>
    getGroup(seat).every((it) => outcome.winners.includes(it)),
  );
  // If no winner remains, leave `winners` undefined so that it is derived from the ranks.
  return {
    reason: outcome.reason,
    ranks,
    winners: winners.length > 0 || outcome.winners.length === 0 ? winners : undefined,
  };
}

/** Ranks values in descending order, with ties sharing a rank: `[5, 9, 5, 2]` gives `[2, 1, 2, 4]`. */
export function ranksBy(values: readonly number[]): number[] {
  return values.map((value) => 1 + values.filter((other) => other > value).length);
}

export function allSeats(seats: number): Seat[] {
  const list: Seat[] = [];
  for (let seat = 0; seat < seats; seat++) list.push(seat);
  return list;
}
