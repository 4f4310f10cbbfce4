import { defineGame, IllegalAction, Match } from 'gridplay';
import { createMatchController } from 'gridplay/local';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { bids, drift, race } from '../support/games.ts';

const CLOCK = { initialMs: 10_000, incrementMs: 1000 };
const BOTS = [null, 'random'];

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const advanceTime = (ms) => vi.advanceTimersByTimeAsync(ms);
const getTimes = (controller) => controller.bots.map((_, seat) => controller.getRemainingMs(seat));
const getSteps = (controller) => controller.match.toRecord().steps;

/** An executor whose requests the test settles. */
function createManualExecutor() {
  const requests = [];
  const choose = (_game, request) =>
    new Promise((resolve, reject) => requests.push({ ...request, resolve, reject }));
  return { requests, choose };
}

describe('clocks', () => {
  test('only the active seat is charged, a move earns the increment, and zero forfeits', () => {
    const controller = createMatchController(race, { clock: CLOCK });
    const onChange = vi.fn();
    controller.on('change', onChange);
    vi.advanceTimersByTime(3000);
    controller.play('one');
    vi.advanceTimersByTime(9999);
    expect(getTimes(controller)).toEqual([8000, 1]);
    vi.advanceTimersByTime(1);
    expect(controller.match.outcome).toMatchObject({ winners: [0], reason: 'timeout' });
    expect(onChange.mock.calls.map(([match]) => match.step)).toEqual([1, 2]);
    expect(getTimes(controller)).toEqual([8000, 0]);
    expect(vi.getTimerCount()).toBe(0);
  });

  test('seats that run out at the same instant forfeit together', () => {
    const controller = createMatchController(bids, { clock: { perMoveMs: 500 } });
    vi.advanceTimersByTime(500);
    expect(getSteps(controller)).toEqual([{ forfeit: [0, 1], reason: 'timeout' }]);
    expect(controller.match.outcome.winners).toEqual([]);
  });

  test('a late move is refused before the timer fires, and is not played for the next seat', () => {
    const controller = createMatchController(race, { seats: 3, clock: CLOCK });
    vi.clearAllTimers();
    vi.advanceTimersByTime(10_001);
    expect(() => controller.play('one')).toThrow('not your turn');
    expect(getSteps(controller)).toEqual([{ forfeit: 0, reason: 'timeout' }]);
  });

  test('a paused or closed controller charges nobody and has no timer', () => {
    const controller = createMatchController(race, { clock: CLOCK });
    vi.advanceTimersByTime(1000);
    controller.pause();
    expect(vi.getTimerCount()).toBe(0);
    vi.advanceTimersByTime(60_000);
    controller.play('one');
    vi.advanceTimersByTime(60_000);
    controller.resume();
    vi.advanceTimersByTime(2000);
    controller.close();
    expect(vi.getTimerCount()).toBe(0);
    vi.advanceTimersByTime(60_000);
    expect(getTimes(controller)).toEqual([10_000, 8000]);
    expect(() => controller.play('one')).toThrow('closed');
  });

  test('undo and redo restore the times, also after a save', () => {
    const first = createMatchController(race, { clock: CLOCK });
    for (const ms of [3000, 4000]) {
      vi.advanceTimersByTime(ms);
      first.play('one');
    }
    vi.advanceTimersByTime(500);
    first.close();
    const { record, clockState } = JSON.parse(
      JSON.stringify({ record: first.match.toRecord(), clockState: first.getClockState() }),
    );
    const controller = createMatchController(race, {
      match: Match.fromRecord(race, record),
      clock: CLOCK,
      clockState,
    });
    expect(getTimes(controller)).toEqual([7500, 7000]);
    controller.undo();
    expect(getTimes(controller)).toEqual([8000, 10_000]);
    controller.redo();
    expect(getTimes(controller)).toEqual([8000, 7000]);
    controller.update((match) => match.at(0).play('two').play('two').play('two'));
    expect(getTimes(controller)).toEqual([12_000, 11_000]);
  });

  test('a clock beyond the range of setTimeout does not expire early', () => {
    const controller = createMatchController(race, { clock: { initialMs: 2 ** 32 } });
    vi.advanceTimersByTime(2 ** 32 - 1);
    expect(controller.match.outcome).toBeUndefined();
    vi.advanceTimersByTime(1);
    expect(controller.match.outcome.reason).toBe('timeout');
  });
});

describe('bots', () => {
  test('bots play a match to its end in this thread', async () => {
    vi.useRealTimers();
    const controller = createMatchController(race, { bots: ['random', 'random', 'random'] });
    await controller.waitUntilIdle();
    expect(controller.match).toMatchObject({ seats: 3, outcome: { reason: 'reached' } });
  });

  test('undo goes back past a reply, and redo restores it without asking again', async () => {
    const botExecutor = createManualExecutor();
    const controller = createMatchController(race, { bots: BOTS, botExecutor });
    controller.play('one');
    expect(() => controller.play('one')).toThrow('not your turn');
    expect(() => controller.play('one', 1)).toThrow('not your turn');
    await advanceTime(0);
    botExecutor.requests[0].resolve('two');
    await advanceTime(0);
    expect([controller.undo(), controller.match.step, controller.undo()]).toEqual([true, 0, false]);
    expect([controller.redo(), controller.match.step, controller.redo()]).toEqual([true, 2, false]);
    await advanceTime(0);
    expect(botExecutor.requests).toHaveLength(1);
  });

  test.each([
    ['throws', ({ reject }) => reject(new RangeError('a bug')), RangeError],
    ['plays illegally', ({ resolve }) => resolve('seven'), IllegalAction],
    ['returns nothing', ({ resolve }) => resolve(), IllegalAction],
  ])('a bot that %s forfeits, and its error is available', async (_, settle, errorClass) => {
    const botExecutor = createManualExecutor();
    const controller = createMatchController(race, { bots: BOTS, botExecutor });
    controller.play('one');
    await advanceTime(0);
    settle(botExecutor.requests[0]);
    await advanceTime(0);
    expect(controller.match.outcome).toMatchObject({ winners: [0], reason: 'bot-failed' });
    expect(controller.getBotError(1)).toBeInstanceOf(errorClass);
    controller.undo();
    controller.play('two');
    controller.stop();
    expect(controller.getBotError(1)).toBeUndefined();
  });

  test.each(['undo', 'pause', 'close'])('an action or an error after %s is dropped', async (method) => {
    for (const settle of ['resolve', 'reject']) {
      const botExecutor = createManualExecutor();
      const controller = createMatchController(race, { bots: BOTS, botExecutor });
      controller.play('one');
      await advanceTime(0);
      controller[method]();
      const { match } = controller;
      botExecutor.requests[0][settle]('two');
      await advanceTime(1000);
      expect(controller.match).toBe(match);
      expect(vi.getTimerCount()).toBe(0);
    }
  });

  test("a bot's delays and budget respect its clock, and a bot that hangs times out", async () => {
    const botExecutor = createManualExecutor();
    const controller = createMatchController(race, {
      bots: ['random', null],
      botExecutor,
      botBudget: { nodes: 1e9 },
      beforeBotTurn: () => new Promise(() => {}),
      clock: { initialMs: 2000 },
    });
    await advanceTime(100);
    expect(botExecutor.requests[0].budget).toEqual({ ms: 95, nodes: 1e9 });
    await advanceTime(1900);
    expect(controller.match.outcome).toMatchObject({ winners: [1], reason: 'timeout' });
  });

  test("a rule that throws in a bot's turn pauses the match, and is no forfeit", async () => {
    const controller = createMatchController(race, {
      bots: BOTS,
      botExecutor: { choose: async () => 'boom' },
    });
    const onError = vi.fn();
    controller.on('error', onError);
    controller.play('one');
    await advanceTime(0);
    expect(onError.mock.calls).toEqual([[new Error('a bug in the rules')]]);
    expect([controller.isPaused, controller.match.step]).toEqual([true, 1]);
  });
});

describe('real time', () => {
  test('after the countdown each queued input gets a tick, at the given speed', () => {
    const controller = createMatchController(drift, {
      seats: 1,
      options: { ticks: 3 },
      countdownMs: 3000,
      speed: 2,
    });
    controller.play('left');
    controller.play('right');
    expect(() => controller.play('up')).toThrow('"up" is not an action');
    vi.advanceTimersByTime(1000);
    expect([controller.countdownMs, controller.isTicking]).toEqual([2000, false]);
    expect(controller.predictTick().view().places).toEqual([-1]);
    vi.advanceTimersByTime(2000 + 3 * 25);
    expect(getSteps(controller).map(({ inputs }) => inputs[0])).toEqual(['left', 'right', null]);
    expect(vi.getTimerCount()).toBe(0);
  });

  test('a tick waits for a slow bot, no burst follows, and undo pauses', async () => {
    const botExecutor = createManualExecutor();
    const controller = createMatchController(drift, { bots: BOTS, botExecutor });
    await advanceTime(1000);
    expect([controller.match.step, botExecutor.requests[0].budget.ms]).toEqual([0, 25]);
    botExecutor.choose = async () => 'right';
    botExecutor.requests[0].resolve('left');
    await advanceTime(99);
    expect(getSteps(controller).map(({ inputs }) => inputs[1])).toEqual(['left', 'right']);
    controller.undo();
    await advanceTime(1000);
    expect([controller.isPaused, controller.match.step]).toEqual([true, 1]);
  });

  test('manual ticks wait for the caller, and bots that fail in one tick forfeit together', async () => {
    const botExecutor = { choose: async (_game, { checkpoint }) => (checkpoint.step === 0 ? 'left' : 'up') };
    const controller = createMatchController(drift, {
      bots: [...BOTS, 'random'],
      botExecutor,
      manualTicks: true,
    });
    expect(vi.getTimerCount()).toBe(0);
    await expect(controller.tick(['up', null, null])).rejects.toThrow(IllegalAction);
    await controller.tick(['right', null, null]);
    await controller.tick();
    expect(getSteps(controller)).toEqual([
      { inputs: ['right', 'left', 'left'] },
      { forfeit: [1, 2], reason: 'bot-failed' },
    ]);
  });

  test('with several humans, play needs a seat, or under manual ticks a tick', () => {
    expect(() => createMatchController(drift).play('left')).toThrow('"seat" is needed while seats 0, 1');
    expect(() => createMatchController(drift, { manualTicks: true }).play('left')).toThrow('use tick()');
  });

  test('a tick neither copies the state nor replays the log', () => {
    const tick = vi.fn();
    const snapshot = vi.fn((state) => state);
    const rules = {
      setup: () => ({}),
      active: () => 0,
      actions: () => ['go'],
      outcome() {},
      tickMs: () => 1,
    };
    const game = defineGame({ id: 'idle', seats: 1, rules: { ...rules, tick, snapshot, restore: snapshot } });
    const controller = createMatchController(game);
    snapshot.mockClear();
    controller.on('step', () => controller.play('go'));
    vi.advanceTimersByTime(500);
    expect([controller.match.step, tick.mock.calls.length, snapshot.mock.calls.length]).toEqual([
      500, 500, 0,
    ]);
  });
});

test.each([
  [{ clock: { initialMs: -1 } }, '"clock.initialMs" must be a number above 0, not -1'],
  [
    { clock: { initialMs: 1, incrementMs: '2' } },
    '"clock.incrementMs" must be a number of at least 0, not "2"',
  ],
  [{ clock: { initialMs: 1, perMoveMs: 1 } }, '"clock" must be { initialMs, incrementMs } or { perMoveMs }'],
  [{ clock: CLOCK, clockState: { remainingMs: [1] } }, '"clockState.remainingMs" must be a list of 2 times'],
  [{ seats: 3, bots: BOTS }, 'for each of 3 seats, not [null,"random"]'],
  [{ bots: [null, 'nobody'] }, 'no bot "nobody"'],
  [{ speed: Number.NaN }, '"speed" must be a number above 0, not NaN'],
  [{ botBudget: { ms: 0 } }, '"botBudget.ms" must be a number above 0, not 0'],
  [{ match: Match.start(bids) }, '"match" must be a Match of "race", not "bids"'],
  [{ match: Match.start(race), seats: 2 }, '"seats" must be omitted when "match" is set, not 2'],
  [{ clock: CLOCK }, '"clock" must be omitted in a real-time game', drift],
])('invalid settings are refused: %#', (settings, message, game = race) => {
  expect(() => createMatchController(game, settings)).toThrow(message);
  expect(vi.getTimerCount()).toBe(0);
});
