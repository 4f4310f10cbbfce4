import { setTimeout as sleep } from 'node:timers/promises';
import { createDraw, seeded } from 'gridplay';
import { connect } from 'gridplay/client';
import { expect, test } from 'vitest';
import { startServerProcess, waitUntil } from '../support/server.ts';
import { getMetric } from './support.ts';

const isLong = import.meta.env.MODE === 'long';
const [seconds, visitors] = isLong ? [600, 30] : [8, 6];
const SAMPLES = 10;
const HEAP_ON_SIGNAL = `process.on('SIGUSR2',()=>{gc();console.error('heap',process.memoryUsage().heapUsed,process.memoryUsage.rss())})`;

/** New guests come, play a while with a spectator, and then resign, walk away or never get started. */
async function simulateVisit(url, draw) {
  const [host, friend, spectator] = await Promise.all([0, 1, 2].map(() => connect(url)));
  try {
    const game = ['ladders', 'jungle', 'snake'][draw(3)];
    const table = await host.create(game, { seats: 2, listed: draw(2) === 0 });
    await spectator.watch(table.id);
    if (draw(8) === 0) return;
    const tables = [table, await friend.join(table.id)];
    await waitUntil(table, ({ status }) => status !== 'waiting');
    for (let moves = draw(20); moves > 0 && !table.outcome; moves--) {
      const mover = await waitUntil(tables[table.active[0]], ({ step }) => step >= table.step);
      await mover.play(mover.actions[draw(mover.actions.length || 1)]).catch(() => {});
      await waitUntil(table, ({ step }) => step >= mover.step);
      await sleep(30);
    }
    if (draw(2) === 0) await table.resign().catch(() => {});
    await spectator.leaderboard(game);
  } finally {
    for (const client of [host, friend, spectator]) client.close();
  }
}

test(`memory stays flat through ${seconds} s of churn`, { timeout: (seconds + 120) * 1000 }, async () => {
  const server = await startServerProcess({
    config: { limits: { idleMs: 1000, countdownMs: 100 } },
    nodeArgs: ['--expose-gc', '--import', `data:text/javascript,${HEAP_ON_SIGNAL}`],
  });
  const draw = createDraw(seeded(1));
  const endsAt = performance.now() + seconds * 1000;
  let visitCount = 0;
  const churn = Array.from({ length: visitors }, async () => {
    for (; performance.now() < endsAt; visitCount++) await simulateVisit(server.url, draw);
  });
  for (let sample = 0; sample < SAMPLES; sample++) {
    await sleep((seconds * 1000) / SAMPLES);
    server.child.kill('SIGUSR2');
  }
  await Promise.all(churn);
  for (const gauge of ['connections', 'players_online', 'tables_in_memory']) {
    await expect.poll(() => getMetric(server.url, gauge), { timeout: 30_000 }).toBe(0);
  }
  const samples = [...server.log.matchAll(/^heap (\d+) (\d+)$/gm)].map((found) =>
    found.slice(1).map((bytes) => Math.round(bytes / 1e5) / 10),
  );
  if (isLong) console.log(`${visitCount} tables. Heap and resident MB, each minute: ${samples.join('  ')}`);
  expect(samples.at(-1)[0]).toBeLessThan(samples[3][0] * 1.2);
});
