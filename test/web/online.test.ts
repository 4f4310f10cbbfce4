import { jungle } from 'gridplay/jungle';
import { ladders } from 'gridplay/ladders';
import { expect, test } from 'vitest';
import { PHONE } from '../support/browser.ts';
import { race } from '../support/games.ts';
import { connectClient, waitUntil } from '../support/server.ts';
import {
  buildSetupPath,
  checkRadio,
  clickControl,
  clickRoll,
  createTableLink,
  describeInBrowser,
  getTableId,
  HTML_INJECTION_NAME,
  openBrowserPage,
  playJungleMove,
  readLogLines,
  serveApp,
  waitForPlayStep,
  waitForText,
} from './app.ts';
import { startLatencyProxy } from './latency-proxy.ts';

function openTwoPages(url) {
  return Promise.all([openBrowserPage(url), openBrowserPage(url, { device: PHONE })]);
}

describeInBrowser('online play', () => {
  test('friends play Jungle on a clock: takeback, reload, draw, rematch, resignation', async () => {
    const { url } = await serveApp();
    const [host, friend] = await openTwoPages(url);
    await host.goto(buildSetupPath('jungle', 'friend'));
    await checkRadio(host, '10 min + 5 s');
    await host.getByLabel('Your name').fill(HTML_INJECTION_NAME);
    const link = await createTableLink(host);
    await host.getByAltText('QR code of the link').waitFor();
    await clickControl(host, 'Copy');
    await waitForText(host, 'Copied');
    await friend.goto(link);
    await waitForText(friend, HTML_INJECTION_NAME);
    await waitForText(friend, 'Private · Rated · Chinese · 10 min + 5 s');
    expect(await friend.getByRole('timer').last().textContent()).toBe('10:00');

    await playJungleMove(host, 'c3c4');
    await waitForText(host, 'The wolf cannot swim.');
    await playJungleMove(host, 'a3a4');
    await waitForPlayStep(host, 1);
    await clickControl(host, 'Take back');
    await waitForText(friend, `${HTML_INJECTION_NAME} asks for a takeback.`);
    await friend.getByRole('button', { name: 'Accept' }).dblclick();
    await Promise.all([waitForPlayStep(host, 0), waitForPlayStep(friend, 0)]);
    expect(await host.getByText('asks for a takeback').count()).toBe(0);
    await playJungleMove(host, 'g3g4');

    await waitForPlayStep(friend, 1);
    await friend.reload();
    await waitForText(friend, 'rat moves from g3 to g4');
    await playJungleMove(friend, 'a7a6');
    await waitForPlayStep(host, 2);
    expect(await readLogLines(host)).toHaveLength(2);

    await clickControl(host, 'Offer draw');
    await clickControl(friend, 'Decline');
    await waitForText(host, 'There will be no draw.');
    await clickControl(friend, 'Offer draw');
    await clickControl(host, 'Accept');
    await waitForText(friend, 'It is a draw');

    await clickControl(friend, 'Rematch');
    await clickControl(host, 'Accept the rematch');
    await Promise.all([waitForPlayStep(host, 0), waitForPlayStep(friend, 0)]);
    expect(host.url()).toBe(friend.url());
    expect(host.url()).not.toBe(link);
    await playJungleMove(friend, 'a3a4');
    await waitForPlayStep(host, 1);
    await playJungleMove(host, 'a7a6');
    await waitForPlayStep(host, 2);
    await clickControl(host, 'Resign');
    await clickControl(host, 'Yes, resign');
    await waitForText(friend, 'You win!');
    await waitForText(friend.getByRole('region', { name: 'Result' }), /\d+ \(\+\d+\)/);
  });

  test('a public table is found, watched, joined, given a bot and started early', async () => {
    const { url } = await serveApp();
    const [host, guest] = await openTwoPages(url);
    await host.goto(buildSetupPath('ladders', 'friend'));
    await checkRadio(host, '4');
    await host.getByLabel('Show it among the public tables').check();
    const link = await createTableLink(host);

    await guest.goto(`${link}/watch`);
    await waitForText(guest, 'Waiting for 3 players');
    await waitForText(guest, 'Anyone can find the table');
    await clickControl(guest, 'Tables');
    await waitForText(guest, '3 free seats');
    await clickControl(guest, 'Join');
    await host.getByRole('button', { name: /^Remove Guest/ }).dblclick();
    await waitForText(guest, 'Your seat was freed');
    await guest.reload();
    await clickControl(guest, 'Take a seat');
    await waitForText(host, 'Waiting for 2 players');
    await clickControl(guest, 'Change your name');
    await guest.getByRole('textbox', { name: 'Name' }).fill('Bo');
    await clickControl(guest, 'Save');
    await waitForText(guest.locator('.seats'), 'Bo');
    const addBot = () => clickControl(host, 'Add a bot').then(() => clickControl(host, 'Random'));
    await addBot();
    await waitForText(guest, 'It does not count for the leaderboards, since a bot plays.');
    await clickControl(host, 'Remove Bot (random)');
    await waitForText(guest, 'It counts for the leaderboards.');
    await addBot();
    await clickControl(host, 'Start with 3');
    await clickRoll(host);
    await clickRoll(guest);
    await waitForPlayStep(host, 3);
    expect((await readLogLines(host)).map((line) => line.split(' ')[0])).toEqual(['Guest', 'Bo', 'Bot']);

    await clickControl(guest, 'Resign');
    await clickControl(guest, 'Yes, resign');
    await waitForText(guest.locator('.status > :not(.unseen)'), 'You are out');
    await waitForText(host.locator('.players .out'), 'Bo');
    expect(await guest.locator('.controls > *').allTextContents()).toEqual(['Other tables']);
  });

  test('a host is called back to their table, is warned when stalling, and claims the win', async () => {
    const { url } = await serveApp({ limits: { graceMs: 200, moveTimeoutMs: 1000 } });
    const host = await openBrowserPage(url, { device: PHONE });
    const counts = host.getByLabel('Count it for the leaderboards');
    await host.goto(buildSetupPath('jungle', 'friend', { ownTrapWeakens: true }));
    expect([await counts.isChecked(), await counts.isEnabled()]).toEqual([false, false]);
    await host.locator('summary').click();
    await clickControl(host, 'Reset');
    expect(await counts.isChecked()).toBe(true);
    await host.getByLabel('Your name').fill('Deleted player');
    await clickControl(host, 'Get a link');
    expect(await host.getByRole('alert').textContent()).toBe(
      'That name looks like one that the server uses.',
    );
    await host.getByLabel('Your name').fill('Ana');
    const link = await createTableLink(host);
    await waitForText(host, 'Only people with the link');
    await host.goBack();
    await checkRadio(host, '30 min');
    await host.getByLabel('Show it among the public tables').check();
    await host.reload();
    await host.getByRole('radio', { name: '30 min', checked: true }).waitFor();
    await host.getByRole('checkbox', { name: /^Show it/, checked: true }).waitFor();

    await clickControl(host, 'Gridplay');
    await waitForText(host, 'Waiting for players');
    const table = await (await connectClient(url, { name: 'Bo' })).join(getTableId(link), jungle);
    expect(table.info.onLeave).toBe('claim');
    await waitForText(host, 'Your Jungle match needs you.');
    await waitForText(host.getByRole('link', { name: /Jungle with Bo/ }), 'Waiting for you');
    await host.goto('/replays');
    await clickControl(host, 'Go to it');
    await waitForText(host, 'Move now: your opponent can claim the win.');
    await playJungleMove(host, 'a3a4');
    await waitUntil(table, ({ step }) => step === 1);
    await table.play('a7a6');
    await waitForPlayStep(host, 2);
    await playJungleMove(host, 'g3g4');
    await waitForText(host, 'Bo has stopped moving.');
    table.leave();
    await waitForText(host, 'Bo has not come back.');
    await host.getByRole('button', { name: 'Claim the win' }).dblclick();
    await waitForText(host, 'You win!');
    await waitForText(host, 'No rematch: a player has left');
    expect(await host.getByText('match needs you').count()).toBe(0);
  });

  test('a dead connection, an outage, an abort and a change of rules are each named', async () => {
    const server = await serveApp();
    const link = await startLatencyProxy(server.port, { roundTripMs: 0, jitterMs: 0 });
    const page = await openBrowserPage(link.url);
    const rival = await connectClient(server.url, { name: 'Bo' });
    const first = await rival.create(jungle, { clock: { initialMs: 1_800_000 } });
    await page.goto(`/t/${first.id}).`);
    await waitForPlayStep(page, 0);
    function blockLink() {
      const { promise, resolve } = Promise.withResolvers();
      link.gate = promise;
      return resolve;
    }
    await first.play('a3a4');
    await waitForPlayStep(page, 1);
    let unblockLink = blockLink();
    await playJungleMove(page, 'a7a6');
    await first.resign();
    unblockLink();
    await waitForText(page.getByRole('region', { name: 'Result' }), 'Aborted');
    expect(await page.getByText(/win|draw/).count()).toBe(0);
    await clickControl(page, 'Rematch');
    await waitForText(page, 'Rematch offered');
    // The refusal of the late move does not replace the result.
    expect(await page.locator('.status [role=status]').textContent()).toBe('Aborted');
    const table = await first.rematch();
    await page.waitForURL(`**/t/${table.id}`);
    await waitForPlayStep(page, 0);

    unblockLink = blockLink();
    await playJungleMove(page, 'a3a4');
    await waitForText(page, 'Sending your move…');
    await waitForText(page, /Unless the server is down, you could lose in 5:\d\d/);
    unblockLink();
    await waitForPlayStep(page, 1);
    await page.getByText('Reconnecting').waitFor({ state: 'detached' });

    await server.close();
    await waitForText(page, 'Reconnecting');
    expect(await page.locator('.clock').allTextContents()).toEqual(['–:––', '–:––']);
    await server.restart({ games: [{ ...jungle, version: jungle.version + 1 }] });
    await waitForText(page, 'This match cannot go on');
    await page.reload();
    await clickControl(page, 'Close the match');
    await clickControl(page, 'Yes, close it');
    await waitForText(page, 'The rules on the server changed, so the match does not count.');
    expect(await page.locator('.board').count()).toBe(0);
    await clickControl(page, 'Profile');
    await waitForText(page, 'No result · Private');
    await page.getByRole('link', { name: /Aborted · Private/ }).click();
    await waitForText(page, 'its board cannot be shown');
  });

  test('a disconnected opponent is counted down, and finds the match again from home; a spectator follows the rematch', async () => {
    const { url } = await serveApp();
    const table = await (await connectClient(url)).create(jungle);
    const [page, watcher] = await openTwoPages(url);
    await page.goto(`/t/${table.id}`);
    await waitForPlayStep(page, 0);
    await table.play('a3a4');
    await watcher.goto(`/t/${table.id}/watch`);
    await clickControl(page, 'Gridplay');
    await waitForText(watcher, 'has gone');
    await page.getByRole('link', { name: /Jungle with/ }).click();
    await waitUntil(table, ({ players }) => players[1].present);
    await watcher.getByText('has gone').waitFor({ state: 'detached' });

    await table.resign();
    await clickControl(page, 'Rematch');
    await watcher.waitForURL(`**/t/${(await table.rematch()).id}/watch`);
    await waitForPlayStep(watcher, 0);
  });

  test('quick match pairs two strangers, and a cancelled search pairs nobody', async () => {
    const { url } = await serveApp();
    const [first, second] = await openTwoPages(url);
    await first.goto(buildSetupPath('jungle', 'quick'));
    await clickControl(first, 'Find a match');
    await waitForText(first, 'Looking for a match');
    await waitForText(first, 'Waiting for 1 other player to choose Jungle, Chinese, for 2.');
    await clickControl(first, 'Cancel');
    await first.goBack();
    await waitForText(first, 'Find a match');
    await second.goto('/g/jungle/queue');
    const table = await (await connectClient(url)).queue(jungle);
    await second.waitForURL(`**/t/${table.id}`);
    await waitForPlayStep(second, 0);
    expect(first.url()).toMatch(/mode=quick$/);

    await first.clock.install();
    await clickControl(first, 'Find a match');
    await waitForText(first, 'Looking for a match');
    await first.clock.fastForward(20_000);
    await clickControl(first, 'Play a bot instead');
    await waitForText(first, 'Computer');

    const quitter = await connectClient(url, {
      token: await second.evaluate(() => localStorage['gridplay.token']),
    });
    await quitter.resign(table.id);
    for (let count = 0; count < 2; count++) {
      const { id } = await (await connectClient(url)).create(jungle);
      await (await quitter.join(id)).resign();
    }
    await clickControl(second, 'New match');
    await clickControl(second, 'Find a match');
    await waitForText(second, 'Quick match is closed for now');
    await waitForText(second, 'Quick match opens again in 2 min.');
  });

  test('a lone snake on the server reaches the leaderboard, which leads to its replay', async () => {
    const { url } = await serveApp({ limits: { countdownMs: 100 } });
    const page = await openBrowserPage(url, { device: PHONE });
    await page.goto(buildSetupPath('snake', 'score'));
    await waitForText(page, 'The run cannot be paused, even by leaving, and its replay becomes public.');
    await page.getByLabel('Your name').fill('Ana');
    await clickControl(page, 'Play');
    await waitForText(page, 'The snake hit a wall');
    await clickControl(page, 'Scores');
    await clickControl(page, 'Replay a match of Ana');
    await clickControl(page, 'To the end');
    await waitForText(page, 'Ana hit a wall');
  });

  test('invalid links and closed tables show an error', async () => {
    const { url } = await serveApp();
    const page = await openBrowserPage(url);
    for (const path of [
      '/t/nothing',
      '/t/nothing/replay',
      '/p/nobody',
      '/g/chess',
      '/local/gone',
      '/no/such/page',
    ]) {
      await page.goto(path);
      await waitForText(page, 'This link leads nowhere');
    }
    const table = await (await connectClient(url)).create(ladders, { seats: 3 });
    await page.goto(`/t/${table.id}`);
    await waitForText(page, 'Waiting for 1 player');
    await table.resign();
    await waitForText(page, 'This table is closed');
  });

  test('a game that only the server knows is listed, and played on a plain board', async () => {
    const { url } = await serveApp({ games: [{ ...race, shareRules: false }] });
    const page = await openBrowserPage(url);
    await page.goto('/');
    await clickControl(page, `Play ${race.title}`);
    const link = await createTableLink(page);
    const table = await (await connectClient(url)).join(getTableId(link), race);
    await page.locator('.board').getByRole('button').first().click();
    await waitUntil(table, ({ step }) => step === 1);
    await table.play(table.actions[0]);
    await waitForPlayStep(page, 2);
  });
});
