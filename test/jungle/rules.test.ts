import * as fc from 'fast-check';
import { Match } from 'gridplay';
import { jungle, parseAction, perft, splitAction } from 'gridplay/jungle';
import { describe, expect, test } from 'vitest';
import {
  getRefusal,
  listTargets,
  PRESETS,
  playMoves,
  playRandomMoves,
  startWithPieces,
} from './positions.ts';

const SHUFFLE = 'a1a2 a9a8 a2a1 a8a9';

describe('bugs known from other implementations', () => {
  test('a trap does not weaken its owner', () => {
    expect(getRefusal(startWithPieces('Cd7 ld8'), 'd7d8')?.code).toBe('outranked');
    expect(getRefusal(startWithPieces('Cd7 ld8', { ownTrapWeakens: true }), 'd7d8')).toBeUndefined();
    expect(getRefusal(startWithPieces('Cd3 ld2'), 'd3d2')).toBeUndefined();
  });

  test('the elephant takes a trapped rat', () => {
    expect(startWithPieces('Ed3 rd2').play('d3d2').outcome.winners).toEqual([0]);
    expect(getRefusal(startWithPieces('Ed3 rd2', { elephantTakesTrappedRat: false }), 'd3d2')?.code).toBe(
      'elephant-fears-rat',
    );
  });

  test.each(['4', '5', '6'])('a lion or tiger on d%s jumps both ways', (rank) => {
    for (const jumper of 'LT') {
      expect(startWithPieces(`${jumper}d${rank} ra9`).actions()).toEqual(
        expect.arrayContaining([`d${rank}a${rank}`, `d${rank}g${rank}`]),
      );
    }
  });

  test('a match stops at the move limit, and refuses the next move', () => {
    let match = Match.start(jungle, { options: { repetition: 'allowed' } });
    for (let round = 0; round < 50; round++) match = playMoves(match, SHUFFLE);
    expect(match.step).toBe(200);
    expect(match.undo().outcome).toBeUndefined();
    expect(match.outcome).toMatchObject({ reason: 'move-limit', winners: [] });
    expect(getRefusal(match, 'a1a2')?.code).toBe('match-over');
  });
});

describe('endings', () => {
  test('entering the den wins', () => {
    const match = startWithPieces('Cd8 ea1').play('d8d9');
    expect(match.outcome).toEqual({ reason: 'den', winners: [0], ranks: [1, 2], scores: [1, 0] });
    expect(match.actions()).toEqual([]);
    expect(Match.start(jungle, { options: { fen: match.state.fen } }).outcome).toEqual(match.outcome);
  });

  test('a side with no legal move loses', () => {
    expect(startWithPieces('La8 Tc9 ca9').play('c9b9').outcome).toMatchObject({
      reason: 'no-moves',
      winners: [0],
    });
  });

  test('a side with no pieces loses', () => {
    expect(startWithPieces('La8 ca9').play('a8a9').outcome).toMatchObject({
      reason: 'no-pieces',
      winners: [0],
    });
  });

  test('when equals both die, the side with a piece left wins, and none left is a draw', () => {
    const getWinners = (pieces) =>
      startWithPieces(pieces, { equalRanksBothDie: true }).play('a1a2').outcome.winners;
    expect(getWinners('Ca1 ca2')).toEqual([]);
    expect(getWinners('Ca1 ca2 dg9')).toEqual([1]);
    expect(getWinners('Ca1 ca2 Dg1')).toEqual([0]);
  });

  test('the third appearance of a position draws', () => {
    const match = playMoves(Match.start(jungle), `${SHUFFLE} ${SHUFFLE}`);
    expect(match.undo().outcome).toBeUndefined();
    expect(match.outcome).toMatchObject({ reason: 'repetition', winners: [] });
    expect(perft(match, 2)).toBe(576);
  });

  test('where repetition is forbidden, the move that would repeat is not legal', () => {
    const match = playMoves(
      Match.start(jungle, { options: { repetition: 'forbidden' } }),
      `${SHUFFLE} a1a2 a9a8 a2a1`,
    );
    expect(match.actions()).not.toContain('a8a9');
    expect(getRefusal(match, 'a8a9')?.code).toBe('repetition');
    expect(perft(match, 1)).toBe(match.actions().length + 1);
  });

  test('a side whose only move would repeat loses', () => {
    const variant = { board: ['..', '~~', '..'], start: 'c1/2/C1 w' };
    const start = Match.start(jungle, { options: { variant, repetition: 'forbidden' } });
    expect(playMoves(start, 'a1b1 a3b3 b1a1 b3a3 a1b1 a3b3 b1a1').outcome).toMatchObject({
      reason: 'no-moves',
      winners: [0],
    });
  });

  test('a capture starts the move limit again, and a win on the last ply stands', () => {
    const match = playMoves(startWithPieces('La1 ca3 dg9', { moveLimit: 3 }), 'a1a2 g9g8 a2a3 g8g7 a3a4');
    expect(match.view().quietPlies).toBe(2);
    expect(match.play('g7g6').outcome.reason).toBe('move-limit');
    expect(startWithPieces('Cd8 ea1', { moveLimit: 1 }).play('d8d9').outcome.reason).toBe('den');
  });
});

describe('refusals', () => {
  test.each([
    ['Ca3 ra9', 'a3h3', 'off-board', 'There is no square h3.'],
    ['Ca3 ra9', 'b1b2', 'no-piece', 'There is no animal on b1.'],
    ['Ca3 ra9', 'a9a8', 'not-your-piece', 'That rat is not yours.'],
    ['Ca3 ra9', 'a3a3', 'must-move', 'The cat has to move to another square.'],
    [
      'Ca3 ra9',
      'a3b2',
      'out-of-reach',
      'The cat cannot get there. It moves one square up, down, left or right.',
    ],
    ['Cb3 ra9', 'b3b4', 'cannot-swim', 'The cat cannot swim.'],
    ['Cb3 ra9', 'b3b7', 'cannot-jump', 'The cat cannot jump over the water.'],
    ['Lb3 rb5', 'b3b7', 'blocked', 'The rat on b5 is in the way.'],
    ['Cd2 ra9', 'd2d1', 'own-den', 'You cannot go into your own den. Head for the other one!'],
    ['Ca3 Da4 ra9', 'a3a4', 'own-piece', 'Your own dog is standing there.'],
    ['Ca3 la4', 'a3a4', 'outranked', 'The cat (2) is too weak to take the lion (7).'],
    ['Ea3 ra4', 'a3a4', 'elephant-fears-rat', 'The elephant is afraid of the rat, and cannot take it.'],
    [
      'Rb4 ea4',
      'b4a4',
      'across-the-bank',
      'The rat is in the water, so it cannot take the elephant on land.',
    ],
    ['Ra4 rb4', 'a4b4', 'across-the-bank', 'The rat is on land, so it cannot take the rat in the water.'],
  ])('%s: %s is %s', (pieces, action, code, message) => {
    expect(getRefusal(startWithPieces(pieces), action)).toEqual({ code, message });
  });

  test('the refusals that only some presets have', () => {
    expect(getRefusal(startWithPieces('Ld8 cd7', { preset: 'cothu-vn' }), 'd8d7')?.message).toBe(
      'The lion is in a trap, so it cannot take anyone.',
    );
    expect(getRefusal(startWithPieces('Tb3 ca9', { preset: 'tiger-horizontal' }), 'b3b7')?.message).toBe(
      'The tiger jumps over the water only sideways.',
    );
  });

  test.each([42, 'up', 'a3a', 'A3A4', 'a03a4', null, { from: 'a3' }])('%j is no action', (action) => {
    expect(getRefusal(Match.start(jungle), action)?.code).toBe('bad-action');
  });

  test('every move is either listed or refused by a named rule', async () => {
    const property = fc.property(
      fc.constantFrom(...PRESETS),
      fc.nat(150),
      fc.nat(),
      (preset, steps, seed) => {
        const last = playRandomMoves(Match.start(jungle, { options: { preset } }), steps, seed);
        const match = last.outcome ? last.undo() : last;
        const { pieces, squares } = match.view();
        const tried = pieces.flatMap(({ square }) => squares.map(({ name }) => square + name));
        const codes = tried.map((action) => getRefusal(match, action)?.code);
        expect(tried.filter((_, index) => !codes[index]).sort()).toEqual(match.actions().sort());
        expect(codes).not.toContain('illegal-action');
      },
    );
    await fc.assert(property, { numRuns: 12 });
  });
});

describe('what players see', () => {
  test('a capture by a jump shows in the events, the log and the view', () => {
    const match = startWithPieces('Lb3 cb7').play('b3b7');
    expect(match.events.map((event) => jungle.describe(event, ['Ann', 'Bo']))).toEqual([
      "Ann's lion jumps from b3 to b7.",
      "Ann's lion takes the cat.",
      'Ann wins: Bo has no animal left.',
    ]);
    expect(match.view()).toMatchObject({
      pieces: [{ square: 'b7', animal: 'lion', side: 0, trapped: false }],
      captured: [{ animal: 'cat', side: 1 }],
      lastMove: { from: 'b3', to: 'b7' },
      turn: 1,
      fen: '7/7/1L5/7/7/7/7/7/7 b',
    });
  });

  test('the view names each square, its terrain and its owner', () => {
    const { squares, animals } = Match.start(jungle, { options: { preset: 'leiden' } }).view();
    const listSquareNames = (terrain, owner) =>
      squares
        .filter((square) => square.terrain === terrain && square.owner === owner)
        .map(({ name }) => name);
    expect([listSquareNames('den', 0), listSquareNames('den', 1), listSquareNames('trap', 0)]).toEqual([
      ['d1'],
      ['d9'],
      ['c1', 'e1', 'd2'],
    ]);
    expect(listSquareNames('water', null)).toHaveLength(12);
    expect(animals.map(({ letter, rank }) => letter + rank).join('')).toBe('R1C2W3D4P5T6L7E8');
  });

  test('the text board draws pieces, terrain and the last move, and fits a narrow window', async () => {
    const board = await jungle.textBoard();
    const view = Match.start(jungle).play('a3a4').view();
    const drawLines = (columns, seat) =>
      board
        .draw({ view, names: ['Ann', 'Bo'], seat, columns })
        .map((line) => line.map(({ text }) => text).join(''));
    expect(drawLines(80, 0)[5]).toMatch(/^ 4 \[E8\] ~~ {2}~~ {2}\.\. /);
    expect(drawLines(80, 1)[0]).toMatch(/^ 1 {2}L7 /);
    expect(Math.max(...drawLines(24, 0).map(({ length }) => length))).toBeLessThanOrEqual(24);
  });

  test('a move may be typed loosely', () => {
    for (const text of ['a3a4', ' A3-A4 ', 'a3 a4', 'a3xa4', 'a3 -> a4'])
      expect(parseAction(text)).toBe('a3a4');
    expect(parseAction('w10x10')).toBe('w10x10');
    expect(parseAction('up')).toBeUndefined();
    expect(splitAction('j10j9')).toEqual(['j10', 'j9']);
  });
});

describe('options', () => {
  const start = (options) => Match.start(jungle, { options });

  test('a flag overrides its preset, a direction at a time', () => {
    const { options } = start({ preset: 'leiden', elephantTakesRat: false, lionJump: { vertical: false } });
    expect(options).toMatchObject({ order: 'RCWDPTLE', elephantTakesRat: false });
    expect(options.lionJump).toEqual({ horizontal: true, vertical: false });
    expect(listTargets(startWithPieces('Lb3 ra9', options), 'b3')).toBe('a3 b2 c3');
    expect(start({ preset: undefined, fen: undefined }).options).toStrictEqual(start({}).options);
  });

  test('matches that differ only in their position share their tables', () => {
    const getTables = ({ ruleset }) => ruleset.rules.setup().position.tables;
    expect(getTables(startWithPieces('Ra1 ra9'))).toBe(getTables(start({})));
  });

  test.each([
    [{ preset: 'french' }, /preset.*chinese/],
    [{ dogSwim: true }, /dogSwim/],
    [{ order: 'RCDWPTLL' }, /each of the letters/],
    [{ moveLimit: 0 }, /moveLimit/],
    [{ fen: '7/7 w' }, /2 ranks/],
    [{ fen: '7/7/7/7/7/7/7/7/7' }, /side to move/],
    [{ fen: 'r7/7/7/7/7/7/7/7/R6 w' }, /Rank 9 of the FEN has 8 squares/],
    [{ fen: 'k6/7/7/7/7/7/7/7/R6 w' }, /"k", which is no animal/],
    [{ fen: 'r6/7/7/7/1L5/7/7/7/7 w' }, /White's lion cannot stand on b5/],
    [{ fen: '3r3/7/7/7/7/7/7/7/R6 w' }, /Black's rat cannot stand on d9/],
    [{ fen: '3R3/7/7/7/7/7/7/7/3r3 w' }, /Both dens/],
  ])('%j is refused', (options, message) => {
    expect(() => start(options)).toThrow(expect.objectContaining({ code: 'invalid-options' }));
    expect(() => start(options)).toThrow(message);
  });
});
