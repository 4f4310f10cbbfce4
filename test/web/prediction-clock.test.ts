import * as fc from 'fast-check';
import { createDraw, seeded } from 'gridplay';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { PredictionClock } from '../../src/web/online/prediction-clock.ts';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

const COUNTDOWN_MS = 1000;

/** Runs the clock against a simulated server that ticks exactly every `tickMs`. */
function simulateClock({ roundTripMs, jitterMs, tickMs, seed, ticks = 100 }) {
  vi.clearAllTimers();
  const draw = createDraw(seeded(seed));
  const sampleOneWayDelay = () => roundTripMs / 2 + draw(2 * jitterMs + 1) - jitterMs;
  const start = performance.now();
  const getServerTickTime = (step) => start + COUNTDOWN_MS + (step - 1) * tickMs;
  const clockTicks = [];
  const clock = new PredictionClock(
    () => roundTripMs,
    () => clockTicks.push({ at: performance.now(), step: clock.step }),
  );
  clock.scheduleStart(0, tickMs, COUNTDOWN_MS + sampleOneWayDelay());
  for (let step = 1; step <= ticks; step++)
    setTimeout(() => clock.observeTick(step, tickMs), getServerTickTime(step) + sampleOneWayDelay() - start);
  vi.advanceTimersByTime(getServerTickTime(ticks) - start);
  // The slack of an input that is sent just before each clock tick and has the maximum delay.
  const slackMs = clockTicks
    .slice(1)
    .map(({ at }, index) => getServerTickTime(clockTicks[index].step) - at - roundTripMs / 2 - jitterMs);
  return { clock, clockTicks, slackMs };
}

test('at 150 ms ± 40 an input is in time for its tick, and the clock is steady', async () => {
  await fc.assert(
    fc.property(fc.integer(), fc.integer({ min: 100, max: 250 }), (seed, tickMs) => {
      const { clockTicks, slackMs } = simulateClock({ roundTripMs: 150, jitterMs: 20, tickMs, seed });
      expect(Math.min(...slackMs)).toBeGreaterThanOrEqual(0);
      expect(Math.min(...slackMs)).toBeLessThan(60);
      for (const [index, { at, step }] of clockTicks.slice(2).entries()) {
        expect(step).toBe(clockTicks[index + 1].step + 1);
        expect(Math.abs(at - clockTicks[index + 1].at - tickMs)).toBeLessThan(0.14 * tickMs);
      }
    }),
    { numRuns: 40 },
  );
});

test('with low latency and no jitter the lead is minimal', () => {
  const { slackMs } = simulateClock({ roundTripMs: 2, jitterMs: 0, tickMs: 140, seed: 1 });
  expect(slackMs.at(-1)).toBeLessThan(20);
});

test('the clock stops when server ticks stop, and resynchronizes when they resume', () => {
  const { clock } = simulateClock({ roundTripMs: 150, jitterMs: 0, tickMs: 150, seed: 1, ticks: 20 });
  vi.advanceTimersByTime(10_000);
  expect(clock.step).toBe(25);
  for (let step = 21; step <= 40; step++) {
    clock.observeTick(step, 150);
    vi.advanceTimersByTime(150);
  }
  expect(clock.step).toBe(43);
});
