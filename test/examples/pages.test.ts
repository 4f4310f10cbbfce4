import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer as createHttpServer } from 'node:http';
import { join } from 'node:path';
import { jungle } from 'gridplay/jungle';
import { createServer } from 'gridplay/server';
import { expect, onTestFinished, test } from 'vitest';
import { battleship } from '../../examples/battleship.ts';
import { lightCycles } from '../../examples/light-cycles.ts';
import { ticTacToe } from '../../examples/tic-tac-toe.ts';
import { createTempDirectory, WAIT_OPTIONS } from '../support/cli.ts';
import { bids } from '../support/games.ts';
import { connectClient, waitUntil } from '../support/server.ts';
import {
  clickControl,
  createTableLink,
  describeInBrowser,
  openBrowserPage,
  playJungleMove,
  readLogLines,
  serveApp,
  waitForPlayStep,
  waitForText,
} from '../web/app.ts';

const cell = (within, row, column) =>
  within.getByRole('button', { name: `Row ${row}, column ${column}:` }).first();

describeInBrowser('a game of one’s own in the web app', () => {
  test('tic-tac-toe has its board, a bot in the page, a quick match, a replay and a leaderboard', async () => {
    const { url } = await serveApp({ games: [ticTacToe] });
    const page = await openBrowserPage(url);
    await page.goto('/');
    await clickControl(page, 'Computer');
    await clickControl(page, 'Play');
    await cell(page, 1, 1).click();
    await waitForPlayStep(page, 2);
    expect(await readLogLines(page)).toEqual(['Red: 0', expect.stringMatching(/^Computer: [1-8]$/)]);

    await page.goto('/g/tic-tac-toe/queue');
    const table = await (await connectClient(url, { name: 'Rival' })).queue(ticTacToe);
    expect(table.info.clock).toBeDefined();
    for (const [step, action] of [0, 3, 1, 4, 2].entries()) {
      await Promise.all([waitForPlayStep(page, step), waitUntil(table, () => table.step === step)]);
      if (table.actions.length > 0) await table.play(action);
      else await cell(page, 1 + Math.floor(action / 3), 1 + (action % 3)).click();
    }
    await waitForText(page, 'Three in a row');
    await clickControl(page, 'Replay');
    await waitForPlayStep(page, 0);
    await page.goto('/leaderboards');
    await waitForText(page, 'Rival');
  });

  test('Battleship is placed and fired by clicks, and light cycles are steered by keys', async () => {
    const { url } = await serveApp({ games: [battleship, lightCycles], limits: { countdownMs: 600_000 } });
    const page = await openBrowserPage(url);
    const client = await connectClient(url);
    const sea = await client.create(battleship);
    await page.goto(`/t/${sea.id}`);
    await cell(page.getByRole('group', { name: '…or down' }), 1, 2).click();
    await page.getByRole('button', { name: 'Row 4, column 2: ship' }).first().waitFor();
    await clickControl(page, 'Place the rest for me');
    await sea.play('scatter');
    await waitUntil(sea, ({ view }) => view.phase === 'firing');
    await sea.play({ fire: 1 });
    await waitForText(page.getByRole('log'), /fires at B1: hit/);
    await cell(page.getByRole('group', { name: 'Enemy waters' }), 8, 8).click();
    await waitUntil(sea, ({ events }) => events[0].cell === 63);

    const track = await client.create(lightCycles);
    const sent = [];
    page.on('websocket', (socket) => socket.on('framesent', ({ payload }) => sent.push(JSON.parse(payload))));
    await page.goto(`/t/${track.id}`);
    await waitForPlayStep(page, 0);
    await page.keyboard.press('w');
    await expect.poll(() => sent.find(({ type }) => type === 'play')?.action, WAIT_OPTIONS).toBe('up');
  });

  test('a hidden game with no board plays on the generic page, looks back, and replays', async () => {
    const { url } = await serveApp({ games: [bids] });
    const page = await openBrowserPage(url);
    const table = await (await connectClient(url)).create(bids);
    await page.goto(`/t/${table.id}`);
    const view = page.getByRole('region', { name: 'View' });
    for (const round of [1, 2, 3]) {
      await clickControl(page, '{bid: "high"}');
      await waitForPlayStep(page, 2 * round - 1);
      await waitUntil(table, ({ step }) => step === 2 * round - 1);
      await table.play({ bid: 'low' });
      await waitForText(view, `round: ${round}`);
      if (round > 1) continue;
      await page.getByLabel('Look back').fill('0');
      await waitForText(page, 'Step 0, in the past');
      await waitForText(view, 'round: 0');
      expect(await page.getByRole('button', { name: '{bid: "low"}' }).isDisabled()).toBe(true);
      await page.getByLabel('Look back').press('End');
    }
    expect(await readLogLines(page)).not.toContainEqual(expect.stringMatching('low'));
    await clickControl(page, 'Replay');
    await waitForPlayStep(page, 0);
    await page.goto(`/t/${table.id}/replay?step=4`);
    await waitForText(view, 'view: {points: [0, 2], round: 2}');
  });

  test('a board that throws gives way to the generic page', async () => {
    const webBoard = join(createTempDirectory(), 'board.js');
    writeFileSync(webBoard, 'export default () => ({ show: ({ view }) => view.no.such, destroy() {} });');
    const { url } = await serveApp({ games: [{ ...ticTacToe, webBoard }] });
    const page = await openBrowserPage(url);
    await page.goto('/g/tic-tac-toe/play');
    await waitForText(page, 'The board broke down');
    await clickControl(page, '4');
    await waitForPlayStep(page, 2);
  });

  test('the whole app works under a prefix, as the host’s user', async () => {
    const authenticate = () => ({ id: 1, name: 'Ada' });
    const settings = {
      games: [ticTacToe, jungle],
      data: createTempDirectory(),
      logLevel: 'silent',
      authenticate,
    };
    const strays = [];
    const host = createHttpServer((request, response) =>
      response.writeHead(404).end(`${strays.push(request.url)}`),
    );
    (await createServer(settings)).mount(host, { prefix: '/fun/games' });
    await once(host.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => new Promise((resolve) => host.close(resolve).closeAllConnections()));
    const page = await openBrowserPage(`http://127.0.0.1:${host.address().port}`);

    await page.goto('/fun/games');
    await clickControl(page, 'Play Jungle');
    await playJungleMove(page, 'a3a4');
    await waitForPlayStep(page, 2);
    await page.reload();
    await waitForPlayStep(page, 2);
    const links = await page.locator('a').evaluateAll((all) => all.map((link) => link.pathname));
    expect(links.filter((path) => !/^\/fun\/games\/(?!fun)/.test(path))).toEqual([]);

    await page.goto('/fun/games/g/tic-tac-toe/play');
    await cell(page, 2, 2).click();
    await waitForPlayStep(page, 2);
    await page.goto('/fun/games/g/tic-tac-toe?mode=friend');
    expect(await createTableLink(page)).toMatch(/:\d+\/fun\/games\/t\/\w+$/);
    await waitForText(page, 'Ada');
    for (const path of ['stats', 'leaderboards', 'tables', 'replays', 'me', 'me/account'])
      await page.goto(`/fun/games/${path}`, { waitUntil: 'networkidle' });
    expect(strays).toEqual([]);
  });
});
