import * as fc from 'fast-check';
import { createDraw, Match, scripted, seeded } from 'gridplay';
import { DIRECTIONS, snake } from 'gridplay/snake';
import { expect, test } from 'vitest';
import { Board, Occupancy } from '../../dist/games/snake/board.js';
import { parseDiagram, playTicks, playWithBots, startSimulation } from './helpers.ts';

const getFoodPositions = (view) => view.food.map(({ x, y }) => [x, y]);

test.each([
  ['*', 1, 3],
  ['$', 3, 3],
  ['!', -1, 2],
])('eating %s scores %i and leaves a snake of two %i long', (food, score, length) => {
  const match = parseDiagram(`> A ${food} .`);
  const [eater] = playTicks(match, null).snakes;
  expect([eater.score, eater.length, eater.body.length]).toEqual([score, length, length]);
});

test('a negative score does not end the match', () => {
  const match = parseDiagram('A ! . .');
  expect(playTicks(match, null, null).snakes[0]).toMatchObject({ score: -1, alive: true });
  expect(match.outcome).toBeUndefined();
});

test('food can be eaten in its last tick, and is gone after it', () => {
  const options = (x) => ({
    lifetime: 5,
    starts: [{ x: 0, y: 0, heading: 'right' }],
    queue: [{ x, y: 0, kind: 'bonus' }],
  });
  const playFiveTicks = (x) =>
    Match.start(snake, { options: options(x) })
      .tick()
      .tick()
      .tick()
      .tick()
      .tick();
  expect(playFiveTicks(5).view().snakes[0].score).toBe(3);
  expect(playFiveTicks(6).events).toContainEqual({ type: 'expire', at: { x: 6, y: 0 }, kind: 'bonus' });
  expect(playFiveTicks(6).tick().view()).toMatchObject({ food: [], snakes: [{ score: 0 }] });
});

test('queued food waits until the snake has left its cell', () => {
  const match = parseDiagram('> > A . . .', { spawn: 'queue', queue: [{ x: 1, y: 0 }] });
  expect(getFoodPositions(playTicks(match, null))).toEqual([]);
  expect(getFoodPositions(playTicks(match, null))).toEqual([[1, 0]]);
});

test.each([
  ['survival', 0],
  ['random', 2],
])('when the queue runs out, %s leaves %i food items', (afterQueue, count) => {
  const queue = [5, 6].map((x) => ({ x, y: 7 }));
  const match = startSimulation({ queue, afterQueue, foodCount: 2 });
  expect(getFoodPositions(match.view())).toEqual([
    [5, 7],
    [6, 7],
  ]);
  expect(playTicks(match, null, null).food).toHaveLength(count);
});

test('food kinds spawn in proportion to their weights', () => {
  const options = { width: 100, height: 100, foodCount: 200, weights: { normal: 3, bonus: 0, poison: 1 } };
  const kinds = [1, 2, 3, 4, 5].flatMap((seed) =>
    startSimulation(options, 1, seed)
      .view()
      .food.map(({ kind }) => kind),
  );
  expect(new Set(kinds)).toEqual(new Set(['normal', 'poison']));
  expect(kinds.filter((kind) => kind === 'poison').length / 1000).toBeCloseTo(0.25, 1);
});

test('classic always has normal food, and the other kinds come as extras', async () => {
  const match = startSimulation({});
  const seen = new Set();
  while (match.step < 1000) {
    await playWithBots(match, ['perfect'], { steps: 5 });
    const kinds = match.view().food.map(({ kind }) => kind);
    expect(kinds.filter((kind) => kind === 'normal')).toHaveLength(1);
    for (const kind of kinds) seen.add(kind);
  }
  expect(seen).toEqual(new Set(['normal', 'bonus', 'poison']));
});

test('food takes the last free cell, and filling the board wins', () => {
  const match = parseDiagram('> > v\n. * A', { spawn: 'uniform' });
  expect(getFoodPositions(playTicks(match, 'left'))).toEqual([[0, 1]]);
  playTicks(match, 'left');
  expect(match.outcome).toEqual({ ranks: [1], scores: [2], winners: [0], reason: 'board-full' });
});

test('a full board does not hang the spawner', () => {
  const match = parseDiagram('> v\n* A', { spawn: 'uniform', fillWins: false });
  expect(playTicks(match, 'left', 'up', 'right').food).toEqual([]);
  expect(match.outcome).toBeUndefined();
});

test('a random source that always picks an occupied cell does not hang the spawner', () => {
  const options = { preset: 'plain', width: 500, height: 500, starts: [{ x: 0, y: 0, heading: 'down' }] };
  const match = Match.start(snake, { options, random: scripted(new Array(20).fill(0)) });
  expect(getFoodPositions(match.view())).toEqual([[1, 0]]);
});

test.each([20, 100])(
  'on a nearly full board of side %i, one draw picks uniformly among the free cells',
  (side) => {
    const board = new Board({ width: side, height: side, walls: [], portals: [] }, () => undefined);
    const occupancy = new Occupancy(board);
    const free = [0, 7, 399, board.cellCount - 2];
    for (let cell = 0; cell < board.cellCount; cell++) occupancy.add(cell, 1);
    for (const cell of free) occupancy.remove(cell, 1);
    const picks = [0, 1, 2, 3].map((result) =>
      occupancy.pickFreeCell((bound) => (bound === 4 ? result : -1)),
    );
    expect(picks).toEqual(free.sort((a, b) => a - b));
  },
);

test('nothing ever shares a cell: not food, snakes, walls or portals', async () => {
  const options = fc.record({
    maze: fc.constant(['.1..#.', '..#...', '....1.', '~.....']),
    boundary: fc.constantFrom('walls', 'wrap'),
    spawn: fc.constantFrom('uniform', 'weighted', 'extras', 'battlesnake'),
    growth: fc.constantFrom('at-once', 'next-tick', 'always'),
    placement: fc.constantFrom('symmetric', 'battlesnake'),
    foodCount: fc.integer({ min: 1, max: 25 }),
    startLength: fc.integer({ min: 1, max: 4 }),
    lifetime: fc.constant(5),
  });
  await fc.assert(
    fc.property(options, fc.integer({ min: 1, max: 4 }), fc.nat(), (chosen, seats, seed) => {
      const match = startSimulation(chosen, seats, seed);
      const draw = createDraw(seeded(seed));
      while (!match.outcome && match.step < 40) {
        const { snakes, food, walls, portals } = match.view();
        const bodies = snakes.flatMap(({ alive, body }) => (alive ? body : []));
        const cells = [...bodies, ...food, ...walls, ...portals.flat()].map(({ x, y }) => y * 6 + x);
        expect(new Set(cells).size).toBe(cells.length);
        expect(match.state.occupancy.freeCount).toBe(24 - cells.length);
        match.tick(snakes.map(() => DIRECTIONS[draw(4)]));
      }
    }),
  );
});
