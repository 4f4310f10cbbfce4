import { Match } from 'gridplay';
import { jungle } from 'gridplay/jungle';
import { snake } from 'gridplay/snake';
import { expect, test } from 'vitest';
import { bids, race } from '../support/games.ts';
import { connectClient, startServer, waitUntil } from '../support/server.ts';
import { connectRawClient, createGuestTable, getMetric, startServerWithTable } from './support.ts';

test('racing joins never overfill a table or seat someone twice', async () => {
  const { url } = await startServer({ games: [race] });
  const table = await (await connectClient(url)).create(race, { seats: 4 });
  const guests = await Promise.all(Array.from({ length: 8 }, () => connectClient(url)));
  const secondConnections = await Promise.all(guests.map(({ token }) => connectClient(url, { token })));
  const results = await Promise.allSettled(
    [...guests, ...secondConnections].map((client) => client.join(table.id)),
  );
  const seats = results.filter(({ value }) => value).map(({ value }) => value.seat);
  expect(seats.sort()).toEqual([1, 1, 2, 2, 3, 3]);
  expect(new Set(results.map(({ reason }) => reason?.code))).toEqual(new Set([undefined, 'table-full']));
});

test('the host starts with whoever came, and the seats close up', async () => {
  const { url } = await startServer({ games: [race, bids] });
  const [host, early, late] = await Promise.all(
    ['Host', 'Early', 'Late'].map((name) => connectClient(url, { name })),
  );
  await expect((await host.create(bids)).start()).rejects.toMatchObject({ code: 'too-few-players' });
  const table = await host.create(race, { seats: 4 });
  const leavingTable = await early.join(table.id);
  const remainingTable = await late.join(table.id);
  leavingTable.leave();
  await waitUntil(table, ({ players }) => players[2] && !players[1]);
  await expect(remainingTable.start()).rejects.toMatchObject({ code: 'not-host' });
  await table.start();
  await waitUntil(remainingTable, ({ status }) => status === 'playing');
  expect([remainingTable.seat, remainingTable.names]).toEqual([1, ['Host', 'Late']]);
});

test('the public list holds listed tables that someone sits at, and no private one', async () => {
  const { url } = await startServer({ games: [race] });
  const host = await connectClient(url);
  const live = (await createGuestTable(url, race, { listed: true })).tables[0];
  const open = await host.create(race, { listed: true });
  const secret = await host.create(race);
  expect(secret.id).toMatch(/^[0-9a-f]{24}$/);
  expect((await host.tables()).map(({ id, status }) => [id, status])).toEqual([
    [open.id, 'waiting'],
    [live.id, 'playing'],
  ]);
  await open.resign();
  expect(await (await fetch(`${url}/api/tables`)).json()).toMatchObject([{ id: live.id }]);
  await expect((await connectClient(url)).join(open.id)).rejects.toMatchObject({ code: 'table-closed' });
});

test('a bot plays from any seat, in a thread', async () => {
  const { url } = await startServer({ games: [jungle] });
  const client = await connectClient(url);
  await expect(client.create(jungle, { bots: ['cmd:rm'] })).rejects.toMatchObject({ code: 'unknown-bot' });
  const table = await client.create(jungle, { bots: ['beginner'] });
  expect([table.seat, table.players[0].bot, table.info.rated]).toEqual([1, true, false]);
  await waitUntil(table, ({ step }) => step === 1);
  await table.play(table.actions[0]);
  await waitUntil(table, ({ step }) => step === 3);
  await table.offerTakeback();
  expect([table.step, table.active]).toEqual([1, [1]]);
});

test('a bot steers in a real-time match', async () => {
  const { url } = await startServer({ games: [snake], limits: { countdownMs: 0 } });
  const table = await (await connectClient(url)).create(snake, { options: { preset: 'wrap' }, seats: 2 });
  await table.addBot('random');
  await waitUntil(table, ({ lastStep }) => lastStep?.inputs[1]);
  expect(Match.fromRecord(snake, await table.record()).names[1]).toBe('Bot (random)');
});

test('a bot that throws forfeits', async () => {
  const bots = { names: ['broken'], default: 'broken', load: async () => ({}) };
  const { url } = await startServer({ games: [{ ...race, module: 'file:///no/such/module.js', bots }] });
  const table = await (await connectClient(url)).create(race, { bots: ['broken'] });
  expect((await waitUntil(table, ({ outcome }) => outcome)).outcome).toMatchObject({
    winners: [1],
    reason: 'bot-failed',
  });
});

test('a draw needs both, and a declined offer cannot be repeated before the next move', async () => {
  const { tables } = await startServerWithTable(race);
  await tables[0].offerDraw();
  await tables[1].decline('draw');
  await expect(tables[0].offerDraw()).rejects.toMatchObject({ code: 'already-declined' });
  await tables[0].play('one');
  await tables[0].offerDraw();
  await tables[1].play('one');
  expect(tables[1].info.offers).toEqual({});
  await tables[1].offerDraw();
  await tables[0].offerDraw();
  expect(tables[0].outcome).toMatchObject({ winners: [], reason: 'agreed-draw' });
});

test('a takeback goes back to before the requester’s last move, and never across a random draw', async () => {
  const { tables } = await startServerWithTable(race, { options: { target: 99 } });
  for (const [seat, action] of [
    [0, 'die'],
    [1, 'one'],
    [0, 'two'],
  ])
    await tables[seat].play(action);
  await tables[1].offerTakeback();
  await tables[0].offerTakeback();
  await waitUntil(tables[1], ({ step }) => step === 1);
  await expect(tables[0].offerTakeback()).rejects.toMatchObject({ code: 'no-takeback', message: /dice/ });
  await tables[1].play('two');
  expect((await tables[0].record()).steps.map(({ action }) => action)).toEqual(['die', 'two']);
});

test('a rematch swaps the seats at a new table, whose id a stranger does not learn', async () => {
  const { url, tables } = await startServerWithTable(race, { options: { target: 5 } });
  await expect(tables[0].rematch()).rejects.toMatchObject({ code: 'not-over' });
  await tables[0].resign();
  const spectator = await connectRawClient(url);
  await spectator.request('watch', { table: tables[0].id });
  const next = await Promise.all(tables.map((table) => table.rematch()));
  expect(next.map(({ id, seat, status, options }) => [id, seat, status, options])).toEqual([
    [next[0].id, 1, 'playing', { target: 5 }],
    [next[0].id, 0, 'playing', { target: 5 }],
  ]);
  await Promise.all(['watch', 'peek'].map((type) => spectator.request(type, { table: tables[0].id })));
  expect(spectator.texts.join()).not.toContain(next[0].id);
});

test('a declined rematch rejects', async () => {
  const { tables } = await startServerWithTable(race);
  await tables[0].resign();
  const rejection = expect(tables[0].rematch()).rejects.toMatchObject({ code: 'declined' });
  await waitUntil(tables[1], ({ info }) => info.offers.rematch);
  await tables[1].decline('rematch');
  await rejection;
});

test('no secret reaches another seat, a spectator, a record or the log while the match runs', async () => {
  const play = (state, seat, action, fx) => {
    if (state.round === 1 && action.bid === 'high') throw new Error(`a bug near ${state.secrets}`);
    bids.rules.play(state, seat, action, fx);
  };
  const { url, logs } = await startServer({ games: [{ ...bids, rules: { ...bids.rules, play } }] });
  const own = await (await connectClient(url)).create(bids, {
    options: { password: 'swordfish' },
    listed: true,
  });
  const [opponent, spectator] = await Promise.all([connectRawClient(url), connectRawClient(url)]);
  const params = { table: own.id, rules: { bids: 1 } };
  await spectator.request('watch', params);
  await opponent.request('join', params);
  await own.play({ bid: 'low' });
  await opponent.request('play', { table: own.id, action: { bid: 'high' } });
  expect(await opponent.request('play', { table: own.id, action: { bid: 'high' } })).toMatchObject({
    code: 'game-error',
  });
  await own.play({ bid: 'low' });
  for (const raw of [opponent, spectator]) {
    await Promise.all([
      raw.request('watch', params),
      raw.request('peek', { table: own.id }),
      raw.request('tables'),
      raw.request('history'),
    ]);
    expect(await raw.request('record', { table: own.id })).toMatchObject({ code: 'hidden' });
  }
  const response = await fetch(`${url}/api/matches/${own.id}/record`);
  expect(response.status).toBe(403);
  const receivedText = [
    ...opponent.texts,
    ...spectator.texts,
    await response.text(),
    JSON.stringify(logs),
  ].join();
  const { secret } = own.view;
  for (const hidden of [secret, secret - 1e9, 'swordfish', '"sealed":"low"'])
    expect(receivedText).not.toContain(`${hidden}`);
  expect(spectator.texts.join()).not.toMatch(/low|high/);

  await own.resign();
  const record = (await spectator.request('record', { table: own.id })).result;
  expect(Match.fromRecord(bids, record).state.secrets[0]).toBe(secret);
});

test('a finished match is evicted with its last viewer, and calls onFinished once', async () => {
  const finished = [];
  const { url, clients, tables } = await startServerWithTable(
    race,
    {},
    { onFinished: (match) => finished.push(match) },
  );
  await tables[1].resign();
  await tables[1].resign();
  for (const client of clients) client.close();
  await expect.poll(() => getMetric(url, 'tables_in_memory'), { timeout: 20_000 }).toBe(0);
  expect((await (await connectClient(url)).watch(tables[0].id)).outcome.reason).toBe('resigned');
  expect(finished).toMatchObject([{ id: tables[0].id, players: [{ name: 'Red' }, { name: 'Blue' }] }]);
});
