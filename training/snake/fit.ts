import type { Draw } from '../../src/core/index.ts';
import {
  FEATURE_COUNT,
  predictLogOdds,
  WEIGHTS_PER_UNIT,
} from '../../src/games/snake/bots/duel/evaluation.ts';
import { toProbability } from './self-play.ts';

/** Each training example is one row of a flat table: the network's inputs, then the label. */
export const ROW_SIZE = FEATURE_COUNT * 2 + 1;

const BATCH_SIZE = 256;
const INITIAL_LEARNING_RATE = 0.03;
const ADAM_BETA_1 = 0.9;
const ADAM_BETA_2 = 0.999;

export function createRandomWeights(unitCount: number, draw: Draw): Float64Array {
  return Float64Array.from(
    { length: FEATURE_COUNT + unitCount * WEIGHTS_PER_UNIT },
    () => (draw(2001) - 1000) / 5000,
  );
}

/**
 * Scales the inputs to unit variance and centres the sums, in place. Without this, ReLU units die early in
 * training. Returns a function that converts weights for the standardized inputs into weights for the raw inputs.
 */
export function standardizeInputs(table: Float32Array): (weights: Float64Array) => Float64Array {
  const rowCount = table.length / ROW_SIZE;
  const [means, deviations] = [new Float64Array(ROW_SIZE), new Float64Array(ROW_SIZE)];
  for (let feature = 0; feature < FEATURE_COUNT; feature++) {
    const column = FEATURE_COUNT + feature;
    let [sum, squares] = [0, 0];
    for (let offset = 0; offset < table.length; offset += ROW_SIZE) {
      sum += table[offset + column];
      squares += table[offset + column] ** 2 + table[offset + feature] ** 2;
    }
    means[column] = sum / rowCount;
    deviations[feature] = deviations[column] = Math.sqrt(squares / rowCount - means[column] ** 2) / 2;
  }
  for (let offset = 0; offset < table.length; offset += ROW_SIZE) {
    for (let column = 0; column < ROW_SIZE - 1; column++)
      table[offset + column] = (table[offset + column] - means[column]) / deviations[column];
  }
  return (weights) => {
    const rawWeights = weights.slice();
    for (let index = 0; index < FEATURE_COUNT; index++) rawWeights[index] /= deviations[index];
    for (let unit = FEATURE_COUNT; unit < rawWeights.length; unit += WEIGHTS_PER_UNIT) {
      for (let column = 0; column < ROW_SIZE - 1; column++) {
        rawWeights[unit + column] /= deviations[column];
        rawWeights[unit + FEATURE_COUNT * 2] -= rawWeights[unit + column] * means[column];
      }
    }
    return rawWeights;
  };
}

/** Minimizes cross-entropy with Adam, updating `weights` in place. The learning rate decays linearly to 0. */
export function trainWeights(weights: Float64Array, table: Float32Array, epochs: number, draw: Draw): void {
  const rowCount = table.length / ROW_SIZE;
  const stepCount = Math.ceil((epochs * rowCount) / BATCH_SIZE);
  const [gradient, firstMoment, secondMoment] = [0, 1, 2].map(() => new Float64Array(weights.length));
  const row = new Float64Array(ROW_SIZE);
  for (let step = 1; step <= stepCount; step++) {
    gradient.fill(0);
    for (let example = 0; example < BATCH_SIZE; example++)
      accumulateGradient(gradient, weights, readRow(table, draw(rowCount), row));
    const rate = INITIAL_LEARNING_RATE * (1 - step / stepCount) * Math.sqrt(1 - ADAM_BETA_2 ** step);
    for (let index = 0; index < weights.length; index++) {
      firstMoment[index] += (1 - ADAM_BETA_1) * (gradient[index] - firstMoment[index]);
      secondMoment[index] += (1 - ADAM_BETA_2) * (gradient[index] ** 2 - secondMoment[index]);
      weights[index] -= (rate * firstMoment[index]) / (Math.sqrt(secondMoment[index]) + 1e-6);
    }
  }
}

/** The mean squared error of the predicted win probabilities. */
export function getMeanSquaredError(weights: Float64Array, table: Float32Array): number {
  const rowCount = table.length / ROW_SIZE;
  const row = new Float64Array(ROW_SIZE);
  let sum = 0;
  for (let index = 0; index < rowCount; index++) sum += getResidual(weights, readRow(table, index, row)) ** 2;
  return sum / rowCount;
}

function readRow(table: Float32Array, index: number, row: Float64Array): Float64Array {
  for (let column = 0; column < ROW_SIZE; column++) row[column] = table[index * ROW_SIZE + column];
  return row;
}

function getResidual(weights: Float64Array, row: Float64Array): number {
  return toProbability(predictLogOdds(row, weights)) - row[ROW_SIZE - 1];
}

function accumulateGradient(gradient: Float64Array, weights: Float64Array, row: Float64Array): void {
  const residual = getResidual(weights, row);
  for (let index = 0; index < FEATURE_COUNT; index++) gradient[index] += residual * row[index];
  for (let unit = FEATURE_COUNT; unit < weights.length; unit += WEIGHTS_PER_UNIT) {
    const bias = unit + FEATURE_COUNT * 2;
    let differenceTerm = 0;
    let sumTerm = weights[bias];
    for (let index = 0; index < FEATURE_COUNT; index++) {
      differenceTerm += weights[unit + index] * row[index];
      sumTerm += weights[unit + FEATURE_COUNT + index] * row[FEATURE_COUNT + index];
    }
    const own = sumTerm + differenceTerm > 0 ? residual * weights[bias + 1] : 0;
    const opponent = sumTerm - differenceTerm > 0 ? residual * weights[bias + 1] : 0;
    gradient[bias + 1] +=
      residual * (Math.max(0, sumTerm + differenceTerm) - Math.max(0, sumTerm - differenceTerm));
    gradient[bias] += own - opponent;
    if (own === 0 && opponent === 0) continue;
    for (let index = 0; index < FEATURE_COUNT; index++) {
      gradient[unit + index] += (own + opponent) * row[index];
      gradient[unit + FEATURE_COUNT + index] += (own - opponent) * row[FEATURE_COUNT + index];
    }
  }
}
