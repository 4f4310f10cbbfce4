// The rules that every server runs in the steady workloads, so that only the framework differs.

/** A whole number below `bound`. */
export type Draw = (bound: number) => number;

export const drawRandom: Draw = (bound) => Math.floor(Math.random() * bound);

/** The subset of `Array` that these rules use, which Colyseus's `ArraySchema` also implements. */
interface List<Item> {
  readonly length: number;
  [index: number]: Item;
  push(...items: Item[]): unknown;
  shift(): unknown;
  includes(item: Item): boolean;
  some(test: (item: Item) => boolean): boolean;
}

export interface LaddersState {
  cells: List<number>;
  turn: number;
  die: number;
  step: number;
  over: boolean;
}

const LAST_CELL = 100;
const LADDERS = { 1: 38, 4: 14, 9: 31, 21: 42, 28: 84, 36: 44, 51: 67, 71: 91, 80: 100 };
const SNAKES = { 16: 6, 47: 26, 49: 11, 56: 53, 62: 19, 64: 60, 87: 24, 93: 73, 95: 75, 98: 78 };
const JUMPS: Record<number, number> = { ...LADDERS, ...SNAKES };

export function createLaddersState(): LaddersState & { cells: number[] } {
  return { cells: [0, 0], turn: 0, die: 0, step: 0, over: false };
}

/** Classic Snakes & Ladders for two. If `endless` is set, a win resets both pieces. */
export function applyRoll(state: LaddersState, die: number, endless: boolean): void {
  const landing = state.cells[state.turn] + die;
  const end = JUMPS[landing] ?? landing;
  if (end === LAST_CELL && endless) {
    state.cells[0] = 0;
    state.cells[1] = 0;
  } else if (end <= LAST_CELL) {
    state.cells[state.turn] = end;
    if (end === LAST_CELL) state.over = true;
  }
  state.die = die;
  state.turn ^= 1;
  state.step++;
}

export interface SnakeState {
  /** Tail first. A cell is `y * SIDE + x`. */
  body: List<number>;
  heading: number;
  score: number;
}

export interface SnakeRoomState {
  snakes: List<SnakeState>;
  food: number;
  step: number;
}

export const TICK_MS = 100;
/** Equal to Gridplay's countdown. */
export const COUNTDOWN_MS = 3000;
export const SNAKE_SEATS = [0, 1, 2, 3];
/** In clockwise order, so a reversal is two away. */
export const HEADINGS = ['right', 'down', 'left', 'up'] as const;
const SIDE = 20;
const DELTA_X = [1, 0, SIDE - 1, 0];
const DELTA_Y = [0, 1, 0, SIDE - 1];

function createStartingBody(seat: number): number[] {
  const tail = (5 * seat + 2) * SIDE + 2;
  return [tail, tail + 1, tail + 2];
}

export function createSnakeRoomState(): SnakeRoomState & { snakes: (SnakeState & { body: number[] })[] } {
  const snakes = SNAKE_SEATS.map((seat) => ({ body: createStartingBody(seat), heading: 0, score: 0 }));
  return { snakes, food: 10 * SIDE + 10, step: 0 };
}

export function setHeading(snake: SnakeState, heading: number): void {
  if (heading in HEADINGS && (heading ^ snake.heading) !== 2) snake.heading = heading;
}

/** Advances four snakes on a wrapping board. A snake that collides respawns, so the load stays constant. */
export function advanceSnakes(state: SnakeRoomState, draw: Draw): void {
  for (const seat of SNAKE_SEATS) {
    const snake = state.snakes[seat];
    const { body, heading } = snake;
    const head = body[body.length - 1];
    const next =
      ((Math.floor(head / SIDE) + DELTA_Y[heading]) % SIDE) * SIDE + ((head + DELTA_X[heading]) % SIDE);
    if (state.snakes.some((other) => other.body.includes(next))) {
      while (body.length > 0) body.shift();
      body.push(...createStartingBody(seat));
      snake.heading = 0;
      continue;
    }
    body.push(next);
    if (next === state.food) {
      snake.score++;
      state.food = draw(SIDE * SIDE);
    } else {
      body.shift();
    }
  }
  state.step++;
}

/** The `metricsToken` of the benchmark's server, which listens on loopback. */
export const METRICS_TOKEN = 'metrics-token-of-the-benchmarks';
