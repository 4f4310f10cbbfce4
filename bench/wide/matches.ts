// Builders for matches and boards of a requested size.
import { Runner, seeded } from 'gridplay';
import type { JungleInput } from 'gridplay/jungle';
import { type LaddersInput, ladders } from 'gridplay/ladders';
import { type SnakeInput, snake } from 'gridplay/snake';

/** A jump in every 20 cells, up and down by turns. */
export function createLaddersOptions(cells: number): LaddersInput {
  const jumps = Array.from({ length: Math.floor(cells / 20) - 1 }, (_, index) => {
    const from = 20 * index + 20;
    return [from, from + (index % 2 === 0 ? 1 : -1) * (1 + ((7 * index) % 13))];
  });
  return { cells, jumps: Object.fromEntries(jumps) };
}

export const LONG_LADDERS_OPTIONS: LaddersInput = { cells: 1_000_000 };

/** Eight players, so that a million throws do not reach the end. */
export function playLongLadders(steps: number, seats = 8): Runner<typeof ladders> {
  const runner = Runner.start(ladders, {
    options: LONG_LADDERS_OPTIONS,
    seats,
    random: seeded(1),
    events: false,
  });
  while (runner.step < steps) runner.play('roll');
  return runner;
}

/** A snake that has grown to `length` by sweeping a wrapping board row by row. */
export function growSnake(length: number): Runner<typeof snake> {
  const side = Math.ceil(Math.sqrt(2 * length)) + 10;
  const options: SnakeInput = {
    width: side,
    height: side,
    boundary: 'wrap',
    growth: 'always',
    spawn: 'none',
    startLength: 1,
  };
  const runner = Runner.start(snake, { options });
  while (runner.step < length) playSweepStep(runner);
  return runner;
}

export function playSweepStep(runner: Runner<typeof snake>): void {
  const { width } = runner.options;
  runner.play(runner.step % width === width - 1 ? 'down' : 'right');
}

/** A square board with a den and traps at each end, two lakes, and a row of animals a side. */
export function createJungleOptions(squares: number): JungleInput {
  const side = Math.round(Math.sqrt(squares));
  const buildRow = (cell: (file: number) => string): string[] =>
    Array.from({ length: side }, (_, file) => cell(file));
  const buildRows = (rank: (index: number) => string[]): string[][] =>
    Array.from({ length: side }, (_, index) => rank(index));
  const getDenDistance = (file: number, rank: number): number =>
    Math.abs(file - (side >> 1)) + Math.min(rank, side - 1 - rank);
  const terrain = buildRows((rank) =>
    buildRow((file) => {
      if (getDenDistance(file, rank) < 2) return (rank < 2 ? 'dt' : 'DT')[getDenDistance(file, rank)];
      return Math.abs(rank - (side - 1) / 2) < 1 && file % 3 > 0 && file < side - 1 ? '~' : '.';
    }),
  );
  const animals = buildRow((file) => 'rcdwptle'[file % 8]).join('');
  const start = buildRows((rank) => [
    rank === 2 ? animals : rank === side - 3 ? animals.toUpperCase() : `${side}`,
  ]);
  return {
    variant: { board: terrain.map((cells) => cells.join(' ')).join('\n'), start: `${start.join('/')} w` },
  };
}
