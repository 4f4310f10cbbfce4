import { snake } from 'gridplay/snake';
import { expect, test } from 'vitest';
import { parseDiagram, playTicks, startSimulation } from './helpers.ts';

const textBoard = await snake.textBoard();

function drawLines(view, columns = 80, rows = 24) {
  const scene = { view, names: ['Ann', 'Bo'], seat: 0, events: [], columns, rows };
  return textBoard.draw(scene).map((line) => line.map(({ text }) => text).join(''));
}

test('every symbol is distinguishable without colour', () => {
  const match = parseDiagram(`
    > A * $ ! .
    # 1 ~ 1 B <`);
  expect(drawLines(match.view())).toEqual([
    '┌────────────┐',
    '│11:>()$$!!· │',
    '│██@1~~@1<:22│',
    '└────────────┘',
    '11 Ann  score 0, length 2, health 100',
    '22 Bo  score 0, length 2, health 100',
  ]);
});

test('a crash is marked and explained', () => {
  const lines = drawLines(playTicks(parseDiagram('. > A'), null));
  expect([lines[1], lines[3]]).toEqual(['│· []XX│', '[] Ann  score 0, length 2, hit a wall']);
});

test('a large board scrolls with the head, and marks the direction of food', () => {
  const view = startSimulation({ width: 10_000, height: 10_000, queue: [{ x: 9000, y: 0 }] }).view();
  expect(drawLines(view, 16, 6).slice(0, -1)).toEqual([
    '┌┄┄┄┄┄┄┄┄┄┄┄┄┄┄┐',
    '┆· · · · · · ? ┆',
    '┆· [][]:>· · · ┆',
    '┆· · · · · · · ┆',
    '└┄┄┄┄┄┄┄┄┄┄┄┄┄┄┘',
  ]);
});

test('a direction can be typed as a word or a letter', () => {
  expect([' Up', 'd', 'sideways'].map(textBoard.parse)).toEqual(['up', 'down', undefined]);
});
