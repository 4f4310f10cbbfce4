import { join } from 'node:path';
import { Match } from 'gridplay';
import { jungle } from 'gridplay/jungle';
import { fixedDice, ladders } from 'gridplay/ladders';
import { snake } from 'gridplay/snake';
import { expect, test } from 'vitest';
import { findSeriousViolations } from '../support/accessibility.ts';
import { DESKTOP, PHONE } from '../support/browser.ts';
import { connectClient, waitUntil } from '../support/server.ts';
import {
  buildSetupPath,
  checkRadio,
  clickControl,
  clickRoll,
  createTableLink,
  describeInBrowser,
  getSharedUrl,
  getSquare,
  getTableId,
  LONG_NAME,
  navigateInApp,
  openBrowserPage,
  playJungleMove,
  serveApp,
  storeSave,
  uploadFile,
  waitForPlayStep,
  waitForText,
} from './app.ts';
import { findClippedContent } from './layout.ts';
import { playRatedMatch } from './matches.ts';

/** The output directory for a screenshot of every screen at each viewport size. */
const { SCREENSHOTS } = process.env;

const EIGHT_LONG_NAMES = Array.from({ length: 8 }, (_, seat) => `${LONG_NAME} ${seat}`);

/** axe runs once in each theme. The test acts in the last view. */
const VIEWS = [
  { size: 'narrow', viewport: { width: 320, height: 568 }, colorScheme: 'light' },
  { size: 'landscape', viewport: { width: 640, height: 360 }, colorScheme: 'light' },
  { size: 'phone', viewport: PHONE.viewport, colorScheme: 'light', usesAxe: true },
  ...(SCREENSHOTS
    ? [
        { size: 'phone', viewport: PHONE.viewport, colorScheme: 'dark' },
        { size: 'desktop', viewport: DESKTOP.viewport, colorScheme: 'light' },
      ]
    : []),
  { size: 'desktop', viewport: DESKTOP.viewport, colorScheme: 'dark', usesAxe: true },
];

/**
 * Waits for `text`, then asserts that no viewport has clipped or overflowing content, or a serious axe
 * violation.
 */
async function checkScreen(page, name, text, { skipsAxe = false } = {}) {
  await page.getByText(text).first().waitFor({ state: 'attached' });
  for (const { size, viewport, colorScheme, usesAxe } of VIEWS) {
    await page.setViewportSize(viewport);
    await page.emulateMedia({ colorScheme });
    await page.waitForFunction((theme) => document.documentElement.dataset.theme === theme, colorScheme);
    if (SCREENSHOTS) await page.screenshot({ path: join(SCREENSHOTS, `${size}-${colorScheme}-${name}.png`) });
    const label = `${name} on ${size}`;
    expect.soft(await page.evaluate(findClippedContent), label).toEqual([]);
    expect.soft(await page.evaluate(() => document.documentElement.scrollWidth), label).toBe(viewport.width);
    if (usesAxe && !skipsAxe) expect.soft(await findSeriousViolations(page), label).toEqual([]);
  }
}

function connectOpponents({ url }) {
  return Promise.all(['Ana', LONG_NAME].map((name) => connectClient(url, { name })));
}

function playRandomSteps(match, steps) {
  let next = match;
  for (let step = 0; step < steps && !next.outcome; step++)
    next = next.play(next.actions()[(step * 7) % next.actions().length]);
  return next;
}

describeInBrowser('every screen is accessible and fits', () => {
  test('home and local play', async () => {
    const page = await openBrowserPage(await getSharedUrl());
    await page.goto('/');
    await checkScreen(page, 'home', 'Replays');
    await clickControl(page, 'Play Snake');
    await waitForPlayStep(page, 0);
    await page.keyboard.press('p');
    await checkScreen(page, 'snake-paused', 'Paused');
    await clickControl(page, 'Resume');
    await checkScreen(page, 'snake-over', 'Play again');

    await navigateInApp(page, buildSetupPath('ladders', 'device'));
    await checkRadio(page, '6');
    await page.getByText('House rules').click();
    await uploadFile(page, `${LONG_NAME}.csv`, 'ladder,2,60');
    await checkScreen(page, 'setup-device', 'Opened from');
    await clickControl(page, 'Play');
    for (let step = 1; step <= 4; step++) await clickRoll(page).then(() => waitForPlayStep(page, step));
    await checkScreen(page, 'ladders', 'Purple rolled');
    await clickControl(page, 'How to play');
    await checkScreen(page, 'guide', 'Take turns to roll');

    await navigateInApp(page, '/g/jungle');
    await checkScreen(page, 'setup-computer', 'Beginner');
    await clickControl(page, 'Play');
    await playJungleMove(page, 'g3g4');
    await waitForPlayStep(page, 2);
    await playJungleMove(page, 'c3c4');
    await checkScreen(page, 'jungle-refusal', 'cannot swim');

    // These differ from the screens above only in the amount of text.
    const openSave = async (id, match) =>
      navigateInApp(
        page,
        await storeSave(
          page,
          id,
          match.toRecord(),
          match.names.map(() => null),
        ),
      );
    const checkLayout = (name, text) => checkScreen(page, name, text, { skipsAxe: true });
    const crowd = Match.start(ladders, { names: EIGHT_LONG_NAMES, random: fixedDice([3]) }).play('roll');
    await openSave('crowd', crowd);
    await checkLayout('ladders-eight', '’s turn');
    for (const seatCount of [4, 8]) {
      const options = { cells: 2, overshoot: 'pass' };
      await openSave(
        `won${seatCount}`,
        Match.start(ladders, { options, names: EIGHT_LONG_NAMES.slice(0, seatCount) }).play('roll'),
      );
      await checkLayout(`result-${seatCount}`, 'Play again');
    }
    await openSave(
      'snakes',
      Match.start(snake, { options: { preset: 'battle' }, names: EIGHT_LONG_NAMES }).tick(),
    );
    await checkLayout('snake-eight', 'Paused');
    const options = { fen: '2e4/2L4/7/7/7/7/7/r6/6C w', ownTrapWeakens: true };
    await openSave(
      'capture',
      Match.start(jungle, { options, names: EIGHT_LONG_NAMES.slice(0, 2) }).play('c8c9'),
    );
    await page.mouse.move(0, 0);
    await page.keyboard.press('Tab');
    await getSquare(page, 'c9').focus();
    await waitForText(page, 'Jumps over the water. Any animal may take');
    await checkLayout('jungle-capture', 'takes the elephant');
    await navigateInApp(page, '/');
    await checkLayout('home-unfinished', 'Continue Jungle');
  });

  test('the editor and replays', async () => {
    const page = await openBrowserPage(await getSharedUrl());
    await page.goto('/g/ladders/tools/editor');
    await checkScreen(page, 'editor', 'Turns on average');
    await page.evaluate(() => localStorage.setItem('gridplay.save.broken', '{'));
    await navigateInApp(page, '/local/broken');
    await checkScreen(page, 'save-damaged', 'Download its data');
    await navigateInApp(page, '/replays');
    await checkScreen(page, 'replays', 'On this device');
    const match = playRandomSteps(Match.start(jungle, { names: ['Ana', LONG_NAME] }), 30);
    await uploadFile(page, 'match.json', JSON.stringify(match.forfeit(1).toRecord()));
    await page.getByRole('slider').fill('20');
    await page.locator('[aria-busy=false]').waitFor();
    await checkScreen(page, 'replay', 'Play on from here');
  });

  test('the lobby and people', async () => {
    const server = await serveApp();
    const [ana, rival] = await connectOpponents(server);
    for (const [winner, loser] of [
      [ana, rival],
      [rival, ana],
      [ana, rival],
      [ana, rival],
    ])
      await playRatedMatch(winner, loser);
    await ana.create(ladders, { seats: 4, listed: true });
    await ana.create(jungle, { listed: true, bots: [null, 'easy'] });
    const page = await openBrowserPage(server.url);

    await page.goto('/tables');
    await checkScreen(page, 'tables', 'Playing now');
    await navigateInApp(page, '/leaderboards?game=jungle');
    await checkScreen(page, 'leaderboards', LONG_NAME);
    await clickControl(page, 'Statistics');
    await checkScreen(page, 'stats', 'Wins by seat');
    await page.goBack();
    await clickControl(page, 'Ana');
    await page.getByRole('img', { name: /The rating went/ }).waitFor();
    await checkScreen(page, 'profile', 'History');
    await navigateInApp(page, '/me/account');
    await checkScreen(page, 'account', 'Delete my account');
    await navigateInApp(page, '/t/nothing');
    await checkScreen(page, 'bad-link', 'leads nowhere');
    await navigateInApp(page, buildSetupPath('jungle', 'quick'));
    await clickControl(page, 'Find a match');
    await checkScreen(page, 'queue', 'Looking for a match');
  });

  test('a table', async () => {
    const server = await serveApp();
    const [ana, rival] = await connectOpponents(server);
    const page = await openBrowserPage(server.url);
    await page.goto(buildSetupPath('jungle', 'friend'));
    await checkRadio(page, '10 min + 5 s');
    await checkScreen(page, 'setup-friend', 'Get a link');
    const link = await createTableLink(page);
    await page.getByAltText('QR code').waitFor();
    await checkScreen(page, 'waiting', 'Free seat');
    const table = await rival.join(getTableId(link), jungle);
    await playJungleMove(page, 'a3a4');
    await waitUntil(table, ({ step }) => step === 1);
    await table.play('a7a6');
    await clickControl(page, 'Gridplay');
    await checkScreen(page, 'call', 'match needs you');
    await clickControl(page, 'Go to it');
    await waitForPlayStep(page, 2);
    await table.offerDraw();
    await checkScreen(page, 'offer', 'offers a draw');
    await table.resign();
    await checkScreen(page, 'won', 'Rematch');

    const battle = await ana.create(snake, {
      options: { preset: 'battle', boundary: 'wrap', tickMs: 10_000 },
      seats: 4,
      bots: [null, null, 'greedy', 'greedy'],
    });
    await navigateInApp(page, `/t/${battle.id}`);
    await waitForPlayStep(page, 1);
    battle.leave();
    await checkScreen(page, 'opponent-gone', 'has gone');
    await server.close();
    await checkScreen(page, 'reconnecting', 'Reconnecting');
  });
});
