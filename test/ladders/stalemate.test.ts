import * as fc from 'fast-check';
import { Match, Runner, seeded } from 'gridplay';
import { ladders } from 'gridplay/ladders';
import { expect, test } from 'vitest';
import { createPiece, forEachOutcome } from '../../dist/games/ladders/move.js';
import { buildBoard } from '../../dist/games/ladders/options.js';
import { Reachability } from '../../dist/games/ladders/reachability.js';
import { createJumpRun, createOptionsArbitrary, describeEvents, isPlayable, playFaces } from './play.ts';

/** The ladder on 2 is the only way past the snakes on 15 to 20, which return pieces to 10. */
const pit = { cells: 40, jumps: { 2: 30, ...createJumpRun(15, 6, 10) } };

function playToEnd(options, seats, seed = 0) {
  const runner = Runner.start(ladders, { options, seats, random: seeded(seed), events: false });
  while (!runner.outcome) runner.play('roll');
  return runner;
}

test('with two dice the match ends once everyone is one short', () => {
  const match = playFaces({ cells: 12, dice: 2 }, [5, 5, 4, 6]);
  expect(match.undo().view().stuck).toEqual([true, false]);
  expect(match.outcome).toMatchObject({ reason: 'stranded', ranks: [1, 1], winners: [] });
  expect(describeEvents(match).slice(1)).toEqual([
    'Blue is stuck: no roll leads from 11 to the finish.',
    'Nobody can finish now, so the players are ranked by position.',
  ]);
});

test('stranded players rank by position', () => {
  expect(playFaces(pit, [2, 5]).outcome).toMatchObject({ reason: 'stranded', ranks: [2, 1] });
});

test('the match ends when the last player who can finish finishes or leaves', () => {
  expect(playFaces({ ...pit, playOn: true }, [2, 1, 4, 1, 5, 1, 1, 5], 3).outcome).toMatchObject({
    reason: 'stranded',
    ranks: [3, 1, 2],
    winners: [1],
  });
  expect(playFaces(pit, [2, 1, 4], 3).forfeit(1).outcome).toMatchObject({ ranks: [2, 3, 1], winners: [] });
});

test('a piece is not stuck while three sixes could bring it back', () => {
  expect(playFaces({ ...pit, six: 'three-restart' }, [3], 1).outcome).toBeUndefined();
  expect(playFaces({ ...pit, six: 'three-cancel' }, [6, 6], 1).outcome).toBeUndefined();
  expect(playFaces({ ...pit, six: 'three-cancel' }, [6, 6, 1], 1).outcome.reason).toBe('stranded');
  expect(playFaces({ ...pit, six: 'again' }, [6], 1).outcome.reason).toBe('stranded');
});

test('stuck pieces play on while a bump could free one', () => {
  const match = playFaces({ ...pit, bump: true }, [3, 2, 2, 3]);
  expect(match.at(2).view().stuck).toEqual([true, true]);
  expect(match.view()).toMatchObject({ positions: [1, 6], stuck: [false, true], stalemate: null });
  expect(playToEnd({ ...pit, bump: true }, 2).outcome.reason).toBe('finished');
});

test('stuck pieces that can never meet are stranded despite bumping', () => {
  const match = playFaces({ cells: 18, dice: 3, bump: true }, [5, 5, 5, 5, 5, 6]);
  expect(match.outcome).toMatchObject({ reason: 'stranded', ranks: [2, 1] });
});

test('a board on which pieces must bump each other for ever is refused', () => {
  const options = { cells: 20, jumps: createJumpRun(2, 6, 10), bump: true };
  expect(() => Match.start(ladders, { options })).toThrow('2 pieces would bump each other for ever');
  expect(playToEnd(options, 1).outcome.reason).toBe('finished');
});

test('stuck pieces that could have met are stranded once they can no longer meet', () => {
  const jumps = {
    2: 50,
    ...createJumpRun(8, 3, 20),
    ...createJumpRun(11, 3, 30),
    ...createJumpRun(21, 6, 20),
    ...createJumpRun(31, 6, 30),
  };
  const match = playFaces({ cells: 60, jumps, bump: true }, [2, 3, 5, 3, 1, 4]);
  expect(match.outcome).toMatchObject({ reason: 'stranded', scores: [20, 30] });
});

test('a board with an extremely long expected game ends at the round limit', () => {
  const jumps = Object.assign(
    {},
    ...Array.from({ length: 30 }, (_, index) => createJumpRun(2 + 6 * index, 5, 1)),
  );
  const runner = playToEnd({ cells: 190, jumps }, 1);
  expect([runner.step, runner.outcome.reason]).toEqual([50_000, 'round-limit']);
});

test('reachability agrees with an exhaustive search, in any query order', async () => {
  await fc.assert(
    fc.property(createOptionsArbitrary(150), fc.nat(), (input, offset) => {
      const options = { ...input, chain: false, twoWay: false };
      const board = buildBoard(options);
      const finishing = new Set([options.cells]);
      for (let size = 0; size < finishing.size;) {
        size = finishing.size;
        for (let cell = options.cells - 1; cell >= 0; cell--) {
          forEachOutcome(board, createPiece(cell), (to) => finishing.has(to) && finishing.add(cell));
        }
      }
      const reach = new Reachability(board);
      const cells = Array.from(
        { length: options.cells },
        (_, index) => (offset + 151 * index) % options.cells,
      );
      expect(cells.filter((cell) => reach.canFinishFrom(cell))).toEqual(
        cells.filter((cell) => finishing.has(cell)),
      );
    }),
    { numRuns: 300 },
  );
});

test('every match ends', async () => {
  await fc.assert(
    fc.property(
      createOptionsArbitrary(30),
      fc.integer({ min: 1, max: 4 }),
      fc.nat(),
      (options, seats, seed) => {
        fc.pre(isPlayable(options, seats));
        expect(playToEnd(options, seats, seed).outcome.ranks).toContain(1);
      },
    ),
    { numRuns: 300 },
  );
});
