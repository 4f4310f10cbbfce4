import { getRuleset, IllegalAction, Simulation } from '../../core/index.ts';
import { snake } from './game.ts';
import type { Direction } from './geometry.ts';

const MOVES = new Map<string, Direction>([
  ['U', 'up'],
  ['D', 'down'],
  ['L', 'left'],
  ['R', 'right'],
]);

/** The interface of LeetCode problem 353, "Design Snake Game". Cells are `[row, column]`. */
export class SnakeGame {
  readonly #simulation: Simulation<typeof snake>;

  constructor(width: number, height: number, food: readonly (readonly number[])[] = []) {
    const ruleset = getRuleset(snake, {
      preset: 'plain',
      width,
      height,
      starts: [{ x: 0, y: 0, heading: 'right' }],
      spawn: 'queue',
      queue: food.map(([y, x]) => ({ x, y })),
      reversal: 'allowed',
      fillWins: false,
    });
    this.#simulation = Simulation.start(ruleset);
  }

  /** Takes `U`, `D`, `L` or `R`. Returns the score, or -1 once the snake is dead. */
  move(letter: string): number {
    const direction = MOVES.get(letter);
    if (!direction) throw new IllegalAction('bad-action', `A move is U, D, L or R, not "${letter}".`);
    const simulation = this.#simulation;
    if (!simulation.outcome) simulation.play(0, direction);
    return simulation.outcome ? -1 : simulation.state.snakes[0].score;
  }
}
