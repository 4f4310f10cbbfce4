import { expect, onTestFinished, test } from 'vitest';
import { startHttpProxy } from '../proxy/support.ts';
import { bundleForBrowser } from '../support/site.ts';
import {
  clickControl,
  describeInBrowser,
  openBrowserPage,
  playJungleMove,
  serveApp,
  waitForPlayStep,
  waitForText,
} from './app.ts';

describeInBrowser('behind a proxy', () => {
  test('on 502, 503 and 504 the app loads from its cache, and other responses are shown', async () => {
    const proxy = await startHttpProxy((await serveApp()).url);
    const page = await openBrowserPage(proxy.url, { secure: true });
    await page.goto('/');
    await page.waitForFunction(() => navigator.serviceWorker.controller !== null);
    for (const status of [502, 503, 504]) {
      proxy.errorStatus = status;
      expect((await page.goto('/g/jungle/play')).status()).toBe(200);
      await waitForPlayStep(page, 0);
    }
    await playJungleMove(page, 'a3a4');
    await waitForPlayStep(page, 2);
    await clickControl(page, 'Leaderboards');
    await waitForText(page, 'No connection');
    expect((await page.goto('/readyz')).status()).toBe(504);
    proxy.errorStatus = 500;
    expect((await page.goto('/')).status()).toBe(500);
  });

  test('connect() names a refused origin: that of another site, or its own behind a proxy that rewrites Host', async () => {
    const { url } = await serveApp();
    const contents = "import { connect } from 'gridplay/client'; globalThis.connect = connect;";
    const { code } = await bundleForBrowser({
      stdin: { contents, resolveDir: import.meta.dirname },
      format: 'iife',
    });
    const proxy = await startHttpProxy(url, (headers) => ({ ...headers, host: new URL(url).host }));
    // A context of its own, with no security policy, since the page connects to a second host.
    const browser = (await openBrowserPage(url)).context().browser();
    const page = await browser.newPage({ bypassCSP: true });
    onTestFinished(() => page.close());
    await page.goto(`${proxy.url}/healthz`);
    await page.evaluate(code);
    for (const address of [url, proxy.url]) {
      const message = await page.evaluate(
        (address) => connect(address).catch(({ message }) => message),
        address,
      );
      expect(message).toBe(`Cannot reach ${address}: HTTP 403 This origin is not in "origins".`);
    }
  });
});
