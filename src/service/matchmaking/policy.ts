// Who may be matched, and with whom.
export interface Candidate {
  readonly rating: number;
  /** When the wait began, in milliseconds. */
  readonly since: number;
}

const INITIAL_WINDOW = 150;
const WINDOW_GROWTH_PER_SECOND = 50;

const HOUR_MS = 3_600_000;
const FREE_ABORT_COUNT = 2;
const FIRST_COOLDOWN_MS = 120_000;

/** Aborts older than this are forgotten. */
export const ABORT_WINDOW_MS = 24 * HOUR_MS;

/** How far from their own rating a player accepts opponents. */
export function getRatingWindow({ since }: Candidate, now: number): number {
  return INITIAL_WINDOW + (WINDOW_GROWTH_PER_SECOND * Math.max(0, now - since)) / 1000;
}

/** Forms groups of neighbours in rating, each within the window of every one of its members. */
export function formGroups<T extends Candidate>(candidates: readonly T[], size: number, now: number): T[][] {
  const groups: T[][] = [];
  const ungrouped: T[] = [];
  for (const next of candidates.toSorted((a, b) => a.rating - b.rating || a.since - b.since)) {
    if (ungrouped.push(next) < size) continue;
    const group = ungrouped.slice(-size);
    const [lowest, highest] = [group[0].rating, next.rating];
    const getMaxDistance = ({ rating }: T): number => Math.max(rating - lowest, highest - rating);
    if (group.every((member) => getMaxDistance(member) <= getRatingWindow(member, now)))
      groups.push(ungrouped.splice(-size));
  }
  return groups;
}

/** How long a player must still wait for matchmaking. Each abort past the free ones doubles it, up to an hour. */
export function getAbortCooldownMs(abortDates: readonly number[], now: number): number {
  const excessCount = abortDates.length - FREE_ABORT_COUNT;
  if (excessCount <= 0) return 0;
  const latest = abortDates.reduce((a, b) => Math.max(a, b));
  return Math.max(0, latest + Math.min(HOUR_MS, FIRST_COOLDOWN_MS * 2 ** (excessCount - 1)) - now);
}
