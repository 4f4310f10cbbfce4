import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { joinPostgres, openPostgresStore } from '../../dist/adapters/postgres/store.js';
import { openSqliteStore } from '../../dist/adapters/sqlite/store.js';
import { EVENT_TYPES } from '../../dist/service/events/events.js';
import { systemTime } from '../../dist/service/ports/time-source.js';
import { createTempDirectory } from '../support/cli.ts';
import { hasPostgres, startPostgres } from '../support/services.ts';

export const SILENT_LOGGER = { info() {}, warn() {}, error() {} };

/** Factories of an empty store that can commit, with a second connection to it such as a worker has. */
export function useStores() {
  let postgres = null;
  beforeAll(async () => {
    if (hasPostgres) postgres = await startPostgres();
  });
  afterAll(() => postgres?.remove());
  return {
    newDatabase: () => postgres.newDatabase(),
    async sqlite() {
      const data = createTempDirectory();
      const store = closeAfterTest(await openSqliteStore(data));
      return { data, store, other: closeAfterTest(await openSqliteStore(data, 'shared')) };
    },
    async postgres() {
      const url = await postgres.newDatabase();
      const other = closeAfterTest(await openPostgresStore(url));
      const { store, membership } = await joinPostgres(url, 'test', systemTime);
      onTestFinished(() => membership.leave());
      return { url, store: closeAfterTest(store), other };
    },
  };
}

export function closeAfterTest(store) {
  onTestFinished(() => store.close());
  return store;
}

export function buildBatch(appends, { guests = [], date = Date.now() } = {}) {
  const players = guests.map((id) => ({ id, name: `Name of ${id}`, bot: false, tokenHash: `hash of ${id}` }));
  return { time: 1000, date, guests: players, appends };
}

/** The appends of a whole match of `race`: its start, each step, and the resignation of seat 1. */
export function buildAppends(table, { steps = 0, players = ['ann', 'bo'], counts = [], last = [] } = {}) {
  const seats = players.map((player) => ({ player }));
  const summary = { game: 'race', preset: 'short', status: 'playing', public: false, seats };
  const open = {
    type: 'open',
    at: 0,
    game: 'race',
    gameVersion: 1,
    preset: 'short',
    options: { target: 10 },
  };
  const opening = [
    { ...open, seats: 2, host: players[0], listed: false, rated: true, open: true },
    ...players.map((player, seat) => ({ type: 'sit', seat, player })),
    { type: 'start', draws: [], at: 0 },
  ];
  const outcome = { ranks: [1, 2], scores: [0, 0], winners: [0], reason: 'resigned' };
  return [
    { table, seq: 0, entries: opening, summary },
    ...Array.from({ length: steps }, (_, step) => ({
      table,
      seq: 4 + step,
      entries: [{ seat: step % 2, action: 'one' }],
    })),
    {
      table,
      seq: 4 + steps,
      entries: [{ forfeit: 1, reason: 'resigned' }, ...last],
      summary: { ...summary, status: 'over', outcome, counts },
    },
  ];
}

/** Reads the feed to its end as `consumer`. */
export async function drainFeed(store, consumer = 'reader') {
  const lease = { consumer, holder: 'test', durationMs: 60_000 };
  const events = [];
  await store.extendFeed();
  for (let batch = null; batch !== undefined; batch = await store.readFeed(lease, EVENT_TYPES)) {
    if (!batch) continue;
    events.push(...batch.events);
    await store.releaseLease(lease, { page: batch.page });
  }
  return events;
}
