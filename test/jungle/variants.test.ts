import * as fc from 'fast-check';
import { Match } from 'gridplay';
import { defineVariant, entryException, hint, jungle, movementRule, perft } from 'gridplay/jungle';
import { describe, expect, test } from 'vitest';
import { jungleNine } from '../../examples/jungle-nine.ts';
import { jungleThicket } from '../../examples/jungle-thicket.ts';
import { getRefusal, listTargets, playRandomMoves, startWithPieces } from './positions.ts';

const startVariant = (variant) => Match.start(jungle, { options: { variant } });
const buildFoxOptions = (fox) => ({ variant: { animals: { fox: { letter: 'F', rank: 4, ...fox } } } });

describe('the 9×9 example', () => {
  test('the monkey moves like a chess king, but does not swim', () => {
    expect(listTargets(startWithPieces('Md3 ra9', {}, jungleNine), 'd3')).toBe('c2 c3 d2 d4 e2 e3 e4');
  });

  test('the hare leaps over animals, but not over water or into the den', () => {
    expect(listTargets(startWithPieces('Hd4 ed5 cd6', {}, jungleNine), 'd4')).toBe('d2 d3 d6 e4 f4');
    expect(getRefusal(startWithPieces('He7 ra9', {}, jungleNine), 'e7e9')?.message).toMatch(
      /cannot leap water, or into the den/,
    );
  });
});

describe('the thicket example', () => {
  const getRefusalCode = (pieces, action) =>
    getRefusal(startWithPieces(pieces, {}, jungleThicket), action)?.code;

  test('the new terrain has an entry rule', () => {
    expect(getRefusalCode('Ed3 ra9', 'd3d4')).toBe('too-big');
    expect(getRefusalCode('Ld3 ra9', 'd3d4')).toBeUndefined();
  });

  test('a capture depends on both animals and both terrains', () => {
    expect(getRefusalCode('Ld3 cd4', 'd3d4')).toBe('hidden');
    expect(getRefusalCode('Ld5 cd4', 'd5d4')).toBeUndefined();
    expect(getRefusalCode('Ld3 pd4', 'd3d4')).toBeUndefined();
    expect(getRefusalCode('Cd6 wd7', 'd6d7')).toBeUndefined();
    expect(getRefusalCode('Cd6 pd7', 'd6d7')).toBe('outranked');
    expect(getRefusalCode('Cd6 wd5', 'd6d5')).toBe('outranked');
  });

  test('a rule that reads the whole position applies to both play and perft', () => {
    const match = startWithPieces('Cd6 Dd5 Wd3 ra9', {}, jungleThicket);
    expect(getRefusal(match, 'd3d4')?.code).toBe('thicket-full');
    expect(match.actions()).not.toContain('d3d4');
    expect(perft(match, 1)).toBe(match.actions().length);
  });
});

describe('a variant as data', () => {
  test('a long mover stops at water, friends and enemies', () => {
    const match = startWithPieces('Fa4 Ca2 ca7 ea9', buildFoxOptions({ range: 8 }));
    expect(listTargets(match, 'a4')).toBe('a3 a5 a6 a7');
    expect(getRefusal(match, 'a4a8')?.code).toBe('blocked');
    expect(getRefusal(match, 'a4d4')?.code).toBe('cannot-swim');
  });

  test('offsets are as each side sees the board', () => {
    const options = buildFoxOptions({ moves: [[1, 2]] });
    expect(listTargets(startWithPieces('Fa1 fg9', options), 'a1')).toBe('b3');
    expect(listTargets(startWithPieces('Fa1 fg9 b', options), 'g9')).toBe('f7');
  });

  test('two routes to one square are one move, legal if either is clear', () => {
    const options = buildFoxOptions({ range: 3, swims: true, jumps: { horizontal: true } });
    expect(listTargets(startWithPieces('Fa4 ea9', options), 'a4')).toBe('a1 a2 a3 a5 a6 a7 b4 c4 d4');
    expect(
      listTargets(startWithPieces('Fa4 Rb4 ea9', { ...options, ownSwimmerBlocksJump: false }), 'a4'),
    ).toContain('d4');
    expect(listTargets(startWithPieces('Fa4 Rb4 ea9', options), 'a4')).not.toContain('d4');
  });

  test('rules forbid and allow by animals and terrains, and standard ones can be dropped', () => {
    const rules = [
      { allow: 'entry', animal: 'cat', from: 'land', to: 'water' },
      { allow: 'capture', animal: ['cat', 'dog'], victim: 'lion' },
      { forbid: 'capture', animal: 'dog', to: 'trap', code: 'timid', message: 'Not there!' },
    ];
    const options = { variant: { rules, without: ['own-den'] } };
    expect(listTargets(startWithPieces('Cb4 ea9', options), 'b4')).toBe('a4 b3');
    expect(listTargets(startWithPieces('Ca1 la2 tb1', options), 'a1')).toBe('a2');
    expect(getRefusal(startWithPieces('Dd3 ld2', options), 'd3d2')).toEqual({
      code: 'timid',
      message: 'Not there!',
    });
    expect(startWithPieces('Cd2 ea9', options).play('d2d1').outcome).toBeUndefined();
  });

  test('the largest board takes moves with two-digit ranks, and round-trips through a record', () => {
    const board = Array.from({ length: 26 }, (_, row) => '.'.repeat(25) + (row === 0 ? 'd' : '.'));
    const match = startVariant({ board, start: `r25/25L/${'26/'.repeat(23)}26 w` }).play('z25z26');
    expect(match.outcome.reason).toBe('den');
    expect(Match.fromRecord(jungle, JSON.parse(JSON.stringify(match.toRecord()))).view()).toEqual(
      match.view(),
    );
  });

  const queens = Object.fromEntries(
    [...'ABFGHIJK'].map((letter) => [letter, { letter, rank: 1, moves: 'king', range: 25 }]),
  );
  test.each([
    [{ board: ['...', '..'] }, /Row 2 of the board has 2 squares/],
    [{ board: ['.'.repeat(27)] }, /1 to 26 files/],
    [{ board: ['.?'] }, /"\?" on b1/],
    [{ board: ['...'] }, /needs a "start"/],
    [{ animals: { fox: { rank: 3 } } }, /needs a "letter"/],
    [{ animals: { fox: { letter: 'r', rank: 3 } } }, /share the letter R/],
    [{ animals: { fox: null } }, /no fox to remove/],
    [{ animals: { '<b>': null } }, /a name is up to 24 letters/],
    [{ animals: { cat: { moves: 'queen' } } }, /cat.moves: must be orthogonal/],
    [{ terrains: { tree: { symbol: 'T' } } }, /share the symbol/],
    [{ terrains: { water: { symbol: 'w' } } }, /called water already/],
    [{ terrains: { nest: { symbol: '*', owned: true } } }, /must be a letter/],
    [{ rules: [{ forbid: 'entry', to: 'lava' }] }, /terrain "lava"/],
    [{ rules: [{ animal: 'cat' }] }, /either "forbid" or "allow"/],
    [{ without: ['gravity'] }, /standard rules are cannot-swim/],
    [{ colour: 'green' }, /colour/],
    [{ board: Array(26).fill('.'.repeat(26)), start: '', animals: queens }, /start/],
    [{ board: Array(26).fill('.'.repeat(26)), start: 'x', animals: queens }, /too many possible moves/],
  ])('an invalid variant is refused (%#)', (variant, message) => {
    expect(() => startVariant(variant)).toThrow(expect.objectContaining({ code: 'invalid-options' }));
    expect(() => startVariant(variant)).toThrow(message);
  });

  const animal = fc.record({
    rank: fc.integer({ min: 1, max: 8 }),
    moves: fc.constantFrom('orthogonal', 'diagonal', 'king', 'knight'),
    range: fc.integer({ min: 1, max: 3 }),
    swims: fc.boolean(),
    jumps: fc.record({ horizontal: fc.boolean(), vertical: fc.boolean() }),
  });
  const row = fc
    .array(fc.constantFrom(...'...~~tT'), { minLength: 4, maxLength: 4 })
    .map((row) => row.join(''));
  const anyOptions = fc.record({
    equalRanksBothDie: fc.boolean(),
    ownSwimmerBlocksJump: fc.boolean(),
    variant: fc.record({
      board: fc.array(row, { minLength: 3, maxLength: 3 }).map((rows) => ['.d..', ...rows, '..D.']),
      start: fc.constant('l1rc/4/4/4/CR1L w'),
      animals: fc.record({ cat: animal, lion: animal }),
    }),
  });

  test('in any variant, the kernel, the refusals, perft and the engine agree', async () => {
    const property = fc.asyncProperty(anyOptions, fc.nat(12), fc.nat(), async (options, steps, seed) => {
      const match = playRandomMoves(Match.start(jungle, { options }), steps, seed);
      if (match.outcome) return;
      const { pieces, squares } = match.view();
      for (const action of pieces.flatMap(({ square }) => squares.map(({ name }) => square + name))) {
        const code = getRefusal(match, action)?.code;
        expect(code === undefined).toBe(match.actions().includes(action));
        expect(code).not.toBe('illegal-action');
      }
      const childCounts = match.actions().map((action) => perft(match.play(action), 2));
      expect(perft(match, 3)).toBe(childCounts.reduce((sum, paths) => sum + paths));
      expect(match.actions()).toContain((await hint(match, { nodes: 500 })).action);
    });
    await fc.assert(property, { numRuns: 40 });
  });
});

describe('defineVariant', () => {
  test('its flags override the preset, and options override its flags', () => {
    const game = defineVariant({ id: 'wet', preset: 'leiden', dogSwims: true });
    expect(Match.start(game).options).toMatchObject({
      preset: 'leiden',
      dogSwims: true,
      elephantTakesRat: true,
    });
    expect(Match.start(game, { options: { dogSwims: false } }).options.dogSwims).toBe(false);
    expect(() => Match.start(game, { options: { variant: {} } })).toThrow(/a variant already/);
  });

  test('a rule in code can distinguish squares of one terrain', () => {
    const ford = entryException({ when: ({ to }) => to.name === 'b4' });
    const tunnel = movementRule({
      routes: ({ from, board }) => (from.name === 'b3' ? [{ to: board.named('g9') }] : []),
    });
    const game = defineVariant({ id: 'ford', rules: [ford, tunnel] });
    expect(listTargets(startWithPieces('Cb3 Dc3 ra9', {}, game), 'b3')).toBe('a3 b2 b4 g9');
    expect(listTargets(startWithPieces('Cb3 Dc3 ra9', {}, game), 'c3')).toBe('c2 d3');
  });

  test('an invalid variant fails where it is defined', () => {
    expect(() => defineVariant({ id: 'typo', animal: {} })).toThrow(/Unrecognized key: "animal"/);
    expect(() => defineVariant({ id: 'short', start: '7 w' })).toThrow(/1 ranks/);
  });
});
