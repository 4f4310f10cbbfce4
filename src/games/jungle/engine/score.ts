/** A forced win in n plies scores `WIN - n`. Other scores are in evaluation points. A cat is 200 to 250. */
export const WIN = 10_000_000;
export const INFINITE = WIN + 1;
export const MAX_PLIES = 120;

const MIN_WIN_SCORE = WIN - 1000;

export function isWin(score: number): boolean {
  return score >= MIN_WIN_SCORE;
}

export function isLoss(score: number): boolean {
  return score <= -MIN_WIN_SCORE;
}

/** Whether the score is a win or a loss by force. */
export function isForced(score: number): boolean {
  return score >= MIN_WIN_SCORE || score <= -MIN_WIN_SCORE;
}

/** Returns the plies to a forced win, negated for a forced loss, or null if `score` is not forced. */
export function getPliesToWin(score: number): number | null {
  return isForced(score) ? Math.sign(score) * (WIN - Math.abs(score)) : null;
}
