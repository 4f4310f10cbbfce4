import { InputQueue, Match } from 'gridplay';
import { SnakeGame, snake } from 'gridplay/snake';
import { describe, expect, test } from 'vitest';
import { getDeathCauses, parseDiagram, playTicks, startSimulation } from './helpers.ts';

const getHead = (view, seat = 0) => view.snakes[seat].body[0];

describe('one snake', () => {
  test('a wall ends the match with no winner, and the snake is shown where it was', () => {
    const match = parseDiagram('. > A');
    const view = playTicks(match, null);
    expect(match.outcome).toEqual({ ranks: [1], scores: [0], winners: [], reason: 'wall-collision' });
    expect(view.snakes[0]).toMatchObject({ alive: false, body: [{ x: 2 }, { x: 1 }] });
  });

  test('a snake may follow its own tail', () => {
    const match = parseDiagram(`
      > v .
      A < .`);
    playTicks(match, 'up', 'right', 'down', 'left', 'up');
    expect(match.outcome).toBeUndefined();
  });

  test('a cell entered while following the tail stays occupied', () => {
    const match = parseDiagram(`
      . . .
      > > v
      A < <`);
    playTicks(match, 'up', 'up', 'right', 'down', 'left');
    expect(match.outcome.reason).toBe('snake-self-collision');
  });

  test('a reversal is ignored, unless the options allow it', () => {
    expect(getHead(playTicks(parseDiagram('> > A .'), 'left'))).toEqual({ x: 3, y: 0 });
    expect(getDeathCauses(playTicks(parseDiagram('> > A .', { reversal: 'allowed' }), 'left'))).toEqual([
      'snake-self-collision',
    ]);
    expect(getHead(playTicks(parseDiagram('> A .', { reversal: 'allowed' }), 'left'))).toEqual({
      x: 0,
      y: 0,
    });
  });

  test('a snake of one cell has no neck, and may reverse', () => {
    expect(getHead(playTicks(parseDiagram('. A .'), 'left'))).toEqual({ x: 0, y: 0 });
  });

  test.each([
    [['up', 'left'], { x: 1, y: 1 }],
    [['right', 'left', 'up', 'left'], { x: 1, y: 1 }],
    [['up', 'down'], { x: 2, y: 0 }],
  ])('quick presses %j count in order, and never reverse the snake', (presses, head) => {
    const match = parseDiagram(`
      . . . .
      . . . .
      > > A .`);
    const queue = new InputQueue(0);
    for (const action of presses) queue.push({ action });
    for (let tick = 0; tick < 2; tick++) playTicks(match, queue.take(match)?.action ?? null);
    expect(match.view().snakes[0]).toMatchObject({
      alive: true,
      body: [head, { x: 2, y: 1 }, { x: 2, y: 2 }],
    });
  });

  test('wrap-around joins opposite edges', () => {
    const match = parseDiagram('. > A\n. . .', { boundary: 'wrap' });
    expect(getHead(playTicks(match, 'right'))).toEqual({ x: 0, y: 0 });
    expect(getHead(playTicks(match, 'up'))).toEqual({ x: 0, y: 1 });
  });

  test('a head comes out beyond the other end of a portal, and collides with what is there', () => {
    expect(getHead(playTicks(parseDiagram('> A 1 # 1 .'), null))).toEqual({ x: 5, y: 0 });
    expect(getHead(playTicks(parseDiagram('> A 1 1 2 # 2 .'), null))).toEqual({ x: 7, y: 0 });
    expect(getDeathCauses(playTicks(parseDiagram('> A 1 . 1 #'), null))).toEqual(['wall-collision']);
  });

  test('a hazard deals damage without hunger', () => {
    const match = parseDiagram('A ~ ~ .', { hazardDamage: 50 });
    expect(playTicks(match, null).snakes[0].health).toBe(50);
    expect(getDeathCauses(playTicks(match, null))).toEqual(['hazard']);
  });

  test('each meal shortens the tick, down to minTickMs', () => {
    const match = parseDiagram('A * * * .', { tickMs: 100, speedUp: 15, minTickMs: 60 });
    expect([1, 2, 3].map(() => playTicks(match, null).tickMs)).toEqual([85, 70, 60]);
    expect(match.tickMs).toBe(60);
  });
});

describe('several snakes', () => {
  test('heads that meet both die, and the match is a draw', () => {
    const match = parseDiagram('> > A . B <');
    expect(getDeathCauses(playTicks(match, [null, null]))).toEqual(['head-collision', 'head-collision']);
    expect(match.outcome).toMatchObject({ ranks: [1, 1], winners: [], reason: 'no-survivor' });
  });

  test('under longer-wins the longer one lives', () => {
    const match = parseDiagram('> > A . B <', { headOn: 'longer-wins' });
    expect(playTicks(match, [null, null]).snakes[1].death).toEqual({
      cause: 'head-collision',
      by: 0,
      tick: 1,
    });
    expect(match.outcome).toMatchObject({ ranks: [1, 2], winners: [0], reason: 'last-survivor' });
  });

  test('snakes cannot pass through each other, however short', () => {
    expect(getDeathCauses(playTicks(parseDiagram('A B'), ['right', 'left']))).toEqual([
      'head-collision',
      'head-collision',
    ]);
    expect(getDeathCauses(playTicks(parseDiagram('> A B <'), [null, null]))).toEqual([
      'snake-collision',
      'snake-collision',
    ]);
  });

  test("an opponent's tail may be followed, unless it stays to grow", () => {
    expect(getDeathCauses(playTicks(parseDiagram('> A > B . .'), [null, null]))).toEqual([
      undefined,
      undefined,
    ]);
    expect(getDeathCauses(playTicks(parseDiagram('> A > B * .'), [null, null]))).toEqual([
      'snake-collision',
      undefined,
    ]);
    const late = parseDiagram('> A > B * .', { growth: 'next-tick' });
    expect(getDeathCauses(playTicks(late, [null, null]))).toEqual([undefined, undefined]);
  });

  test('a dead snake leaves the board, and those who last longer rank higher', () => {
    const match = parseDiagram(`
      . . > > A
      . . > B .
      > C . . .`);
    playTicks(match, [null, null, null], [null, 'up', null]);
    expect(match.active).toEqual([1, 2]);
    playTicks(match, [null, null, null]);
    expect(match.outcome).toMatchObject({ ranks: [3, 2, 1], winners: [2] });
  });

  test('a forfeit removes a snake, and changes nothing for one that is dead already', () => {
    const match = parseDiagram('. . > A\n> B . .\n> C . .');
    playTicks(match, [null, null, null]);
    match.forfeit(0, 'left');
    expect(getDeathCauses(match.view())).toEqual(['wall-collision', undefined, undefined]);
    match.forfeit(2, 'resigned');
    expect(match.outcome).toMatchObject({ ranks: [3, 1, 2], reason: 'resigned' });
  });

  test('when time is up, the living are ranked by score', () => {
    const match = parseDiagram('A . .\nB * .', { maxTicks: 2 });
    playTicks(match, [null, null], [null, null]);
    expect(match.outcome).toEqual({ ranks: [2, 1], scores: [0, 1], winners: [1], reason: 'time-up' });
  });

  test('with playOn the last snake continues alone', () => {
    const match = parseDiagram('. A\nB .', { playOn: true });
    playTicks(match, [null, null]);
    expect(match.outcome).toBeUndefined();
    playTicks(match, [null, null]);
    expect(match.outcome.winners).toEqual([1]);
  });
});

describe('events', () => {
  test('report moves, meals and the end, with score and cause', () => {
    const options = { width: 2, height: 2, startLength: 1, queue: [{ x: 1, y: 1, kind: 'bonus' }] };
    const first = Match.start(snake, { options });
    const [from, to] = [
      { x: 0, y: 1 },
      { x: 1, y: 1 },
    ];
    expect(first.events).toEqual([{ type: 'spawn', at: to, kind: 'bonus' }]);
    expect(first.play('right').events).toEqual([
      { type: 'eat', seat: 0, at: to, kind: 'bonus', points: 3, score: 3 },
      { type: 'move', seat: 0, from, to, heading: 'right' },
    ]);
    expect(first.play('right').play('right').events).toEqual([
      { type: 'die', seat: 0, cause: 'wall-collision', by: null, score: 3 },
      { type: 'over', reason: 'wall-collision', winners: [], scores: [3] },
    ]);
  });

  test('are described as sentences', () => {
    const match = parseDiagram('> > A * B <', { headOn: 'longer-wins' });
    playTicks(match, [null, null]);
    expect(match.emitted.map(({ event }) => snake.describe(event, ['Ann', 'Bo'])).filter(Boolean)).toEqual([
      'Ann eats food. Score: 1.',
      'Bo eats food. Score: 1.',
      'Bo met Ann head on.',
      'Game over. Ann wins. Score: 1, 1.',
    ]);
  });
});

describe('SnakeGame', () => {
  test('each game has a board of its own', () => {
    const [small, large] = [new SnakeGame(2, 1, []), new SnakeGame(9, 1, [[0, 2]])];
    expect([small.move('R'), large.move('R'), small.move('R'), large.move('R')]).toEqual([0, 0, -1, 1]);
  });

  test('returns -1 after death, and rejects an unknown move', () => {
    const game = new SnakeGame(2, 2, []);
    expect([game.move('U'), game.move('D')]).toEqual([-1, -1]);
    expect(() => game.move('up')).toThrow('U, D, L or R');
  });
});

test('a royale board of 10,000 by 10,000 allocates no memory for its cells', () => {
  const before = process.memoryUsage().arrayBuffers;
  const options = { preset: 'royale', width: 10_000, height: 10_000, shrinkEvery: 1, hazardDamage: 0 };
  const match = startSimulation(options, 8);
  for (let tick = 0; tick < 20; tick++) match.tick();
  expect(match.view().hazards).toHaveLength(4);
  expect(JSON.stringify([match.view(), match.checkpoint()]).length).toBeLessThan(5000);
  expect(process.memoryUsage().arrayBuffers - before).toBeLessThan(1_000_000);
});
