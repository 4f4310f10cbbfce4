import { once } from 'node:events';
import { createServer } from 'gridplay/server';
import { expect, test, vi } from 'vitest';
import { createGuestTable, createSharedTable, startServerWithTable } from '../server/support.ts';
import { createTempDirectory, WAIT_OPTIONS } from '../support/cli.ts';
import { bids, race } from '../support/games.ts';
import { startServer, waitUntil } from '../support/server.ts';
import { createRecorder, waitForStats } from './support.ts';

test('the events of a match are ordered, include takebacks, and contain no player name', async () => {
  const all = createRecorder();
  const records = [];
  const fetcher = {
    name: 'fetcher',
    types: ['match-finished'],
    handle: async ({ match }, { record }) => records.push(await record(match)),
  };
  const { clients, tables } = await startServerWithTable(
    race,
    { rated: false },
    { consumers: [all, fetcher] },
  );
  await tables[0].play('two');
  await vi.waitFor(() => expect(all.events).toHaveLength(2), WAIT_OPTIONS);
  await tables[0].offerTakeback();
  await tables[1].offerTakeback();
  await waitUntil(tables[0], ({ step }) => step === 0);
  await tables[0].play('die');
  await tables[1].resign();
  await all.waitForFinished();

  const seats = clients.map(({ player }) => ({ player: player.id }));
  expect(all.events).toMatchObject([
    {
      type: 'match-started',
      version: 1,
      match: tables[0].id,
      game: 'race',
      preset: 'short',
      seats,
      options: { target: 10 },
    },
    { type: 'step', step: { seat: 0, action: 'two' } },
    { type: 'takeback', steps: 0 },
    { type: 'step', step: { seat: 0, action: 'die', draws: [expect.any(Number)] } },
    { type: 'step', step: { forfeit: 1, reason: 'resigned' } },
    { type: 'match-finished', steps: 2, abandoned: false, leaderboards: [], outcome: { winners: [0] } },
  ]);
  expect(all.events[5].seats).toMatchObject([{ actions: 1 }, { actions: 0, forfeited: 'resigned' }]);
  const sequenceNumbers = all.events.map(({ seq }) => seq);
  expect(sequenceNumbers).toEqual([...new Set(sequenceNumbers)].sort((a, b) => a - b));
  expect(JSON.stringify(all.events)).not.toMatch(/Red|Blue/);
  await vi.waitFor(() => expect(records).toMatchObject([{ names: ['Red', 'Blue'] }]), WAIT_OPTIONS);
});

test('a hidden match shows only its start and its end', async () => {
  const all = createRecorder();
  const { tables } = await startServerWithTable(
    bids,
    { options: { password: 'swordfish' } },
    { consumers: [all] },
  );
  const secrets = tables.map(({ view }) => view.secret);
  await tables[0].play({ bid: 'high' });
  await tables[1].resign();
  await all.waitForFinished();
  expect(all.events.map(({ type }) => type)).toEqual(['match-started', 'match-finished']);
  for (const secret of ['swordfish', 'high', ...secrets.map((number) => String(number - 1e9))])
    expect(JSON.stringify(all.events)).not.toContain(secret);
});

test('a consumer keeps its offset across a restart, and a new one starts from the first match', async () => {
  const [before, after, late] = [
    createRecorder('old'),
    createRecorder('old'),
    createRecorder('new', ['match-finished']),
  ];
  const first = await startServerWithTable(race, {}, { consumers: [before] });
  await first.tables[1].resign();
  await before.waitForFinished();
  await first.close();

  const { url } = await startServer({ games: [race], data: first.data, consumers: [after, late] });
  const { tables } = await createGuestTable(url, race);
  await tables[0].resign();
  await Promise.all([after.waitForFinished(), late.waitForFinished(2)]);
  expect(new Set(after.events.map(({ match }) => match))).toEqual(new Set([tables[0].id]));
  expect((await waitForStats(url, 'race')).matches).toEqual({ started: 2, finished: 2, abandoned: 0 });
});

test('a consumer that throws or hangs blocks only itself, and then receives each event once', async () => {
  const [healthy, flaky] = [createRecorder('sound'), createRecorder('flaky')];
  let isBroken = true;
  const failing = {
    name: 'flaky',
    handle(event) {
      if (isBroken && event.type === 'match-finished') throw new Error('The mail server is down.');
      flaky.handle(event);
    },
  };
  const release = new AbortController();
  const hanging = { name: 'hanging', handle: () => isBroken && once(release.signal, 'abort') };
  const { clients, tables, logs } = await startServerWithTable(
    race,
    {},
    { consumers: [failing, hanging, healthy] },
  );
  await tables[1].resign();
  await vi.waitFor(
    () => expect(logs).toContainEqual(expect.objectContaining({ consumer: 'flaky' })),
    WAIT_OPTIONS,
  );
  await (await createSharedTable(clients, race))[0].resign();
  await healthy.waitForFinished(2);
  isBroken = false;
  release.abort();
  await flaky.waitForFinished(2);
  expect(flaky.events).toEqual(healthy.events);
});

test.each([
  [{ consumers: [{ name: 'No Good', handle() {} }] }, /lower-case/],
  [{ consumers: [{ name: 'analytics', handle() {} }] }, /already/],
  [{ consumers: [{ name: 'mine' }] }, /handle/],
  [{ consumers: [{ name: 'mine', types: ['move'], handle() {} }] }, /match-started/],
  [{ kafka: 'no-port' }, /host:port/],
])('bad stream settings are refused: %j', async (settings, message) => {
  await expect(createServer({ games: [race], data: createTempDirectory(), ...settings })).rejects.toThrow(
    message,
  );
});
