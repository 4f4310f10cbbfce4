import { Evaluation, SideSummary } from '../../src/games/jungle/engine/evaluation.ts';
import { getEvaluationTables } from '../../src/games/jungle/engine/evaluation-tables.ts';
import { listRows } from '../../src/games/jungle/engine/learned/patterns.ts';
import { PIECES, rotateRow } from '../../src/games/jungle/engine/learned/terms.ts';
import type { Position } from '../../src/games/jungle/kernel/position.ts';

// A sample is a position, rotated so that White is to move, as 16-bit integers: its sorted rows, then these
// fields.
export const COUNT = PIECES;
export const PRESET = COUNT + 1;
/** The handwritten score without den races, and the den race score. */
export const BASE = PRESET + 1;
export const RACES = BASE + 1;
/** The expected result, from 0 to `TARGET_SCALE`. */
export const TARGET = RACES + 1;
export const SAMPLE_LENGTH = TARGET + 1;
export const TARGET_SCALE = 10_000;

/** The lead that makes a win e times as likely as a loss, in the quick games of self-play. */
export const POINTS_PER_LOGIT = 500;

export function toWinChance(points: number): number {
  return 1 / (1 + Math.exp(-points / POINTS_PER_LOGIT));
}

/** Whether the bytes are one or more complete samples. */
export function isSampleFile({ buffer, length }: Uint8Array): boolean {
  if (length === 0 || length % (SAMPLE_LENGTH * Int16Array.BYTES_PER_ELEMENT) !== 0) return false;
  return new Int16Array(buffer).every(
    (value, index) => index % SAMPLE_LENGTH !== COUNT || (value > 0 && value <= PIECES),
  );
}

/**
 * Builds a sample without its target. Returns undefined if a den entry is imminent: the search never uses the
 * static score there.
 */
export function buildSample(position: Position, preset: number): number[] | undefined {
  const evaluationTables = getEvaluationTables(position.tables);
  const evaluation = new Evaluation(evaluationTables);
  const [own, enemy] = [new SideSummary(), new SideSummary()];
  evaluation.summarizeSide(position, position.turn, own);
  evaluation.summarizeSide(position, position.turn ^ 1, enemy);
  const withRaces = evaluation.evaluatePosition(own, enemy);
  if (evaluation.winsNow || evaluation.threatened) return undefined;
  const withoutRaces = new Evaluation(evaluationTables, 0).evaluatePosition(own, enemy);

  const rows = listRows(position).map((row) => (position.turn === 0 ? row : rotateRow(row)));
  const sample = rows.sort((a, b) => a - b).concat(new Array(SAMPLE_LENGTH - rows.length).fill(0));
  sample[COUNT] = rows.length;
  sample[PRESET] = preset;
  sample[BASE] = withoutRaces + evaluation.evaluateMatchups(position);
  sample[RACES] = withRaces - withoutRaces;
  return sample;
}
