import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { DESKTOP, PHONE } from '../support/browser.ts';
import {
  buildSetupPath,
  checkRadio,
  clickAndDownload,
  clickControl,
  clickRoll,
  describeInBrowser,
  getSharedUrl,
  getSquare,
  HTML_INJECTION_NAME,
  LARGE_BOARD_OPTIONS,
  navigateInApp,
  openApp,
  openBrowserPage,
  playJungleMove,
  readLogLines,
  readSavedRecord,
  readStep,
  serveApp,
  uploadFile,
  waitForPlayStep,
  waitForText,
  waitUntilPastStep,
} from './app.ts';
import { BLUNDER_MOVES, NEAR_DEN_FEN } from './matches.ts';

describeInBrowser('local play', () => {
  test('home works on under 60 KB of gzipped script, over plain HTTP, with no socket', async ({
    annotate,
  }) => {
    const url = await getSharedUrl();
    const page = await openBrowserPage(url);
    const scripts = [];
    const sockets = [];
    page.on('response', (response) => response.url().endsWith('.js') && scripts.push(response));
    page.on('websocket', (socket) => sockets.push(socket));
    await page.goto('/', { waitUntil: 'networkidle' });
    expect(await page.getByRole('heading', { level: 2 }).allTextContents()).toEqual([
      'Snake',
      'Snakes & Ladders',
      'Jungle',
    ]);
    const sizes = await Promise.all(scripts.map(async (script) => gzipSync(await script.body()).length));
    expect(sizes.length).toBeGreaterThan(0);
    const total = sizes.reduce((a, b) => a + b);
    await annotate(`${total} bytes of gzipped script`);
    expect(total).toBeLessThan(60_000);
    const highScoreLinks = page.getByRole('link', { name: 'High score' });
    expect(await highScoreLinks.getAttribute('href')).toBe('/g/snake?mode=score');
    expect(await page.evaluate(() => isSecureContext)).toBe(false);
    await clickControl(page, 'Play Snakes & Ladders');
    await waitForPlayStep(page, 0);
    expect(sockets).toEqual([]);
  });

  test.for([
    ['phone', PHONE],
    ['desktop', DESKTOP],
  ])(
    'on a %s, one tap starts Jungle, which explains, undoes, hints and survives a reload',
    async ([, device]) => {
      const page = await openApp('/', { device });
      await clickControl(page, 'Play Jungle');
      await playJungleMove(page, 'c3c4');
      await waitForText(page, 'The wolf cannot swim.');
      await playJungleMove(page, 'a3a4');
      await waitForPlayStep(page, 2);
      const log = await readLogLines(page);
      expect(log).toEqual(["Red's elephant moves from a3 to a4.", expect.stringMatching(/^Computer's/)]);

      await clickControl(page, 'Undo');
      await waitForPlayStep(page, 0);
      expect(await readLogLines(page)).toEqual([]);
      expect(await page.locator('.status [role=status]').textContent()).toBe('Your turn');
      await clickControl(page, 'Redo');
      await waitForPlayStep(page, 2);
      await clickControl(page, 'Hint');
      await page.getByText(/^Hint: \w\d to \w\d/).waitFor({ state: 'attached' });

      await page.reload();
      await waitForPlayStep(page, 2);
      expect(await readLogLines(page)).toEqual(log);
      await clickControl(page, 'Flip the board');
      await expect.poll(() => page.getByRole('gridcell').first().getAttribute('aria-label')).toMatch(/^g1/);
      await clickControl(page, 'Gridplay');
      await page.getByRole('link', { name: /Continue Jungle/ }).click();
      await waitForPlayStep(page, 2);
    },
  );

  test('Jungle can be started and played by keyboard alone', async () => {
    const page = await openApp('/');
    const getFocusedLabel = () =>
      page.evaluate(
        () =>
          (document.activeElement.shadowRoot ?? document).activeElement.getAttribute('aria-label') ??
          document.activeElement.textContent,
      );
    const tabTo = async (pattern) => {
      for (let presses = 0; presses < 40 && !pattern.test(await getFocusedLabel()); presses++)
        await page.keyboard.press('Tab');
    };
    await waitForText(page, 'Jungle');
    await tabTo(/^Play Jungle$/);
    await page.keyboard.press('Enter');
    await waitForPlayStep(page, 0);
    await tabTo(/^[a-g]\d/);
    for (const key of [...Array(8).fill(['ArrowLeft', 'ArrowDown']).flat(), 'Enter', 'ArrowUp', 'Enter'])
      await page.keyboard.press(key);
    await waitForPlayStep(page, 2);
    expect((await readLogLines(page))[0]).toBe("Red's tiger moves from a1 to a2.");
  });

  test('two people finish Jungle on one device, and names stay text', async () => {
    const page = await openApp(buildSetupPath('jungle', 'device'), { device: PHONE });
    await page.getByLabel('Player 1').fill(HTML_INJECTION_NAME);
    await page.getByText('House rules').click();
    const fen = page.getByLabel('Starting position');
    await fen.fill('nonsense');
    await fen.blur();
    expect(await page.getByRole('alert').textContent()).toMatch(/FEN/);
    await fen.fill(NEAR_DEN_FEN);
    await fen.blur();
    await clickControl(page, 'Play');
    for (const action of BLUNDER_MOVES) await playJungleMove(page, action);
    expect(await page.getByRole('heading', { level: 2 }).textContent()).toBe(`${HTML_INJECTION_NAME} wins`);
    await clickControl(page, 'Play again');
    await waitForPlayStep(page, 0);
    expect((await readSavedRecord(page)).options.fen).toBe(NEAR_DEN_FEN);
  });

  test('a variant from a file is drawn, and the bot plays it', async () => {
    const variant = readFileSync(new URL('../../examples/jungle-pond.yaml', import.meta.url));
    const page = await openApp(buildSetupPath('jungle', 'computer'));
    await checkRadio(page, 'The computer');
    await page.getByText('House rules').click();
    await uploadFile(page, 'pond.yaml', variant);
    await waitForText(page, 'changed');
    await waitForText(page, 'Opened from pond.yaml');
    await expect.poll(() => page.locator('.board-preview [role=gridcell]').count()).toBe(35);
    await clickControl(page, 'Play');
    await waitForPlayStep(page, 1);
    expect(await page.getByRole('gridcell').count()).toBe(35);
  });

  test('Snakes & Ladders is played to its end against bots, with animation', async () => {
    const page = await openApp(buildSetupPath('ladders', 'computer', { cells: 7, overshoot: 'pass' }), {
      device: PHONE,
      reducedMotion: 'no-preference',
    });
    await checkRadio(page, '3');
    await clickControl(page, 'Play');
    const result = page.getByRole('region', { name: 'Result' });
    for (let step = 0; !(await result.isVisible()); step += 3) {
      await clickRoll(page);
      await result
        .or(page.locator(`.play[data-step="${step + 3}"]`))
        .first()
        .waitFor();
    }
    const { steps, outcome, names } = await readSavedRecord(page);
    expect(await readLogLines(page)).toHaveLength(steps.length);
    expect(await result.getByRole('listitem').first().textContent()).toContain(names[outcome.winners[0]]);
  });

  test('a game against a bot continues without the server', async () => {
    const server = await serveApp();
    const page = await openBrowserPage(server.url);
    await page.goto('/g/jungle/play');
    await playJungleMove(page, 'a3a4');
    await waitForPlayStep(page, 2);
    await server.close();
    await playJungleMove(page, 'b2b3');
    await waitForPlayStep(page, 4);
  });

  test('where a service worker is allowed, the app loads with no server', async () => {
    const server = await serveApp();
    const page = await openBrowserPage(server.url, { secure: true });
    await page.goto('/');
    await page.evaluate(() => navigator.serviceWorker.ready.then(() => undefined));
    await server.close();
    await page.goto('/g/jungle/play');
    await playJungleMove(page, 'a3a4');
    await waitForPlayStep(page, 2);
    await clickControl(page, 'Leaderboards');
    await waitForText(page, 'No connection');
  });

  test('two snakes share a keyboard, pause, and wait paused after a reload', async () => {
    const page = await openApp(buildSetupPath('snake', 'device', { ...LARGE_BOARD_OPTIONS, tickMs: 50 }));
    await waitForText(page, 'swipe on the left half');
    await clickControl(page, 'Play');
    await page.getByRole('timer', { name: /Starting in/ }).waitFor();
    await waitUntilPastStep(page, 0);
    for (const key of ['s', 'ArrowUp', 'a']) await page.keyboard.press(key);
    await waitUntilPastStep(page, (await readStep(page)) + 3);
    // Space must not press the button that a click left focused.
    await clickControl(page, 'Turn sound off');
    await page.keyboard.press('Space');
    await waitForText(page, 'Paused');
    expect(await page.getByRole('button', { name: 'Turn sound on' }).count()).toBe(1);
    await page.keyboard.press('p');
    await page.getByRole('timer').waitFor();
    await page.keyboard.press('p');
    await waitForText(page, 'Paused');
    const { steps } = await readSavedRecord(page);
    expect([0, 1].map((seat) => steps.flatMap(({ inputs }) => inputs[seat] ?? []))).toEqual([
      ['down', 'left'],
      ['up'],
    ]);
    await page.reload();
    await waitForText(page, 'Paused');
    expect(await readStep(page)).toBe(steps.length);
  });

  test('a swipe steers, and bots steer themselves', async () => {
    const page = await openApp(
      buildSetupPath('snake', 'computer', { ...LARGE_BOARD_OPTIONS, spawn: 'uniform' }),
      {
        device: PHONE,
      },
    );
    expect(await page.getByRole('radio', { name: 'Greedy (easy)' }).isChecked()).toBe(true);
    await clickControl(page, 'Play');
    await waitForPlayStep(page, 0);
    const touch = await page.context().newCDPSession(page);
    for (const [type, y] of [['touchStart', 300], ['touchMove', 340], ['touchMove', 400], ['touchEnd']]) {
      await touch.send('Input.dispatchTouchEvent', { type, touchPoints: y ? [{ x: 180, y }] : [] });
    }
    await waitUntilPastStep(page, (await readStep(page)) + 2);
    await clickControl(page, 'Pause');
    const { steps } = await readSavedRecord(page);
    expect(steps.flatMap(({ inputs }) => inputs[0] ?? [])).toEqual(['down']);
    expect(steps.every(({ inputs }) => inputs[1] !== null)).toBe(true);
  });

  test('a save that is truncated, too new, illegal or has an unknown bot is explained and kept', async () => {
    const page = await openApp('/g/jungle/play');
    await playJungleMove(page, 'a3a4');
    await waitForPlayStep(page, 2);
    const path = new URL(page.url()).pathname;
    const key = `gridplay.save.${path.split('/')[2]}`;
    const text = await page.evaluate((key) => localStorage[key], key);
    for (const [damaged, cause] of [
      [text.slice(0, 99), /cut short/],
      [text.replace('"version":1', '"version":7'), /version 7/],
      [text.replace('a3a4', 'a3a9'), /Step 1/],
      [text.replace('beginner', 'nobody'), /no bot "nobody"/],
    ]) {
      await page.evaluate(([key, text]) => localStorage.setItem(key, text), [key, damaged]);
      await navigateInApp(page, '/');
      await page.locator(`a[href="${path}"]`).click();
      await waitForText(page, cause);
      expect(await clickAndDownload(page, 'Download its data')).toBe(damaged);
      await clickControl(page, 'Delete it');
      await clickControl(page, 'Delete');
      await waitForText(page, 'What shall we play?');
      expect(await page.evaluate((key) => localStorage[key], key)).toBeUndefined();
    }
  });

  test('with storage blocked a game still plays, and says that it is not saved', async () => {
    const page = await openBrowserPage(await getSharedUrl());
    await page.addInitScript(() => {
      Object.defineProperty(window, 'localStorage', {
        get() {
          throw new DOMException('Blocked', 'SecurityError');
        },
      });
    });
    await page.goto('/g/jungle/play');
    await playJungleMove(page, 'a3a4');
    await waitForText(page, 'a reload would lose it');
    expect(await getSquare(page, 'a4').getAttribute('aria-label')).toMatch(/elephant/);
  });

  test('a double click, a double tap and a held key each act once', async () => {
    const page = await openApp(buildSetupPath('ladders', 'device'), { device: PHONE });
    await clickControl(page, 'Play');
    const rollButton = page.getByRole('button', { name: 'Roll' });
    const countSteps = async () => (await readSavedRecord(page)).steps.length;
    await rollButton.dblclick();
    expect(await countSteps()).toBe(1);

    const { x, y } = await rollButton.boundingBox();
    const touch = await page.context().newCDPSession(page);
    // The events carry their own times, so that a busy machine cannot turn the double tap into two taps.
    const startTime = Date.now() / 1000 + 1;
    for (const [index, type] of ['touchStart', 'touchEnd', 'touchStart', 'touchEnd'].entries()) {
      const touchPoints = type === 'touchStart' ? [{ x: x + 20, y: y + 20 }] : [];
      await touch.send('Input.dispatchTouchEvent', {
        type,
        touchPoints,
        timestamp: startTime + index * 0.06,
      });
    }
    await waitForPlayStep(page, 2);
    await rollButton.focus();
    for (let count = 0; count < 3; count++) await page.keyboard.down('Enter');
    await page.keyboard.up('Enter');
    expect(await countSteps()).toBe(3);

    await page.getByRole('button', { name: 'Dark theme' }).dblclick();
    expect(await page.locator('html').getAttribute('data-theme')).toBe('dark');

    // The second click of "New game" would land on the Play button of the set-up page.
    const gamePath = new URL(page.url()).pathname;
    const newGameBox = await page.getByRole('link', { name: 'New game' }).boundingBox();
    const point = { x: newGameBox.x + newGameBox.width / 2, y: newGameBox.y + 10, button: 'left' };
    const clickAt = async (clickCount, timestamp) => {
      for (const type of ['mousePressed', 'mouseReleased'])
        await touch.send('Input.dispatchMouseEvent', { ...point, type, clickCount, timestamp });
    };
    const clickTime = Date.now() / 1000;
    const countSaves = () =>
      page.evaluate(() => Object.keys(localStorage).filter((key) => key.includes('.save.')).length);
    await clickAt(1, clickTime);
    await waitForText(page, 'House rules');
    await clickAt(2, clickTime + 0.2);
    expect(await countSaves()).toBe(1);
    await clickAt(1, clickTime + 1);
    expect(await countSaves()).toBe(2);

    await navigateInApp(page, `${gamePath}/replay`);
    await page.getByRole('button', { name: 'One step forward' }).dblclick();
    await waitForPlayStep(page, 2);
  });

  test('the theme and the sound setting are remembered', async () => {
    const page = await openApp('/');
    const getBackgroundColor = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    await clickControl(page, 'Turn sound off');
    const light = await getBackgroundColor();
    await clickControl(page, 'Dark theme');
    await page.reload();
    await page.getByRole('button', { name: 'Turn sound on' }).waitFor();
    expect(await getBackgroundColor()).not.toBe(light);
  });
});
