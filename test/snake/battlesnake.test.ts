import { GridplayError } from 'gridplay';
import { fromBattlesnake, stepBattlesnake, toBattlesnake } from 'gridplay/snake';
import { expect, test } from 'vitest';
import { playWithBots, startSimulation } from './helpers.ts';

const toPoints = (...pairs) => pairs.map(([x, y]) => ({ x, y }));
const createBoard = (snakes, rest = {}) => ({ width: 5, height: 5, food: [], hazards: [], snakes, ...rest });
const createSnake = (health = 50) => ({ id: 'a', health, body: toPoints([2, 2], [1, 2], [0, 2]) });
const toBoard = (match) => toBattlesnake(match.checkpoint().state, match.ruleset.options);
const getDistance = (a, b) => Math.abs(a.x - b.x) + Math.abs(a.y - b.y);

test('up is y + 1, and a meal restores health and doubles the new tail', () => {
  const after = stepBattlesnake(createBoard([createSnake(1)], { food: toPoints([2, 3]) }), { a: 'up' });
  const body = toPoints([2, 3], [2, 2], [1, 2], [1, 2]);
  expect(after).toEqual({
    food: [],
    snakes: [{ id: 'a', health: 100, body, eliminatedCause: '', eliminatedBy: '' }],
  });
});

test('an invalid move keeps the heading, and a reversal is fatal', () => {
  expect(stepBattlesnake(createBoard([createSnake()]), { a: 'UP' }).snakes[0].body[0]).toEqual({
    x: 3,
    y: 2,
  });
  expect(stepBattlesnake(createBoard([createSnake()]), { a: 'left' }).snakes[0]).toMatchObject({
    eliminatedCause: 'snake-self-collision',
    eliminatedBy: 'a',
  });
});

test('a hazard deals damage once per occurrence, in addition to hunger', () => {
  const state = createBoard([createSnake()], { hazards: toPoints([3, 2], [3, 2]) });
  expect(stepBattlesnake(state, {}, { hazardDamagePerTurn: 10 }).snakes[0].health).toBe(29);
  expect(stepBattlesnake(createBoard([createSnake(1)]), {}).snakes[0].eliminatedCause).toBe('out-of-health');
});

test('a turn accepts more snakes than a match has seats', () => {
  const snakes = Array.from({ length: 16 }, (_, x) => ({
    id: `${x}`,
    health: 9,
    body: toPoints([x, 0], [x, 0], [x, 0]),
  }));
  const after = stepBattlesnake(createBoard(snakes, { width: 16 }), { 15: 'down' });
  expect(after.snakes.map(({ eliminatedCause }) => eliminatedCause)).toEqual([
    ...new Array(15).fill(''),
    'wall-collision',
  ]);
});

test.each([
  [createBoard([createSnake()]), { ruleset: 'squad' }, 'no ruleset "squad"'],
  [createBoard([]), {}, 'snakes must have 1 to 63 entries, got 0'],
  [createBoard([createSnake(), createSnake()]), {}, 'Two body segments occupy (2, 2)'],
  [createBoard([createSnake()], { food: toPoints([5, 0]) }), {}, 'not on the board'],
  [createBoard([{ ...createSnake(), body: [] }]), {}, 'has no body'],
  [createBoard([createSnake('full')]), {}, 'health of "a" must be a non-negative integer, got "full"'],
])('invalid board %# is rejected with its cause', (state, settings, message) => {
  expect(() => stepBattlesnake(state, {}, settings)).toThrow(GridplayError);
  expect(() => stepBattlesnake(state, {}, settings)).toThrow(message);
});

test('snakes start stacked on the fixed points, each with food two steps away, and one more in the centre', () => {
  const { snakes, food } = toBoard(startSimulation({ preset: 'standard' }, 8));
  expect(snakes.map(({ body: [{ x, y }] }) => `${x}${y}`).sort()).toEqual([
    '11',
    '15',
    '19',
    '51',
    '59',
    '91',
    '95',
    '99',
  ]);
  snakes.forEach(({ body, health }, seat) => {
    expect([health, body]).toEqual([100, [body[0], body[0], body[0]]]);
    expect(getDistance(body[0], food[seat])).toBe(2);
    expect([0, 20]).not.toContain(getDistance(food[seat], { x: 0, y: 0 }));
  });
  expect(food.slice(8)).toEqual(toPoints([5, 5]));
  expect(toBoard(startSimulation({ preset: 'standard', width: 7, height: 7 }, 5)).food).toEqual(
    toPoints([3, 3]),
  );
  expect(toBoard(startSimulation({ preset: 'constrictor' })).food).toEqual([]);
});

test('on other boards they start where x + y is even', () => {
  const { snakes, food } = toBoard(startSimulation({ preset: 'standard', width: 9, height: 6 }, 8));
  expect(snakes.filter(({ body: [{ x, y }] }) => (x + y) % 2 === 0)).toHaveLength(8);
  expect(food).toHaveLength(8);
});

test('new food never appears beside a head', async () => {
  const match = startSimulation({ preset: 'standard', width: 7, height: 7, foodChance: 100 }, 2);
  for (let turn = 0; turn < 15; turn++) {
    await playWithBots(match, ['flood', 'flood'], { steps: 1 });
    const { food, snakes, tick } = match.view();
    expect(food.at(-1).spawned).toBe(tick);
    for (const { body } of snakes) expect(getDistance(body[0], food.at(-1))).toBeGreaterThan(1);
  }
});

test('royale loses its first line on turn 25, and its boards convert both ways', async () => {
  const match = startSimulation({ preset: 'royale' });
  await playWithBots(match, ['search', 'search'], { steps: 24 });
  expect(toBoard(match).hazards).toEqual([]);
  await playWithBots(match, ['search', 'search'], { steps: 1 });
  const board = toBoard(match);
  expect([board.turn, board.hazards.length]).toEqual([25, 11]);
  const { ruleset, snapshot } = fromBattlesnake(board, { ruleset: 'royale' });
  expect(toBattlesnake(snapshot, ruleset.options)).toEqual(board);
});
