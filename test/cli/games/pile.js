import { defineGame } from 'gridplay';

/** Takes from a pile. Its moves include a number and a command's name, and two of them break things. */
export default defineGame({
  id: 'pile',
  title: 'Pile',
  seats: 2,
  rules: {
    setup: () => ({ left: 9, turn: 0, smudged: false }),
    active: (state) => state.turn,
    actions: () => [2, 3, 'draw', 'crash', 'smudge'],
    play(state, seat, action) {
      if (action === 'crash') throw new Error('a bug in the rules');
      state.smudged = action === 'smudge';
      state.left -= typeof action === 'number' ? action : 1;
      state.turn = 1 - seat;
    },
    outcome: (state) => (state.left <= 0 ? { winners: [1 - state.turn], reason: 'last-one' } : undefined),
  },
  textBoard: async () => ({
    help: 'Take some.',
    draw({ view }) {
      if (view.smudged) throw new Error('a bug in the picture');
      return [[{ text: `${view.left} left\x1b[2J`, color: 'green' }]];
    },
  }),
  bots: {
    names: ['cheat'],
    default: 'cheat',
    load: async () => ({ cheat: () => ({ choose: () => 9 }) }),
  },
});
