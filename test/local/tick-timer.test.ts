import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { TickTimer } from '../../dist/local/tick-timer.js';

test('late ticks do not add up to drift', () => {
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 0, max: 50 })), (delays) => {
      const timer = new TickTimer();
      timer.start(3000);
      delays.forEach((delay, index) => {
        timer.advance(timer.dueAt + delay, 100);
        expect(timer.dueAt).toBe(3000 + 100 * (index + 1));
      });
    }),
  );
});

test('after a stall the next tick takes a full interval', () => {
  const timer = new TickTimer();
  timer.start(100);
  timer.advance(5000, 100);
  expect(timer.dueAt).toBe(5100);
});
