import * as fc from 'fast-check';
import { ladders } from 'gridplay/ladders';
import { expect, test } from 'vitest';
import { playFaces } from './play.ts';

const board = await ladders.textBoard();

function drawLines(match, columns, rows) {
  const { options, events, names } = match;
  const lines = board.draw({ view: match.view(), options, events, names, seat: undefined, columns, rows });
  return lines.map((spans) => spans.map(({ text }) => text).join(''));
}

test('rows alternate in direction, with each jump under its cell', () => {
  const match = playFaces({ cells: 12, jumps: { 3: 9, 11: 2 } }, [4]);
  expect(drawLines(match, 80, 24).map((line) => line.trimEnd())).toEqual([
    ' 9    10    11    12',
    '            ↓2',
    ' 8     7     6     5 A',
    '',
    ' 1 B   2     3     4',
    '            ↑9',
    '',
    'A Red on 5   B Blue on 1',
  ]);
});

test('any board fits any window, and shows the piece that moved', async () => {
  const cells = fc.oneof(fc.integer({ min: 10, max: 200 }), fc.integer({ min: 10, max: 1_000_000 }));
  await fc.assert(
    fc.property(
      cells,
      fc.integer({ min: 20, max: 200 }),
      fc.integer({ min: 8, max: 60 }),
      (size, columns, rows) => {
        const lines = drawLines(playFaces({ cells: size, jumps: { 2: size - 1 } }, [1], 4), columns, rows);
        expect(lines.length).toBeLessThanOrEqual(rows);
        expect(Math.max(...lines.map(({ length }) => length))).toBeLessThanOrEqual(columns);
        expect(lines.join('').match(/A/g)).toHaveLength(2);
      },
    ),
  );
});

test('Enter or "roll" rolls', () => {
  expect(['', ' Roll ', 'r', 'rol'].map(board.parse)).toEqual(['roll', 'roll', 'roll', undefined]);
});
