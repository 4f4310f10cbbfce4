import { Match } from 'gridplay';
import { jungle } from 'gridplay/jungle';
import { describe, expect, test } from 'vitest';
import { CHROMIUM, PHONE } from '../support/browser.ts';
import { getCallbackLog, getCentre, showScenes, useBoardHarness, waitUntilSettled } from './harness.ts';
import { buildScene } from './scene.ts';

const startMatch = (options) => Match.start(jungle, { options, names: ['Ann', 'Bob'] });
const square = (page, name) => page.locator(`[data-square=${name}]`);
const getLabel = (page, name) => square(page, name).getAttribute('aria-label');
const listTargets = (page) =>
  page.locator('[data-target]').evaluateAll((all) => all.map(({ dataset }) => dataset.square).sort());

/** Returns each rendered piece with the square under its center. */
function listDrawnPieces(page) {
  return page.locator('.piece').evaluateAll(async (pieces) => {
    await Promise.allSettled(
      pieces.flatMap((piece) => piece.getAnimations()).map(({ finished }) => finished),
    );
    const describe = (piece) => {
      const { x, y, width } = piece.getBoundingClientRect();
      const under = piece
        .getRootNode()
        .elementFromPoint(x + width / 2, y + width / 2)
        .closest('[data-square]');
      return `${under.dataset.square} ${piece.dataset.piece}`;
    };
    return pieces
      .filter((piece) => !piece.matches('.taken'))
      .map(describe)
      .sort();
  });
}
const listPieces = (match) =>
  match
    .view()
    .pieces.map(({ square, side, animal }) => `${square} ${side} ${animal}`)
    .sort();

describe.skipIf(!CHROMIUM)('the Jungle board', () => {
  const open = useBoardHarness();

  test('marks the targets of a tapped piece, describes it, and emits the move on the second tap', async () => {
    const page = await open('jungle', buildScene(startMatch()), PHONE);
    await square(page, 'g3').tap();
    expect(await listTargets(page)).toEqual(['f3', 'g2', 'g4']);
    expect(await page.locator('.guide').innerText()).toMatch(/Your rat, rank 1.*Takes the elephant/s);
    await square(page, 'g4').tap();
    expect(await getCallbackLog(page, 'actions')).toEqual([['g3g4', 0]]);
    expect(await listTargets(page)).toEqual([]);
  });

  test('emits a dragged move once, and reverts it if no step confirms it', async () => {
    const page = await open('jungle', buildScene(startMatch()));
    await square(page, 'a3').dragTo(square(page, 'a4'), { steps: 4 });
    expect(await getCallbackLog(page, 'actions')).toEqual([['a3a4', 0]]);
    await expect
      .poll(() => listDrawnPieces(page), { timeout: 20_000, message: 'the unconfirmed move to be reverted' })
      .toEqual(listPieces(startMatch()));
  });

  test('emits an illegal move for the rules to refuse, and does not move the piece', async () => {
    const page = await open('jungle', buildScene(startMatch()));
    await square(page, 'c3').dragTo(square(page, 'c4'), { steps: 4 });
    expect(await getCallbackLog(page, 'actions')).toEqual([['c3c4', 0]]);
    expect(await listDrawnPieces(page)).toEqual(listPieces(startMatch()));
  });

  test('emits no move during the opponent’s turn, but still describes squares', async () => {
    const page = await open('jungle', buildScene(startMatch(), { seats: [1] }));
    for (const name of ['a3', 'a4', 'g7', 'g6', 'd1']) await square(page, name).click();
    expect(await getCallbackLog(page, 'actions')).toEqual([]);
    expect(await page.locator('.guide').innerText()).toMatch(/Ann’s den.*to win/s);
  });

  test('supports the keyboard, and labels each square for a screen reader', async () => {
    const page = await open('jungle', buildScene(startMatch()));
    for (const key of ['Tab', '1', 'Enter', 'Escape', '8', ' ', 'ArrowUp']) await page.keyboard.press(key);
    expect(await page.getByRole('status').textContent()).toMatch(/It can go to .*a4/);
    expect(await getLabel(page, 'a3')).toBe('a3, Your elephant, rank 8');
    expect(await getLabel(page, 'a4')).toBe('a4, possible move');
    expect(await getLabel(page, 'd9')).toBe('d9, Bob’s den');
    await page.keyboard.press('Enter');
    expect(await getCallbackLog(page, 'actions')).toEqual([['a3a4', 0]]);
  });

  test('follows moves, a capture and an undo', async () => {
    const end = ['a3a4', 'g7g6', 'a4a5', 'a7a6', 'g3g4', 'a6a5'].reduce(
      (match, move) => match.play(move),
      startMatch(),
    );
    const page = await open('jungle', buildScene(end.at(0)));
    await showScenes(page, ...[1, 2, 3, 4, 5, 6, 6].map((step) => buildScene(end.at(step))));
    await waitUntilSettled(page);
    expect(await listDrawnPieces(page)).toEqual(listPieces(end));
    expect(await getCallbackLog(page, 'sounds')).toEqual([...new Array(5).fill('move'), 'capture']);
    expect(await page.locator('.near').getAttribute('aria-label')).toBe('Bob’s lost animals: none');
    expect(await page.locator('.far').getAttribute('aria-label')).toBe('Your lost animals: elephant');
    await showScenes(page, buildScene(end.undo()));
    expect(await listDrawnPieces(page)).toEqual(listPieces(end.undo()));
  });

  test('draws the local side at the bottom, flips, and orients the hint arrow', async () => {
    const page = await open('jungle', buildScene(startMatch(), { seats: [1], hint: 'a3a4' }));
    const getCenterY = async (locator) => (await getCentre(locator)).y;
    expect(await getCenterY(square(page, 'd9'))).toBeGreaterThan(await getCenterY(square(page, 'd1')));
    expect(await getCenterY(page.locator('.hint path'))).toBeGreaterThan(
      await getCenterY(square(page, 'a3')),
    );
    await showScenes(page, buildScene(startMatch(), { seats: [1], hint: 'a3a4', flipped: true }));
    expect(await getCenterY(page.locator('.hint path'))).toBeLessThan(await getCenterY(square(page, 'a3')));
    expect(await listDrawnPieces(page)).toEqual(listPieces(startMatch()));
  });

  test('draws and plays a variant with another size, a new terrain and a new animal', async () => {
    const variant = {
      board: ['..d..', ...new Array(9).fill('..^..'), '..D..'],
      start: '4y/5/Y4/5/5/5/5/5/5/5/5 w',
      terrains: { hill: { symbol: '^', description: 'A fine view.' } },
      animals: { yak: { letter: 'Y', rank: 9, moves: 'king' } },
    };
    const match = startMatch({ variant });
    const page = await open('jungle', buildScene(match));
    expect(await listDrawnPieces(page)).toEqual(['a9 0 yak', 'e11 1 yak']);
    await square(page, 'c5').hover();
    expect(await page.locator('.guide').innerText()).toMatch(/Hill.*A fine view/s);
    for (const name of ['a9', 'b10']) await square(page, name).click();
    expect(await getCallbackLog(page, 'actions')).toEqual([['a9b10', 0]]);
  });
});
