import { createDraw, seeded } from '../../src/core/index.ts';
import {
  forEachPair,
  LEARNED_PRESETS,
  listPieceTerms,
  RACE_TERM,
  RACE_UNIT,
  ROWS,
  SQUARES,
  TERM_COUNT,
  TERMS_PER_PAIR,
} from '../../src/games/jungle/engine/learned/terms.ts';
import { BASE, COUNT, PRESET, RACES, SAMPLE_LENGTH, TARGET, TARGET_SCALE, toWinChance } from './samples.ts';

export interface FitSettings {
  readonly epochs: number;
  /** The L2 weight decay. Fewer samples need a larger value. */
  readonly decay: number;
}

export interface FitResult {
  readonly weights: Int8Array;
  /** The mean squared error on the held-out samples, before and after training. */
  readonly errors: readonly [number, number];
}

const BATCH_SIZE = 16_384;
/** Consecutive samples come from one game, so they are held out in runs. */
const RUN_LENGTH = 512;
const RUNS_PER_HELD_OUT = 25;
const MAX_WEIGHT = 127;
// Adam hyperparameters. The learning rate is in evaluation points and decays linearly to 0.
const INITIAL_LEARNING_RATE = 3;
const BETA_1 = 0.9;
const BETA_2 = 0.99;
const EPSILON = 0.01;

/** Finds the weights that, added to the handwritten score, best predict the samples' targets. */
export function fitWeights(samples: Int16Array, { epochs, decay }: FitSettings): FitResult {
  const sampleCount = samples.length / SAMPLE_LENGTH;
  const isHeldOut = (sample: number): boolean => Math.floor(sample / RUN_LENGTH) % RUNS_PER_HELD_OUT === 0;
  const model = new Model(samples);
  const computeHeldOutError = (): number => {
    let [sum, heldOut] = [0, 0];
    for (let sample = 0; sample < sampleCount; sample++) {
      if (!isHeldOut(sample)) continue;
      sum += model.getResidual(sample) ** 2;
      heldOut++;
    }
    return sum / heldOut;
  };

  const initialError = computeHeldOutError();
  const draw = createDraw(seeded('batches'));
  const [means, squares] = [new Float32Array(TERM_COUNT), new Float32Array(TERM_COUNT)];
  const { weights } = model;
  const steps = Math.ceil((epochs * sampleCount) / BATCH_SIZE);
  for (let step = 1; step <= steps; step++) {
    for (let drawn = 0; drawn < BATCH_SIZE; drawn++) {
      const sample = draw(sampleCount);
      if (!isHeldOut(sample)) model.addGradient(sample);
    }
    const biasCorrection = Math.sqrt(1 - BETA_2 ** step) / (1 - BETA_1 ** step);
    const learningRate = INITIAL_LEARNING_RATE * biasCorrection * (1 - (step - 1) / steps);
    model.takeGradient().forEach((slope, term) => {
      const gradient = slope + (term === RACE_TERM ? 0 : decay * weights[term]);
      means[term] += (1 - BETA_1) * (gradient - means[term]);
      squares[term] += (1 - BETA_2) * (gradient * gradient - squares[term]);
      const weight = weights[term] - (learningRate * means[term]) / (Math.sqrt(squares[term]) + EPSILON);
      const clamped = Math.max(-MAX_WEIGHT, Math.min(MAX_WEIGHT, weight));
      weights[term] = step === steps ? Math.round(clamped) : clamped;
    });
    model.rebuildTable();
  }
  return { weights: new Int8Array(weights), errors: [initialError, computeHeldOutError()] };
}

/** Expands the weights into a table indexed by pairs of rows, so that a sample costs one lookup per pair. */
class Model {
  readonly weights = new Float32Array(TERM_COUNT);
  readonly #samples: Int16Array;
  /** Pairs of (table index, weight index). The table entries for single pieces follow those for pairs. */
  readonly #cells: Int32Array;
  readonly #points = new Float32Array((ROWS + LEARNED_PRESETS.length) * ROWS);
  readonly #cellGradients = new Float32Array(this.#points.length);
  #raceGradient = 0;

  constructor(samples: Int16Array) {
    const cells: number[] = [];
    forEachPair((piece, other, terms) => {
      terms.forEach((term, index) => {
        const pairIndex = (index / TERMS_PER_PAIR) | 0;
        const row = piece * SQUARES + ((pairIndex / SQUARES) | 0);
        cells.push(row * ROWS + other * SQUARES + (pairIndex % SQUARES), term);
      });
    });
    LEARNED_PRESETS.forEach((_, preset) => {
      for (let row = 0; row < ROWS; row++) {
        for (const term of listPieceTerms(preset, row)) cells.push((ROWS + preset) * ROWS + row, term);
      }
    });
    this.#samples = samples;
    this.#cells = new Int32Array(cells);
    this.weights[RACE_TERM] = RACE_UNIT;
  }

  /** Returns the predicted win probability minus the target. */
  getResidual(sample: number): number {
    const samples = this.#samples;
    const points = this.#points;
    const start = sample * SAMPLE_LENGTH;
    const end = start + samples[start + COUNT];
    const singleOffset = (ROWS + samples[start + PRESET]) * ROWS;
    let sum = samples[start + BASE] + (samples[start + RACES] * this.weights[RACE_TERM]) / RACE_UNIT;
    for (let index = start; index < end; index++) {
      sum += points[singleOffset + samples[index]];
      for (let other = index + 1; other < end; other++) sum += points[samples[index] * ROWS + samples[other]];
    }
    return toWinChance(sum) - samples[start + TARGET] / TARGET_SCALE;
  }

  /** Adds a sample's part of the gradient of the cross-entropy. */
  addGradient(sample: number): void {
    const samples = this.#samples;
    const blame = this.#cellGradients;
    const start = sample * SAMPLE_LENGTH;
    const end = start + samples[start + COUNT];
    const singleOffset = (ROWS + samples[start + PRESET]) * ROWS;
    const miss = this.getResidual(sample);
    this.#raceGradient += (miss * samples[start + RACES]) / RACE_UNIT;
    for (let index = start; index < end; index++) {
      blame[singleOffset + samples[index]] += miss;
      for (let other = index + 1; other < end; other++) blame[samples[index] * ROWS + samples[other]] += miss;
    }
  }

  /** Returns the accumulated gradient by term, and resets it. */
  takeGradient(): Float32Array {
    const cells = this.#cells;
    const blame = this.#cellGradients;
    const gradient = new Float32Array(TERM_COUNT);
    for (let index = 0; index < cells.length; index += 2) gradient[cells[index + 1]] += blame[cells[index]];
    gradient[RACE_TERM] = this.#raceGradient;
    blame.fill(0);
    this.#raceGradient = 0;
    return gradient;
  }

  rebuildTable(): void {
    const { weights } = this;
    const cells = this.#cells;
    const points = this.#points.fill(0);
    for (let index = 0; index < cells.length; index += 2) points[cells[index]] += weights[cells[index + 1]];
  }
}
