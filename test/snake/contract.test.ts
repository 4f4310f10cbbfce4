import { readFileSync } from 'node:fs';
import { Match } from 'gridplay';
import { snake } from 'gridplay/snake';
import { checkGame } from 'gridplay/testkit';
import { describe, expect, test } from 'vitest';

const golden = JSON.parse(readFileSync(new URL('data/golden.json', import.meta.url), 'utf8'));

describe.each(Object.keys(snake.presets))('%s', (preset) => {
  test('satisfies the game contract', () => {
    for (const seats of [undefined, 5]) {
      const report = checkGame(snake, { options: { preset }, seats, playouts: 4, maxSteps: 30 });
      expect(report.steps).toBeGreaterThan(0);
    }
  });

  // A failure here means that stored matches would also replay differently: increment the game's version.
  test('replays its golden record', () => {
    const { record, state } = golden[preset];
    const match = Match.fromRecord(snake, record);
    expect(match.state).toEqual(state);
    expect(match.options).toEqual(Match.start(snake, { options: { preset } }).options);
  });
});

test.each([
  { width: 4, height: 3, boundary: 'wrap', foodCount: 6, spawn: 'weighted', lifetime: 5 },
  { width: 70, height: 70, boundary: 'wrap', foodCount: 160, lifetime: 5, spawn: 'weighted' },
  { preset: 'royale', width: 10_000, height: 10_000, shrinkEvery: 2, reversal: 'ignored' },
])('a crowded or very large board satisfies the game contract: %j', (options) => {
  expect(checkGame(snake, { options, seats: 2, playouts: 2, maxSteps: 15 }).steps).toBeGreaterThan(0);
});
