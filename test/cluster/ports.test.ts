import { describe, expect, onTestFinished, test } from 'vitest';
import { createAdapters } from '../../dist/server/create-adapters.js';
import { systemTime } from '../../dist/service/ports/time-source.js';
import { createTempDirectory } from '../support/cli.ts';
import { hasServices, useServices } from './support.ts';

const services = useServices();

const buildGuest = (id) => ({ id, name: id.toUpperCase(), bot: false, tokenHash: `hash-${id}` });
const buildBatch = (appends, guests = []) => ({ time: 5, date: Date.UTC(2030, 0, 2), guests, appends });
const summary = (status, overrides = {}) => ({
  game: 'g',
  preset: 'p',
  status,
  public: false,
  seats: [{ player: 'a' }, { player: 'b', ticket: 't' }],
  ...overrides,
});
const seatEntries = ['a', 'b'].map((player, seat) => ({ type: 'sit', seat, player }));
const buildOpening = (table, wakeAt = 100) => ({
  table,
  seq: 0,
  entries: seatEntries,
  summary: summary('playing'),
  wakeAt,
});
const outcome = { ranks: [1, 2], scores: [1, 0], winners: [0], reason: 'resigned' };
const buildEnding = (table) => ({
  table,
  seq: 2,
  entries: [{ forfeit: 1, reason: 'resigned' }],
  summary: summary('over', { outcome, public: true, counts: ['rating', 'wins'] }),
  wakeAt: null,
});

describe.for(['embedded', 'clustered'])('%s', (deployment) => {
  const testPort = test.skipIf(deployment === 'clustered' && !hasServices);
  async function openAdapters() {
    const ports = await createAdapters(
      deployment === 'embedded' ? { data: createTempDirectory() } : await services.createCluster(),
      systemTime,
    );
    onTestFinished(async () => {
      await ports.membership.leave();
      await Promise.all([ports.store.close(), ports.coordination.close()]);
    });
    await ports.store.commit(buildBatch([], [buildGuest('a'), buildGuest('b')]));
    return ports;
  }

  testPort('a log is loaded complete and in order, with its players, deadline and owner', async () => {
    const { store, membership } = await openAdapters();
    const steps = Array.from({ length: 30 }, (_, index) => ({ seat: 0, action: `“${index}\u0000”` }));
    await store.commit(buildBatch([buildOpening('m'), buildOpening('later', 900)]));
    for (const [index, step] of steps.entries()) {
      await store.commit(buildBatch([{ table: 'm', seq: 2 + index, entries: [step] }]));
      if (index % 7 === 0) await store.loadTable('m');
    }
    await store.commit(buildBatch([{ table: 'm', seq: 32, entries: [], wakeAt: 2 ** 40 }]));
    const saved = await store.loadTable('m');
    expect([saved.entries, saved.wakeAt, saved.players.length]).toEqual([
      [...seatEntries, ...steps],
      2 ** 40,
      2,
    ]);
    expect([await store.listDueTables(-1, 900), await store.listDueTables(900, 2 ** 41)]).toEqual([
      ['later'],
      ['m'],
    ]);
    expect(await store.loadTable('none')).toBeUndefined();
    expect(await membership.claim('m')).toEqual({ owner: membership.node, isAdopted: false });
  });

  testPort('a finished match updates ratings, standings and history', async () => {
    const { store } = await openAdapters();
    await store.commit(buildBatch([buildOpening('m'), buildOpening('n')]));
    await store.commit(buildBatch([buildEnding('m')]));
    expect(await store.listOpenTables('b')).toMatchObject([{ id: 'n', ticket: 't', game: 'g' }]);
    expect(await store.getRatingChanges('m')).toEqual([
      { before: 1500, after: 1605 },
      { before: 1500, after: 1395 },
    ]);
    const first = await store.listStandings('g p rating', { limit: 1 });
    const second = await store.listStandings('g p rating', { limit: 1, after: first.next });
    expect([...first.entries, ...second.entries]).toMatchObject([
      { rank: 1, value: 1605 },
      { rank: 2, value: 1395 },
    ]);
    expect(await store.findStanding('g p wins 2029-12-31', 'a')).toMatchObject({
      rank: 1,
      value: 1,
      match: 'm',
    });
    const own = await store.listMatches({ player: 'b', own: true, limit: 1 });
    expect(
      (await store.listMatches({ player: 'b', own: true, limit: 1, after: own.next })).matches,
    ).toMatchObject([{ id: 'm', outcome }]);
    await store.deletePlayer('a');
    expect(await store.findStanding('g p rating', 'b')).toMatchObject({ rank: 1 });
  });

  testPort('tokens are added and removed, and one of two concurrent claims to a name succeeds', async () => {
    const { store } = await openAdapters();
    await store.addToken('a', 'second');
    await store.removeTokens('a', 'second');
    expect([await store.findPlayerByToken('hash-a'), (await store.findPlayerByToken('second')).name]).toEqual(
      [undefined, 'A'],
    );
    const claims = await Promise.all(
      ['a', 'b'].map((id) => store.updatePlayer(id, { name: 'N', nameKey: 'n', passwordHash: id })),
    );
    expect(claims.toSorted()).toEqual([false, true]);
    expect((await store.findAccount({ nameKey: 'n' })).passwordHash).toBe(claims[0] ? 'a' : 'b');
  });

  testPort('tickets are claimed all or none, and one player holds one', async () => {
    const { ticketQueue } = (await openAdapters()).coordination;
    const ticket = (id, player) => ({ id, node: 'n', player: { id: player }, rating: 1, since: 2 });
    const [old, a, b] = [ticket('1', 'a'), ticket('2', 'a'), ticket('3', 'b')];
    for (const each of [old, a, b]) await ticketQueue.enqueue('pool', each);
    expect(await ticketQueue.claim('pool', [b, old])).toBe(false);
    expect(await ticketQueue.list('pool')).toEqual(expect.arrayContaining([a, b]));
    expect(await Promise.all([ticketQueue.claim('pool', [a, b]), ticketQueue.claim('pool', [b])])).toEqual([
      true,
      false,
    ]);
    expect(await ticketQueue.list('pool')).toEqual([]);
  });

  testPort(
    'rate limits are enforced and accept refunds, cached values are read back, and messages keep their order',
    async () => {
      const { rateLimiter, cache, pubSub } = (await openAdapters()).coordination;
      const results = [];
      for (const cost of [1, 1, 1, -1, 1])
        results.push(await rateLimiter.take('key', { burst: 2, perSecond: 0.0001 }, cost));
      expect(results).toEqual([true, true, false, true, true]);
      cache.set('note', 'text', 60_000);
      expect([await cache.get('note'), await cache.get('other')]).toEqual(['text', undefined]);
      const messages = [];
      pubSub.subscribe({ onMessage: (text) => messages.push(text), onStatusChange() {} });
      for (const [address, text] of [
        [pubSub.address, '1'],
        ['nobody', '2'],
        [undefined, '3'],
      ])
        pubSub.publish(address, text);
      await expect
        .poll(() => messages, { timeout: 20_000, message: 'published messages' })
        .toEqual(['1', '3']);
    },
  );
});
