import { Match, seeded } from 'gridplay';
import { snake } from 'gridplay/snake';
import { describe, expect, test } from 'vitest';
import { CHROMIUM, PHONE } from '../support/browser.ts';
import { getCallbackLog, showScenes, useBoardHarness, waitUntilSettled } from './harness.ts';
import { buildScene } from './scene.ts';

const startMatch = (options = {}, seats = 1) => Match.start(snake, { options, seats, random: seeded(1) });
const lane = { width: 9, height: 5, starts: [{ x: 3, y: 2, heading: 'right' }], spawn: 'none' };

/** The colour of canvas `layer` at the centre of each cell in row `y`, or null where it is transparent. */
function readRowColors(page, layer, y, width) {
  return page.evaluate(
    ([layer, y, width]) => {
      const canvas = queryBoard(`canvas:nth-child(${layer})`);
      const cell = canvas.width / width;
      return Array.from({ length: width }, (_, x) => {
        const [r, g, b, alpha] = canvas
          .getContext('2d')
          .getImageData((x + 0.5) * cell, (y + 0.5) * cell, 1, 1).data;
        return alpha === 0 ? null : `${r},${g},${b}`;
      });
    },
    [layer, y, width],
  );
}
const readRowPattern = async (page) =>
  (await readRowColors(page, 2, 2, 9)).map((color) => (color ? '#' : '.')).join('');

describe.skipIf(!CHROMIUM)('the Snake board', () => {
  const open = useBoardHarness();

  test('draws a snake that wraps at both edges, and nothing between', async () => {
    const end = Array.from({ length: 6 }).reduce(
      (match) => match.play('right'),
      startMatch({ ...lane, boundary: 'wrap' }),
    );
    const page = await open('snake', buildScene(end.at(0)));
    await waitUntilSettled(page);
    expect(await readRowPattern(page)).toBe('.###.....');
    await showScenes(page, buildScene(end.at(5)), buildScene(end));
    await waitUntilSettled(page);
    expect(await readRowPattern(page)).toBe('#......##');
  });

  test('draws the local snake from the predicted view', async () => {
    const match = startMatch(lane);
    const predicted = { view: match.play('right').play('right').view(), step: 2 };
    const page = await open('snake', buildScene(match, { predicted }));
    await waitUntilSettled(page);
    expect(await readRowPattern(page)).toBe('...###...');
  });

  test('draws each food kind differently, including custom kinds', async () => {
    const scene = buildScene(startMatch({ ...lane, starts: [{ x: 3, y: 4, heading: 'right' }] }));
    const kinds = ['normal', 'bonus', 'poison', 'mango', 'constructor'];
    const food = kinds.map((kind, x) => ({ x, y: 2, kind, points: 1, spawned: 0, expires: null }));
    const page = await open('snake', { ...scene, view: { ...scene.view, food } });
    await waitUntilSettled(page);
    const images = await page.evaluate(() => {
      const canvas = queryBoard('canvas + canvas');
      const cell = canvas.width / 9;
      return [0, 1, 2, 3, 4, 8].map((x) =>
        canvas
          .getContext('2d')
          .getImageData(x * cell, 2 * cell, cell, cell)
          .data.join(),
      );
    });
    expect(new Set(images).size).toBe(6);
  });

  test('accepts arrows and WASD for one player, and splits them between two', async () => {
    const match = startMatch({ preset: 'battle' }, 3);
    const page = await open('snake', buildScene(match, { seats: [2] }));
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    await press('ArrowUp', 'a', 'Control+d');
    await showScenes(page, buildScene(match, { seats: [0, 1] }));
    await press('s', 'ArrowRight');
    await page.getByLabel('Chat').focus();
    await press('w');
    await page.getByLabel('Chat').blur();
    await showScenes(page, buildScene(match, { seats: [] }));
    await press('ArrowDown');
    expect((await getCallbackLog(page, 'actions')).map(String)).toEqual([
      'up,2',
      'left,2',
      'down,0',
      'right,1',
    ]);
  });

  test('reads two turns from one swipe, and renders at the device pixel ratio', async () => {
    const page = await open('snake', buildScene(startMatch()), { ...PHONE, deviceScaleFactor: 3 });
    await waitUntilSettled(page);
    const session = await page.context().newCDPSession(page);
    const touch = (type, ...touchPoints) => session.send('Input.dispatchTouchEvent', { type, touchPoints });
    await touch('touchStart', { x: 200, y: 400 });
    for (const point of [
      { x: 200, y: 370 },
      { x: 201, y: 340 },
      { x: 160, y: 338 },
    ]) {
      await touch('touchMove', point);
      await waitUntilSettled(page);
    }
    await touch('touchEnd');
    expect((await getCallbackLog(page, 'actions')).map(String)).toEqual(['up,0', 'left,0']);
    const density = await page
      .locator('canvas + canvas')
      .evaluate((canvas) => canvas.width / canvas.getBoundingClientRect().width);
    expect(density).toBeCloseTo(3);
  });

  test('reports the sound of each meal and death once, however often the scene is shown', async () => {
    const first = startMatch({ ...lane, width: 5, spawn: 'queue', queue: [{ x: 4, y: 2 }] });
    const fed = first.play('right');
    const page = await open('snake', buildScene(first));
    await showScenes(
      page,
      ...[fed, fed, fed.play('right'), fed.play('right')].map((match) => buildScene(match)),
    );
    expect(await getCallbackLog(page, 'sounds')).toEqual(['eat', 'die']);
  });

  test('repaints by itself when the theme changes', async () => {
    const page = await open('snake', buildScene(startMatch(lane)));
    const pollOptions = { timeout: 20_000, message: 'the field was not repainted in the theme colour' };
    const readFieldColor = async () => (await readRowColors(page, 1, 0, 9))[1];
    await expect.poll(readFieldColor, pollOptions).toBe('195,227,136');
    await page.emulateMedia({ colorScheme: 'dark' });
    await expect.poll(readFieldColor, pollOptions).toBe('38,56,42');
    await page.evaluate(() =>
      document.querySelector('#container').style.setProperty('--gp-snake-field', 'rgb(1 2 3)'),
    );
    await expect.poll(readFieldColor, pollOptions).toBe('1,2,3');
  });

  test('leaves nothing of an earlier frame behind on a board that scrolls', async () => {
    const first = startMatch({
      ...lane,
      width: 500,
      height: 500,
      startLength: 20,
      starts: [{ x: 250, y: 250, heading: 'right' }],
    });
    const scenes = [first, first.play('down'), first.play('down').play('down')].map((match) =>
      buildScene(match),
    );
    const readPixels = async (page) => {
      await waitUntilSettled(page);
      return page.evaluate(() => queryBoard('canvas + canvas').toDataURL());
    };
    const reducedMotionPhone = { ...PHONE, reducedMotion: 'reduce' };
    const page = await open('snake', scenes[0], reducedMotionPhone);
    const before = await readPixels(page);
    await showScenes(page, ...scenes.slice(1));
    expect(await readPixels(page)).not.toBe(before);
    await showScenes(page, scenes[0]);
    expect(await readPixels(page)).toBe(before);
  });

  test('ignores keys once destroyed', async () => {
    const page = await open('snake', buildScene(startMatch()));
    await page.evaluate(() => board.destroy());
    await page.keyboard.press('ArrowUp');
    expect(await getCallbackLog(page, 'actions')).toEqual([]);
  });
});
