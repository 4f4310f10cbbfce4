import { analyze } from 'gridplay/ladders';
import { expect, test } from 'vitest';
import { readCases } from './reference.ts';

const expectCloseTo = (value) =>
  value === null ? null : expect.closeTo(value, 9 - Math.log10(Math.max(1, value)));

test.each(readCases('analysis.json'))('reference analysis $id', ({ options, expected }) => {
  for (const seats of [2, 4]) {
    expect(analyze(options, { seats })).toMatchObject({
      ...expected,
      method: 'exact',
      finishProbability: expectCloseTo(expected.finishProbability),
      expectedTurns: expectCloseTo(expected.expectedTurns),
      variance: expectCloseTo(expected.variance),
      winBySeat: expected.winBySeat[seats].map(expectCloseTo),
    });
  }
});

test('the classic board takes the published 39.225122 turns from cell 0, and 39.877621 from cell 1', () => {
  expect(analyze({ start: 0 }).expectedTurns.toFixed(6)).toBe('39.225122');
  expect(analyze().expectedTurns.toFixed(6)).toBe('39.877621');
});
