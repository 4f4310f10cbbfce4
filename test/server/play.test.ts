import { Match } from 'gridplay';
import { jungle } from 'gridplay/jungle';
import { ladders } from 'gridplay/ladders';
import { snake } from 'gridplay/snake';
import { describe, expect, test } from 'vitest';
import { bids, race } from '../support/games.ts';
import { connectClient, startServer, waitUntil } from '../support/server.ts';
import { connectRawClient, getMetric, startServerWithTable } from './support.ts';

describe.each([
  ['run the rules', [ladders, jungle, snake]],
  ['are sent views', []],
])('clients that %s', (_mode, games) => {
  test.each([ladders, jungle, snake])('play $id to its end while a third watches', async (game) => {
    const { url } = await startServer({ games: [game], limits: { countdownMs: 0 } });
    const [red, blue, green] = await Promise.all(
      ['Red', 'Blue', 'Green'].map((name) => connectClient(url, { name, games })),
    );
    const first = await red.create(game.id, { seats: 2 });
    expect([first.status, first.seat, first.active, first.actions]).toEqual(['waiting', 0, [], []]);
    const watched = await green.watch(first.id);
    const tables = [first, await blue.join(first.id)];
    await waitUntil(first, ({ status }) => status === 'playing');
    while (!first.outcome && game !== snake) {
      const table = await waitUntil(tables[first.active[0]], ({ step }) => step === first.step);
      await table.play(table.actions[(table.step * 7) % table.actions.length]);
      await waitUntil(first, ({ step }) => step === table.step);
    }
    await Promise.all([...tables, watched].map((table) => waitUntil(table, ({ outcome }) => outcome)));

    const replayed = Match.fromRecord(
      game,
      await (await fetch(`${url}/api/matches/${first.id}/record`)).json(),
    );
    expect(replayed.names).toEqual(['Red', 'Blue']);
    for (const table of [...tables, watched]) {
      expect(table.step).toBe(replayed.step);
      expect(table.view).toEqual(replayed.view(table.seat));
      expect(table.events).toEqual(replayed.events);
      expect(table.outcome).toEqual(replayed.outcome);
    }
    expect(watched.seat).toBeUndefined();
  });
});

test('a refusal carries its code and reason, and changes nothing', async () => {
  const { tables } = await startServerWithTable(race);
  await expect(tables[0].play('boom')).rejects.toMatchObject({ code: 'too-early', message: 'Not yet.' });
  await expect(tables[0].play('three')).rejects.toMatchObject({ code: 'bad-action' });
  await expect(tables[1].play('one')).rejects.toMatchObject({ code: 'not-your-turn' });
  await tables[0].play('two');
  expect([tables[0].step, tables[0].view.total, tables[0].events]).toEqual([1, 2, [{ seat: 0, total: 2 }]]);
});

test('nobody can act for another seat', async () => {
  const { url, tables } = await startServerWithTable(race);
  const stranger = await connectClient(url);
  const watched = await stranger.watch(tables[0].id);
  await expect(watched.play('one')).rejects.toMatchObject({ code: 'not-seated' });
  await expect(watched.resign()).rejects.toMatchObject({ code: 'not-seated' });
  await expect(stranger.join(watched.id)).rejects.toMatchObject({ code: 'table-full' });
  const raw = await connectRawClient(url);
  await raw.request('watch', { table: watched.id });
  expect(await raw.request('play', { table: watched.id, action: 'one', seat: 0 })).toMatchObject({
    code: 'bad-request',
  });
  expect((await watched.record()).steps).toEqual([]);
});

test('a resent action is applied once, and another for a turn that has passed is stale', async () => {
  const { url, clients, tables } = await startServerWithTable(race);
  const raw = await connectRawClient(url, { token: clients[0].token });
  const { seq } = (await raw.request('join', { table: tables[0].id })).result;
  const request = { table: tables[0].id, action: 'one', seen: seq };
  const answers = await Promise.all([raw.request('play', request), raw.request('play', request)]);
  await tables[1].play('two');
  answers.push(await raw.request('play', request));
  expect(answers.map(({ type }) => type)).toEqual(['reply', 'reply', 'reply']);
  expect(await raw.request('play', { ...request, action: 'two' })).toMatchObject({ code: 'stale' });
  expect((await tables[0].record()).steps).toHaveLength(2);
});

test('actions sent without waiting are played in order', async () => {
  const { url } = await startServer({ games: [race] });
  const table = await (await connectClient(url)).create(race, { seats: 1 });
  await Promise.all(['one', 'one', 'two', 'one'].map((action) => table.play(action)));
  expect((await table.record()).steps.map(({ action }) => action)).toEqual(['one', 'one', 'two', 'one']);
});

test('two seats that act at the same moment are both applied', async () => {
  const { tables } = await startServerWithTable(bids);
  for (let round = 0; round < 3; round++) {
    await Promise.all(tables.map((table) => waitUntil(table, ({ view }) => view.round === round)));
    await Promise.all(tables.map((table) => table.play({ bid: 'high' })));
  }
  expect((await waitUntil(tables[0], ({ outcome }) => outcome)).outcome.winners).toEqual([0]);
});

test('the same token has the same seat again', async () => {
  const { url, clients, tables } = await startServerWithTable(race);
  await tables[0].play('one');
  clients[1].close();
  const rejoined = await (await connectClient(url, { token: clients[1].token })).join(tables[0].id);
  expect([rejoined.seat, rejoined.step, rejoined.actions]).toEqual([1, 1, ['one', 'two', 'die']]);
  await rejoined.play('one');
});

test('a rule that throws loses that step and harms nothing else', async () => {
  const { url, tables, logs } = await startServerWithTable(race);
  const other = await (await connectClient(url)).create(race, { seats: 1 });
  await tables[0].play('one');
  await expect(tables[1].play('boom')).rejects.toMatchObject({ code: 'game-error' });
  await Promise.all([tables[1].play('two'), other.play('one')]);
  expect((await (await connectClient(url)).watch(tables[0].id)).view.total).toBe(3);
  expect(JSON.stringify(logs)).toContain('a bug in the rules');
});

test('a client whose rules disagree with the server falls back to views', async () => {
  const { url, tables } = await startServerWithTable(race);
  const rules = (...given) => ({
    ...race.rules(...given),
    check: () => ({ code: 'never', message: 'Never.' }),
  });
  const watched = await (await connectClient(url, { games: [{ ...race, rules }] })).watch(tables[0].id);
  await tables[0].play('two');
  expect((await waitUntil(watched, ({ step }) => step === 1)).view.total).toBe(2);
});

test('a move costs a viewer a few bytes', async () => {
  const { url, tables } = await startServerWithTable(ladders);
  const raw = await connectRawClient(url);
  await raw.request('watch', { table: tables[0].id, rules: { ladders: ladders.version } });
  await tables[0].play('roll');
  await raw.request('ping');
  const [draw] = tables[0].lastStep.draws;
  expect([...Buffer.from(raw.texts.at(-2))]).toEqual([0xc2, 0x80, 0, draw]);
});

test('every play settles: after leaving, after a disagreement of rules, and when JSON cannot carry it', async () => {
  const { url } = await startServer({ games: [race] });
  const rules = (...given) => ({
    ...race.rules(...given),
    check: () => ({ code: 'never', message: 'Never.' }),
  });
  const client = await connectClient(url);
  const table = await client.create({ ...race, rules }, { seats: 1 });
  await expect(table.play(1n)).rejects.toThrow('BigInt');
  await Promise.all([table.play('one'), table.play('two')]);
  expect(table.view.total).toBe(3);
  const last = expect(table.play('one')).rejects.toMatchObject({ code: 'left' });
  table.leave();
  await last;
});

test('a table opened without its rules stays the same object once it has them', async () => {
  const { url } = await startServer({ games: [race] });
  const client = await connectClient(url);
  const table = await client.create('race', { seats: 1 });
  expect(await client.watch(table.id, race)).toBe(table);
  await table.play('two');
  expect(table.lastStep).toEqual({ seat: 0, action: 'two' });
});

test('a client that never leaves its finished tables does not ask for them all after a restart', async () => {
  const { url, data, port, close } = await startServer({ games: [race], rateLimits: false });
  const client = await connectClient(url);
  const live = await client.create(race, { seats: 1 });
  for (let round = 0; round < 10; round++) {
    await Promise.all(
      Array.from({ length: 20 }, async () => (await client.create(race, { seats: 1 })).resign()),
    );
  }
  await close();
  await startServer({ games: [race], data, port });
  await live.play('one');
  await client.games();
  expect(await getMetric(url, 'tables_in_memory')).toBeLessThan(80);
});
