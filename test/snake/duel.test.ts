import * as fc from 'fast-check';
import { createDraw, seeded } from 'gridplay';
import { DIRECTIONS, defineSnake, snake } from 'gridplay/snake';
import { expect, test } from 'vitest';
import { getBitMask, getWordIndex, toSquare } from '../../dist/games/snake/bots/duel/bitboard.js';
import { computeVoronoi, evaluatePosition, HORIZON } from '../../dist/games/snake/bots/duel/evaluation.js';
import { isDuel } from '../../dist/games/snake/bots/duel/index.js';
import { FREE, MAX_PLIES, Position, TAIL } from '../../dist/games/snake/bots/duel/position.js';
import { WEIGHTS } from '../../dist/games/snake/bots/duel/weights.js';
import { parseDiagram, playWithBots, startSimulation } from './helpers.ts';

const SIDES = [0, 1];
const HEADINGS = [0, 1, 2, 3];

const duels = fc.record({
  width: fc.integer({ min: 4, max: 11 }),
  height: fc.integer({ min: 4, max: 11 }),
  foodCount: fc.integer({ min: 1, max: 12 }),
  startLength: fc.integer({ min: 3, max: 14 }),
  health: fc.constantFrom(3, 9, 100),
  seed: fc.nat(),
});

/** Plays random safe ticks under both the real rules and `Position`, and calls `visit` before each. No food spawns. */
function playRandomDuel({ health, seed, ...options }, visit) {
  const first = startSimulation({ preset: 'standard', ...options }, 2, seed);
  first.tick(['up', 'up']);
  fc.pre(isDuel(first.state));
  const match = startSimulation({ preset: 'standard', ...options, spawn: 'none' }, 2, seed);
  const { state } = first.checkpoint();
  const snakes = state.snakes.map((record) => ({ ...record, health }));
  match.state = match.ruleset.rules.restore({ ...state, snakes });
  const position = new Position(options).loadState(match.state, 0);
  const draw = createDraw(seeded(seed));
  while (position.time < MAX_PLIES) {
    visit(match, position);
    const exits = SIDES.map((side) => listExits(position, side));
    if (exits.some(({ length }) => length === 0)) return;
    const moves = exits.map((open) => open[draw(open.length)]);
    const squares = moves.map((move, side) => position.getNextSquare(side, move));
    if (squares[0] === squares[1]) return;
    position.applyTick(...squares);
    match.tick(moves.map((move) => DIRECTIONS[move]));
  }
}

function listExits(position, side) {
  return HEADINGS.filter((heading) => (position.getExits(side) >> heading) & 1);
}

function summarizePosition(position) {
  const { frames, frameOffset, time } = position;
  const tails = SIDES.map((side) => frames[frameOffset + TAIL + side] - time);
  return [
    ...frames.subarray(frameOffset + FREE, frameOffset + TAIL),
    ...tails,
    ...SIDES.map((side) => position.getHead(side)),
  ];
}

test('Position applies a tick as the rules do', async () => {
  const check = (match, position) => {
    expect(summarizePosition(position)).toEqual(
      summarizePosition(new Position(match.ruleset.options).loadState(match.state, 0)),
    );
    for (const moves of HEADINGS.flatMap((own) => HEADINGS.map((opponent) => [own, opponent]))) {
      const isSafe = SIDES.map((side) => listExits(position, side).includes(moves[side]));
      // A snake that hits a wall or starves blocks no other, so one of two snakes with no safe move may survive.
      if (!isSafe[0] && !isSafe[1]) continue;
      const collidesHeadOn =
        isSafe[0] &&
        isSafe[1] &&
        position.getHeadingMask(1, position.getNextSquare(0, moves[0])) === 1 << moves[1];
      const next = match.fork();
      next.tick(moves.map((move) => DIRECTIONS[move]));
      const alive = next.state.snakes.map(({ death }) => !death);
      expect(alive).toEqual(collidesHeadOn ? [position.lengthLead > 0, position.lengthLead < 0] : isSafe);
    }
  };
  await fc.assert(
    fc.property(duels, (duel) => playRandomDuel(duel, check)),
    { numRuns: 60 },
  );
});

/** A cell-by-cell reference implementation of `computeVoronoi`. Returns the claimed cells by side. */
function computeReferenceVoronoi({ snakes, config: { board } }) {
  const freeAt = new Map(
    snakes.flatMap(({ body, length }) => body.toArray().map((cell, index) => [cell, length - index])),
  );
  const claimedCells = new Set();
  const claimed = [[], []];
  for (let step = 1; step <= HORIZON; step++) {
    const reached = snakes.map(({ body }, side) => {
      const from =
        step === 1
          ? [body.head]
          : claimed[side].filter(([, claimStep]) => (step - claimStep) % 2 === 1).map(([cell]) => cell);
      const next = from.flatMap((cell) => HEADINGS.map((heading) => board.getNeighbour(cell, heading)));
      return new Set(
        next.filter((cell) => cell >= 0 && !claimedCells.has(cell) && (freeAt.get(cell) ?? 0) <= step),
      );
    });
    for (const side of SIDES) {
      for (const cell of reached[side]) {
        claimedCells.add(cell);
        if (!reached[1 - side].has(cell) || snakes[side].length > snakes[1 - side].length)
          claimed[side].push([cell, step]);
      }
    }
  }
  return claimed.map((cells) => cells.map(([cell]) => cell));
}

test('the bitboard Voronoi fill equals the cell-by-cell reference', async () => {
  const claims = new Int32Array((HORIZON + 1) * 4);
  const check = ({ state }, position) => {
    computeVoronoi(position, claims);
    computeReferenceVoronoi(state).forEach((cells, side) => {
      const expected = [0, 0, 0, 0];
      for (const square of cells.map((cell) => toSquare(cell, state.config.board)))
        expected[getWordIndex(square)] |= getBitMask(square);
      const steps = position.getHead(side) & 1 ? [HORIZON - 1, HORIZON] : [HORIZON, HORIZON - 1];
      expect(
        steps.flatMap((step) => [...claims.subarray(step * 4 + side * 2, step * 4 + side * 2 + 2)]),
      ).toEqual(expected);
    });
  };
  await fc.assert(
    fc.property(duels, (duel) => playRandomDuel(duel, check)),
    { numRuns: 40 },
  );
});

test("one snake's score is the other's, negated", async () => {
  const check = ({ state, ruleset }, position) => {
    const swapped = new Position(ruleset.options).loadState(state, 1);
    expect(
      Math.abs(evaluatePosition(position, WEIGHTS) + evaluatePosition(swapped, WEIGHTS)),
    ).toBeLessThanOrEqual(1);
  };
  await fc.assert(
    fc.property(duels, (duel) => playRandomDuel(duel, check)),
    { numRuns: 20 },
  );
});

test.each([
  [{}, true],
  [{ width: 7, height: 7 }, true],
  [{ width: 12 }, false],
  [{ boundary: 'wrap' }, false],
  [{ boundary: 'chute' }, false],
  [
    {
      portals: [
        [
          { x: 0, y: 0 },
          { x: 3, y: 3 },
        ],
      ],
    },
    false,
  ],
  [{ shrinkEvery: 25 }, false],
  [{ growth: 'at-once' }, false],
  [{ headOn: 'both-die' }, false],
  [{ hunger: false }, false],
  [{ startLength: 2 }, false],
  [{ spawn: 'weighted', weights: { poison: 1 } }, false],
  [{ starts: [0, 1].map((x) => ({ x, y: 5, heading: 'up' })) }, false],
])('under standard with %j, the duel search is used: %s', (options, expected) => {
  const game = defineSnake({ id: 'chute', boundaries: { chute: () => ({ x: 0, y: 0 }) } });
  expect(isDuel(startSimulation({ preset: 'standard', ...options }, 2, 1, game).state)).toBe(expected);
});

test('the duel search traps an opponent along the edge', async () => {
  const diagram = `
    . > > > B . . .
    > > > > > A . .
    . . . . . * . .
    . . . . . . . .`;
  const match = parseDiagram(diagram, { preset: 'standard' });
  expect(isDuel(match.state)).toBe(true);
  await playWithBots(match, ['search', 'search'], { steps: 6, nodes: 2000 });
  expect(match.outcome.winners).toEqual([0]);
});

test('the duel search is used when two of four snakes are left, whatever their seats', async () => {
  const match = startSimulation({ preset: 'standard' }, 4);
  for (const seat of [0, 2]) match.forfeit(seat, 'left');
  expect(isDuel(match.state)).toBe(true);
  await playWithBots(match, ['greedy', 'greedy', 'greedy', snake.bots.default]);
  expect(match.outcome.winners).toEqual([3]);
});
