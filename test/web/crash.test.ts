import { expect, test } from 'vitest';
import { PHONE } from '../support/browser.ts';
import { startServerProcess } from '../support/server.ts';
import {
  buildSetupPath,
  clickRoll,
  createTableLink,
  describeInBrowser,
  fetchRecord,
  LARGE_BOARD_OPTIONS,
  openBrowserPage,
  playJungleMove,
  readLogLines,
  readStep,
  waitForPlayStep,
  waitForText,
  waitUntilPastStep,
} from './app.ts';

const JUNGLE_MOVES = ['a3a4', 'a7a6', 'g3g4', 'g7g6', 'b2b3', 'b8b7'];

/** Opens a table with a host, a second player, and a third visitor who joins too late and spectates. */
async function openTableWithSpectator(game, houseRules = undefined) {
  const server = await startServerProcess();
  const pages = await Promise.all([
    openBrowserPage(server.url),
    openBrowserPage(server.url, { device: PHONE }),
    openBrowserPage(server.url),
  ]);
  const [host, friend, watcher] = pages;
  await host.goto(buildSetupPath(game, 'friend', houseRules));
  const link = await createTableLink(host);
  await friend.goto(link);
  await friend.locator('.play').waitFor();
  await watcher.goto(link);
  await waitForText(watcher, 'Watching');
  const mapPages = (callback) => Promise.all(pages.map(callback));
  // A reload would clear this.
  await mapPages((page) => page.evaluate(() => Object.assign(window, { isSamePage: true }) && undefined));

  async function killServer() {
    await server.stop('SIGKILL');
    await mapPages((page) => waitForText(page, 'Reconnecting'));
  }
  async function restart() {
    await server.restart();
    await mapPages((page) => page.getByText('Reconnecting').waitFor({ state: 'detached' }));
    expect(await mapPages((page) => page.evaluate(() => window.isSamePage))).toEqual([true, true, true]);
  }
  return { pages, mapPages, killServer, restart, record: () => fetchRecord(server.url, link) };
}

describeInBrowser('the server is killed in mid-game and started again', () => {
  test.for([
    ['jungle', (page, step) => playJungleMove(page, JUNGLE_MOVES[step])],
    ['ladders', clickRoll],
  ])('%s resumes with every move', async ([game, playAction]) => {
    const { pages, mapPages, killServer, restart, record } = await openTableWithSpectator(game);
    const playStep = async (step) => {
      await playAction(pages[step % 2], step);
      await mapPages((page) => waitForPlayStep(page, step + 1));
    };
    for (const step of [0, 1, 2]) await playStep(step);
    const logBeforeCrash = await readLogLines(pages[2]);
    expect(logBeforeCrash).toHaveLength(3);

    await killServer();
    await playAction(pages[1], 3);
    await restart();
    await mapPages((page) => waitForPlayStep(page, 4));
    for (const step of [4, 5]) await playStep(step);

    expect((await record()).steps.map(({ seat }) => seat)).toEqual([0, 1, 0, 1, 0, 1]);
    const readLogs = () => mapPages(readLogLines);
    await expect
      .poll(async () => (await readLogs()).map((log) => log.length), { timeout: 30_000 })
      .toEqual([6, 6, 6]);
    const [first, ...others] = await readLogs();
    expect(first.slice(0, 3)).toEqual(logBeforeCrash);
    expect(others).toEqual([first, first]);
  });

  test('snake resumes after a countdown with every tick', async () => {
    const { pages, mapPages, killServer, restart, record } = await openTableWithSpectator(
      'snake',
      LARGE_BOARD_OPTIONS,
    );
    const getTurns = ({ steps }) => [0, 1].map((seat) => steps.flatMap(({ inputs }) => inputs[seat] ?? []));
    const turnBothSnakes = async (key, turns) => {
      for (const page of pages.slice(0, 2)) await page.keyboard.press(key);
      await expect.poll(async () => getTurns(await record()), { timeout: 30_000 }).toEqual([turns, turns]);
    };
    await mapPages((page) => waitUntilPastStep(page, 0));
    await turnBothSnakes('ArrowDown', ['down']);
    const before = await record();

    await killServer();
    const lastDisplayedStep = Math.max(...(await mapPages(readStep)));
    await restart();
    const after = await record();
    expect(after.steps.length).toBeGreaterThanOrEqual(lastDisplayedStep);
    expect(after.steps.slice(0, before.steps.length)).toEqual(before.steps);

    await mapPages((page) => waitUntilPastStep(page, after.steps.length));
    await turnBothSnakes('ArrowRight', ['down', 'right']);
  });
});
