import * as fc from 'fast-check';
import { getRuleset, InvalidOptions, Match } from 'gridplay';
import { analyze, BoardBuilder, jumpsOf, ladders } from 'gridplay/ladders';
import { describe, expect, test } from 'vitest';
import { createJumpRun, createOptionsArbitrary, isPlayable, playFaces } from './play.ts';

const parseOptions = (options) => getRuleset(ladders, options).options;

describe('BoardBuilder', () => {
  test('builds frozen options, which later calls do not modify', () => {
    const builder = new BoardBuilder(30)
      .ladder(3, 22)
      .twoWaySnake(27, 5)
      .rules({ start: 0, enterOn: [3] });
    const board = builder.build();
    builder.jump(9, 2);
    expect(jumpsOf(board)).toEqual([
      { kind: 'ladder', from: 3, to: 22, twoWay: false },
      { kind: 'snake', from: 27, to: 5, twoWay: true },
    ]);
    expect([board, board.jumps, board.twoWay, board.enterOn].every(Object.isFrozen)).toBe(true);
    expect(playFaces(board, [3]).view().positions).toEqual([22, 0]);
    expect(builder.build().jumps).toEqual({ 3: 22, 9: 2, 27: 5 });
  });

  test('starts from an empty board, even of 100 cells', () => {
    expect(new BoardBuilder().build()).toMatchObject({ cells: 100, jumps: {} });
    expect(new BoardBuilder().build().jumps).toEqual({});
  });

  test.each([
    [
      (b) => b.ladder(9, 20).snake(9, 2),
      'Two jumps start on cell 9: the ladder from 9 to 20 and the snake from 9 to 2.',
    ],
    [
      (b) => b.twoWaySnake(20, 9).ladder(9, 25),
      'Two jumps start on cell 9: the two-way snake from 20 to 9 and',
    ],
    [(b) => b.ladder(9, 31), 'The ladder from 9 to 31 is off the board, whose cells are 1 to 30.'],
    [(b) => b.snake(9, 0), 'The snake from 9 to 0 is off the board'],
    [(b) => b.ladder(1.5, 9), 'The ladder from 1.5 to 9 is off the board'],
    [(b) => b.jump(9, 9), 'The jump on cell 9 leads to itself.'],
    [(b) => b.snake(30, 9), 'The snake from 30 to 9 starts on the last cell.'],
    [(b) => b.snake(9, 20), 'The snake from 9 to 20 goes up'],
    [(b) => b.ladder(20, 9), 'The ladder from 20 to 9 goes down'],
    [(b) => b.jump(2, 5).jump(5, 9).jump(9, 20).jump(20, 5).rules({ chain: true }), 'loop: 5 → 9 → 20 → 5.'],
    [
      (b) => [10, 11, 12, 13, 14, 15].reduce((walled, head) => walled.snake(head, 2), b),
      'The last cell, 30, cannot be reached: no piece gets beyond cell 9, with snakes on 10, 11, 12, 13, 14, 15.',
    ],
  ])('refusal %# names the cells', (add, message) => {
    const build = () => add(new BoardBuilder(30)).build();
    expect(build).toThrow(InvalidOptions);
    expect(build).toThrow(message);
  });

  test('a loop is harmless without chaining', () => {
    expect(new BoardBuilder(30).jump(5, 9).jump(9, 5).build().jumps).toEqual({ 5: 9, 9: 5 });
  });
});

describe('options', () => {
  test('a new size has no jumps unless some are given, and the usual size keeps the classic ones', () => {
    expect(parseOptions({ cells: 30 }).jumps).toEqual({});
    expect(parseOptions({ cells: 100, jumps: undefined })).toEqual(parseOptions({}));
    expect(parseOptions({ jumps: { 2: 99 } })).toMatchObject({ cells: 100 });
  });

  test('explicit options override the preset', () => {
    expect(parseOptions({ preset: 'quick', overshoot: 'stay' })).toMatchObject({
      cells: 36,
      overshoot: 'stay',
    });
  });

  test.each([
    [{ size: 30 }, 'There is no option "size"'],
    [{ preset: 'toString' }, 'preset: '],
    [{ cells: 1 }, 'cells: '],
    [{ cells: 1_000_001 }, 'cells: '],
    [{ dice: 11 }, 'dice: '],
    [{ enterOn: [] }, 'enterOn: list a face'],
    [{ enterOn: [7] }, 'enterOn.0: '],
    [{ jumps: { four: 14 } }, 'jumps.four: expected the number of a cell'],
    [{ jumps: { 4: 14, '04': 15 } }, 'jumps.04: expected the number of a cell'],
    [{ jumps: { 4: 101 } }, 'The ladder from 4 to 101 is off the board'],
    [{ jumps: { 4: 9, 9: 4 }, chain: true }, '4 → 9 → 4'],
    [{ twoWay: [4, 5, 16] }, "no snake's head: 4, 5."],
    [{ dice: 2, six: 'again' }, 'needs one die'],
    [{ cells: 11, dice: 2, overshoot: 'bounce' }, 'at least 12'],
    [{ cells: 2, dice: 2 }, 'The last cell, 2, cannot be reached'],
    [{ cells: 200_000, dice: 10, jumps: createJumpRun(2, 1001, 1) }, 'up to 1000 jumps'],
    ['classic', 'expected object'],
  ])('refusal %# names its cause', (options, message) => {
    expect(() => Match.start(ladders, { options })).toThrow(message);
  });

  test('analysis accepts the board that cannot be finished, and no other invalid board', () => {
    expect(analyze({ cells: 20, jumps: createJumpRun(10, 6, 2) }).finishProbability).toBe(0);
    expect(() => analyze({ jumps: { 5: 5 } })).toThrow('leads to itself');
  });

  test('parsed options are plain JSON that parses to itself', async () => {
    await fc.assert(
      fc.property(createOptionsArbitrary(), (options) => {
        fc.pre(isPlayable(options, 2));
        expect(parseOptions(JSON.parse(JSON.stringify(parseOptions(options))))).toEqual(
          parseOptions(options),
        );
      }),
    );
  });

  test('a million cells and a chain of 20,000 ladders leave the state small', () => {
    const jumps = Object.fromEntries(Array.from({ length: 20_000 }, (_, index) => [index + 2, index + 3]));
    const match = playFaces({ cells: 1_000_000, jumps, chain: true }, [1]);
    expect(match.view().positions).toEqual([20_002, 1]);
    expect(JSON.stringify(match.state).length).toBeLessThan(200);
  });
});
