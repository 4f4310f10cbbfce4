import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyBatches } from '../../dist/adapters/sql/batch-writer.js';
import { migrate } from '../../dist/adapters/sql/migrations/migrate.js';
import { countPlayersAbove, updateTallies } from '../../dist/adapters/sql/tallies.js';
import { createQueryBuilder, openConnection } from '../../dist/adapters/sqlite/database.js';
import { formGroups, getRatingWindow } from '../../dist/service/matchmaking/policy.js';
import { race } from '../support/games.ts';
import { connectClient, startServer, waitUntil } from '../support/server.ts';
import {
  connectRawClient,
  createManualTime,
  getMetric,
  playFirstRound,
  playToResignation,
  startServerWithTable,
} from './support.ts';

const guests = (url, count) =>
  Promise.all(Array.from({ length: count }, (_, index) => connectClient(url, { name: `P${index}` })));

test('a rated match moves both ratings once, and notifies the table', async () => {
  const { clients, tables } = await startServerWithTable(race);
  expect(tables[1].info.rated).toBe(true);
  await playFirstRound(tables);
  await tables[1].resign();
  await tables[0].decline('rematch');
  await Promise.all(tables.map((table) => table.rematch()));
  const { info } = await waitUntil(tables[0], ({ info }) => info.ratingChanges);
  expect(info.ratingChanges).toEqual([
    { before: 1500, after: 1605 },
    { before: 1500, after: 1395 },
  ]);
  expect((await clients[0].profile()).ratings).toEqual([
    { game: 'race', preset: 'short', rating: 1605, matches: 1 },
  ]);
});

test('matches against oneself, a bot or a program, with custom options or by choice count for nothing', async () => {
  const { url } = await startServer({ games: [race] });
  const [ann, bo] = await guests(url, 2);
  const own = await ann.create(race);
  expect((await (await connectClient(url, { token: ann.token })).join(own.id)).seat).toBe(0);
  await own.addBot('random');
  await own.resign();
  const program = await connectClient(url, { bot: true });
  expect((await playToResignation(program, ann, race)).players[0].bot).toBe(true);
  await playToResignation(ann, bo, race, { options: { target: 11 } });
  await playToResignation(ann, bo, race, { rated: false });
  for (const kind of ['rating', 'wins']) expect((await ann.leaderboard(race, { kind })).entries).toEqual([]);
  expect((await ann.history()).matches).toHaveLength(4);
  expect((await bo.history({ player: ann.player.id })).matches).toEqual([]);
});

test('a leaderboard is paged, shares ranks, links to replays, and resets each week', async () => {
  const time = createManualTime();
  const { url } = await startServer({ games: [race], time });
  const players = await guests(url, 5);
  for (const winner of [0, 0, 0, 1, 1, 2, 2, 3])
    await playToResignation(players[winner], players[4], race, { listed: true });
  const first = await players[3].leaderboard(race, { kind: 'wins', limit: 2 });
  const second = await (
    await fetch(`${url}/api/leaderboards/race?kind=wins&limit=2&after=${first.next}`)
  ).json();
  const entries = [...first.entries, ...second.entries];
  expect(entries.map(({ rank, value }) => [rank, value])).toEqual([
    [1, 3],
    [2, 2],
    [2, 2],
    [4, 1],
  ]);
  expect([new Set(entries.map(({ player }) => player.id)).size, first.own.rank, second.next]).toEqual([
    4,
    4,
    undefined,
  ]);
  expect((await players[4].record(entries[0].match)).names).toEqual(['P0', 'P4']);

  time.advance(7 * 86_400_000);
  await playToResignation(players[3], players[4], race);
  const weekly = await players[0].leaderboard(race, { kind: 'wins', period: 'week' });
  expect([weekly.own, weekly.entries]).toMatchObject([
    undefined,
    [{ rank: 1, value: 1, player: { name: 'P3' } }],
  ]);
});

test('a high score keeps the best match', async () => {
  const { url } = await startServer({ games: [race] });
  const client = await connectClient(url);
  const ids = [];
  for (const actions of [['one'], ['two', 'two'], ['two']]) {
    const table = await client.create(race, { seats: 1 });
    for (const action of actions) await table.play(action);
    await table.resign();
    ids.push(table.id);
  }
  expect(await client.leaderboard(race)).toMatchObject({
    kind: 'score',
    own: { rank: 1, value: 4, match: ids[1] },
  });
});

test('history comes in pages, newest first, with each match once', async () => {
  const time = createManualTime();
  const { url } = await startServer({ games: [race], time });
  const [ann, bo] = await guests(url, 2);
  const ids = [];
  for (let count = 0; count < 5; count++) {
    ids.unshift((await playToResignation(ann, bo, race, { listed: true })).id);
    await ann.profile();
    time.advance(1);
  }
  const first = await bo.history({ limit: 3 });
  const second = await (await fetch(`${url}/api/players/${bo.player.id}/matches?after=${first.next}`)).json();
  expect([...first.matches, ...second.matches].map(({ id }) => id)).toEqual(ids);
  expect(second.matches[1]).toMatchObject({
    seat: 1,
    players: [{ name: 'P0' }, { name: 'P1' }],
    rating: { before: 1500 },
  });
  await expect(bo.history({ after: 'nonsense' })).rejects.toMatchObject({ code: 'bad-request' });
});

test('matchmaking seats many players in full tables, each player once', async () => {
  const { url } = await startServer({ games: [race] });
  const players = await guests(url, 12);
  const tables = await Promise.all(players.map((client) => client.queue(race, { seats: 3 })));
  expect(new Set(tables.map(({ id, seat }) => `${id} ${seat}`)).size).toBe(12);
  expect(new Set(tables.map(({ id }) => id)).size).toBe(4);
  expect(tables[0].info).toMatchObject({ status: 'playing', rated: true, clock: { initialMs: 600_000 } });
});

test('distant ratings meet only once the window has widened', async () => {
  const time = createManualTime();
  const { url } = await startServer({ games: [race], time });
  const [strong, weak] = await guests(url, 2);
  for (let count = 0; count < 3; count++) await playToResignation(strong, weak, race);
  const waits = Promise.all([strong.queue(race), weak.queue(race)]);
  await expect.poll(() => getMetric(url, 'players_queued'), { timeout: 20_000 }).toBe(2);
  time.advance(1000);
  expect(await getMetric(url, 'players_queued')).toBe(2);
  time.advance(10_000);
  expect(new Set((await waits).map(({ id }) => id)).size).toBe(1);
});

test('a player never meets themselves, can leave the queue, and finds their match again by its ticket', async () => {
  const { url } = await startServer({ games: [race] });
  const [ann, bo] = await guests(url, 2);
  const first = expect(ann.queue(race)).rejects.toMatchObject({ code: 'superseded' });
  const leaving = new AbortController();
  const second = expect(ann.queue(race, { signal: leaving.signal })).rejects.toMatchObject({
    code: 'cancelled',
  });
  await first;
  leaving.abort();
  await second;
  const raw = await connectRawClient(url);
  const [found, table] = await Promise.all([
    raw.request('queue', { game: 'race', ticket: 't' }),
    bo.queue(race),
  ]);
  expect(
    [found, await raw.request('queue', { game: 'race', ticket: 't' })].map(({ result }) => result.info.id),
  ).toEqual([table.id, table.id]);
});

test('groups are full, disjoint, and inside the window of each member', async () => {
  const waiting = fc.array(
    fc.record({ rating: fc.integer({ min: 500, max: 2500 }), since: fc.nat(10_000) }),
    { maxLength: 60 },
  );
  await fc.assert(
    fc.property(waiting, fc.integer({ min: 2, max: 4 }), (players, size) => {
      const groups = formGroups(players, size, 10_000);
      expect(new Set(groups.flat()).size).toBe(groups.length * size);
      for (const group of groups) {
        for (const a of group)
          for (const b of group)
            expect(Math.abs(a.rating - b.rating)).toBeLessThanOrEqual(getRatingWindow(a, 10_000));
      }
      expect(formGroups(players, size, 1e6)).toHaveLength(Math.floor(players.length / size));
    }),
  );
});

test('a rank among scores of any size equals a plain count', async () => {
  const db = createQueryBuilder(openConnection(':memory:'));
  await migrate(db);
  const score = fc.oneof(
    fc.integer({ min: -5, max: 5000 }),
    fc.double({ noNaN: true, min: -1e12, max: 1e12 }),
    fc.constantFrom(2 ** 40, 2 ** 40 - 2 ** -13),
  );
  let boards = 0;
  await fc.assert(
    fc.asyncProperty(fc.array(score, { maxLength: 15 }), async (scores) => {
      const board = `g p${++boards} score`;
      for (const value of scores) await updateTallies(db, [{ board, value, players: 1 }]);
      for (const own of scores)
        expect(await countPlayersAbove(db, board, own)).toBe(scores.filter((other) => other > own).length);
    }),
  );
  await db.destroy();
});

test('matches that are saved together score as they would one by one', async () => {
  const ids = ['a', 'b', 'c', 'd', 'e', 'f'];
  const guests = ids.slice(1).map((id) => ({ id, name: id, bot: false, tokenHash: id }));
  const results = fc.array(
    fc.record({
      players: fc.shuffledSubarray(ids, { minLength: 1, maxLength: 3 }),
      score: fc.double({ noNaN: true, min: -1e9, max: 1e9 }),
      date: fc.constantFrom(0, 1e9),
    }),
    { maxLength: 12 },
  );
  const createBatch = ({ players, score, date }, index) => {
    const outcome = { ranks: players.map((_, seat) => seat + 1), winners: [0], scores: [score] };
    const counts = players.length === 1 ? ['score'] : ['rating', 'wins'];
    const seats = players.map((player) => ({ player }));
    const summary = { game: 'race', preset: 'short', status: 'over', public: true, seats, outcome, counts };
    return { date, guests: [], appends: [{ table: `m${index}`, seq: 0, entries: [], summary }] };
  };
  const getTablesAfter = async (folds) => {
    const db = createQueryBuilder(openConnection(':memory:'));
    await migrate(db);
    for (const batches of [[{ date: 0, guests, appends: [] }], ...folds]) await applyBatches(db, batches);
    const tables = ['standings', 'skills', 'seats', 'tallies', 'players', 'provisional_gains'];
    const rows = await Promise.all(tables.map((table) => db.selectFrom(table).selectAll().execute()));
    await db.destroy();
    return rows.map((some) => some.map((row) => JSON.stringify(row)).sort());
  };
  await fc.assert(
    fc.asyncProperty(results, fc.nat(12), async (played, cut) => {
      const batches = played.map(createBatch);
      const batched = await getTablesAfter([batches.slice(0, cut), batches.slice(cut)]);
      expect(batched).toEqual(await getTablesAfter(batches.map((batch) => [batch])));
    }),
    { numRuns: 20 },
  );
});
