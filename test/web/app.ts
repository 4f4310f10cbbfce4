import { mkdtempDisposableSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { jungle } from 'gridplay/jungle';
import { ladders } from 'gridplay/ladders';
import { createServer } from 'gridplay/server';
import { snake } from 'gridplay/snake';
import { afterAll, describe, expect, onTestFinished, vi } from 'vitest';
import { useServices } from '../cluster/support.ts';
import { CHROMIUM, DESKTOP, launchBrowser } from '../support/browser.ts';
import { createTempDirectory } from '../support/cli.ts';
import { startServer } from '../support/server.ts';
import { NODE_COOKIE, startLoadBalancer } from './load-balancer.ts';

/** A host other than localhost, so that the page is not a secure context, as on a LAN. */
const LAN_HOST = 'gridplay.test';
const GAMES = [snake, ladders, jungle];
const TIMEOUT_MS = 60_000;

export const LONG_NAME = 'Wilhelmina Wobblesworth-Mummington III';
export const HTML_INJECTION_NAME = '<img src=x onerror=alert(1)>&amp;';

/** Two snakes far apart, on a board with no walls and no food. */
export const LARGE_BOARD_OPTIONS = {
  preset: 'battle',
  width: 200,
  height: 200,
  boundary: 'wrap',
  spawn: 'none',
  starts: [
    { x: 10, y: 10, heading: 'right' },
    { x: 60, y: 110, heading: 'right' },
  ],
};

vi.setConfig({ testTimeout: 300_000 });

export const describeInBrowser = describe.skipIf(!CHROMIUM);

/** With `TEST_CLUSTER=1`, `serveApp` starts two nodes on PostgreSQL and Redis, and visitors alternate between them. */
const services = process.env.TEST_CLUSTER ? useServices() : undefined;
let visitorCount = 0;

let browser = null;
let sharedUrl = null;
const sharedResources = new AsyncDisposableStack();
afterAll(async () => {
  await (await browser)?.close();
  await sharedResources.disposeAsync();
});

/** One server for all the tests of a file that store nothing on it and never stop it. */
export function getSharedUrl() {
  sharedUrl ??= (async () => {
    const directory = sharedResources.use(mkdtempDisposableSync(join(tmpdir(), 'gridplay-')));
    const log = { info() {}, warn: console.warn, error: console.error };
    const server = await createServer({ games: GAMES, data: directory.path, log });
    sharedResources.defer(() => server.close());
    return server.listen({ port: 0 });
  })();
  return sharedUrl;
}

/** After `close`, `restart` serves the same data on the same port, with any changes to the settings. */
export async function serveApp(settings = {}) {
  visitorCount = 0;
  const storage = services ? await services.createCluster() : { data: createTempDirectory() };
  async function startAppServer(changes, port) {
    const serveNode = (port = 0) => startServer({ games: GAMES, ...storage, ...settings, ...changes, port });
    return services
      ? startLoadBalancer(await Promise.all([serveNode(), serveNode()]), port)
      : serveNode(port);
  }
  const server = await startAppServer({}, 0);
  return { ...server, restart: (changes = {}) => startAppServer(changes, server.port) };
}

/**
 * Opens a page in a new browser context. The test fails if the page throws, violates the CSP or requests another
 * host.
 */
export async function openBrowserPage(
  url,
  { device = DESKTOP, secure = false, reducedMotion = 'reduce' } = {},
) {
  browser ??= launchBrowser({
    args: [`--host-resolver-rules=MAP ${LAN_HOST} 127.0.0.1`, '--no-proxy-server'],
  });
  const origin = secure ? url : url.replace('127.0.0.1', LAN_HOST);
  const context = await (await browser).newContext({ ...device, baseURL: origin, reducedMotion });
  context.setDefaultTimeout(TIMEOUT_MS);
  // The first visitor gets the second node, since clients in this process use the first.
  if (services)
    await context.addCookies([{ name: NODE_COOKIE, value: `${++visitorCount % 2}`, url: origin }]);
  const pageErrors = [];
  const checkHost = (address) => {
    const { protocol, host } = new URL(address);
    if (/^(http|ws)/.test(protocol) && host !== new URL(origin).host) pageErrors.push(`Asked for ${address}`);
  };
  context.on('request', (request) => checkHost(request.url()));
  context.on('page', (tab) => {
    tab.on('websocket', (socket) => checkHost(socket.url()));
    tab.on('pageerror', (error) => pageErrors.push(error.stack));
    tab.on('dialog', (dialog) => pageErrors.push(`A script opened a dialog: ${dialog.message()}`));
    tab.on('console', (message) => {
      const isNetwork = /^(Failed to load resource|WebSocket )/.test(message.text());
      if (message.type() === 'error' && !isNetwork) pageErrors.push(message.text());
    });
  });
  onTestFinished(async () => {
    await context.close();
    expect(pageErrors).toEqual([]);
  });
  return context.newPage();
}

/** Opens `path` on the shared server, in a new browser context. */
export async function openApp(path, settings = {}) {
  const page = await openBrowserPage(await getSharedUrl(), settings);
  await page.goto(path);
  return page;
}

/** Navigates with a `popstate` event, which is much faster than a page load. */
export function navigateInApp(page, path) {
  return page.evaluate((path) => {
    history.pushState(null, '', path);
    dispatchEvent(new PopStateEvent('popstate'));
  }, path);
}

/** Writes a save in the format of release 0.1.0, and returns the path of its page. */
export async function storeSave(page, id, record, bots) {
  const text = JSON.stringify({ version: 1, savedAt: Date.now(), bots, record });
  await page.evaluate(([id, text]) => localStorage.setItem(`gridplay.save.${id}`, text), [id, text]);
  return `/local/${id}`;
}

/** Returns the record in the current page's save. */
export function readSavedRecord(page) {
  return page.evaluate(
    () => JSON.parse(localStorage[`gridplay.save.${location.pathname.split('/')[2]}`]).record,
  );
}

/** Clicks the button or link whose accessible name is `name`. */
export function clickControl(scope, name) {
  const exact = { name, exact: true };
  return scope.getByRole('button', exact).or(scope.getByRole('link', exact)).first().click();
}

export function checkRadio(page, name) {
  return page.getByRole('radio', { name, exact: true }).check();
}

export function waitForText(scope, text) {
  return scope.getByText(text).first().waitFor();
}

export function waitForPlayStep(page, step) {
  return page.locator(`.play[data-step="${step}"]`).waitFor();
}

export function waitUntilPastStep(page, step) {
  return page
    .locator('.play')
    .waitFor()
    .then(() => expect.poll(() => readStep(page), { timeout: TIMEOUT_MS }).toBeGreaterThan(step));
}

export async function readStep(page) {
  return Number(await page.locator('.play').getAttribute('data-step'));
}

export function readLogLines(page) {
  return page.getByRole('log').locator('p').allTextContents();
}

export function getSquare(page, name) {
  return page.locator(`[role=gridcell][aria-label^="${name}"]`);
}

/** Plays the Jungle move `action` by clicking its two squares. */
export async function playJungleMove(page, action) {
  await getSquare(page, action.slice(0, 2)).click();
  await getSquare(page, action.slice(2)).click();
}

export function clickRoll(page) {
  return page.getByRole('button', { name: /^Roll/ }).click();
}

export function buildSetupPath(game, mode, houseRules = undefined) {
  return `/g/${game}?mode=${mode}${houseRules ? `#${encodeURIComponent(JSON.stringify(houseRules))}` : ''}`;
}

/** Creates a table from the current set-up page, and returns its link. */
export async function createTableLink(page) {
  await clickControl(page, 'Get a link');
  return page.getByLabel('Link to play').inputValue();
}

export function getTableId(link) {
  return link.split('/').at(-1);
}

export async function clickAndDownload(page, name) {
  const [download] = await Promise.all([page.waitForEvent('download'), clickControl(page, name)]);
  return Buffer.concat(await (await download.createReadStream()).toArray()).toString();
}

export function uploadFile(page, name, content) {
  return page
    .locator('input[type=file]')
    .setInputFiles({ name, mimeType: 'text/plain', buffer: Buffer.from(content) });
}

export async function fetchRecord(url, link) {
  return (await fetch(`${url}/api/matches/${getTableId(link)}/record`)).json();
}
