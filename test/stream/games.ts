import { isMainThread } from 'node:worker_threads';
import { defineGame } from 'gridplay';
import { race } from '../support/games.ts';

const module = import.meta.url;

/** Its rules differ between threads, which simulates nondeterministic rules. */
export const nondeterministicGame = defineGame({
  ...race,
  id: 'fickle',
  module,
  rules: (options, seats) => race.rules({ target: isMainThread ? options.target : 1 }, seats),
});

/** One detector throws, and the other flags a player whose every action is "two". */
export const gameWithDetectors = defineGame({
  ...race,
  id: 'watched',
  module,
  detectors: async () => [
    { name: 'buggy', measure: () => JSON.parse('{'), judge() {} },
    {
      name: 'greed',
      measure: ({ record, seat, stepMs }) =>
        record.steps.every((step) => step.seat !== seat || step.action === 'two') ? stepMs.length : undefined,
      judge: (measures) => ({
        summary: 'Always two.',
        evidence: { steps: measures[0], inMainThread: `${isMainThread}` },
      }),
    },
  ],
});
