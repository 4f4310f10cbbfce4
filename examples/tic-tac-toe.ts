// gridplay serve --game examples/tic-tac-toe.ts
import { defineGame, nextSeat } from 'gridplay';

const LINES = ['012', '345', '678', '036', '147', '258', '048', '246'].map((line) => [...line].map(Number));

export const ticTacToe = defineGame({
  id: 'tic-tac-toe',
  title: 'Tic-tac-toe',
  module: import.meta.url,
  webBoard: './tic-tac-toe.board.ts',
  seats: 2,
  rules: {
    setup: () => ({ cells: Array<number | null>(9).fill(null), turn: 0 }),
    active: ({ turn }) => turn,
    actions: ({ cells }) => [...cells.keys()].filter((cell) => cells[cell] === null),
    play(state, seat, cell) {
      state.cells[cell] = seat;
      state.turn = nextSeat(seat, 2);
    },
    outcome({ cells }) {
      const winners = [0, 1].filter((seat) => LINES.some((line) => line.every((at) => cells[at] === seat)));
      if (winners.length > 0) return { winners, reason: 'three-in-a-row' };
      return cells.includes(null) ? undefined : { reason: 'board-full' };
    },
  },
});
