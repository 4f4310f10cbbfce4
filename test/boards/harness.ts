import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { DESKTOP, launchBrowser } from '../support/browser.ts';

const ROOT = new URL('../../', import.meta.url);
const TIMEOUT_MS = 20_000;
const POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; require-trusted-types-for 'script'";
const PAGES = {
  '/': [
    'text/html',
    `<!doctype html><html lang="en"><meta name="viewport" content="width=device-width"><title>Board</title>
    <link rel="stylesheet" href="/page.css"><script src="/test/boards/page.js"></script>
    <main tabindex="-1"><div id="container"></div><input aria-label="Chat"></main></html>`,
  ],
  '/page.css': [
    'text/css',
    `:root { color-scheme: light dark; font-family: sans-serif } body { margin: 8px }
    #container { height: calc(100vh - 48px) }`,
  ],
};

/** Bundles a TypeScript file, as the server does with a `webBoard`. Returns any other file unchanged. */
async function readScript(pathname) {
  const path = fileURLToPath(new URL(`.${pathname}`, ROOT));
  if (!path.endsWith('.ts')) return readFile(path).catch(() => '');
  const { outputFiles } = await build({ entryPoints: [path], bundle: true, format: 'esm', write: false });
  return outputFiles[0].text;
}

/** Starts Chromium, and a loopback server that serves the build under a strict content security policy. */
export async function startBoardHarness() {
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, 'http://localhost');
    const [type, body] = PAGES[pathname] ?? ['text/javascript', await readScript(pathname)];
    response.writeHead(200, { 'content-type': type, 'content-security-policy': POLICY }).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening', { signal: AbortSignal.timeout(TIMEOUT_MS) });
  const browser = await launchBrowser();
  const errors = [];
  const pages = new Map();

  /** Opening a page is slower than most tests, so tests with equal device settings share one. */
  async function getPage(settings) {
    const key = JSON.stringify(settings);
    if (pages.has(key)) return pages.get(key);
    const page = await (await browser.newContext(settings)).newPage();
    pages.set(key, page);
    page.on('pageerror', (error) => errors.push(error.message));
    await page.goto(`http://127.0.0.1:${server.address().port}/`);
    return page;
  }

  return {
    /** Uncaught errors and content security policy violations from all pages. */
    errors,
    async open(kind, scene, settings = DESKTOP) {
      const page = await getPage(settings);
      await page.emulateMedia({ colorScheme: settings.colorScheme ?? 'light' });
      await page.evaluate((name) => openBoard(name), kind);
      await showScenes(page, scene);
      return page;
    },
    async close() {
      await browser.close();
      server.close();
    },
  };
}

/** Starts one browser for a suite. Each test fails on any error in its page. */
export function useBoardHarness() {
  const stage = {};
  beforeAll(async () => {
    Object.assign(stage, await startBoardHarness());
  });
  afterEach(() => expect(stage.errors.splice(0)).toEqual([]));
  afterAll(() => stage.close());
  return (...details) => stage.open(...details);
}

export function showScenes(page, ...scenes) {
  return page.evaluate((json) => {
    for (const scene of JSON.parse(json)) board.show(scene);
  }, JSON.stringify(scenes));
}

/** Waits until the board's animations have ended and the final frame is painted. */
export function waitUntilSettled(page) {
  return page.evaluate((timeoutMs) => {
    const { promise, resolve, reject } = Promise.withResolvers();
    setTimeout(reject, timeoutMs, new Error(`The board did not settle within ${timeoutMs} ms.`));
    const resolveAfterPaint = () => requestAnimationFrame(() => requestAnimationFrame(resolve));
    Promise.resolve(board.settled?.()).then(resolveAfterPaint, reject);
    return promise;
  }, TIMEOUT_MS);
}

export function getCallbackLog(page, kind) {
  return page.evaluate((name) => window.callbackLog[name], kind);
}

export async function getCentre(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}
