import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { Match, seeded } from 'gridplay';
import { ladders } from 'gridplay/ladders';
import { expect, onTestFinished, test } from 'vitest';

const TIMEOUT_MS = 30_000;
const READER = `
  const { parentPort, workerData: { record, step, shared } } = require('node:worker_threads');
  Promise.all([import('gridplay'), import('gridplay/ladders')]).then(([{ Match }, { ladders }]) => {
    const last = Match.fromRecord(ladders, record);
    const seen = new Set();
    parentPort.postMessage('ready');
    do {
      last.play('roll');
      seen.add(JSON.stringify(last.at(step).state));
      Atomics.add(shared, 1, 1);
    } while (Atomics.load(shared, 0) === 0);
    parentPort.postMessage([...seen]);
  });`;

function waitForMessage(worker, description) {
  return once(worker, 'message', { signal: AbortSignal.timeout(TIMEOUT_MS) }).catch((cause) => {
    throw new Error(`No ${description} message from the worker within ${TIMEOUT_MS} ms.`, { cause });
  });
}

test('readers in other threads see earlier steps unchanged while the match advances', async () => {
  const matches = [Match.start(ladders, { options: { cells: 100_000, jumps: {} }, random: seeded(1) })];
  const playStep = () => matches.push(matches.at(-1).play('roll'));
  while (matches.length <= 60) playStep();
  const steps = [0, 25, 60];
  const before = steps.map((step) => JSON.stringify(matches[step].view()));
  const readers = steps.map((step) => {
    const shared = new Int32Array(new SharedArrayBuffer(8));
    const workerData = { record: matches.at(-1).toRecord(), step, shared };
    return { shared, worker: new Worker(READER, { eval: true, workerData, execArgv: [] }) };
  });
  onTestFinished(() => Promise.all(readers.map(({ worker }) => worker.terminate())));
  await Promise.all(readers.map(({ worker }) => waitForMessage(worker, 'ready')));
  const deadline = performance.now() + TIMEOUT_MS;
  const readsAtStart = readers.map(({ shared }) => Atomics.load(shared, 1));
  while (readers.some(({ shared }, index) => Atomics.load(shared, 1) < readsAtStart[index] + 50)) {
    if (performance.now() > deadline) throw new Error(`A worker made under 50 reads in ${TIMEOUT_MS} ms.`);
    if (matches.length < 20_000) playStep();
  }
  playStep();
  const reports = readers.map(({ worker }) => waitForMessage(worker, 'result'));
  for (const { shared } of readers) Atomics.store(shared, 0, 1);

  const seen = (await Promise.all(reports)).map(([states]) => states);
  expect(seen).toEqual(steps.map((step) => [JSON.stringify(matches[step].state)]));
  expect(steps.map((step) => JSON.stringify(matches[step].view()))).toEqual(before);
});
