import { readFileSync } from 'node:fs';
import { getRuleset, InvalidOptions, Match } from 'gridplay';
import { defineSnake, foodKind, parseMaze, snake } from 'gridplay/snake';
import { checkGame } from 'gridplay/testkit';
import { describe, expect, test } from 'vitest';
import { runCli } from '../support/cli.ts';
import { parseDiagram, playTicks, startSimulation } from './helpers.ts';

describe('options', () => {
  test.each([
    [{ widht: 5 }, 'widht'],
    [{ width: 0 }, 'width: must be a whole number from 1 to 32768'],
    [{ width: 5.5 }, 'width: must be a whole number from 1 to 32768'],
    [{ height: 1e6 }, 'height: must be a whole number from 1 to 32768'],
    [{ preset: 'constructor' }, 'preset: Invalid option'],
    [{ boundary: 'toString' }, 'boundary: Invalid option'],
    [{ weights: { cake: 1 } }, 'cake'],
    [{ weights: { normal: 0 } }, 'must be above 0'],
    [{ tickMs: 1 }, 'tickMs: must be a whole number from 20 to 10000'],
    [{ queue: [{ x: 17, y: 0 }] }, 'queued food at (17, 0) is off the 17 by 15 board'],
    [{ queue: new Array(100_001).fill(0) }, 'at most 100000'],
    [{ maze: '#.', queue: [{ x: 0, y: 0 }] }, 'queued food at (0, 0) is on a taken cell'],
    [
      {
        portals: [
          [
            { x: 1, y: 1 },
            { x: 1, y: 1 },
          ],
        ],
      },
      'portal at (1, 1)',
    ],
    [{ preset: 'pillars', width: 30 }, 'The maze is 17 by 15'],
    [{ maze: '##' }, 'no room for a snake'],
    [{ preset: 'battle', width: 1, height: 1 }, 'no room for 2 snakes'],
    [{ maze: '.1.' }, 'shows 1 for portal 1'],
    [{ maze: '.'.repeat(257) }, 'at most 256 by 256'],
    [{ maze: 7 }, 'maze: Expected a picture'],
  ])('invalid options %#: %s', (options, message) => {
    expect(() => getRuleset(snake, options)).toThrow(InvalidOptions);
    expect(() => getRuleset(snake, options)).toThrow(message);
  });

  test('an explicit option overrides the preset', () => {
    const { options } = getRuleset(snake, { preset: 'wrapped_constrictor', width: 7, height: undefined });
    expect(options).toMatchObject({ preset: 'wrapped-constrictor', width: 7, height: 11, boundary: 'wrap' });
  });

  test('solo presets keep high scores, and the others are rated', () => {
    for (const { options, rated = false, highScore = false } of Object.values(snake.presets)) {
      const { seats } = getRuleset(snake, options);
      expect([rated, highScore]).toEqual([seats === 2, seats === 1]);
    }
    expect(Match.start(snake).seats).toBe(1);
    expect(() => getRuleset(snake, { preset: 'battle' }, 1)).toThrow('2 to 8 seats');
    expect(() => getRuleset(snake, { width: 3, height: 1 }, 4)).toThrow('1 to 3 seats');
  });
});

describe('starts', () => {
  test.each(['classic', 'standard'])('%s seats 1 to 8 snakes on any board that can hold them', (preset) => {
    for (let size = 0; size < 81; size++) {
      const [width, height] = [1 + (size % 9), 1 + Math.floor(size / 9)];
      for (let seats = 1; seats <= Math.min(8, width * height); seats++) {
        const points = startSimulation({ preset, width, height }, seats)
          .view()
          .snakes.flatMap(({ body }) => body);
        const onBoard = points.filter(({ x, y }) => x >= 0 && x < width && y >= 0 && y < height);
        expect(new Set(onBoard.map(({ x, y }) => `${x} ${y}`)).size).toBe(points.length);
      }
    }
  });

  test.each([2, 4, 8])(
    'in a battle of %i, every snake has the same distances to walls and opponents',
    (seats) => {
      const heads = startSimulation({ preset: 'battle' }, seats)
        .view()
        .snakes.map(({ body }) => body[0]);
      const distanceProfiles = heads.map(({ x, y }) => {
        const opponentDistances = heads.map((other) => Math.abs(other.x - x) + Math.abs(other.y - y));
        return `${[x, y, 20 - x, 20 - y].sort()} ${opponentDistances.sort()}`;
      });
      expect(new Set(distanceProfiles).size).toBe(1);
    },
  );

  test('in a battle of three, the starts are assigned at random', () => {
    const getFirstHead = (seed) =>
      JSON.stringify(startSimulation({ preset: 'battle' }, 3, seed).view().snakes[0].body[0]);
    expect(new Set(Array.from({ length: 30 }, (_, seed) => getFirstHead(seed))).size).toBe(3);
  });
});

describe('maze text', () => {
  test.each([
    ['a list of rows', ['####', '#v.#', '#..#']],
    ['a BOM and CRLF', '\uFEFF####\r\n#v.#\r\n#..#\r\n'],
    ['indents and spaces', '\n  # # # #\n  # v . #\n\n  # . . #\n\n'],
    ['commas', '#,#,#,#\n#,v,.,#\n#,.,.,#'],
    ['spaces as floor', '####\n#v #  \n#  #'],
    ['capitals and X for a wall', 'XXXX\nxV.x\nX..X'],
    ['a title', '# My maze, v2\nby Ann\n\n####\n#v.#\n#..#'],
  ])('%s', (_, maze) => {
    expect(parseMaze(maze)).toEqual(['####', '#v.#', '#..#']);
  });

  test.each([
    ['Title\n...\n..', 'Line 3 of the maze has 2 cells, but line 2 has 3'],
    ['##ab##\n......', 'Line 1 of the maze has "a"'],
    ['...\n.?.', 'Line 2 of the maze has "?"'],
    ['\n', 'no rows'],
  ])('%j is rejected with its cause', (maze, message) => {
    expect(() => parseMaze(maze)).toThrow(message);
  });

  test('a maze defines walls, portals, hazards and starts', () => {
    expect(startSimulation({ maze: '#1~\n<.1', startLength: 2 }).view()).toMatchObject({
      width: 3,
      height: 2,
      walls: [{ x: 0, y: 0 }],
      portals: [
        [
          { x: 1, y: 0 },
          { x: 2, y: 1 },
        ],
      ],
      hazards: [{ x: 2, y: 0, width: 1, height: 1 }],
      snakes: [
        {
          heading: 'left',
          body: [
            { x: 0, y: 1 },
            { x: 1, y: 1 },
          ],
        },
      ],
    });
  });

  test('--board reads a maze file', async () => {
    const args = ['--board', 'examples/snake-garden.txt', '--bot', 'perfect', '--games', '1', '--json'];
    const { stdout } = await runCli(['arena', 'snake', ...args]);
    expect(JSON.parse(stdout).bots[0].wins).toBe(1);
  });
});

describe('defineSnake', () => {
  const variant = defineSnake({
    id: 'twisted',
    foodKinds: { normal: foodKind({ growth: 3 }), poison: foodKind({ points: 0, growth: -2 }) },
    boundaries: { twist: ({ x, y }, { width, height }) => ({ x: (x + width) % width, y: height - 1 - y }) },
  });

  test('food may grow a snake by several cells, or shrink it', () => {
    const match = parseDiagram('A * . . ! ! .', {}, variant);
    const sizes = [1, 2, 3, 4, 5, 6].map(() => playTicks(match, null).snakes[0].body.length);
    expect(sizes).toEqual([2, 3, 4, 2, 1, 1]);
    expect(match.state.occupancy.freeCount).toBe(6);
  });

  test('a custom boundary moves the head to its result, and is a wall if that is off the board', () => {
    const match = parseDiagram('. > A\n. . .', { boundary: 'twist' }, variant);
    expect(playTicks(match, null).snakes[0].body[0]).toEqual({ x: 0, y: 1 });
    expect(playTicks(match, 'down').snakes[0].death.cause).toBe('wall-collision');
    expect(
      checkGame(variant, { options: { boundary: 'twist', width: 5, height: 4 }, playouts: 4 }).finished,
    ).toBe(4);
  });

  test('the built-in game is unchanged', () => {
    expect(() => getRuleset(snake, { boundary: 'twist' })).toThrow(InvalidOptions);
    expect(playTicks(parseDiagram('A * .'), null).snakes[0].length).toBe(2);
  });

  test('an invalid preset or food kind throws at definition', () => {
    const presets = { mine: { title: 'Mine', options: { spawn: 'typo' } } };
    expect(() => defineSnake({ id: 'mine', presets })).toThrow('spawn');
    expect(() => foodKind({ growth: 0.5 })).toThrow('growth must be an integer, got 0.5');
    expect(() => foodKind({ points: Number.NaN })).toThrow('points must be a finite number, got NaN');
    expect(() => foodKind({ lifetime: 0 })).toThrow('lifetime must be null or a positive integer, got 0');
  });

  test('the example plays against a bot, and is the one in the docs', async () => {
    const args = ['--bot', 'perfect', '--games', '1', '--options', '{"width":6,"height":6}', '--json'];
    const { stdout } = await runCli(['arena', 'examples/snake-orchard.ts', ...args]);
    expect(JSON.parse(stdout).bots[0].wins).toBe(1);
    const example = readFileSync('examples/snake-orchard.ts', 'utf8').replace(/^.*\n/, '');
    expect(readFileSync('docs/snake.md', 'utf8')).toContain(example);
  });
});
