import * as fc from 'fast-check';
import { analyze, parseBoard } from 'gridplay/ladders';
import { expect, test } from 'vitest';
import { buildBoardLink, DEFAULT_OPTIONS, parseBoardLink } from '../../src/web/games/ladders/board-link.ts';
import { PHONE } from '../support/browser.ts';
import {
  clickAndDownload,
  clickControl,
  describeInBrowser,
  getSharedUrl,
  openApp,
  openBrowserPage,
  uploadFile,
  waitForPlayStep,
  waitForText,
} from './app.ts';

const EDITOR_PATH = '/g/ladders/tools/editor';

function expectOdds(page, options) {
  const readAverageTurns = () => page.getByRole('definition').first().textContent().then(Number);
  return expect
    .poll(readAverageTurns, { timeout: 30_000 })
    .toBe(Number(analyze(options).expectedTurns.toPrecision(3)));
}

test('a board round-trips through its link', async () => {
  const cell = fc.integer({ min: 2, max: 99 });
  const boards = fc.record({
    cells: fc.integer({ min: 100, max: 500 }),
    jumps: fc
      .array(fc.tuple(cell, cell))
      .map((pairs) => Object.fromEntries(pairs.filter(([from, to]) => from !== to))),
    overshoot: fc.constantFrom('stay', 'bounce', 'pass'),
    enterOn: fc.constantFrom(null, [1, 6]),
    bump: fc.boolean(),
  });
  await fc.assert(
    fc.property(boards, (board) => {
      const options = { ...DEFAULT_OPTIONS, ...board };
      expect(parseBoardLink(new URL(`http://host/#${buildBoardLink(options)}`).hash.slice(1))).toEqual(
        options,
      );
    }),
  );
});

describeInBrowser('the board editor', () => {
  test('the odds follow a drag, and the board is exported, shared and played', async () => {
    const url = await getSharedUrl();
    const page = await openBrowserPage(url);
    await page.goto(EDITOR_PATH);
    await expectOdds(page, {});
    await clickControl(page, 'Clear the board');
    await expectOdds(page, { jumps: {} });

    const { x, y, width, height } = await page.getByRole('application').boundingBox();
    await page.mouse.move(x + 0.25 * width, y + 0.95 * height);
    await page.mouse.down();
    await page.mouse.move(x + 0.25 * width, y + 0.15 * height, { steps: 4 });
    const jumps = { 3: 83 };
    await expectOdds(page, { jumps });
    await page.mouse.up();
    await page.waitForURL(/#jumps=3-83$/);

    await clickControl(page, 'Export');
    expect((await parseBoard(await clickAndDownload(page, 'YAML'))).options.jumps).toEqual(jumps);
    await clickControl(page, 'Close');
    await clickControl(page, 'Share');
    const friend = await openBrowserPage(url, { device: PHONE });
    await friend.goto(await page.getByLabel('Link to this board').inputValue());
    await expectOdds(friend, { jumps });
    await clickControl(friend, 'Play this board');
    await clickControl(friend, 'Play');
    await waitForPlayStep(friend, 0);
    expect(
      await friend.evaluate(
        () =>
          JSON.parse(Object.values(localStorage).find((text) => text.includes('record'))).record.options
            .jumps,
      ),
    ).toEqual(jumps);
  });

  test('a file is imported and undone, and a bad file or link reports its error', async () => {
    const page = await openBrowserPage(await getSharedUrl(), { device: PHONE });
    await page.goto(`${EDITOR_PATH}#jumps=5-500`);
    await waitForText(page, /The board in this link is damaged.*500/);
    await uploadFile(page, 'board.csv', '\ufeffType;From;To\r\nLadder;2;60\r\n\r\nSnake;97;5\r\n');
    await expectOdds(page, { jumps: { 2: 60, 97: 5 } });
    await uploadFile(page, 'board.csv', 'type,from,to\nladder,2,60\nsnake,9,x\n');
    await waitForText(page.getByRole('alert'), /line 3|:3/i);
    await clickControl(page, 'Undo');
    await expectOdds(page, {});
  });

  test('the address holds every edit, an invalid board cannot be shared, and no export loses a rule', async () => {
    const page = await openApp(`${EDITOR_PATH}#jumps=5-20_20-5`);
    const isDisabled = (name) => page.getByRole('button', { name, exact: true }).isDisabled();
    const enterCells = async (text) => {
      await page.getByLabel('Cells').fill(text);
      await page.getByLabel('Cells').blur();
    };
    await enterCells('');
    await enterCells('1');
    await waitForText(page, '“Cells” must be a whole number');
    await enterCells('10');
    await waitForText(page, 'Removed 2 jumps');
    await clickControl(page, 'Undo');
    await page.waitForURL(/#jumps=5-20_20-5$/);

    await page.getByText('House rules').click();
    await page.getByLabel('One jump can lead into another').check();
    await enterCells('50');
    await clickControl(page, 'Gridplay');
    await page.goBack();
    await waitForText(page.getByRole('alert'), 'Chained jumps go round in a loop');
    expect(await page.getByLabel('Cells').inputValue()).toBe('50');
    for (const name of ['Share', 'Export', 'Play this board']) expect(await isDisabled(name)).toBe(true);

    await clickControl(page, 'Clear the board');
    await clickControl(page, 'Export');
    await waitForText(page, 'it would change “Pieces start”.');
    expect(await isDisabled('Plain text')).toBe(true);
    await clickControl(page, 'Change the board to those rules');
    await clickControl(page, 'Export');
    const { options } = await parseBoard(await clickAndDownload(page, 'Plain text'));
    expect({ ...DEFAULT_OPTIONS, ...options }).toEqual(parseBoardLink(new URL(page.url()).hash.slice(1)));
  });
});
