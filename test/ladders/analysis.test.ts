import * as fc from 'fast-check';
import { createDraw, Runner, seeded } from 'gridplay';
import { analyze, ladders } from 'gridplay/ladders';
import { expect, test } from 'vitest';
import { createJumpRun, createOptionsArbitrary, isPlayable } from './play.ts';

const computeSum = (numbers) => numbers.reduce((total, number) => total + number, 0);

function createRandomBoard(cells, count, maxDistance) {
  const draw = createDraw(seeded(cells + count));
  const jumps = {};
  for (let jumpCount = 0; jumpCount < count;) {
    const from = 2 + draw(cells - 2);
    const to = from + draw(2 * maxDistance) - maxDistance;
    if (to < 1 || to >= cells || to === from || jumps[from]) continue;
    jumps[from] = to;
    jumpCount++;
  }
  return { cells, jumps };
}

/** Each of `stages` throws must be a six, and any other sends the piece back to the start. */
const createSixesBoard = (stages) => ({
  cells: 1 + 6 * stages,
  jumps: Object.assign(
    {},
    ...Array.from({ length: stages }, (_, stage) => createJumpRun(2 + 6 * stage, 5, 1)),
  ),
});

test('where each throw wins with chance 1/6, lengths are geometric', () => {
  const { distribution, visits, histogram } = analyze({ cells: 2 });
  for (const turns of [1, 2, 50]) expect(distribution[turns]).toBeCloseTo((5 / 6) ** (turns - 1) / 6, 14);
  expect(visits).toEqual([0, expect.closeTo(5, 12), expect.closeTo(1, 12)]);
  expect(histogram[1]).toEqual({ from: 2, to: 2, probability: expect.closeTo(5 / 36, 12) });
});

test('under any rules, the distribution, the means, the visits and the odds agree', async () => {
  await fc.assert(
    fc.property(createOptionsArbitrary(), (input) => {
      const options = { ...input, bump: false };
      fc.pre(isPlayable(options));
      const { distribution, visits, winBySeat, finishProbability, expectedTurns, minTurns } = analyze(
        options,
        { seats: 3 },
      );
      expect(computeSum(winBySeat)).toBeCloseTo(1 - (1 - finishProbability) ** 3, 7);
      expect(visits.at(-1)).toBeCloseTo(finishProbability, 7);
      expect(distribution.findIndex((chance) => chance > 0)).toBe(minTurns);
      if (expectedTurns === null || expectedTurns > 2000) return;
      expect(computeSum(visits) / expectedTurns).toBeCloseTo(1, 9);
      expect(computeSum(distribution.map((chance, turns) => chance * turns)) / expectedTurns).toBeCloseTo(
        1,
        5,
      );
    }),
    { numRuns: 150 },
  );
});

test('real matches take as long as the analysis says', () => {
  const options = { preset: 'quick', twoWay: [17, 31], six: 'three-cancel', start: 0, enterOn: [1, 6] };
  const { expectedTurns, variance } = analyze(options);
  const games = 4000;
  const turns = Array.from({ length: games }, (_, seed) => {
    const runner = Runner.start(ladders, { options, seats: 1, random: seeded(seed), events: false });
    while (!runner.outcome) runner.play('roll');
    return runner.state.round;
  });
  expect(Math.abs(computeSum(turns) / games - expectedTurns)).toBeLessThan(4 * Math.sqrt(variance / games));
});

test.each([3, 20, 100])('%i sixes in a row take (6^(n+1) - 6) / 5 turns, to twelve digits', (stages) => {
  const { expectedTurns, median, winBySeat, minTurns } = analyze(createSixesBoard(stages));
  expect(expectedTurns / ((6 ** (stages + 1) - 6) / 5)).toBeCloseTo(1, 12);
  expect(median / expectedTurns).toBeCloseTo(Math.LN2, stages > 3 ? 8 : 1);
  expect(computeSum(winBySeat)).toBeCloseTo(1, 9);
  expect(minTurns).toBe(stages);
});

test('a length too large for a number is Infinity, never NaN', () => {
  const analysis = analyze(createSixesBoard(500));
  expect(analysis).toMatchObject({
    finishProbability: 1,
    expectedTurns: Infinity,
    median: Infinity,
    minTurns: 500,
  });
  expect(analysis.winBySeat).toEqual([expect.closeTo(0.5), expect.closeTo(0.5)]);
  expect([analysis.variance, ...analysis.visits, ...analysis.distribution].some(Number.isNaN)).toBe(false);
});

test.each([
  ['short jumps', createRandomBoard(10_000, 700, 120)],
  ['jumps that exceed the fill-in limit', createRandomBoard(10_000, 4000, 10_000)],
])('10,000 cells with %s are solved exactly', (_, board) => {
  const { method, expectedTurns, visits, distribution, median } = analyze(board);
  expect(method).toBe('exact');
  expect(computeSum(visits) / expectedTurns).toBeCloseTo(1, 6);
  expect(visits.at(-1)).toBeCloseTo(1, 6);
  expect([median - 1, median].map((turns) => computeSum(distribution.slice(0, turns + 1)) >= 0.5)).toEqual([
    false,
    true,
  ]);
});

test('a board over the work limit has an exact mean and the method "approximate"', () => {
  const cells = 400_000;
  const { method, expectedTurns, median, mode } = analyze({ cells, start: 0, overshoot: 'pass' });
  // Renewal theory: a die overshoots a distant cell by 5/3 on average.
  expect(expectedTurns).toBeCloseTo((cells + 5 / 3) / 3.5, 4);
  expect(method).toBe('approximate');
  expect(Math.max(Math.abs(median - expectedTurns), Math.abs(mode - expectedTurns))).toBeLessThan(1.5);
});

test('bumping is simulated, repeatably, with its error', () => {
  const settings = { seats: 3, games: 500, seed: 'a' };
  const analysis = analyze({ bump: true }, settings);
  expect(analysis).toMatchObject({ method: 'simulated', error: { games: 500 } });
  expect(analysis.expectedTurns - analysis.error.expectedTurns).toBeGreaterThan(analyze().expectedTurns);
  expect(analyze({ bump: true }, settings)).toEqual(analysis);
  expect(analyze({ bump: true }, { seats: 1 }).method).toBe('exact');
});

test('where no piece can be bumped, the simulation finds the exact figures within its error', () => {
  const board = createSixesBoard(1);
  const exact = analyze(board);
  const { error, expectedTurns, winBySeat, visits } = analyze({ ...board, bump: true }, { games: 5000 });
  expect(Math.abs(expectedTurns - exact.expectedTurns)).toBeLessThan(2 * error.expectedTurns);
  expect(Math.abs(winBySeat[0] - exact.winBySeat[0])).toBeLessThan(2 * error.winBySeat[0]);
  expect(visits).toEqual(exact.visits.map((count) => expect.closeTo(count, 0)));
});

test('bad settings are refused', () => {
  expect(() => analyze({}, { seats: 9 })).toThrow('1 to 8 seats');
  expect(() => analyze({}, { games: 0 })).toThrow('at least 2');
  expect(() => analyze({ cells: 1e6, dice: 10 })).toThrow('analysis takes up to');
});
