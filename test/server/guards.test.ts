import { once } from 'node:events';
import { get } from 'node:http';
import * as fc from 'fast-check';
import { Match } from 'gridplay';
import { connect } from 'gridplay/client';
import { createServer } from 'gridplay/server';
import { expect, test } from 'vitest';
import { race } from '../support/games.ts';
import { connectClient, startServer, waitUntil } from '../support/server.ts';
import { connectRawClient, getMetric, openSocket, startServerWithTable } from './support.ts';

test('malformed, stale, out-of-turn and oversized messages leave an honest match unharmed', async () => {
  const { url, logs, clients, tables } = await startServerWithTable(
    race,
    { options: { target: 1e6 } },
    { rateLimits: false },
  );
  const { id } = tables[0];
  const types = [
    'hello',
    'create',
    'join',
    'watch',
    'play',
    'resign',
    'offer',
    'addBot',
    'start',
    'leave',
    'history',
    'x',
  ];
  const field = fc.oneof(
    fc.jsonValue({ maxDepth: 3 }),
    fc.constantFrom(id, 'race', 'one', 'draw', '__proto__', -1, 2 ** 53),
  );
  const request = fc
    .tuple(
      fc.constantFrom(...types),
      fc.dictionary(
        fc.constantFrom('table', 'action', 'game', 'options', 'seats', 'kind', 'seen', 'after'),
        field,
      ),
    )
    .map(([type, fields]) => JSON.stringify({ id: 1000, type, table: id, ...fields }));
  const invalidValues = fc.constantFrom(
    '['.repeat(50_000),
    `{"id":1,"type":"play","action":${'['.repeat(99)}${']'.repeat(99)}}`,
    'x'.repeat(300_000),
  );
  const message = fc.oneof(
    { arbitrary: request, weight: 8 },
    fc.string(),
    fc.json(),
    fc.uint8Array(),
    invalidValues,
  );
  const seatedClients = await Promise.all(clients.map(({ token }) => connectRawClient(url, { token })));
  for (const insider of seatedClients) await insider.request('join', { table: id });
  let rounds = 0;
  await fc.assert(
    fc.asyncProperty(fc.array(message, { minLength: 5, maxLength: 20 }), async (messages) => {
      const stranger = await connectRawClient(url);
      const done = Promise.race([
        once(stranger.socket, 'close'),
        Promise.resolve().then(() => stranger.request('ping')),
      ]);
      for (const text of messages) stranger.socket.send(text);
      const seat = rounds++ % 2;
      const outOfTurn = await seatedClients[1 - seat].request('play', { table: id, action: 'two' });
      await waitUntil(tables[seat], ({ step }) => step === rounds - 1);
      await tables[seat].play('one');
      const stale = await seatedClients[seat].request('play', { table: id, action: 'two', seen: 0 });
      await done;
      expect([outOfTurn.code, stale.code]).toEqual(['not-your-turn', 'stale']);
      expect(stranger.texts.join()).not.toContain('internal-error');
    }),
    { numRuns: 60 },
  );
  expect(Match.fromRecord(race, await tables[0].record()).state.total).toBe(rounds);
  expect(logs.filter(({ err }) => err)).toEqual([]);
});

test('each limit refuses clearly', async () => {
  const limits = { tablesPerPlayer: 2, matchSteps: 2, connectionsPerAddress: 3, frameBytes: 2000 };
  const { url } = await startServer({ games: [race], limits });
  const client = await connectClient(url);
  const deep = JSON.parse(`${'['.repeat(40)}${']'.repeat(40)}`);
  await expect(client.create(race, { options: deep })).rejects.toMatchObject({ code: 'too-deep' });
  await expect(client.create(race, { options: 'x'.repeat(3000) })).rejects.toMatchObject({
    code: 'too-large',
  });
  const [table] = [await client.create(race, { seats: 1 }), await client.create(race)];
  await expect(client.create(race)).rejects.toMatchObject({ code: 'too-many-tables' });
  await Promise.all([table.play('one'), table.play('one')]);
  expect((await waitUntil(table, ({ outcome }) => outcome)).outcome.reason).toBe('too-long');
  await client.create(race);
  await Promise.all([connectClient(url), connectClient(url)]);
  await expect(connect(url)).rejects.toThrow('429');
});

test('a board too large to send is refused', async () => {
  const { url } = await startServer({ games: [race], limits: { stateBytes: 20 } });
  await expect((await connectClient(url)).create(race)).rejects.toMatchObject({ code: 'too-large' });
});

test('a flood is refused and then disconnected', async () => {
  const { url } = await startServer({ games: [race], limits: { messageBurst: 20, messagesPerSecond: 1 } });
  const { socket, texts } = await connectRawClient(url);
  for (let id = 10; id < 1500; id++) socket.send(JSON.stringify({ id, type: 'ping' }));
  expect((await once(socket, 'close'))[0]).toBe(1008);
  expect(JSON.parse(texts.at(-1)).code).toBe('rate-limited');
});

test('a classroom behind one address is within the default limits', async () => {
  const { url } = await startServer({ games: [race] });
  const clients = await Promise.all(Array.from({ length: 120 }, () => connectClient(url)));
  const tables = await Promise.all(clients.map((pupil) => pupil.queue(race)));
  expect(new Set(tables.map(({ id }) => id)).size).toBe(60);
});

test('a page of another origin cannot connect unless it is listed', async () => {
  const { url } = await startServer({ games: [race], origins: ['https://friend.example'] });
  await Promise.all([url, 'https://friend.example'].map((origin) => openSocket(url, { origin })));
  for (const origin of ['https://other.example', 'null'])
    await expect(openSocket(url, { origin })).rejects.toThrow('403');
});

test.each([
  [[], false],
  [['loopback'], true],
])('with trustProxy %j, a forwarded address counts: %s', async (trustProxy, counts) => {
  const { url } = await startServer({ games: [race], trustProxy, limits: { connectionsPerAddress: 1 } });
  const from = (address) =>
    openSocket(url, { headers: { 'x-forwarded-for': address } }).then(
      () => true,
      () => false,
    );
  expect([await from('2001:db8::1'), await from('2001:db8::2'), await from('192.0.2.1')]).toEqual([
    true,
    false,
    counts,
  ]);
});

test('a reader that falls too far behind is dropped, while the players go on', async () => {
  const largeFrameGame = {
    ...race,
    rules: (...given) => ({ ...race.rules(...given), view: () => 'x'.repeat(400_000) }),
    open: true,
  };
  const { url, tables } = await startServerWithTable(largeFrameGame, { options: { target: 1e6 } });
  const slow = await connectRawClient(url);
  await slow.request('watch', { table: tables[0].id });
  slow.socket.pause();
  for (let step = 0; step < 200 && (await getMetric(url, 'connections')) === 3; step++)
    await tables[step % 2].play('one');
  expect(await getMetric(url, 'connections')).toBe(2);
  const reconnected = await (await connectClient(url, { games: [largeFrameGame] })).watch(tables[0].id);
  expect(reconnected.step).toBe(Math.max(...tables.map(({ step }) => step)));
});

test('metrics are for the operator only', async () => {
  const status = (url, headers = {}) =>
    new Promise((resolve) =>
      get(`${url}/metrics`, { headers }, (response) => resolve(response.resume().statusCode)),
    );
  const plain = await startServer({ games: [race], metricsToken: undefined });
  const requests = [
    {},
    { 'x-forwarded-for': '192.0.2.1' },
    { host: 'play.example' },
    { authorization: 'Bearer undefined' },
  ];
  expect(await Promise.all(requests.map((headers) => status(plain.url, headers)))).toEqual([
    403, 403, 403, 403,
  ]);
  const metricsToken = 'a-long-enough-token';
  const { url } = await startServer({ games: [race], metricsToken });
  expect([await status(url), await status(url, { authorization: `Bearer ${metricsToken}` })]).toEqual([
    403, 200,
  ]);
});

test('HTTP describes itself, and explains what it cannot find', async () => {
  const { url } = await startServer({ games: [race] });
  const ask = async (path) => {
    const response = await fetch(url + path);
    return [response.status, await response.json()];
  };
  expect(Object.keys((await ask('/api/openapi.json'))[1].paths)).toEqual(
    expect.arrayContaining([
      '/healthz',
      '/readyz',
      '/api/games',
      '/api/matches/{id}/record',
      '/api/leaderboards/{game}',
    ]),
  );
  expect(await ask('/readyz')).toEqual([200, { status: 'ready' }]);
  expect(await ask('/api/games')).toMatchObject([200, [{ id: 'race', presets: [{ name: 'short' }] }]]);
  expect(await ask('/api/matches/nothing/record')).toMatchObject([404, { code: 'no-such-table' }]);
  expect(await ask('/api/leaderboards/race?limit=0')).toMatchObject([
    400,
    { message: expect.stringContaining('limit') },
  ]);
  expect(await ask('/api/nothing')).toMatchObject([404, { code: 'not-found' }]);
  expect((await fetch(`${url}/t/any`)).headers.get('content-security-policy')).toContain(
    "default-src 'self'",
  );
});

test('a mistyped setting is refused by name', async () => {
  await expect(createServer({ games: [race], limits: { grace: 1 } })).rejects.toThrow('grace');
});

test.each([0.5, 1e100])(
  'a time limit of %d, which no store could keep, is refused by name',
  async (abandonedMs) => {
    await expect(createServer({ games: [race], limits: { abandonedMs } })).rejects.toThrow(
      /abandonedMs.*whole number/,
    );
  },
);

test('record requests are rate-limited by their length', async () => {
  const { url, tables } = await startServerWithTable(race, {}, { limits: { recordStepsPerSecond: 0.2 } });
  const ask = async () => (await fetch(`${url}/api/matches/${tables[0].id}/record`)).status;
  expect((await Promise.all([ask(), ask(), ask()])).sort()).toEqual([200, 429, 429]);
});
