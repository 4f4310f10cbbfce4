import { setTimeout as sleep } from 'node:timers/promises';
import { createDraw, seeded } from 'gridplay';
import { expect, test } from 'vitest';
import { startServerProcess } from '../support/server.ts';
import { startLoad } from './load.ts';

const isLong = import.meta.env.MODE === 'long';
const [kills, matches] = isLong ? [100, 200] : [4, 20];
const seed = process.env.TEST_SEED ?? 1;

test(`${kills} kills under ${matches} matches lose and double nothing`, {
  timeout: 60_000 + kills * 30_000,
}, async () => {
  const draw = createDraw(seeded(seed));
  const server = await startServerProcess();
  const load = await startLoad([server.url], matches, seed);
  for (let kill = 0; kill < kills; kill++) {
    const targetCount = load.acknowledged + matches * (1 + draw(15));
    await expect.poll(() => load.acknowledged, { timeout: 30_000, interval: 5 }).toBeGreaterThan(targetCount);
    await sleep(draw(50));
    await server.stop('SIGKILL');
    await server.restart();
  }
  const played = await load.verify();
  if (isLong)
    console.log(`${load.acknowledged} acknowledged moves in ${played.length} matches, all found once.`);
});
