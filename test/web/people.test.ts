import { jungle } from 'gridplay/jungle';
import { expect, test } from 'vitest';
import { PHONE } from '../support/browser.ts';
import { race } from '../support/games.ts';
import { connectClient } from '../support/server.ts';
import {
  buildSetupPath,
  checkRadio,
  clickControl,
  describeInBrowser,
  HTML_INJECTION_NAME,
  navigateInApp,
  openBrowserPage,
  playJungleMove,
  serveApp,
  waitForPlayStep,
  waitForText,
} from './app.ts';
import { playRatedMatch } from './matches.ts';

async function submitAccountForm(page, title, name, password) {
  const form = page.getByRole('region', { name: title });
  await form.getByLabel('Name').fill(name);
  await form.getByLabel('Password').fill(password);
  await clickControl(form, title);
}

const readToken = (page) => page.evaluate(() => localStorage['gridplay.token']);
const readProfileName = (page) => page.getByRole('heading', { level: 1 }).textContent();

describeInBrowser('accounts and scores', () => {
  test('register, sign in elsewhere, change the password, sign out everywhere, delete', async () => {
    const { url } = await serveApp();
    const [desk, phone] = await Promise.all([openBrowserPage(url), openBrowserPage(url, { device: PHONE })]);
    const addresses = [];
    desk.on('request', (request) => addresses.push(request.url()));
    desk.on('websocket', (socket) => addresses.push(socket.url()));

    await desk.goto('/me/account');
    await submitAccountForm(desk, 'Register', 'Ana', 'short');
    await waitForText(desk.getByRole('alert'), 'at least 8 characters');
    await submitAccountForm(desk, 'Register', 'Ana', 'first password');
    await waitForText(desk, 'Registered player');
    await clickControl(desk, 'Account');
    await desk.getByLabel('Current password').fill('first password');
    await desk.getByLabel('New password').fill('second password');
    await clickControl(desk, 'Change it');
    await waitForText(desk, 'Your password is changed.');
    const token = await readToken(desk);
    expect(addresses.filter((address) => address.includes(token) || address.includes('password'))).toEqual(
      [],
    );

    await phone.goto('/me/account');
    await submitAccountForm(phone, 'Sign in', 'Ana', 'first password');
    await phone.getByRole('alert').waitFor();
    await submitAccountForm(phone, 'Sign in', 'Ana', 'second password');
    await waitForText(phone, 'Registered player');
    await phone.reload();
    expect(await readProfileName(phone)).toBe('Ana');

    await clickControl(desk, 'Sign out everywhere');
    await waitForText(desk, 'You are signed out everywhere.');
    await waitForText(phone, 'You have been signed out.');
    await waitForText(phone, 'Register or sign in');
    await phone.reload();
    expect(await readProfileName(phone)).toMatch(/^Guest/);

    await clickControl(phone, 'Register or sign in');
    await submitAccountForm(phone, 'Sign in', 'Ana', 'second password');
    await clickControl(phone, 'Account');
    await clickControl(phone, 'Delete my account');
    await phone.getByRole('dialog').getByLabel('Password').fill('second password');
    await clickControl(phone, 'Delete it for good');
    await waitForText(phone, 'Your account is deleted.');
    await expect(connectClient(url, { name: 'Ana', password: 'second password' })).rejects.toThrow();
  });

  test('every tab is the same player, a guest keeps their seat, and signing out needs no connection', async () => {
    const server = await serveApp();
    await (await connectClient(server.url)).register('Ana', 'first password');
    const first = await openBrowserPage(server.url);
    const second = await first.context().newPage();
    await Promise.all([first.goto('/me'), second.goto('/me')]);
    const countNames = async () => new Set(await Promise.all([first, second].map(readProfileName))).size;
    await expect.poll(countNames, { timeout: 30_000 }).toBe(1);

    const table = await (await connectClient(server.url)).create(jungle);
    await navigateInApp(first, `/t/${table.id}`);
    await waitForPlayStep(first, 0);
    await clickControl(second, 'Register or sign in');
    await submitAccountForm(second, 'Sign in', 'Ana', 'first password');
    await waitForText(second, 'Registered player');
    await table.play('a3a4');
    await first.reload();
    await waitForPlayStep(first, 1);
    await playJungleMove(first, 'a7a6');
    await waitForPlayStep(first, 2);

    await navigateInApp(first, '/me');
    await waitForText(first, 'Registered player');
    await clickControl(second, 'Account');
    await clickControl(second, 'Sign out here');
    await clickControl(first, 'Register or sign in');
    await submitAccountForm(first, 'Sign in', 'Ana', 'first password');
    await waitForText(first, 'Registered player');
    await clickControl(second, 'Profile');
    await waitForText(second, 'Registered player');

    await clickControl(first, 'Account');
    await waitForText(first, 'You are signed in as Ana.');
    await server.close();
    await clickControl(first, 'Sign out here');
    await waitForText(first, 'You are signed out.');
    expect(await readToken(second)).toBeUndefined();
    await server.restart();
    await waitForText(second, 'Register or sign in');
  });

  test('a leaderboard shows the ranks around one’s own, links no private match, and selects its rules', async () => {
    const { url } = await serveApp({ games: [jungle, { ...race, shareRules: false }] });
    async function playRace(actions) {
      const client = await connectClient(url);
      const table = await client.create(race, { seats: 1 });
      await Promise.all(actions.map((action) => table.play(action)));
      return client;
    }
    const tenPoints = new Array(5).fill('two');
    await Promise.all(Array.from({ length: 21 }, () => playRace(['one', ...tenPoints])));
    const [{ token }] = await Promise.all([playRace(tenPoints), playRace(tenPoints)]);
    const page = await openBrowserPage(url, { device: PHONE });
    await page.goto(buildSetupPath('jungle', 'quick'));
    await page.getByRole('group', { name: 'Rules' }).getByRole('radio').nth(1).check();
    await page.evaluate((token) => localStorage.setItem('gridplay.token', token), token);
    await navigateInApp(page, '/leaderboards?game=race');
    await clickControl(page, 'Show the ranks around mine');
    await expect.poll(() => page.locator('[data-rank="22"]').count(), { timeout: 30_000 }).toBe(2);
    expect(await page.getByRole('link', { name: /^Replay/ }).count()).toBe(0);

    await checkRadio(page, 'Jungle');
    await clickControl(page, 'Play for it');
    await page.getByRole('radio', { name: 'Chinese', exact: true, checked: true }).waitFor();
  });

  test.for(['unknown', '', 'x'.repeat(500)])(
    'an invalid token is replaced by a new guest (%#)',
    async (token) => {
      const page = await openBrowserPage((await serveApp()).url);
      await page.goto('/');
      await page.evaluate((token) => localStorage.setItem('gridplay.token', token), token);
      await clickControl(page, 'Profile');
      await waitForText(page, 'No online match yet');
      expect(await readToken(page)).not.toBe(token);
    },
  );

  test('a leaderboard leads to a profile with a rating chart and paged history', async () => {
    const { url } = await serveApp();
    const [winner, loser] = await Promise.all([
      connectClient(url, { name: HTML_INJECTION_NAME }),
      connectClient(url, { name: 'Bo' }),
    ]);
    // Gains over a newcomer are held, so the loser wins a match first.
    await playRatedMatch(loser, await connectClient(url));
    for (let count = 0; count < 23; count++) await playRatedMatch(winner, loser);
    const [{ rating }] = (await winner.profile()).ratings;

    const page = await openBrowserPage(url, { device: PHONE });
    await page.goto('/leaderboards');
    await waitForText(page, 'Nobody here yet');
    await checkRadio(page, 'Jungle');
    const readFirstRow = () => page.getByRole('row').nth(1).getByRole('cell').allTextContents();
    await expect
      .poll(readFirstRow, { timeout: 30_000 })
      .toEqual(['1', `${HTML_INJECTION_NAME}guest`, String(Math.round(rating)), '']);
    await page.getByLabel('Ranked by').selectOption('Wins');
    await page.getByLabel('Period').selectOption('This week');
    await page.reload();
    await expect.poll(async () => (await readFirstRow())[2], { timeout: 30_000 }).toBe('23');

    await clickControl(page, HTML_INJECTION_NAME);
    await page
      .getByRole('img', { name: new RegExp(`The rating went from \\d+ to ${Math.round(rating)}`) })
      .waitFor();
    await clickControl(page, 'Show more');
    await expect
      .poll(() => page.getByRole('link', { name: /Jungle with Bo/ }).count(), { timeout: 30_000 })
      .toBe(23);

    // A gain over a third newcomer is held.
    for (let count = 0; count < 3; count++) await playRatedMatch(winner, await connectClient(url));
    await page.reload();
    await waitForText(page, 'gain held');
  });
});
