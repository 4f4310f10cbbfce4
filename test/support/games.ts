import { defineGame, defineRules } from 'gridplay';
import * as z from 'zod';

/** Open and turn-based: add 1, 2 or a die's throw to a total, and win by reaching the target. */
export const race = defineGame({
  id: 'race',
  module: import.meta.url,
  seats: { min: 1, max: 4, default: 2 },
  options: z.strictObject({ target: z.int().min(1).default(10) }),
  action: ['one', 'two', 'die', 'boom'],
  enforceActionList: false,
  presets: { short: { title: 'Short', options: {}, rated: true, highScore: true } },
  rules: ({ target }, seats) =>
    defineRules({
      setup: () => ({ total: 0, turn: 0, last: 0, gone: [] }),
      active: (state) => state.turn,
      actions: () => ['one', 'two', 'die'],
      check: (state, _seat, action) =>
        action === 'boom' && state.total === 0 ? { code: 'too-early', message: 'Not yet.' } : undefined,
      play(state, seat, action, fx) {
        state.total += action === 'die' ? 1 + fx.draw(6) : action === 'one' ? 1 : 2;
        if (action === 'boom') throw new Error('a bug in the rules');
        state.last = seat;
        passTurn(state, seats);
        fx.emit({ seat, total: state.total });
      },
      forfeit(state, seat) {
        state.gone.push(seat);
        if (state.turn === seat && state.gone.length < seats) passTurn(state, seats);
      },
      outcome(state) {
        if (state.total >= target) return { winners: [state.last], reason: 'reached' };
        if (state.gone.length < Math.max(1, seats - 1)) return undefined;
        return { winners: state.gone.length < seats ? [state.turn] : [], reason: 'alone' };
      },
      scores: (state) => Array.from({ length: seats }, (_, seat) => (seat === state.last ? state.total : 0)),
    }),
});

function passTurn(state, seats) {
  do state.turn = (state.turn + 1) % seats;
  while (state.gone.includes(state.turn));
}

/** Hidden and simultaneous: each seat is dealt a secret, and both bid in secret for three rounds. */
export const bids = defineGame({
  id: 'bids',
  module: import.meta.url,
  seats: 2,
  options: z.strictObject({ password: z.string().default('') }),
  rules: {
    setup(fx) {
      const secrets = [0, 1].map(() => 1e9 + fx.draw(1e9));
      for (const seat of [0, 1]) fx.emit({ dealt: secrets[seat] }, [seat]);
      return { secrets, bids: [null, null], points: [0, 0], round: 0 };
    },
    active: (state) => [0, 1].filter((seat) => state.bids[seat] === null),
    actions: () => [{ bid: 'low' }, { bid: 'high' }],
    play(state, seat, { bid }, fx) {
      state.bids[seat] = bid;
      fx.emit({ sealed: bid }, [seat]);
      if (state.bids.includes(null)) return;
      const winner = state.bids[0] === state.bids[1] ? 0 : 1;
      state.points[winner]++;
      state.bids = [null, null];
      fx.emit({ round: ++state.round, winner });
    },
    outcome: ({ round, points }) =>
      round === 3 ? { winners: [points[0] > points[1] ? 0 : 1], reason: 'points' } : undefined,
    view: ({ secrets, bids, points, round }, seat) =>
      seat === undefined ? { points, round } : { points, round, secret: secrets[seat], bid: bids[seat] },
  },
});

/** Real-time: each seat drifts left or right along a line, until the ticks run out. */
export const drift = defineGame({
  id: 'drift',
  module: import.meta.url,
  seats: { min: 1, max: 4, default: 2 },
  options: z.strictObject({ ticks: z.int().default(1000), tickMs: z.int().default(50) }),
  action: ['left', 'right'],
  rules: ({ ticks, tickMs }, seats) =>
    defineRules({
      setup: () => ({ tick: 0, places: Array(seats).fill(0), headings: Array(seats).fill('right') }),
      active: (state) => state.places.map((_, seat) => seat),
      actions: () => ['left', 'right'],
      isIdle: (state, seat, action) => state.headings[seat] === action,
      tickMs: () => tickMs,
      tick(state, inputs) {
        state.tick++;
        inputs.forEach((input, seat) => {
          state.headings[seat] = input ?? state.headings[seat];
          state.places[seat] += state.headings[seat] === 'left' ? -1 : 1;
        });
      },
      outcome: (state) => (state.tick >= ticks ? { reason: 'time' } : undefined),
    }),
});

/** Add 1 or 2, times `factor`, in turn. The seat that reaches `goal` wins. The parameters stand for a deploy. */
export function defineNim({ goal = 6, factor = 1, counts = [1, 2], ...fields } = {}) {
  return defineGame({
    id: 'nim',
    seats: 2,
    ...fields,
    rules: {
      setup: () => ({ total: 0, turn: 0 }),
      active: (state) => state.turn,
      actions: () => counts,
      play(state, seat, count) {
        state.total += count * factor;
        state.turn = 1 - seat;
      },
      outcome: (state) => (state.total >= goal ? { winners: [1 - state.turn], reason: 'goal' } : undefined),
    },
  });
}

/** Play out a hand. Its `check` explains one refusal, and does not look at the hand. */
export function defineHand(fields = {}) {
  return defineGame({
    id: 'hand',
    seats: 1,
    action: z.string(),
    ...fields,
    rules: {
      setup: () => ({ hand: ['2C', '3C', '4C'] }),
      active: () => 0,
      actions: (state) => state.hand,
      check: (_state, _seat, card) =>
        card === 'QS' ? { code: 'no-queen', message: 'Not the queen.' } : undefined,
      play: (state, _seat, card) => state.hand.splice(state.hand.indexOf(card), 1),
      outcome: (state) => (state.hand.length > 0 ? undefined : { reason: 'done' }),
    },
  });
}
