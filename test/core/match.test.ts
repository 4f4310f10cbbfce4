import * as fc from 'fast-check';
import {
  consoleLogger,
  defineGame,
  IllegalAction,
  Match,
  Runner,
  Simulation,
  scripted,
  seeded,
} from 'gridplay';
import { ladders } from 'gridplay/ladders';
import { describe, expect, test, vi } from 'vitest';
import { bids, defineHand, drift, race } from '../support/games.ts';

const longMatchSettings = { options: { target: 1e9 } };

test('play returns a new match and leaves the original unchanged', () => {
  const start = Match.start(race);
  const next = start.play('two');
  expect([start.step, start.state.total, start.active, start.events]).toEqual([0, 0, [0], []]);
  expect([next.step, next.state.total, next.active, next.events]).toEqual([
    1,
    2,
    [1],
    [{ seat: 0, total: 2 }],
  ]);
  expect(start.play('one').state.total).toBe(1);
  expect(next.play('one').state.total).toBe(3);
});

test('a match cannot be mutated through the values that it returns', () => {
  const action = { bid: 'low' };
  const match = Match.start(bids).play(action, 0);
  action.bid = 'high';
  for (const part of [
    match.state.bids,
    match.view(0).points,
    match.events,
    match.active,
    match.names,
    match.options,
  ]) {
    expect(Object.isFrozen(part)).toBe(true);
  }
  match.actions(1).pop();
  match.toRecord().steps[0].action.bid = 'high';
  expect(match.actions(1)).toHaveLength(2);
  expect(match.undo().redo().state.bids).toEqual(['low', null]);
});

describe.each([Match, Runner])('$name', (MatchClass) => {
  test.each([
    [(match) => match.play('boom'), 'too-early'],
    [(match) => match.play('ten'), 'bad-action'],
    [(match) => match.play('one', 1), 'not-your-turn'],
    [(match) => match.play('one', 7), 'no-such-seat'],
    [(match) => match.tick(['one']), 'bad-inputs'],
  ])('an illegal action throws its code and changes nothing: %#', (attempt, code) => {
    const match = MatchClass.start(race);
    expect(() => attempt(match)).toThrow(IllegalAction);
    expect(() => attempt(match)).toThrow(expect.objectContaining({ code }));
    expect([match.step, match.play('one').state.total]).toEqual([0, 1]);
  });

  test('a rule that throws during a step leaves the match usable', () => {
    const match = MatchClass.start(race).play('one');
    expect(() => match.play('boom')).toThrow('a bug in the rules');
    expect([match.state.total, match.play('two').state.total]).toEqual([1, 3]);
  });

  test('it ends with ranks, scores and winners, and then takes no action', () => {
    const over = MatchClass.start(race, { options: { target: 3 } })
      .play('one')
      .play('two');
    expect(over.outcome).toEqual({ ranks: [2, 1], scores: [0, 3], winners: [1], reason: 'reached' });
    expect([over.active, over.actions()]).toEqual([[], []]);
    expect(() => over.play('one')).toThrow(expect.objectContaining({ code: 'match-over' }));
  });

  test('any mix of play, undo, redo and at agrees with a plain list of totals', async () => {
    const command = fc.oneof(fc.constantFrom('one', 'two', 'undo', 'redo', 'many'), fc.nat());
    await fc.assert(
      fc.property(fc.array(command, { maxLength: 40 }), (commands) => {
        let match = MatchClass.start(race, longMatchSettings);
        let totals = [0];
        let step = 0;
        const play = (action) => {
          totals = [...totals.slice(0, step + 1), totals[step] + (action === 'one' ? 1 : 2)];
          step++;
          match = match.play(action);
        };
        for (const next of commands) {
          if (next === 'undo') [match, step] = [match.undo(), Math.max(0, step - 1)];
          else if (next === 'redo') [match, step] = [match.redo(), Math.min(totals.length - 1, step + 1)];
          else if (next === 'many') for (let count = 0; count < 50; count++) play('two');
          else if (typeof next === 'string') play(next);
          else [match, step] = [match.at(next % totals.length), next % totals.length];
          expect([match.step, match.length, match.state.total]).toEqual([
            step,
            totals.length - 1,
            totals[step],
          ]);
          expect(match.events.map(({ total }) => total)).toEqual(step === 0 ? [] : [totals[step]]);
        }
      }),
    );
  });
});

test('branches from the past leave every earlier match unchanged', async () => {
  await fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(), fc.constantFrom('one', 'die')), { maxLength: 80 }), (plays) => {
      const matches = [Match.start(race, longMatchSettings)];
      const totals = [0];
      for (const [from, action] of plays) {
        matches.push(matches[from % matches.length].play(action));
        totals.push(matches.at(-1).view().total);
      }
      expect(matches.map((match) => match.state.total)).toEqual(totals);
    }),
  );
});

test('the same play on the same match draws the same result', () => {
  const start = Match.start(race, { ...longMatchSettings, random: scripted([5, 0]) });
  expect([start.play('die'), start.play('die')].map(({ state }) => state.total)).toEqual([6, 6]);
  const both = start.play('die').play('die');
  expect(both.state.total).toBe(7);
  expect(() => both.play('die')).toThrow(expect.objectContaining({ code: 'out-of-draws' }));
  expect(both.undo().play('die').state.total).toBe(7);
});

test('seeking backwards in a long match replays only from a nearby checkpoint', () => {
  let plays = 0;
  const counting = defineGame({
    id: 'counting',
    seats: 1,
    rules: {
      setup: () => ({ count: 0 }),
      active: () => 0,
      actions: () => [1],
      play: (state) => [plays++, state.count++],
      outcome: () => undefined,
    },
  });
  let match = Match.start(counting);
  for (let step = 0; step < 20_000; step++) match = match.play(1);
  expect(plays).toBe(20_000);
  expect(match.undo().state.count).toBe(19_999);
  plays = 0;
  expect([match.at(12_345).state.count, match.at(99).state.count]).toEqual([12_345, 99]);
  expect(plays).toBeLessThan(100);
});

test('simultaneous turns can be played one by one or as a tick', () => {
  const start = Match.start(bids, { random: seeded(1) });
  const [low, high] = start.actions(0);
  expect(() => start.play(low)).toThrow(expect.objectContaining({ code: 'seat-needed' }));
  expect(start.tick([low, high]).state).toEqual(start.play(high, 1).play(low).state);
  expect(start.play(low, 0).eventsFor(1)).toEqual([]);
  expect(start.play(low, 0).eventsFor(0)).toEqual([{ sealed: 'low' }]);
});

test('a real-time tick accepts missing inputs, and a single seat can use play', () => {
  expect(Match.start(drift).tick(['left', null]).tick().state.places).toEqual([-2, 2]);
  expect(Match.start(drift, { seats: 1 }).play('left').lastStep).toEqual({ inputs: ['left'] });
  expect(() => Match.start(drift).play('left')).toThrow(expect.objectContaining({ code: 'tick-needed' }));
});

test('a rule that retains and mutates its inputs does not change the log', () => {
  const tick = (state, inputs) => {
    state.headings.fill('right');
    state.headings = inputs;
  };
  const retainingGame = { ...drift, rules: (...args) => ({ ...drift.rules(...args), tick }) };
  const { steps } = Match.start(retainingGame).tick(['left', null]).tick().toRecord();
  expect(steps).toEqual([{ inputs: ['left', null] }, { inputs: [null, null] }]);
});

test('a forfeit ends the match unless the game lets the others play on', () => {
  expect(Match.start(bids).forfeit(0, 'timeout').outcome).toMatchObject({ winners: [1], reason: 'timeout' });
  const three = Match.start(race, { seats: 3 }).forfeit(0);
  expect([three.outcome, three.active]).toEqual([undefined, [1]]);
  expect(three.forfeit(2).outcome).toMatchObject({ winners: [1], reason: 'resigned' });
  expect(three.stop().outcome).toMatchObject({ winners: [], ranks: [1, 1, 1] });
});

test.each([
  [{ options: { target: 0 } }, /target: /],
  [{ options: { goal: 3 } }, /goal/],
  [{ seats: 5 }, /1 to 4 seats here, not 5/],
  [{ seats: 1.5 }, /whole number/],
  [{ seats: 1, names: ['A', 'B'] }, /2 names for 1 seats/],
])('bad settings name the cause: %j', (settings, message) => {
  expect(() => Match.start(race, settings)).toThrow(message);
});

test('matches under equal options share their rules', () => {
  expect(Match.start(race, { options: { target: 10 } }).ruleset).toBe(Match.start(race).ruleset);
});

test('an observer that throws affects neither the match nor the other observers', () => {
  const consoleError = vi.spyOn(console, 'error').mockImplementation(() => {});
  const lines = [];
  const throwingObserver = () => {
    throw new Error('a bad observer');
  };
  const runner = Runner.start(race, { observers: [throwingObserver] });
  const stop = runner.observe(consoleLogger((line) => lines.push(line)));
  runner.play('one').undo().redo();
  stop();
  runner.play('one');
  expect(lines).toEqual(['[race 1] {"seat":0,"total":1}']);
  expect([runner.step, consoleError.mock.calls.length]).toEqual([2, 2]);
  consoleError.mockRestore();
});

test.each([{ ranks: [1] }, { ranks: [1, Number.NaN] }, { winners: [2] }])(
  'the outcome %j is rejected as invalid',
  (result) => {
    const broken = { ...bids, rules: { ...bids.rules, outcome: () => ({ ...result, reason: 'done' }) } };
    expect(() => Match.start(broken)).toThrow('a rank and a score for each seat');
  },
);

test.each([
  ['with no forfeit rule', bids, 2, [[0, 1]], [1, 1], []],
  ['when the first of them already ends the match', race, 2, [[0, 1]], [1, 1], []],
  ['when another seat is left', race, 3, [[2, 0]], [2, 1, 2], [1]],
  ['when play goes on after them', ladders, 4, [[0, 1], 2], [3, 3, 2, 1], [3]],
])('seats that forfeit together share a rank %s', (_case, game, seats, forfeits, ranks, winners) => {
  const match = forfeits.reduce(
    (before, seat) => before.forfeit(seat, 'timeout'),
    Match.start(game, { seats }),
  );
  expect(match.outcome).toMatchObject({ ranks, winners });
  expect(Match.fromRecord(game, JSON.parse(JSON.stringify(match.toRecord()))).outcome).toEqual(match.outcome);
  const resumed = Simulation.start(match.ruleset, {}, match.toRecord().setupDraws);
  expect(
    match.toRecord().steps.reduce((simulation, step) => simulation.apply(step) && simulation.fork(), resumed)
      .outcome,
  ).toEqual(match.outcome);
});

test('with a schema and a check, an action must still be listed, unless the game opts out', () => {
  expect(() => Match.start(defineHand()).play('QS')).toThrow('Not the queen.');
  expect(() => Match.start(defineHand()).play('AS')).toThrow(
    expect.objectContaining({ code: 'illegal-action' }),
  );
  expect(Match.start(defineHand({ enforceActionList: false })).play('AS').step).toBe(1);
  expect(() => defineHand({ enforceActionList: false, action: undefined })).toThrow(
    'needs an "action" schema',
  );
});
