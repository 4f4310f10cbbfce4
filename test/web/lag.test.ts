import { snake } from 'gridplay/snake';
import { expect, test } from 'vitest';
import { OnlineSession } from '../../src/web/online/online-session.ts';
import { connectClient, waitUntil } from '../support/server.ts';
import {
  describeInBrowser,
  LARGE_BOARD_OPTIONS,
  openBrowserPage,
  serveApp,
  waitUntilPastStep,
} from './app.ts';
import { startLatencyProxy } from './latency-proxy.ts';

const TURN_COUNT = Number(process.env.LAG_TURNS ?? 16);

/** Creates a table with a free second seat, and a proxy to its server with a 150 ms round trip. */
async function createDelayedTable(options = LARGE_BOARD_OPTIONS) {
  const { url, port } = await serveApp({ limits: { countdownMs: 1000 } });
  return {
    table: await (await connectClient(url)).create(snake, { options }),
    link: await startLatencyProxy(port),
  };
}

/** Counts the canvas rows that contain the second snake's blue. */
function measureSnakeHeight(page) {
  return page
    .locator('canvas')
    .last()
    .evaluate((canvas) => {
      const { data, width } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
      const rows = new Set();
      for (let offset = 0; offset < data.length; offset += 4) {
        if (data[offset + 2] > 180 && data[offset] < 90) rows.add(Math.floor(offset / 4 / width));
      }
      return rows.size;
    });
}

test('a turn is in the scene before the server can respond', async () => {
  const { table, link } = await createDelayedTable();
  const client = await connectClient(link.url);
  const session = new OnlineSession({ game: snake }, client, await client.join(table.id, snake));
  await waitUntil(session.table, ({ step }) => step >= 3);
  const before = session.scene.predicted;
  const played = session.play('down');
  const { predicted, view } = session.scene;
  expect(predicted.step).toBe(before.step);
  expect(predicted.view.snakes[1].body[0].y).toBe(view.snakes[1].body[0].y + 1);
  await played;
  session.close();
});

describeInBrowser('Snake at a 150 ms round trip with jitter', () => {
  test('turns land on the tick for which they were shown', async ({ annotate }) => {
    const { table, link } = await createDelayedTable();
    const page = await openBrowserPage(link.url, {
      device: { viewport: { width: 360, height: 500 } },
      reducedMotion: 'no-preference',
    });
    const sentFrames = [];
    page.on('websocket', (socket) =>
      socket.on('framesent', ({ payload }) => sentFrames.push(JSON.parse(payload))),
    );
    await page.goto(`/t/${table.id}`);
    await waitUntilPastStep(page, 5);
    for (let turn = 0; turn < TURN_COUNT; turn++) {
      await page.keyboard.press(turn % 2 ? 'ArrowRight' : 'ArrowDown');
      await waitUntil(
        table,
        ({ view, outcome }) => outcome || view.snakes[1].heading === (turn % 2 ? 'right' : 'down'),
      );
      await page.waitForTimeout((turn * 37) % 150);
    }
    const predictedSteps = sentFrames.filter(({ type }) => type === 'play').map(({ step }) => step);
    const appliedSteps = (await table.record()).steps.flatMap(({ inputs }, index) =>
      inputs[1] ? [index + 1] : [],
    );
    const delayTicks = appliedSteps.map((step, turn) => step - predictedSteps[turn]);
    const onTimeCount = delayTicks.filter((ticks) => ticks === 0).length;
    await annotate(`${onTimeCount} of ${TURN_COUNT} turns landed on the tick shown`);
    expect(delayTicks).toHaveLength(TURN_COUNT);
    // No turn is early, and without prediction all would be late. CPU load adds delays, so only
    // prediction-clock.test.ts asserts that every turn is on time.
    expect(Math.min(...delayTicks)).toBe(0);
  });

  test('a turn is drawn while the network is blocked', async () => {
    const { table, link } = await createDelayedTable({ ...LARGE_BOARD_OPTIONS, tickMs: 600 });
    const page = await openBrowserPage(link.url, { reducedMotion: 'no-preference' });
    await page.goto(`/t/${table.id}`);
    await waitUntilPastStep(page, 1);
    const initialHeight = await measureSnakeHeight(page);
    expect(initialHeight).toBeGreaterThan(0);
    link.gate = new Promise(() => {});
    await page.keyboard.press('ArrowDown');
    await expect
      .poll(() => measureSnakeHeight(page), { timeout: 30_000 })
      .toBeGreaterThan(1.5 * initialHeight);
    expect(table.view.snakes[1].heading).toBe('right');
  });
});
