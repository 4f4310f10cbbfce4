import { spawnSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createDraw, seeded } from 'gridplay';
import { expect, test } from 'vitest';
import { WEIGHTS } from '../../src/games/snake/bots/duel/weights.ts';
import {
  createRandomWeights,
  getMeanSquaredError,
  ROW_SIZE,
  standardizeInputs,
  trainWeights,
} from '../../training/snake/fit.ts';
import { SelfPlay, toProbability } from '../../training/snake/self-play.ts';
import { createTempDirectory } from '../support/cli.ts';

test('self-play labels positions with probabilities, and is deterministic under a seed', () => {
  const samples = new SelfPlay(WEIGHTS, 10).playGame('seed');
  expect(samples.length).toBeGreaterThan(1);
  expect(samples.every(({ chance }) => chance >= 0 && chance <= 1)).toBe(true);
  expect(new SelfPlay(WEIGHTS, 10).playGame('seed')).toEqual(samples);
});

test('fitting learns a nonlinear function, for inputs of any scale', () => {
  const draw = createDraw(seeded(1));
  const firstSum = (ROW_SIZE - 1) / 2;
  const table = Float32Array.from(
    { length: 2000 * ROW_SIZE },
    (_, offset) => draw(41) + (offset % ROW_SIZE < firstSum ? -20 : 30),
  );
  for (let offset = 0; offset < table.length; offset += ROW_SIZE) {
    table[offset + ROW_SIZE - 1] = toProbability((table[offset] * (table[offset + firstSum] - 50)) / 100);
  }
  const scaled = table.slice();
  const toRawWeights = standardizeInputs(scaled);
  const weights = createRandomWeights(4, draw);
  trainWeights(weights, scaled, 30, draw);
  const baselineError = getMeanSquaredError(new Float64Array(weights.length), table);
  expect(getMeanSquaredError(toRawWeights(weights), table)).toBeLessThan(baselineError / 4);
  expect(getMeanSquaredError(toRawWeights(weights), table)).toBeCloseTo(
    getMeanSquaredError(weights, scaled),
    5,
  );
});

test.each([
  [[], '0 positions are too few'],
  [['--epochs', 'six'], 'a number above 0'],
])('fit with no positions and the flags %j writes no weights', (flags, message) => {
  const directory = createTempDirectory();
  const [positions, weights] = ['empty.jsonl', 'weights.ts'].map((name) => join(directory, name));
  writeFileSync(positions, '');
  const fit = ['training/snake/main.ts', 'fit', positions, '--out', weights, ...flags];
  const { error, stderr } = spawnSync(process.execPath, fit, { encoding: 'utf8', timeout: 30_000 });
  expect(error, 'the fit command did not exit').toBeUndefined();
  expect(stderr).toContain(message);
  expect(existsSync(weights)).toBe(false);
});
