import { describe, expect, test } from 'vitest';
import { CHROMIUM, PHONE } from '../support/browser.ts';
import { getCallbackLog, getCentre, showScenes, useBoardHarness } from './harness.ts';

const options = { cells: 25, jumps: { 3: 12, 22: 9 }, twoWay: [22] };
const getCellCenter = (page, cell) =>
  getCentre(page.locator(`.surface g:first-child > rect:nth-child(${cell})`));
const getLastChange = async (page) => (await getCallbackLog(page, 'changes')).at(-1);

async function dragThroughCells(page, ...cells) {
  for (const [index, cell] of cells.entries()) {
    const { x, y } = await getCellCenter(page, cell);
    await page.mouse.move(x, y);
    if (index === 0) await page.mouse.down();
  }
  await page.mouse.up();
}

describe.skipIf(!CHROMIUM)('the Snakes & Ladders editor', () => {
  const open = useBoardHarness();

  test('reports each cell of a drag live, and then the result', async () => {
    const page = await open('editor', { options });
    await dragThroughCells(page, 12, 13, 18);
    expect((await getCallbackLog(page, 'changes')).map(({ jumps, live }) => [jumps[3], live])).toEqual([
      [13, true],
      [18, true],
      [18, false],
    ]);
  });

  test('moves a snake head with its twoWay entry, but never onto another jump’s start', async () => {
    const page = await open('editor', { options });
    await dragThroughCells(page, 22, 23, 3);
    expect(await getLastChange(page)).toEqual({ jumps: { 3: 12, 23: 9 }, twoWay: [23], live: false });
    await dragThroughCells(page, 23, 4);
    expect(await getLastChange(page)).toEqual({ jumps: { 3: 12, 4: 9 }, twoWay: [], live: false });
  });

  test('adds with two taps, and removes with a tap and the button', async () => {
    const page = await open('editor', { options }, PHONE);
    for (const cell of [19, 6, 3])
      await page.touchscreen.tap(...Object.values(await getCellCenter(page, cell)));
    await page.getByRole('button', { name: 'Remove' }).tap();
    expect((await getLastChange(page)).jumps).toEqual({ 19: 6, 22: 9 });
    expect(await page.locator('.snake').count()).toBe(2);
    expect(await page.locator('.ladder').count()).toBe(0);
  });

  test('has nothing to remove until a jump is chosen', async () => {
    const page = await open('editor', { options: { cells: 25, jumps: { 1: 12 } } });
    expect(await page.getByRole('button', { name: 'Remove' }).isDisabled()).toBe(true);
    await page.keyboard.press('Tab');
    expect(await page.getByRole('button', { name: 'Remove' }).isDisabled()).toBe(false);
  });

  test('adds, cancels and removes by keyboard', async () => {
    const page = await open('editor', { options });
    const pressKeys = async (keys) => {
      for (const key of keys.split(' ')) await page.keyboard.press(key);
      return (await getLastChange(page)).jumps;
    };
    expect(await pressKeys('Tab ArrowRight Enter ArrowUp Enter')).toEqual({ ...options.jumps, 2: 9 });
    expect(await page.getByRole('status').innerText()).toBe('Ladder from 2 to 9.');
    expect(await pressKeys('Enter ArrowUp ArrowUp Escape')).toEqual({ ...options.jumps, 2: 9 });
    expect(await pressKeys('ArrowDown Delete')).toEqual({ 2: 9, 22: 9 });
  });

  test('labels each cell with its heat, and ignores jumps that are off the board', async () => {
    const page = await open('editor', { options });
    await showScenes(page, { options: { ...options, cells: 4 }, heat: [0, 0.5, 0, 2, 1] });
    expect(await page.locator('.figures text').allTextContents()).toEqual(['0.50', '2.00']);
    expect(await page.locator('.snake, .ladder').count()).toBe(0);
  });
});
