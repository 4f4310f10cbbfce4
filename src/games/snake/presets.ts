import type { SnakeInput, SnakeOptions } from './options.ts';

const PILLARS = [
  '.................',
  '.................',
  '..##....#....##..',
  '..##....#....##..',
  '.................',
  '.................',
  '.....##...##.....',
  '...>.............',
  '.....##...##.....',
  '.................',
  '.................',
  '..##....#....##..',
  '..##....#....##..',
  '.................',
  '.................',
];

const ROOMS = [
  '###...#######...###',
  '#........#........#',
  '#........#........#',
  '...................',
  '...>...............',
  '...................',
  '#........#........#',
  '#........#........#',
  '###...#######...###',
  '#........#........#',
  '#........#........#',
  '...................',
  '...............<...',
  '...................',
  '#........#........#',
  '#........#........#',
  '###...#######...###',
];

const PORTALS = [
  '.........#.........',
  '.........#.........',
  '.........#.........',
  '...>...1.#.2.......',
  '.........#.........',
  '.........#.........',
  '.........#.........',
  '.........#.........',
  '.........#.........',
  '.........#.........',
  '.........#.........',
  '.......2.#.1...<...',
  '.........#.........',
  '.........#.........',
  '.........#.........',
];

export interface SnakePreset {
  readonly title: string;
  /** The options that differ from `classic`. */
  readonly options: Omit<SnakeInput, 'preset'>;
  /** The minimum and the default number of seats. `minSeats` defaults to 1, and `seats` to `minSeats`. */
  readonly minSeats?: number;
  readonly seats?: number;
}

export const CLASSIC: SnakeOptions = {
  preset: 'classic',
  width: 17,
  height: 15,
  boundary: 'walls',
  maze: null,
  portals: [],
  starts: [],
  placement: 'symmetric',
  startLength: 3,
  spawn: 'extras',
  foodCount: 1,
  foodChance: 15,
  weights: { normal: 7, bonus: 2, poison: 1 },
  queue: [],
  afterQueue: 'survival',
  lifetime: null,
  growth: 'at-once',
  reversal: 'ignored',
  headOn: 'both-die',
  hunger: false,
  hazardDamage: 14,
  shrinkEvery: null,
  fillWins: true,
  playOn: false,
  maxTicks: null,
  tickMs: 140,
  speedUp: 0,
  minTickMs: 60,
};

const BATTLESNAKE: SnakeInput = {
  width: 11,
  height: 11,
  placement: 'battlesnake',
  spawn: 'battlesnake',
  growth: 'next-tick',
  reversal: 'allowed',
  headOn: 'longer-wins',
  hunger: true,
  fillWins: false,
  tickMs: 250,
};

const CONSTRICTOR: SnakeInput = { ...BATTLESNAKE, spawn: 'none', growth: 'always' };

export const battlesnakePresets = {
  standard: { title: 'Battlesnake', options: BATTLESNAKE, seats: 2 },
  solo: { title: 'Battlesnake solo', options: { ...BATTLESNAKE, playOn: true } },
  wrapped: { title: 'Battlesnake wrapped', options: { ...BATTLESNAKE, boundary: 'wrap' }, seats: 2 },
  constrictor: { title: 'Battlesnake constrictor', options: CONSTRICTOR, seats: 2 },
  'wrapped-constrictor': {
    title: 'Battlesnake wrapped constrictor',
    options: { ...CONSTRICTOR, boundary: 'wrap' },
    seats: 2,
  },
  royale: { title: 'Battlesnake royale', options: { ...BATTLESNAKE, shrinkEvery: 25 }, seats: 2 },
} satisfies Record<string, SnakePreset>;

export const presets = {
  classic: { title: 'Classic', options: {} },
  plain: { title: 'Plain', options: { width: 20, height: 20, startLength: 1, spawn: 'uniform' } },
  wrap: { title: 'No walls', options: { boundary: 'wrap' } },
  rush: { title: 'Faster and faster', options: { tickMs: 170, speedUp: 3 } },
  pillars: { title: 'Maze: pillars', options: { maze: PILLARS } },
  rooms: { title: 'Maze: four rooms', options: { maze: ROOMS, boundary: 'wrap' } },
  portals: { title: 'Maze: portals', options: { maze: PORTALS, lifetime: 50 } },
  battle: {
    title: 'Battle',
    options: { width: 21, height: 21, foodCount: 3, headOn: 'longer-wins', tickMs: 150, maxTicks: 2000 },
    minSeats: 2,
    seats: 2,
  },
  ...battlesnakePresets,
} satisfies Record<string, SnakePreset>;
