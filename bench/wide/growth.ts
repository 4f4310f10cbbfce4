// Prints, as JSON, how much more code each library job runs at ten times the size. It counts executed blocks with
// V8's coverage instead of timing them, so it is quick and gives the same answer on a busy machine. Work inside
// built-in functions is not counted: `npm run bench -- wide` sees that.
import { Session } from 'node:inspector/promises';
import { MAX_GROWTH, type Probe, SIZE_FACTOR } from './probe.ts';

const DIST = new URL('../../dist/', import.meta.url).href;
const MAX_BASE_SIZE = 500;

const session = new Session();
session.connect();
await session.post('Profiler.enable');
await session.post('Profiler.startPreciseCoverage', { callCount: true, detailed: true });
// Only code that is loaded after this point is counted block by block.
const { LIBRARY } = await import('./library.ts');

const results = [];
for (const [name, probe] of Object.entries(LIBRARY)) {
  const size = Math.min(probe.size ?? 0, MAX_BASE_SIZE);
  const baseCount = await countExecutedBlocks(probe, size);
  const growth = (await countExecutedBlocks(probe, SIZE_FACTOR * size)) / baseCount;
  results.push({ name, growth, allowed: MAX_GROWTH[probe.complexity ?? 'constant'] });
}
console.log(JSON.stringify(results));

async function countExecutedBlocks(probe: Probe, size: number): Promise<number> {
  const task = await probe.prepare(size);
  await takeBlockCount();
  await task();
  return takeBlockCount();
}

async function takeBlockCount(): Promise<number> {
  const { result } = await session.post('Profiler.takePreciseCoverage');
  const functions = result.filter(({ url }) => url.startsWith(DIST)).flatMap((script) => script.functions);
  return functions.flatMap(({ ranges }) => ranges).reduce((sum, { count }) => sum + count, 0);
}
