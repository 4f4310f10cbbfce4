import { defineGame } from 'gridplay';

const LINES = ['012', '345', '678', '036', '147', '258', '048', '246'].map((line) => [...line].map(Number));

export const ticTacToe = defineGame({
  id: 'tic-tac-toe',
  module: import.meta.url,
  seats: 2,
  rules: {
    setup: () => ({ cells: Array(9).fill(null), turn: 0 }),
    active: (state) => state.turn,
    actions: ({ cells }) => [...cells.keys()].filter((cell) => cells[cell] === null),
    play(state, seat, cell) {
      state.cells[cell] = seat;
      state.turn = 1 - seat;
    },
    outcome({ cells, turn }) {
      const won = LINES.some((line) => line.every((cell) => cells[cell] === 1 - turn));
      if (won) return { winners: [1 - turn], reason: 'line' };
      return cells.includes(null) ? undefined : { reason: 'full' };
    },
  },
});

/** `safe` wins two times in three. `look` shows a three-sided die, and always wins for one who then names its face. */
export const peek = defineGame({
  id: 'peek',
  seats: 1,
  rules: {
    setup: () => ({ face: null, won: null }),
    active: () => 0,
    actions: ({ face }) => (face === null ? ['safe', 'look'] : [0, 1, 2].map((call) => ({ call }))),
    play(state, _seat, action, fx) {
      if (action === 'safe') state.won = fx.draw(3) > 0;
      else if (action === 'look') state.face = fx.draw(3);
      else state.won = action.call === state.face;
    },
    outcome: ({ won }) => (won === null ? undefined : { winners: won ? [0] : [], reason: 'called' }),
  },
});

/** It never ends, and `take` scores a point. */
export const endless = defineGame({
  id: 'endless',
  module: import.meta.url,
  seats: { min: 1, max: 2, default: 2 },
  rules: (_options, seats) => ({
    setup: () => ({ points: Array(seats).fill(0), turn: 0 }),
    active: (state) => state.turn,
    actions: () => ['pass', 'take'],
    play(state, seat, action) {
      if (action === 'take') state.points[seat]++;
      state.turn = (seat + 1) % seats;
    },
    outcome: () => undefined,
    scores: (state) => state.points,
  }),
});
