import { expect, test, vi } from 'vitest';
import { WAIT_OPTIONS } from '../support/cli.ts';
import { drift, race } from '../support/games.ts';
import { connectClient, startServer, waitUntil } from '../support/server.ts';
import { createManualTime, createSharedTable, getMetric, startServerWithTable } from './support.ts';

const DAY = 86_400_000;
const clock = { initialMs: 60_000, incrementMs: 2000 };

/** The remaining time according to the server. The client counts down in real time, so round it off. */
async function secondsLeft(url, id) {
  const table = await (await connectClient(url)).watch(id);
  return [0, 1].map((seat) => Math.ceil(table.timeLeftMs(seat) / 1000));
}

test('a clock charges the mover, adds the increment, and logs a timeout as a step', async () => {
  const time = createManualTime();
  const { url, tables } = await startServerWithTable(race, { clock }, { time });
  time.advance(10_000);
  await tables[0].play('one');
  time.advance(5000);
  expect(await secondsLeft(url, tables[0].id)).toEqual([52, 55]);
  time.advance(55_000);
  expect((await waitUntil(tables[0], ({ outcome }) => outcome)).outcome).toMatchObject({
    winners: [0],
    reason: 'timeout',
  });
  expect((await tables[0].record()).steps).toEqual([
    { seat: 0, action: 'one' },
    { forfeit: 1, reason: 'timeout' },
  ]);
});

test('time per move resets each turn', async () => {
  const time = createManualTime();
  const { tables } = await startServerWithTable(race, { clock: { perMoveMs: 5000 } }, { time });
  for (const seat of [0, 1, 0]) {
    time.advance(4900);
    await tables[seat].play('one');
  }
  time.advance(5000);
  await expect(tables[1].play('one')).rejects.toMatchObject({ code: 'match-over' });
});

test('a takeback restores the clocks', async () => {
  const time = createManualTime();
  const { url, tables } = await startServerWithTable(race, { clock }, { time });
  for (const seat of [0, 1, 0]) {
    time.advance(7000);
    await tables[seat].play('one');
  }
  time.advance(3000);
  await tables[1].offerTakeback();
  await tables[0].offerTakeback();
  expect(await secondsLeft(url, tables[0].id)).toEqual([55, 60]);
});

test('downtime is charged to nobody', async () => {
  const time = createManualTime();
  const { url, data, port, close, tables } = await startServerWithTable(race, { clock }, { time });
  time.advance(20_000);
  await close();
  time.advance(DAY);
  await startServer({ games: [race], data, port, time });
  expect(await secondsLeft(url, tables[0].id)).toEqual([40, 60]);
});

test('an idle match is evicted, and is reloaded when its clock runs out', async () => {
  const time = createManualTime();
  const { url, clients, tables } = await startServerWithTable(race, { clock: { perMoveMs: DAY } }, { time });
  for (const client of clients) client.close();
  await expect.poll(() => getMetric(url, 'connections'), { timeout: 20_000 }).toBe(0);
  time.advance(61_000);
  await expect.poll(() => getMetric(url, 'tables_in_memory'), { timeout: 20_000 }).toBe(0);
  const outcome = async () => {
    time.advance(DAY / 2);
    return (await (await fetch(`${url}/api/matches/${tables[0].id}/record`)).json()).outcome?.reason;
  };
  await expect.poll(outcome, { timeout: 20_000 }).toBe('timeout');
});

test('a match of turns is evicted with its last viewer, and stays for idleMs once it has been reloaded', async () => {
  const { url, clients, tables } = await startServerWithTable(race, {}, { time: createManualTime() });
  await tables[0].play('two');
  for (const client of clients) client.close();
  await expect.poll(() => getMetric(url, 'tables_in_memory'), { timeout: 20_000 }).toBe(0);
  const reconnected = await connectClient(url, { token: clients[1].token });
  await reconnected.peek(tables[0].id);
  expect(await getMetric(url, 'tables_in_memory')).toBe(1);
  const table = await reconnected.join(tables[0].id);
  await table.play('one');
  expect(table.view.total).toBe(3);
});

test('someone who leaves forfeits after the reconnect timeout, and the others play on', async () => {
  const time = createManualTime();
  const { url } = await startServer({ games: [race], time });
  const clients = await Promise.all([0, 1, 2].map(() => connectClient(url)));
  const tables = await createSharedTable(clients, race);
  clients[0].close();
  await waitUntil(tables[1], ({ players }) => players[0].forfeitsInMs === 60_000);
  time.advance(60_000);
  await tables[1].play('one');
  expect((await tables[1].record()).steps[0]).toEqual({ forfeit: 0, reason: 'left' });
});

test('someone who returns within the reconnect timeout has the seat back', async () => {
  const time = createManualTime();
  const { url, clients, tables } = await startServerWithTable(race, {}, { time });
  clients[0].close();
  await waitUntil(tables[1], ({ players }) => !players[0].present);
  time.advance(59_000);
  const reconnected = await (await connectClient(url, { token: clients[0].token })).join(tables[1].id);
  time.advance(59_000);
  await reconnected.play('one');
  expect(reconnected.outcome).toBeUndefined();
});

test('a match that everyone left is ended after a week, and rates nobody', async () => {
  const time = createManualTime();
  const { url, clients, tables } = await startServerWithTable(race, {}, { time });
  for (const client of clients) client.close();
  await expect.poll(() => getMetric(url, 'connections'), { timeout: 20_000 }).toBe(0);
  time.advance(7 * DAY);
  const reconnected = await connectClient(url, { token: clients[0].token });
  expect((await reconnected.watch(tables[0].id)).outcome).toMatchObject({ winners: [], reason: 'abandoned' });
  expect((await reconnected.profile()).ratings).toEqual([]);
});

test('a restart does not treat a live match as abandoned, however short that limit is', async () => {
  const settings = { time: createManualTime(), limits: { abandonedMs: 600_000 } };
  const { data, port, close, tables } = await startServerWithTable(race, {}, settings);
  for (const seat of [0, 1, 0]) {
    settings.time.advance(300_000);
    await tables[seat].play('one');
  }
  await close();
  await startServer({ games: [race], data, port, ...settings });
  await tables[1].play('one');
  expect([tables[1].step, tables[1].outcome]).toEqual([4, undefined]);
});

test('ticks keep to their grid however late each one runs', async () => {
  const time = createManualTime();
  const { tables } = await startServerWithTable(drift, {}, { time });
  expect(tables[1].info.countdownMs).toBe(3000);
  time.advance(3000);
  for (let pass = 0; pass < 100; pass++) time.advance(73);
  await waitUntil(tables[0], ({ step }) => step >= 147);
  await tables[0].resign();
  expect((await tables[0].record()).steps.filter(({ inputs }) => inputs)).toHaveLength(1 + 7300 / 50);
});

test('real-time inputs keep their order, wait for their tick, and resolve when applied', async () => {
  const time = createManualTime();
  const { clients, tables } = await startServerWithTable(drift, {}, { time });
  const plays = [
    tables[0].play('right'),
    tables[0].play('left'),
    tables[0].play('right'),
    tables[1].play('left', { step: 3 }),
  ];
  expect(tables[0].predict(2).places).toEqual([0, 2]);
  await Promise.all(clients.map((client) => client.games()));
  for (const ms of [3000, 50, 50]) time.advance(ms);
  await Promise.all(plays);
  expect((await tables[0].record()).steps.map(({ inputs }) => inputs)).toEqual([
    ['left', null],
    ['right', null],
    [null, 'left'],
  ]);
});

test('after a restart a real-time match resumes with a countdown', async () => {
  const time = createManualTime();
  const { data, port, close, tables } = await startServerWithTable(drift, {}, { time });
  time.advance(3000);
  await waitUntil(tables[0], ({ step }) => step === 1);
  await close();
  const onChange = vi.fn();
  tables[0].on('change', onChange);
  await startServer({ games: [drift], data, port, time });
  await vi.waitFor(() => expect(onChange).toHaveBeenCalled(), WAIT_OPTIONS);
  expect([tables[0].step, tables[0].info.countdownMs]).toEqual([1, 3000]);
  time.advance(3000);
  await waitUntil(tables[0], ({ step }) => step === 2);
});

test('a real-time game that keeps throwing is stopped, and the others tick on', async () => {
  const tick = () => {
    throw new Error('a bug in the tick');
  };
  const broken = { ...drift, id: 'broken', rules: (...given) => ({ ...drift.rules(...given), tick }) };
  const time = createManualTime();
  const { url } = await startServer({ games: [drift, broken], time });
  const client = await connectClient(url);
  const [sound, failing] = await Promise.all(
    ['drift', 'broken'].map((id) => client.create(id, { seats: 1 })),
  );
  for (const ms of [3000, 1000, 1000]) time.advance(ms);
  expect((await waitUntil(failing, ({ outcome }) => outcome)).outcome.reason).toBe('game-error');
  await waitUntil(sound, ({ step }) => step === 3);
});

test('a match that one player never saw rates nobody', async () => {
  const time = createManualTime();
  const { url } = await startServer({ games: [race], time });
  const [host, joiner] = await Promise.all([connectClient(url), connectClient(url)]);
  const { id } = await host.create(race);
  host.close();
  await expect.poll(() => getMetric(url, 'connections'), { timeout: 20_000 }).toBe(1);
  const table = await joiner.join(id);
  time.advance(60_000);
  expect((await waitUntil(table, ({ outcome }) => outcome)).outcome.reason).toBe('left');
  expect((await joiner.profile()).ratings).toEqual([]);
});

test('an offer of a rematch is withdrawn when its player leaves', async () => {
  const { clients, tables } = await startServerWithTable(race);
  await tables[0].resign();
  tables[0].rematch().catch(() => {});
  await waitUntil(tables[1], ({ info }) => info.offers.rematch);
  clients[0].close();
  await waitUntil(tables[1], ({ info }) => !info.offers.rematch);
});

test('under a clock of days, absence is not a forfeit', async () => {
  const time = createManualTime();
  const { url, clients, tables } = await startServerWithTable(race, { clock: { perMoveMs: DAY } }, { time });
  clients[0].close();
  await waitUntil(tables[1], ({ players }) => !players[0].present);
  time.advance(DAY / 2);
  await (await (await connectClient(url, { token: clients[0].token })).join(tables[1].id)).play('one');
});
