import { getRuleset, InputQueue, Simulation } from 'gridplay';
import { expect, test } from 'vitest';
import { drift } from '../support/games.ts';

function runTicks(inputs, count) {
  const simulation = Simulation.start(getRuleset(drift, {}, 1));
  const queue = new InputQueue(0);
  for (const input of inputs) queue.push(typeof input === 'string' ? { action: input } : input);
  return Array.from({ length: count }, () => simulation.tick([queue.take(simulation)?.action]).inputs[0]);
}

test('queued inputs are applied one per tick, in order', () => {
  expect(runTicks(['left', 'right'], 3)).toEqual(['left', 'right', null]);
});

test('an idle input is skipped if another is due', () => {
  expect(runTicks(['right', 'left'], 2)).toEqual(['left', null]);
});

test('an input is not applied before its step', () => {
  expect(runTicks([{ action: 'left', step: 3 }], 3)).toEqual([null, null, 'left']);
});
