import * as fc from 'fast-check';
import { createDraw, seeded } from 'gridplay';
import { expect, test } from 'vitest';
import { ScoreSample } from '../../dist/arena/elo.js';
import { generateSchedule } from '../../dist/arena/schedule.js';
import { Journal } from '../../dist/arena/worker/journal.js';

function computeStrength(pairs) {
  const sample = new ScoreSample();
  for (const points of pairs) sample.addRound(points, 2);
  return sample.getStrength();
}

const repeatPairs = (pairs, times) => Array(times).fill(pairs).flat();
const getIntervalWidth = ({ scoreInterval: [low, high] }) => high - low;

test('75% is 191 Elo', () => {
  expect(computeStrength(repeatPairs([2, 1], 10)).elo).toBeCloseTo(190.85, 2);
});

test('a perfect score has a finite Elo and no upper bound', () => {
  const { elo, eloInterval, scoreInterval } = computeStrength(repeatPairs([2], 10));
  expect(elo).toBeCloseTo(400 * Math.log10(39));
  expect(eloInterval[1]).toBeNull();
  // Wilson's interval for 10 of 10.
  expect(scoreInterval[0]).toBeCloseTo(0.7225, 4);
});

test('pairs that always end 1-1 give a narrower interval than pairs that always end 2-0', () => {
  expect(getIntervalWidth(computeStrength(repeatPairs([1], 50)))).toBeLessThan(
    getIntervalWidth(computeStrength(repeatPairs([0, 2], 25))) / 4,
  );
});

test.each([
  ['independent games', 0.6, (sampleBernoulli) => sampleBernoulli(0.6) + sampleBernoulli(0.6)],
  [
    'a pair decided by its opening',
    0.5,
    (sampleBernoulli) => (sampleBernoulli(0.8) ? 1 : 2 * sampleBernoulli(0.5)),
  ],
  ['a pair that goes one way', 0.7, (sampleBernoulli) => 2 * sampleBernoulli(0.7)],
  ['a mismatch', 0.97, (sampleBernoulli) => sampleBernoulli(0.97) + sampleBernoulli(0.97)],
])('the interval covers the true score in about 95% of runs: %s', (name, trueScore, playPair) => {
  const draw = createDraw(seeded(name));
  const sampleBernoulli = (probability) => Number(draw(1e6) < probability * 1e6);
  for (const pairs of [10, 100]) {
    const runs = Array.from({ length: 1000 }, () =>
      computeStrength(Array.from({ length: pairs }, () => playPair(sampleBernoulli))),
    );
    const coveredCount = runs.filter(
      ({ scoreInterval: [low, high] }) => low <= trueScore && trueScore <= high,
    ).length;
    expect(coveredCount).toBeGreaterThan(915);
    if (pairs === 100) expect(coveredCount).toBeLessThan(990);
  }
});

const buildSchedule = (bots, seats, games) => [
  ...generateSchedule({ entrants: Array(bots).fill({}), seats, games, seed: '1' }),
];

test('in a round each bot takes each seat equally often', () => {
  fc.assert(
    fc.property(fc.integer({ min: 2, max: 9 }), fc.integer({ min: 1, max: 6 }), (bots, seats) => {
      const matches = buildSchedule(bots, seats, 5 * seats);
      for (let round = 0; round < 5; round++) {
        const lineups = matches.filter((match) => match.round === round).map(({ lineup }) => lineup);
        const bySeat = lineups[0].map((_, seat) =>
          lineups
            .map((lineup) => lineup[seat])
            .sort()
            .join(),
        );
        expect(new Set(bySeat).size).toBe(1);
        expect(new Set(lineups[0]).size).toBe(Math.min(bots, seats));
      }
    }),
  );
});

test.each([3, 4, 5, 6, 7, 8])('%i bots at a two-seat game play a full round robin', (bots) => {
  const lineups = buildSchedule(bots, 2, 2 * bots * (bots - 1)).map(({ lineup }) => lineup.join());
  for (const lineup of lineups) expect(lineups.filter((other) => other === lineup)).toHaveLength(2);
});

test('a journal returns only the committed values', () => {
  const journal = new Journal();
  fc.assert(
    fc.property(
      fc.array(fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom('up', 1, '1', null))),
      (values) => {
        journal.clear();
        for (const value of values) journal.append(value);
        journal.commit();
        journal.append('uncommitted');
        expect(JSON.stringify(new Journal(journal.memory).read())).toBe(JSON.stringify(values));
      },
    ),
  );
});
