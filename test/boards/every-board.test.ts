import { readFileSync } from 'node:fs';
import { Match, seeded } from 'gridplay';
import { jungle } from 'gridplay/jungle';
import { ladders } from 'gridplay/ladders';
import { snake } from 'gridplay/snake';
import { describe, expect, test } from 'vitest';
import { ticTacToe } from '../../examples/tic-tac-toe.ts';
import { findSeriousViolations } from '../support/accessibility.ts';
import { CHROMIUM } from '../support/browser.ts';
import { getCallbackLog, showScenes, useBoardHarness, waitUntilSettled } from './harness.ts';
import { buildScene } from './scene.ts';

const names = ['<img src=x onerror=alert(1)>', 'W'.repeat(30)];
const createScene = (game) =>
  buildScene(Match.start(game, { seats: 2, names, random: seeded(1) }), { seats: [0, 1] });
const BOARDS = [
  ['snake', createScene(snake), '.screen'],
  ['ladders', createScene(ladders), '.surface, .panel'],
  ['editor', createScene(ladders), '.surface, .panel'],
  ['jungle', createScene(jungle), '.field, .guide'],
];
const CONTAINERS = [
  ['344px', '520px'],
  ['600px', '300px'],
  ['500px', '500px'],
  ['1200px', '700px'],
  ['344px', 'auto'],
];

describe.skipIf(!CHROMIUM)('every board', () => {
  const open = useBoardHarness();

  test.each(BOARDS)(
    '%s fits any container, passes axe, keeps names as text and leaves nothing behind',
    async (kind, scene, parts) => {
      const page = await open(kind, scene);
      for (const [width, height] of CONTAINERS) {
        await page
          .locator('#container')
          .evaluate((element, size) => Object.assign(element.style, size), { width, height });
        await waitUntilSettled(page);
        const container = await page.locator('#container').boundingBox();
        const boxes = await Promise.all((await page.locator(parts).all()).map((part) => part.boundingBox()));
        for (const box of boxes) {
          expect(Math.min(box.x - container.x, box.y - container.y)).toBeGreaterThan(-1);
          expect(box.x + box.width).toBeLessThan(container.x + container.width + 1);
          expect(box.y + box.height).toBeLessThan(container.y + container.height + 1);
        }
        expect(
          Math.max(boxes[0].width / container.width, boxes[0].height / container.height),
        ).toBeGreaterThan(0.75);
      }
      expect(await findSeriousViolations(page)).toEqual([]);
      await page.emulateMedia({ colorScheme: 'dark' });
      expect(await findSeriousViolations(page)).toEqual([]);
      expect(await page.locator('img').count()).toBe(0);
      await page.evaluate(() => board.destroy());
      await waitUntilSettled(page);
      expect(await page.locator('#container *').count()).toBe(0);
    },
  );

  test('the custom board example renders scenes, reports legal clicks and animates only the next step', async () => {
    const first = Match.start(ticTacToe, { names });
    const second = first.play(4);
    const page = await open('custom', buildScene(first));
    const cells = page.locator('#container button');
    const countAnimations = () => page.evaluate(() => document.getAnimations().length);
    await cells.nth(4).click();
    await showScenes(page, buildScene(second), buildScene(second));
    // Seat 1 is active and is not a local seat.
    await cells.nth(0).dispatchEvent('click');
    expect(await getCallbackLog(page, 'actions')).toEqual([[4, 0]]);
    await waitUntilSettled(page);
    expect(await countAnimations()).toBe(0);
    expect(await cells.nth(4).textContent()).toBe('X');
    expect(await cells.nth(4).getAttribute('aria-label')).toBe(`Cell 5: ${names[0]}`);
    expect(await findSeriousViolations(page)).toEqual([]);
    await showScenes(page, buildScene(first));
    expect([await cells.nth(4).textContent(), await countAnimations()]).toEqual(['', 0]);
    expect(await getCallbackLog(page, 'sounds')).toEqual(['move']);
    await page.evaluate(() => board.destroy());
    expect(await page.locator('#container *').count()).toBe(0);
  });
});

test('docs/boards.md shows the custom board example', () => {
  const example = readFileSync('examples/tic-tac-toe.custom-board.ts', 'utf8');
  expect(readFileSync('docs/boards.md', 'utf8')).toContain(example);
});
