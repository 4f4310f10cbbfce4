import { defineGame, nextSeat, type Seat } from 'gridplay';

export const COLUMNS = 7;
export const ROWS = 6;
const WIN_LENGTH = 4;

interface State {
  /** Each column's discs, from the bottom up. */
  columns: Seat[][];
  turn: Seat;
}

export const game = defineGame({
  id: 'my-game',
  title: 'My game',
  version: 1,
  module: import.meta.url,
  webBoard: './board.ts',
  seats: 2,
  rules: {
    setup: (): State => ({ columns: Array.from({ length: COLUMNS }, () => []), turn: 0 }),
    active: ({ turn }) => turn,
    actions: ({ columns }) => [...columns.keys()].filter((column) => columns[column].length < ROWS),
    play(state, seat, column) {
      state.columns[column].push(seat);
      state.turn = nextSeat(seat, 2);
    },
    outcome({ columns }) {
      const winners = [0, 1].filter((seat) => hasLine(columns, seat));
      if (winners.length > 0) return { winners, reason: 'line' };
      return columns.flat().length === COLUMNS * ROWS ? { reason: 'board-full' } : undefined;
    },
  },
});

function hasLine(columns: Seat[][], seat: Seat): boolean {
  const countRun = (x: number, y: number, right: number, up: number): number =>
    columns[x]?.[y] === seat ? 1 + countRun(x + right, y + up, right, up) : 0;
  const getMaxRunLength = (x: number, y: number): number =>
    Math.max(countRun(x, y, 1, 0), countRun(x, y, 0, 1), countRun(x, y, 1, 1), countRun(x, y, 1, -1));
  return columns.some((discs, x) => discs.some((_, y) => getMaxRunLength(x, y) >= WIN_LENGTH));
}
