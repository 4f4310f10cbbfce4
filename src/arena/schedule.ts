import { allSeats, createDraw, type Seat, seeded } from '../core/index.ts';
import type { ArenaConfig } from './config.ts';
import type { Fault } from './driver.ts';

/** One match of the schedule. */
export interface ScheduledMatch {
  readonly index: number;
  /** Matches of one round share their seed and opening, and the entrants rotate through the seats. */
  readonly round: number;
  /** The entrant index for each seat. */
  readonly lineup: readonly number[];
  /** Set if a bot crashed the worker that ran this match before. */
  readonly recovery?: Recovery;
}

export interface Recovery {
  readonly journal: readonly unknown[];
  readonly failedSeats: readonly { readonly seat: Seat; readonly fault: Fault }[];
}

export function* generateSchedule({
  entrants,
  seats,
  games,
  seed,
}: ArenaConfig): Generator<ScheduledMatch, undefined> {
  const pairingCounts = entrants.map(() => entrants.map(() => 0));
  const draw = createDraw(seeded(`${seed} seating`));
  const rotations = entrants.length === 1 ? 1 : seats;
  for (let round = 0, index = 0; index < games; round++) {
    const selected = selectEntrants(pairingCounts, seats);
    // Rotation alone would always seat a bot after the same neighbour.
    if (seats > 2 && round > 0) shuffle(selected, draw);
    for (let rotation = 0; rotation < rotations && index < games; rotation++) {
      yield { index: index++, round, lineup: selected.map((_, seat) => selected[(seat + rotation) % seats]) };
    }
  }
}

/**
 * Selects the entrants that have been paired least often, and updates `pairingCounts`. Its diagonal counts each
 * entrant's own rounds.
 */
function selectEntrants(pairingCounts: number[][], seats: number): number[] {
  const selected: number[] = [];
  const allEntrants = allSeats(pairingCounts.length);
  let candidates: number[] = [];
  const countPairings = (bot: number): number =>
    selected.length === 0
      ? Math.min(...pairingCounts[bot].filter((_, other) => other !== bot), pairingCounts[bot][bot])
      : selected.reduce((sum, other) => sum + pairingCounts[bot][other], 0);
  while (selected.length < seats) {
    if (candidates.length === 0) candidates = [...allEntrants];
    candidates.sort(
      (a, b) => countPairings(a) - countPairings(b) || pairingCounts[a][a] - pairingCounts[b][b] || a - b,
    );
    selected.push(...candidates.splice(0, 1));
  }
  for (const a of selected) for (const b of selected) pairingCounts[a][b]++;
  return selected;
}

function shuffle(items: number[], draw: (bound: number) => number): void {
  for (let last = items.length - 1; last > 0; last--) {
    const other = draw(last + 1);
    [items[last], items[other]] = [items[other], items[last]];
  }
}
