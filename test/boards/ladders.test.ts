import * as fc from 'fast-check';
import { Match, seeded } from 'gridplay';
import { fixedDice, ladders } from 'gridplay/ladders';
import { describe, expect, test } from 'vitest';
import { buildJumpCurve, createGrid, getCellAt, getCellCenter } from '../../dist/boards/ladders/grid.js';
import { CHROMIUM, DESKTOP } from '../support/browser.ts';
import { getCallbackLog, showScenes, useBoardHarness, waitUntilSettled } from './harness.ts';
import { buildScene } from './scene.ts';

/** The scenes of a match, from its start. */
function buildScenes(rolls, settings, extras) {
  const end = Array.from({ length: rolls }).reduce(
    (match) => match.play('roll'),
    Match.start(ladders, { names: ['Ann', 'Bob'], ...settings }),
  );
  return Array.from({ length: rolls + 1 }, (_, step) => buildScene(end.at(step), extras));
}
const listTokenCells = (page) =>
  page.locator('.surface .token').evaluateAll((all) =>
    all
      .map(({ dataset }) => [dataset.seat, Number(dataset.cell)])
      .sort()
      .map(([, cell]) => cell),
  );

const cellOnBoard = fc
  .integer({ min: 2, max: 1_000_000 })
  .chain((cells) => fc.tuple(fc.constant(cells), fc.integer({ min: 1, max: cells - 1 })));

test('on a board of any size each cell has a unique position, adjacent to the next cell', async () => {
  await fc.assert(
    fc.property(cellOnBoard, ([cells, cell]) => {
      const grid = createGrid(cells, false);
      const [here, next] = [getCellCenter(grid, cell), getCellCenter(grid, cell + 1)];
      expect(getCellAt(grid, here)).toBe(cell);
      expect(Math.hypot(next.x - here.x, next.y - here.y)).toBe(1);
    }),
  );
});

test('a snake’s curve runs from the center of its first cell to the center of its last', async () => {
  await fc.assert(
    fc.property(cellOnBoard, ([cells, to]) => {
      const grid = createGrid(cells, false);
      const curve = buildJumpCurve(grid, { kind: 'snake', from: cells, to });
      expect(curve.getPoint(0).x).toBeCloseTo(getCellCenter(grid, cells).x);
      expect(curve.getPoint(curve.length).x).toBeCloseTo(getCellCenter(grid, to).x);
      expect(curve.getPoint(curve.length).y).toBeCloseTo(getCellCenter(grid, to).y);
    }),
  );
});

describe.skipIf(!CHROMIUM)('the Snakes & Ladders board', () => {
  const open = useBoardHarness();

  test('rolls once for a double click, and by keyboard, but only on one’s turn', async () => {
    const [first, second, third] = buildScenes(2, { random: fixedDice([1, 1]) });
    const page = await open('ladders', first);
    await page.getByRole('button', { name: 'Roll' }).evaluate((button) => {
      button.focus();
      button.click();
      button.click();
    });
    await showScenes(page, second);
    await page.keyboard.press('Enter');
    expect(await getCallbackLog(page, 'actions')).toEqual([['roll', 0]]);
    await showScenes(page, third);
    await page.keyboard.press('Space');
    expect(await getCallbackLog(page, 'actions')).toHaveLength(2);
  });

  test('animates queued throws in order: walk, climb, slide and bump', async () => {
    const options = { jumps: { 3: 20, 21: 5 }, bump: true };
    const [first, ...rest] = buildScenes(3, { options, random: fixedDice([2, 4, 1]) }, { seats: [] });
    const page = await open('ladders', first);
    await showScenes(page, ...rest);
    await waitUntilSettled(page);
    expect((await getCallbackLog(page, 'sounds')).join(' ')).toBe(
      'roll step step climb roll step step step step roll step slide bump',
    );
    expect(await listTokenCells(page)).toEqual([5, 1]);
    expect(await page.getByRole('listitem').allTextContents()).toEqual(['Ann is on 5', 'Bob is on 1']);
    expect(await page.locator('.status').innerText()).toBe('Bob’s turn');
  });

  test('cancels the animation on a seek, and when the queue is full', async () => {
    const all = buildScenes(27, { options: { cells: 250 }, random: seeded(1) }, { seats: [] });
    const page = await open('ladders', all[0]);
    await showScenes(page, all[1], all[2], all[0]);
    await waitUntilSettled(page);
    expect(await listTokenCells(page)).toEqual([1, 1]);
    await showScenes(page, ...all);
    await waitUntilSettled(page);
    expect(await listTokenCells(page)).toEqual(all[27].view.positions);
    expect((await getCallbackLog(page, 'sounds')).filter((sound) => sound === 'roll').length).toBeLessThan(
      10,
    );
  });

  test('moves at once under reduced motion', async () => {
    const [first, second] = buildScenes(1, { random: fixedDice([3]) });
    const page = await open('ladders', first, { ...DESKTOP, reducedMotion: 'reduce' });
    await showScenes(page, second);
    expect(await listTokenCells(page)).toEqual([14, 1]);
    expect(await page.getByRole('img').getAttribute('aria-label')).toBe('Last roll: 3');
  });

  test('follows a token up a million cells, and draws only the visible rows', async () => {
    const options = { cells: 1_000_000, jumps: { 2: 900_000 } };
    const [first, second] = buildScenes(1, { options, random: fixedDice([1]) });
    const page = await open('ladders', first);
    await showScenes(page, second);
    await waitUntilSettled(page);
    expect(await page.locator('.numbers text').allTextContents()).toContain('900000');
    expect((await page.locator('.surface').innerHTML()).length).toBeLessThan(50_000);
    await page.getByRole('slider').press('End');
    expect(await page.locator('.numbers text').allTextContents()).toContain('1000000');
  });
});
