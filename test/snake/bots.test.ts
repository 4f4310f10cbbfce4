import { defineSnake, snake } from 'gridplay/snake';
import { describe, expect, test, vi } from 'vitest';
import { parseDiagram, playWithBots, startSimulation } from './helpers.ts';

const SIDES = [2, 3, 4, 5, 6, 7];

async function getFirstMove(name, diagram, options = {}) {
  const match = parseDiagram(diagram, options);
  const [step] = await playWithBots(match, new Array(match.ruleset.seats).fill(name), {
    steps: 1,
    nodes: 2000,
  });
  return step.inputs[0];
}

async function playToEnd(match, settings = {}) {
  await playWithBots(match, ['perfect'], settings);
  return match.outcome?.reason;
}

describe.each(snake.bots.names)('%s', (name) => {
  test.each(Object.keys(snake.presets))('survives and eats under %s', async (preset) => {
    const match = startSimulation({ preset }, preset === 'battle' ? 2 : 1);
    await playWithBots(match, new Array(match.ruleset.seats).fill(name), {
      steps: preset.includes('constrictor') ? 8 : 30,
    });
    expect(match.outcome).toBeUndefined();
    expect(match.view().snakes[0].length).toBeGreaterThan(match.ruleset.options.startLength);
  });

  test.each([1, 2])('reaches distant food on a board of 10,000 by 10,000, with %i snakes', async (seats) => {
    const starts = [5000, 5004].map((x) => ({ x, y: 5000, heading: 'up' }));
    const match = startSimulation(
      { width: 10_000, height: 10_000, starts, queue: [{ x: 4960, y: 5020 }] },
      seats,
    );
    await playWithBots(match, [name, 'greedy'].slice(0, seats), { steps: 64, nodes: 30 });
    expect(match.view().snakes[0].score).toBe(1);
  });

  test('is deterministic under a seed and a node limit', async () => {
    const play = () =>
      playWithBots(startSimulation({ preset: 'standard' }, 3), [name, name, name], { steps: 25 });
    expect(await play()).toEqual(await play());
  });
});

test('greedy avoids poison', async () => {
  expect(await getFirstMove('greedy', '> A ! *\n. . . .')).toBe('down');
});

test.each(['flood', 'search'])('%s avoids food in a dead end', async (name) => {
  const diagram = `
    . . . . . # #
    > > > > A * #
    # # # # # # #`;
  expect(await getFirstMove('greedy', diagram)).toBe('right');
  expect(await getFirstMove(name, diagram)).toBe('up');
});

test.each(['flood', 'search'])('%s avoids a longer head', async (name) => {
  const diagram = `
    . . . . . . . .
    . . . . . . . .
    > > A * B < < <`;
  expect(await getFirstMove(name, diagram, { preset: 'standard' })).toBe('up');
});

test.each(snake.bots.names)('%s reverses only when the rules allow it', async (name) => {
  expect(await getFirstMove(name, '. . > A', { reversal: 'allowed' })).toBe('left');
  const shrunk = parseDiagram('* > > A\n. . . .', { growth: 'next-tick' });
  shrunk.state.snakes[0].length = 1;
  await playWithBots(shrunk, [name], { steps: 1 });
  expect(shrunk.outcome).toBeUndefined();
});

test.each(snake.bots.names)('%s ignores food that it would not reach alive', async (name) => {
  const diagram = `
    . ~ . . . . . . # # # . .
    * ~ . . . > > A ~ ~ ~ * .
    . ~ . . . . . . # # # . .`;
  expect(await getFirstMove(name, diagram, { hazardDamage: 34 })).not.toBe('right');
});

test.each([1, 2, 3])(
  'without opponents, search eats inside a hazard area and leaves it alive (seed %i)',
  async (seed) => {
    const maze = [...'..~~~~~~~..'].map((symbol) => `..${symbol.repeat(7)}..`);
    const match = startSimulation({ maze, starts: [{ x: 3, y: 0, heading: 'right' }] }, 1, seed);
    await playWithBots(match, ['search'], { steps: 300 });
    expect(match.outcome).toBeUndefined();
    expect(match.view().snakes[0].length).toBeGreaterThan(5);
  },
);

describe('search', () => {
  test('models that snakes of one cell cannot pass through each other', async () => {
    expect(await getFirstMove('search', 'A B . .\n. . * .')).toBe('down');
  });

  test('does not follow the tail of an opponent that can eat, although the food is out of its own reach', async () => {
    const match = parseDiagram(`
      . . . . . . . .
      $ B < < < A < <
      . . . . * . . .`);
    match.state.food[0].expires = 2;
    const [{ inputs }] = await playWithBots(match, ['search', 'greedy'], { steps: 1, nodes: 1 });
    expect(inputs[1]).toBe('left');
    expect(match.outcome).toBeUndefined();
  });

  test('beats flood', async () => {
    let wins = 0;
    for (let seed = 0; seed < 6; seed++) {
      const match = startSimulation({ preset: 'standard' }, 2, seed);
      await playWithBots(match, ['search', 'flood']);
      if (match.outcome.winners.includes(0)) wins++;
    }
    expect(wins).toBeGreaterThanOrEqual(5);
  });

  test('returns within its time budget', async () => {
    const match = startSimulation({ preset: 'standard' });
    const bot = (await snake.bots.load()).search({ ruleset: match.ruleset, seat: 0, draw: () => 0 });
    let now = 0;
    const clock = vi.spyOn(performance, 'now').mockImplementation(() => now++);
    bot.choose({ simulation: match, budget: { ms: 100 } });
    clock.mockRestore();
    expect(now).toBeGreaterThan(80);
    expect(now).toBeLessThan(100);
  });

  test('searches one tick ahead with a budget of 0 ms', async () => {
    const match = parseDiagram('. . . . . . . .\n> > A * B < < <', { preset: 'standard' });
    const bot = (await snake.bots.load()).search({ ruleset: match.ruleset, seat: 0, draw: () => 0 });
    expect(bot.choose({ simulation: match, budget: { ms: 0 } })).toBe('up');
  });
});

describe('perfect', () => {
  test.each(['plain', 'wrap'])('fills every small board under %s, odd ones too', async (preset) => {
    for (const width of preset === 'wrap' ? [1, ...SIDES] : SIDES) {
      for (const height of SIDES) {
        expect(await playToEnd(startSimulation({ preset, width, height })), `${width}x${height}`).toBe(
          'board-full',
        );
      }
    }
  });

  test.each(['classic', 'pillars', 'rooms', 'portals'])('fills %s', async (preset) => {
    expect(await playToEnd(startSimulation({ preset }))).toBe('board-full');
  });

  test.each([
    { preset: 'plain' },
    { preset: 'plain', width: 7, height: 7 },
    { weights: { normal: 1, bonus: 1, poison: 1 }, foodCount: 4 },
    { growth: 'next-tick', foodCount: 4 },
    { starts: [{ x: 5, y: 1, heading: 'right' }], startLength: 6 },
  ])('needs no state between moves to fill a board under %j', async (options) => {
    for (const seed of [1, 2, 3]) {
      const match = startSimulation({ width: 8, height: 7, ...options }, 1, seed);
      expect(await playToEnd(match, { isStateless: true })).toBe('board-full');
    }
  });

  test('takes a fraction of the 2,500 steps that following one cycle needs on 10 by 10', async () => {
    let steps = 0;
    for (let seed = 0; seed < 20; seed++) {
      steps += (
        await playWithBots(startSimulation({ preset: 'plain', width: 10, height: 10 }, 1, seed), ['perfect'])
      ).length;
    }
    expect(steps / 20).toBeLessThan(1000);
  });

  test('fills most of a maze that has no cycle', async () => {
    const match = startSimulation({
      preset: 'plain',
      maze: ['......', '.#....', '......', '...#..', '......', '......'],
    });
    await playWithBots(match, ['perfect']);
    expect(match.view().snakes[0].length).toBeGreaterThan(26);
  });

  test('fills a board with a one-way boundary', async () => {
    const game = defineSnake({ id: 'chute', boundaries: { chute: () => ({ x: 0, y: 0 }) } });
    expect(await playToEnd(startSimulation({ boundary: 'chute', width: 6, height: 6 }, 1, 1, game))).toBe(
      'board-full',
    );
  });
});
