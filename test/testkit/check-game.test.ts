import { deal, defineGame, InvalidOptions, Match, shuffled } from 'gridplay';
import { jungle } from 'gridplay/jungle';
import { ladders } from 'gridplay/ladders';
import { snake } from 'gridplay/snake';
import { checkGame } from 'gridplay/testkit';
import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { bids, defineHand, drift, race } from '../support/games.ts';

test.each([race, bids, drift, snake, ladders, jungle])('$id satisfies the contract', (game) => {
  expect(checkGame(game, { playouts: 2 }).steps).toBeGreaterThan(10);
});

const defineCounter = (overrides) =>
  defineGame({
    id: 'counter',
    seats: 1,
    options: z.object({ extras: z.array(z.number()).default([]) }),
    rules: (options) => ({
      setup: () => ({ count: 0 }),
      active: () => 0,
      actions: () => ['add'],
      play: (state) => state.count++,
      outcome: (state) => (state.count >= 5 ? { reason: 'done' } : undefined),
      ...(typeof overrides === 'function' ? overrides(options) : overrides),
    }),
  });

function getCheckFailure(game, settings) {
  try {
    checkGame(game, settings);
  } catch (error) {
    return error;
  }
  throw new Error('The check passed.');
}

const buildPlayRule = (extra) => ({ play: (state) => (state.count += 1 + 0 * Number(extra())) });
const shared = { count: 0 };
let calls = 0;

test.each([
  ['Math.random', buildPlayRule(() => Math.random()), 'outside-chance', /Math\.random\(\).*fx\.draw/],
  ['Date.now', buildPlayRule(() => Date.now()), 'outside-chance', /Date\.now\(\)/],
  ['new Date', buildPlayRule(() => new Date()), 'outside-chance', /new Date\(\)/],
  ['performance.now', buildPlayRule(() => performance.now()), 'outside-chance', /performance\.now/],
  ['a random id', buildPlayRule(() => crypto.randomUUID().length), 'outside-chance', /randomUUID/],
  ['randomness in the rules factory', () => ({ luck: Math.random() }), 'outside-chance', /Math\.random/],
  [
    'a change to the options',
    ({ extras }) => buildPlayRule(() => extras.push(1)),
    'frozen',
    /changed a frozen/,
  ],
  [
    'a counter outside the state',
    { play: (state) => (state.count += 1 + ++calls / 1e3) },
    'impure',
    /differs/,
  ],
  ['a shared state', { setup: () => shared, snapshot: (state) => state }, 'impure', /share some state/],
  [
    'a read-only rule that mutates',
    { actions: (state) => [['add'], state.count++][0] },
    'impure',
    /restored and read/,
  ],
  ['a lossy restore', { restore: () => ({ count: 0 }) }, 'impure', /restored/],
  ['a refused listed action', { check: () => ({ code: 'no', message: 'No.' }) }, 'refused', /"add".*: No/],
  ['NaN in a view', { view: () => ({ score: Number.NaN }) }, 'unsavable', /views\.0\.score is NaN/],
  ['a Set', { setup: () => ({ count: 0, seen: new Set() }) }, 'unsavable', /A Set is not plain data/],
  ['a function', { setup: () => ({ count: 0, next: () => 1 }) }, 'unsavable', /state\.next is a function/],
  ['a hole in a list', { setup: () => ({ count: 0, row: Array(2) }) }, 'unsavable', /row\.0 is undefined/],
  ['no active seat', { active: () => [] }, 'stuck', /no seat is active/],
  ['a nonexistent active seat', { active: () => 1 }, 'stuck', /no such seat/],
  ['a seat with no action', { actions: ({ count }) => (count ? [] : ['add']) }, 'stuck', /has no action/],
  ['a match with no end', { outcome: () => undefined }, 'never-ends', /no outcome by step 50000/],
  ['a nonexistent winner', { outcome: () => ({ winners: [1], reason: 'x' }) }, 'bad-outcome', /winners/],
])('it finds %s', (_defect, overrides, law, message) => {
  expect(getCheckFailure(defineCounter(overrides))).toMatchObject({
    law,
    message: expect.stringMatching(message),
  });
});

test('a fixed date is allowed, and the globals are restored after a failure', () => {
  const before = [Math.random, Date, Date.now, performance.now, crypto.getRandomValues];
  expect(checkGame(defineCounter(buildPlayRule(() => new Date(0)))).finished).toBe(10);
  getCheckFailure(defineCounter(buildPlayRule(() => Math.random())));
  expect([Math.random, Date, Date.now, performance.now, crypto.getRandomValues]).toEqual(before);
});

test('invalid options throw InvalidOptions', () => {
  expect(() => checkGame(race, { seats: 9 })).toThrow(InvalidOptions);
});

describe('the record', () => {
  const defineSumGame = (isFatal) =>
    defineCounter({
      actions: () => [1, 2, 3, 10],
      play(state, _seat, amount, fx) {
        state.count += amount;
        if (isFatal(state.count, fx)) throw new Error('bang');
      },
      outcome: ({ count }) => (count > 60 ? { reason: 'done' } : undefined),
    });

  test.each([0, 1, 2, 3])('is minimal, from seed %i, and is printed', (seed) => {
    const game = defineSumGame((count) => count >= 30);
    const { record, message } = getCheckFailure(game, { seed });
    expect(record.steps.map(({ action }) => action)).toEqual([10, 10, 10]);
    expect(() => Match.fromRecord(game, JSON.parse(message.split('\n').at(-1)))).toThrow('Step 3: bang');
  });

  test('retains the draw that triggers the failure', () => {
    const game = defineSumGame((_count, fx) => fx.draw(20) === 19);
    const { record } = getCheckFailure(game);
    expect(record.steps).toMatchObject([{ draws: [19] }]);
    expect(() => Match.fromRecord(game, record)).toThrow('bang');
  });

  test('includes a failure after maxSteps', () => {
    const game = defineCounter({ outcome: ({ count }) => (count < 300 ? undefined : null.reason) });
    expect(getCheckFailure(game)).toMatchObject({ law: 'threw', record: { steps: { length: 300 } } });
  });

  test('ends at the step that makes the match endless', () => {
    const game = defineCounter({
      setup: () => ({ count: 0, trapped: false }),
      actions: ({ count }) => (count === 3 ? [...Array(8).keys(), 'trap'] : ['add']),
      play(state, _seat, action) {
        state.trapped ||= action === 'trap';
        state.count++;
      },
      outcome: ({ count, trapped }) => (count >= 5 && !trapped ? { reason: 'done' } : undefined),
    });
    const { record } = getCheckFailure(game, { endsWithin: 500, playouts: 100 });
    expect(record.steps.map(({ action }) => action)).toEqual(['add', 'add', 'add', 'trap']);
  });
});

describe('secrets', () => {
  const defineCardGame = (overrides) =>
    defineGame({
      id: 'cards',
      seats: 2,
      rules: {
        setup: (fx) => ({ hands: deal(shuffled(['ace', 'king', 'queen', 'ten'], fx.draw), 2), turn: 0 }),
        active: ({ turn }) => turn,
        actions: ({ hands }, seat) => hands[seat],
        play(state, seat, card, fx) {
          state.hands[seat] = state.hands[seat].filter((held) => held !== card);
          state.turn = 1 - seat;
          fx.emit({ played: card });
          overrides.emitHand?.(state.hands[seat], seat, fx);
        },
        outcome: ({ hands }) => (hands.flat().length === 0 ? { reason: 'played-out' } : undefined),
        view: ({ hands }, seat) => ({ own: hands[seat], sizes: hands.map((hand) => hand.length) }),
        ...overrides,
      },
    });
  const settings = {
    secrets: ({ hands }, viewer) => hands.filter((_, seat) => seat !== viewer).flat(),
    disguise: ({ hands }, viewer) => hands.map((hand, seat) => seat === viewer || hand.fill('joker')),
  };

  test('a game with no leak passes', () => {
    const emitHand = (hand, seat, fx) => fx.emit({ hand }, [seat]);
    expect(checkGame(defineCardGame({ emitHand }), { secrets: settings.secrets }).finished).toBe(10);
    expect(checkGame(defineCardGame({}), settings).finished).toBe(10);
  });

  test.each([
    ['a missing view', { view: undefined }, /the game is open/],
    ['a view', { view: ({ hands }) => ({ hands }) }, /reaches seat 0, in view\.hands\.1\.0/],
    ['what only a spectator gets', { view: ({ hands }, seat) => hands[seat ?? 0] }, /reaches a spectator/],
    ['an event', { emitHand: (hand, _seat, fx) => fx.emit({ hand }) }, /in events\.1\.hand\.0/],
    ['a sentence', { emitHand: (hand, _seat, fx) => fx.emit(`Keeps the ${hand}.`) }, /in events\.1/],
    ['a hint', { view: ({ hands }) => hands.map((hand) => hand.includes('ace')) }, /can tell the disguised/],
  ])('it finds a leak through %s', (_way, overrides, message) => {
    expect(getCheckFailure(defineCardGame(overrides), settings)).toMatchObject({
      law: 'leak',
      message: expect.stringMatching(message),
    });
  });
});

test('in a game that does not enforce its list, actions of other steps must be refused', () => {
  const game = defineHand({ enforceActionList: false });
  expect(getCheckFailure(game)).toMatchObject({
    law: 'unlisted',
    message: expect.stringContaining('at another step'),
  });
  expect(checkGame(game, { partialActionList: true }).finished).toBe(10);
  expect(checkGame(defineHand()).finished).toBe(10);
});

test('a seat that becomes active again some steps after its forfeit is found', () => {
  const rules = {
    setup: () => ({ count: 0 }),
    active: (state) => state.count % 3,
    actions: () => ['add'],
    play: (state) => state.count++,
    forfeit: (state, seat) => (state.count += state.count % 3 === seat ? 1 : 0),
    outcome: (state) => (state.count >= 12 ? { reason: 'done' } : undefined),
  };
  const failure = getCheckFailure(defineGame({ id: 'forgetful', seats: 3, rules }));
  expect([failure.law, failure.record.steps.at(-1).action]).toEqual(['stuck', 'add']);
});
