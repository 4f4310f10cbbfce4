import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { CHROMIUM, launchBrowser } from '../support/browser.ts';
import { bundleForBrowser, serveScript } from '../support/site.ts';
import { playEveryGame } from './playouts.js';

const resolveDir = fileURLToPath(new URL('.', import.meta.url));

test('the whole client and engine are under 15 KB gzipped, with no server code', async () => {
  const contents = "export * from 'gridplay'; export * from 'gridplay/client';";
  const { code, inputs } = await bundleForBrowser({ stdin: { contents, resolveDir }, minify: true });
  expect(gzipSync(code).length).toBeLessThan(15_000);
  const allowed = /^(<stdin>|dist\/(core|client|protocol)\/|node_modules\/quick-lru\/)/;
  expect(Object.keys(inputs).filter((path) => !allowed.test(path))).toEqual([]);
});

test.skipIf(!CHROMIUM)('a page, a worker and Node play the same matches from the same seed', async () => {
  const contents = `
    import { playEveryGame } from './playouts.js';
    const records = playEveryGame();
    if (globalThis.document) {
      const worker = new Worker('/main.js', { type: 'module' });
      worker.onmessage = ({ data }) => (globalThis.played = { page: records, worker: data });
    } else postMessage(records);`;
  const site = await serveScript((await bundleForBrowser({ stdin: { contents, resolveDir } })).code);
  const browser = await launchBrowser();
  onTestFinished(() => browser.close().finally(site.close));
  const page = await browser.newPage();
  await page.goto(site.url);
  const played = await (await page.waitForFunction(() => globalThis.played)).jsonValue();
  const records = playEveryGame();
  expect(records.map(({ game, outcome }) => outcome && game)).toEqual(['snake', 'ladders', 'jungle']);
  expect(played).toEqual({ page: records, worker: records });
});
