// Playwright needs its own build of Firefox. Puppeteer drives a stock one, by WebDriver BiDi.
import { readFileSync } from 'node:fs';
import { launch } from 'puppeteer-core';
import { expect, onTestFinished, test } from 'vitest';
import { BROWSER_TARGETS } from '../../dist/server/browser-targets.js';
import { DESKTOP } from '../support/browser.ts';
import { findProgram } from '../support/programs.ts';
import { connectClient, waitUntil } from '../support/server.ts';
import { findFreePort } from '../support/services.ts';
import { buildSetupPath, serveApp } from './app.ts';

const FIREFOX = findProgram('firefox-esr', 'firefox');
const TIMEOUT_MS = 60_000;

/** Firefox's own requests go to a closed port on loopback. Requests to loopback bypass a proxy. */
function blockBackgroundTraffic(closedPort) {
  return {
    'network.dns.disabled': true,
    'network.proxy.type': 1,
    'network.proxy.http': '127.0.0.1',
    'network.proxy.http_port': closedPort,
    'network.proxy.ssl': '127.0.0.1',
    'network.proxy.ssl_port': closedPort,
    'network.proxy.allow_bypass': false,
    'network.proxy.failover_direct': false,
  };
}

test.skipIf(!FIREFOX)('Firefox plays a bot in a worker, and another player online', async () => {
  const { url } = await serveApp();
  const browser = await launch({
    browser: 'firefox',
    executablePath: FIREFOX,
    extraPrefsFirefox: blockBackgroundTraffic(await findFreePort()),
    defaultViewport: DESKTOP.viewport,
    timeout: TIMEOUT_MS,
  });
  onTestFinished(() => browser.close());
  const [page] = await browser.pages();
  page.setDefaultTimeout(TIMEOUT_MS);
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  const waitForStep = (step) => page.waitForSelector(`.play[data-step="${step}"]`);
  async function playFirstMove() {
    await waitForStep(0);
    for (const square of ['a3', 'a4'])
      await page.locator(`>>> [role=gridcell][aria-label^="${square}"]`).click();
  }

  await page.goto(`${url}/g/jungle/play`);
  await playFirstMove();
  await waitForStep(2);

  await page.goto(url + buildSetupPath('jungle', 'friend'));
  await page.locator('button::-p-text(Get a link)').click();
  await page.waitForFunction(() => location.pathname.startsWith('/t/'));
  const table = await (await connectClient(url)).join(
    await page.evaluate(() => location.pathname.slice('/t/'.length)),
  );
  await playFirstMove();
  await waitUntil(table, ({ step }) => step === 1);
  await table.play(table.actions[0]);
  await waitForStep(2);
  expect(errors).toEqual([]);
});

test('the documented browser versions are the build targets', () => {
  const page = readFileSync(new URL('../../docs/web.md', import.meta.url), 'utf8');
  const rows = page
    .split('## Supported browsers')[1]
    .split('\n## ')[0]
    .matchAll(/^\| (.+?) +\| ([\d.]+) /gm);
  const documented = [...rows].flatMap(([, names, version]) =>
    names.split(', ').map((name) => name.toLowerCase() + version),
  );
  expect(documented).toEqual(BROWSER_TARGETS);
});
