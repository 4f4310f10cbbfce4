import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import * as fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { openDatabase } from '../../dist/adapters/postgres/database.js';
import { moveToPostgres } from '../../dist/adapters/postgres/move.js';
import { openPostgresStore } from '../../dist/adapters/postgres/store.js';
import { applyBatches } from '../../dist/adapters/sql/batch-writer.js';
import { createAnalyticsSink } from '../../dist/service/analytics/analytics-sink.js';
import { createCheatDetectionSink } from '../../dist/service/anti-cheat/cheat-detection.js';
import { createConsumerSink } from '../../dist/service/events/consumer.js';
import { hasPostgres } from '../support/services.ts';
import { buildAppends, buildBatch, closeAfterTest, drainFeed, SILENT_LOGGER, useStores } from './stores.ts';
import { createRecorder } from './support.ts';

const stores = useStores();
const { signal } = new AbortController();
const buildDependencies = (store) => ({ store, logger: SILENT_LOGGER, games: new Map() });

async function getTotals(store) {
  const { totals } = await store.getStatsRows({ game: 'race', totals: 'all', timeline: 'day', since: 0 });
  return Object.fromEntries(totals.map(({ metric, value }) => [metric, value]));
}

describe.each(hasPostgres ? ['sqlite', 'postgres'] : ['sqlite'])('on %s', (kind) => {
  test('however commits, paging and reads interleave, the events of each match are complete and ordered', async () => {
    const { store, other } = await stores[kind]();
    let runCount = 0;
    const operations = fc.array(fc.constantFrom(0, 1, 2, 'page', 'read'), { minLength: 10, maxLength: 25 });
    const property = fc.asyncProperty(operations, async (order) => {
      const pendingAppends = [0, 1, 2].map((steps) =>
        buildAppends(`match-${runCount++}`, { steps: 2 * steps }),
      );
      const ids = pendingAppends.map(([{ table }]) => table);
      const events = [];
      for (const operation of order) {
        if (operation === 'page') await store.extendFeed();
        else if (operation === 'read') events.push(...(await drainFeed(other)));
        else await store.commit(buildBatch(pendingAppends[operation].splice(0, 1)));
      }
      for (const append of pendingAppends.flat()) await store.commit(buildBatch([append]));
      events.push(...(await drainFeed(other)));
      for (const [steps, id] of ids.entries()) {
        const own = events.filter(({ match }) => match === id);
        expect(own.map(({ type }) => type)).toEqual([
          'match-started',
          ...Array(2 * steps + 1).fill('step'),
          'match-finished',
        ]);
        expect(own.every(({ seq }, index) => index === 0 || seq > own[index - 1].seq)).toBe(true);
      }
    });
    await fc.assert(property, { numRuns: 8 });
  });

  test('an event is counted once, despite redelivery and concurrent sinks', async () => {
    const { store, other } = await stores[kind]();
    const matches = Array.from({ length: 250 }, (_, index) => buildAppends(`match-${index}`));
    for (const part of [0, 1]) await store.commit(buildBatch(matches.map((appends) => appends[part])));
    const events = await drainFeed(store);
    await Promise.all(
      [store, other, store].map((view) =>
        createAnalyticsSink(buildDependencies(view)).handleEvents(
          [...events, ...events].filter(({ type }) => type !== 'step'),
          signal,
        ),
      ),
    );
    expect(await getTotals(other)).toMatchObject({ started: 250, finished: 250, 'wins 2 0': 250 });
    const own = createRecorder();
    await createConsumerSink(own, store).handleEvents(
      [...events.slice(0, 100), ...events.slice(50, 200)],
      signal,
    );
    await createConsumerSink(own, other).handleEvents(events, signal);
    expect(own.events).toEqual(events);
  });

  test('one holder at a time reads for a consumer, until its lease expires', async () => {
    const { store, other } = await stores[kind]();
    await store.commit(buildBatch(buildAppends('match').slice(0, 1)));
    await store.extendFeed();
    const [first, second] = ['first', 'second'].map((holder) => ({
      consumer: 'mine',
      holder,
      durationMs: 60_000,
    }));
    const types = ['match-started'];
    expect(await store.readFeed(first, types)).toMatchObject({ page: 1 });
    expect(await other.readFeed(second, types)).toBe('busy');
    await store.renewLease({ ...first, durationMs: -1 });
    expect((await other.readFeed(second, types)).events).toHaveLength(1);
    await store.releaseLease(first, { failure: 'Too slow.' });
    expect(await store.readFeed(first, types)).toBe('busy');
    expect((await store.getFeedStatus()).consumers).toEqual([
      { name: 'mine', behind: 1, failure: 'Too slow.' },
    ]);
    await other.releaseLease(second, { page: 1 });
    expect(await store.readFeed(first, types)).toBeUndefined();
  });

  test('an open flag is updated, and a cleared flag is raised again only by new matches', async () => {
    const { store } = await stores[kind]();
    await store.commit(buildBatch([], { guests: ['ann', 'bo'] }));
    let matchCount = 0;
    const playAndDetect = async (count) => {
      for (const end = matchCount + count; matchCount < end; matchCount++)
        for (const append of buildAppends(`match-${matchCount}`, { counts: ['wins'] }))
          await store.commit(buildBatch([append], { date: 1000 + matchCount }));
      const events = await drainFeed(store, `from-the-start-${matchCount}`);
      await createCheatDetectionSink(buildDependencies(store)).handleEvents(events, signal);
      return store.listFlags({ status: 'open', limit: 10 });
    };
    expect(await playAndDetect(5)).toEqual([]);
    const [{ id }] = await playAndDetect(1);
    const flag = {
      id,
      player: 'ann',
      name: 'Name of ann',
      detector: 'win-feeding',
      evidence: { giver: 'bo', givenWins: 7 },
    };
    expect(await playAndDetect(1)).toMatchObject([{ ...flag, matches: { length: 7 } }]);
    await store.clearFlag(id, 1006);
    expect(await playAndDetect(5)).toEqual([]);
    expect(await playAndDetect(1)).toMatchObject([{ evidence: { givenWins: 6 } }]);
    await store.deletePlayer('ann');
    expect(await playAndDetect(1)).toEqual([]);
  });

  test('a ban excludes a player from every leaderboard, and an unban restores the standings', async () => {
    const { store, other } = await stores[kind]();
    await store.commit(buildBatch([], { guests: ['ann', 'bo'] }));
    const commitWin = async (id) => {
      for (const append of buildAppends(id, { counts: ['rating', 'wins'] }))
        await store.commit(buildBatch([append]));
    };
    const readBoard = async (name) =>
      (await store.listStandings(`race short ${name}`, { limit: 9 })).entries.map(
        ({ rank, player, value }) => [rank, player.id, value],
      );
    await commitWin('fair');
    for (const reason of ['First.', 'Engine use.']) await other.banPlayer('ann', reason, 5);
    expect(await readBoard('rating')).toEqual([[1, 'bo', 1395]]);
    await commitWin('unfinished-at-the-ban');
    expect(await readBoard('wins')).toEqual([]);
    await expect(store.findPlayerByToken('hash of ann')).rejects.toMatchObject({
      code: 'banned',
      message: expect.stringMatching(/Engine use/),
    });
    expect(await store.listBans({ since: 5 })).toEqual([
      { player: 'ann', name: 'Name of ann', reason: 'Engine use.', date: 5 },
    ]);
    expect([await other.unbanPlayer('ann'), await other.unbanPlayer('ann')]).toEqual([true, false]);
    expect(await readBoard('wins')).toEqual([[1, 'ann', 1]]);
    expect(await readBoard('rating')).toEqual([
      [1, 'ann', 1605],
      [2, 'bo', expect.any(Number)],
    ]);
  });

  test('the peak of players online only rises', async () => {
    const { store } = await stores[kind]();
    for (const players of [3, 7, 5]) await store.recordPlayersOnline(1000, players);
    const { timeline } = await store.getStatsRows({
      game: 'race',
      totals: 'hour',
      timeline: 'hour',
      since: 0,
    });
    expect(timeline).toEqual([{ bucket: 0, metric: 'online', value: 7 }]);
  });
});

test.skipIf(!hasPostgres)('a commit that began first and ends last is not skipped', async () => {
  const { url, store } = await stores.postgres();
  const slowNode = openDatabase(url, { maxConnections: 1, timeoutMs: 0, applicationName: 'slow' });
  onTestFinished(() => slowNode.destroy());
  const readMatchIds = async () => (await drainFeed(store)).map(({ match }) => match);
  await slowNode.transaction().execute(async (transaction) => {
    await applyBatches(transaction, [buildBatch(buildAppends('slow').slice(0, 1))]);
    await store.commit(buildBatch(buildAppends('quick').slice(0, 1)));
    expect(await readMatchIds()).toEqual(['quick']);
  });
  expect(await readMatchIds()).toEqual(['slow']);
});

test.skipIf(!hasPostgres)('consumers resume after the data has moved to PostgreSQL', async () => {
  const { data, store, other } = await stores.sqlite();
  const [opening, ending] = buildAppends('match');
  await store.commit(buildBatch([opening]));
  await createAnalyticsSink(buildDependencies(store)).handleEvents(await drainFeed(store), signal);
  await store.commit(buildBatch([ending]));
  await Promise.all([store.close(), other.close()]);
  const url = await stores.newDatabase();
  await moveToPostgres(data, url);
  const moved = closeAfterTest(await openPostgresStore(url));
  const rest = await drainFeed(moved);
  expect(rest.map(({ type }) => type)).toEqual(['step', 'match-finished']);
  await createAnalyticsSink(buildDependencies(moved)).handleEvents(rest.slice(1), signal);
  expect(await getTotals(moved)).toMatchObject({ started: 1, finished: 1 });
});

test('SQLite applies the journal only for a query whose declared consistency needs it', async () => {
  const { data, store } = await stores.sqlite();
  using connection = new DatabaseSync(join(data, 'gridplay.db'), { readOnly: true });
  const countJournalRows = () => connection.prepare('SELECT count(*) AS count FROM journal').get().count;
  await store.commit(buildBatch([], { guests: ['ann'] }));
  await store.listBans({});
  expect(countJournalRows(), 'after an eventual query').toBe(1);
  expect(await store.findPlayerByToken('hash of ann')).toMatchObject({ id: 'ann' });
  expect(countJournalRows(), 'after a miss').toBe(0);
  await store.commit(buildBatch([], { guests: ['bo'] }));
  await store.findPlayerByToken('hash of ann');
  expect(countJournalRows(), 'after a hit').toBe(1);
  expect(await store.findAccount({ id: 'bo' })).toBeDefined();
  expect(countJournalRows(), 'after a strong query').toBe(0);
});
