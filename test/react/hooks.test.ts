import { fileURLToPath } from 'node:url';
import { useClient, useMatch, useTable } from 'gridplay/react';
import { createElement } from 'react';
import { renderToString } from 'react-dom/server';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { CHROMIUM, launchBrowser } from '../support/browser.ts';
import { WAIT_OPTIONS } from '../support/cli.ts';
import { race } from '../support/games.ts';
import { connectClient, startServer, waitUntil } from '../support/server.ts';
import { bundleForBrowser, serveScript } from '../support/site.ts';

test('the hooks render on a server, without connecting', () => {
  function Page() {
    const { client, status } = useClient('http://127.0.0.1:8080');
    return `${status} ${useTable(client, race, 'id').table}`;
  }
  expect(renderToString(createElement(Page))).toBe('connecting undefined');
});

test('useMatch starts no timer on a server', () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const Page = () => useMatch(race, { bots: ['random', null], clock: { initialMs: 5000 } }).getRemainingMs(0);
  expect(renderToString(createElement(Page))).toBe('5000');
  expect(vi.getTimerCount()).toBe(0);
});

describe.skipIf(!CHROMIUM)('under StrictMode in a browser', () => {
  let browser = null;
  let site = null;
  beforeAll(async () => {
    const { code } = await bundleForBrowser({
      entryPoints: [fileURLToPath(new URL('app.js', import.meta.url))],
    });
    [browser, site] = await Promise.all([launchBrowser(), serveScript(code)]);
  });
  afterAll(async () => {
    await browser.close();
    site.close();
  });

  async function openPage(query = {}) {
    const page = await browser.newPage();
    const errors = [];
    page.on('pageerror', (error) => errors.push(error));
    onTestFinished(async () => {
      await page.close();
      expect(errors).toEqual([]);
    });
    if ('timed' in query) await page.clock.install();
    await page.goto(`${site.url}/?${new URLSearchParams(query)}`);
    const expectText = (id, text) => expect.poll(() => page.textContent(`#${id}`), WAIT_OPTIONS).toBe(text);
    return { page, expectText, press: (name) => page.getByRole('button', { name, exact: true }).click() };
  }

  test('a player joins, is refused, plays, and keeps the seat over a reload and a restart', async () => {
    const settings = { games: [race], origins: [site.url] };
    const server = await startServer(settings);
    const host = await (await connectClient(server.url)).create(race);
    const { page, expectText, press } = await openPage({ server: server.url, table: host.id });
    await expectText('table', 'seat 1, total 0');
    await press('One');
    await expectText('refusal', 'It is not your turn.');
    await host.play('two');
    await expectText('refusal', '');
    await press('One');
    await expectText('total', '3');
    expect(await page.evaluate(() => window.events)).toEqual([2, 3]);

    await page.reload();
    await expectText('table', 'seat 1, total 3');
    await server.close();
    await expect.poll(() => page.textContent('#status'), WAIT_OPTIONS).not.toBe('online');
    await startServer({ ...settings, data: server.data, port: server.port });
    await host.play('one');
    await expectText('table', 'seat 1, total 4');
    await expectText('status', 'online');
  });

  test('the last component to go leaves the table', async () => {
    const { url } = await startServer({ games: [race], origins: [site.url] });
    const host = await (await connectClient(url)).create(race);
    const { expectText, press } = await openPage({ server: url, table: host.id });
    await expectText('total', '0');
    await press('Hide one');
    await host.play('two');
    await expectText('table', 'seat 1, total 2');
    await press('Hide one');
    await waitUntil(host, ({ players }) => !players[1].present);
  });

  test('a table that is not there is an error to show', async () => {
    const { url } = await startServer({ games: [race], origins: [site.url] });
    const { expectText } = await openPage({ server: url, table: 'nothing' });
    await expectText('table', 'no-such-table');
  });

  test('a local match takes two plays in one handler, refuses, undoes and restarts', async () => {
    const { expectText, press } = await openPage();
    await press('Both');
    await expectText('cells', '01.......');
    await press('Both');
    await expectText('refusal', 'illegal-action');
    await press('Undo');
    await expectText('cells', '0........');
    await press('Restart');
    await expectText('cells', '.........');
  });

  test('in a local match a bot replies once, and the clock counts down to a timeout', async () => {
    const { page, expectText, press } = await openPage({ timed: '' });
    await press('One');
    await expectText('step', '2');
    await page.clock.fastForward(30_000);
    await expect
      .poll(async () => Number(await page.textContent('#seconds')), WAIT_OPTIONS)
      .toBeLessThanOrEqual(30);
    await page.clock.fastForward(30_000);
    await expectText('step', 'timeout');
    await expectText('seconds', '0');
  });

  test('a local real-time match ticks on a timer, and an error in a tick reaches the error boundary', async () => {
    await (await openPage({ realTime: 'plain' })).expectText('step', '5 time');
    const { page } = await openPage({ realTime: 'throwing' });
    await expect.poll(() => page.textContent('#error'), WAIT_OPTIONS).toContain('a bug in tick');
  });
});
