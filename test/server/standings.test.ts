import { connect } from 'gridplay/client';
import { expect, test } from 'vitest';
import { isInvisibleName, isReservedName } from '../../dist/protocol/names.js';
import { race } from '../support/games.ts';
import { connectClient, startServer, waitUntil } from '../support/server.ts';
import { recountScores } from './recount.ts';
import { createManualTime, createSharedTable, playFirstRound, playToResignation } from './support.ts';

async function serveGuests(count, settings = {}) {
  const { url } = await startServer({ games: [race], ...settings });
  return { url, guests: await Promise.all(Array.from({ length: count }, () => connectClient(url))) };
}

const getRating = async (client) => (await client.profile()).ratings[0]?.rating;
const getWinCount = async (client) => (await client.leaderboard(race, { kind: 'wins' })).own?.value ?? 0;

/** Scores matches in memory. Each is a list of players, the winner first. */
const scoreMatches = (matches) =>
  recountScores(
    matches.map((players, index) => ({
      match: `m${index}`,
      counts: ['rating', 'wins'],
      players,
      outcome: { winners: [0], ranks: players.map((_, seat) => seat + 1) },
    })),
  );

test('a match that ends before each player has moved is aborted, and repeated aborts close matchmaking', async () => {
  const time = createManualTime();
  const { guests } = await serveGuests(2, { time });
  const [stayer, quitter] = guests;
  for (let count = 0; count < 3; count++) {
    const tables = await createSharedTable(guests, race);
    expect(tables[0].info).toMatchObject({ rated: true, leaderboards: ['rating', 'wins'] });
    await tables[0].play('one');
    await tables[1].resign();
    await waitUntil(tables[0], ({ info }) => info.aborted && !info.rated && !info.leaderboards);
  }
  expect([
    await getRating(stayer),
    await getWinCount(stayer),
    (await stayer.history()).matches[0].aborted,
  ]).toEqual([undefined, 0, true]);
  await expect(quitter.queue(race)).rejects.toMatchObject({ code: 'too-many-aborts' });
  time.advance(120_000);
  const queued = Promise.all(guests.map((client) => client.queue(race)));
  let isMatched = false;
  queued.then(() => {
    isMatched = true;
  });
  await expect
    .poll(() => time.advance(20) ?? isMatched, { timeout: 20_000, message: 'the players to be matched' })
    .toBe(true);
});

test('a third player cannot void a loss by never arriving', async () => {
  const { guests } = await serveGuests(3);
  const [accomplice, honest, cheat] = guests;
  const hosted = await accomplice.create(race, { seats: 3 });
  hosted.leave();
  await accomplice.games();
  const tables = [await honest.join(hosted.id), await cheat.join(hosted.id)];
  await accomplice.resign(hosted.id);
  for (const [index, table] of tables.entries())
    await (await waitUntil(table, ({ step }) => step === index + 1)).play('one');
  await tables[1].resign();
  expect(await Promise.all(guests.map(getRating))).toEqual([undefined, 1605, 1395]);
});

test.each([
  ['a new guest each time', (index) => [`guest${index}`], 2],
  ['one guest', () => ['guest'], 5],
  ['each guest three times', (index) => [`guest${Math.floor(index / 3)}`], 5],
  ['three new guests at a time', (index) => [0, 1, 2].map((seat) => `guest${index}.${seat}`), 1],
])('100 wins over %s build no standing', async (_kind, getLosers, winCount) => {
  const totals = (
    await scoreMatches(Array.from({ length: 100 }, (_, index) => ['farmer', ...getLosers(index)]))
  )('farmer');
  expect(totals.winCount).toBe(winCount);
  expect(totals.ratings[0].rating).toBeLessThan(1700);
});

test('a class of new players ends with every win counted, and rated in order of strength', async () => {
  const playerIds = Array.from({ length: 10 }, (_, index) => `pupil${index}`);
  const getTotals = await scoreMatches(
    playerIds.flatMap((winner, index) => playerIds.slice(index + 1).map((loser) => [winner, loser])),
  );
  expect(playerIds.map((pupil) => getTotals(pupil).winCount)).toEqual([9, 8, 7, 6, 5, 4, 3, 2, 1, 0]);
  const ratings = playerIds.map((pupil) => getTotals(pupil).ratings[0].rating);
  expect(ratings).toEqual(ratings.toSorted((a, b) => b - a));
  expect(ratings[0]).toBeGreaterThan(1800);
});

test('a held gain is shown as such, and credited when the opponent wins a match', async () => {
  const { guests } = await serveGuests(4);
  const [strong, ...newcomers] = guests;
  let table = null;
  for (const newcomer of newcomers) table = await playToResignation(strong, newcomer, race);
  const rating = await getRating(strong);
  expect((await waitUntil(table, ({ info }) => info.ratingChanges)).info.ratingChanges).toEqual([
    { before: rating, after: rating, held: true },
    { before: 1500, after: expect.toSatisfy((after) => after < 1500) },
  ]);
  expect(await getWinCount(strong)).toBe(2);
  await playToResignation(newcomers[2], newcomers[1], race);
  expect([await getWinCount(strong), (await getRating(strong)) > rating]).toEqual([3, true]);
  expect((await strong.history()).matches[0].rating).toEqual({
    before: rating,
    after: await getRating(strong),
  });
});

test('rating history follows the order in which matches were rated', async () => {
  const time = createManualTime();
  const { guests } = await serveGuests(2, { time });
  const earlier = await createSharedTable(guests, race);
  await playFirstRound(earlier);
  time.advance(1);
  await playToResignation(...guests, race);
  time.advance(1);
  await earlier[0].resign();
  const { ratings, ratingHistories } = await guests[1].profile(guests[0].player.id);
  expect(ratingHistories[0].ratings).toEqual([1500, 1605, ratings[0].rating]);
  expect((await guests[0].history()).matches.map(({ rating }) => rating.after)).toEqual([
    ratings[0].rating,
    1605,
  ]);
});

test('a leaderboard gives the page around any player', async () => {
  const { guests } = await serveGuests(8);
  for (let index = 0; index < 8; index += 2) await playToResignation(guests[index], guests[index + 1], race);
  const getIds = async (query) =>
    (await guests[0].leaderboard(race, { kind: 'rating', ...query })).entries.map(({ player }) => player.id);
  const all = await getIds({});
  for (const [index, around] of all.entries()) {
    const from = Math.max(0, index - 1);
    expect(await getIds({ around, limit: 3 })).toEqual(all.slice(from, from + 3));
  }
});

test.each([
  [{}, false],
  [{ rated: true }, false],
  [{ listed: true }, true],
  [{ seats: 1 }, false],
  [{ seats: 1, rated: true }, true],
])('a stranger can find a finished table with %o: %s', async (settings, isPublic) => {
  const { url, guests } = await serveGuests(settings.seats ?? 2);
  const tables = await createSharedTable(guests, race, settings);
  await playFirstRound(tables);
  await tables.at(-1).resign();
  const { id } = guests[0].player;
  const kind = settings.seats ? 'score' : 'wins';
  for (const path of [`leaderboards/race?kind=${kind}&player=${id}`, `players/${id}/matches`]) {
    expect((await (await fetch(`${url}/api/${path}`)).text()).includes(tables[0].id), path).toBe(isPublic);
  }
  const stranger = await connectClient(url);
  expect((await stranger.leaderboard(race, { kind, player: id })).own.match !== undefined).toBe(isPublic);
  expect((await guests[0].leaderboard(race, { kind })).own.match).toBe(tables[0].id);
});

test('names that are invisible or pass for the server’s own are refused', async () => {
  const refused = [
    '\u200b',
    '\u3164',
    '\u2800 \u0301',
    'Bot (hard)',
    'bot(easy)',
    'Ｂｏｔ （ｈａｒｄ）',
    'Воt [hard]',
    'B0t (x)',
  ];
  refused.push(
    'Deleted player',
    'DELETED  PLAYER.',
    'DeIeted pIayer',
    'Dеlеtеd\u200b plаyеr',
    'Délèted_player',
  );
  for (const name of refused) expect(isInvisibleName(name) || isReservedName(name), name).toBe(true);
  for (const name of [
    'Bot',
    'Botan (JP)',
    'Robot (1)',
    'My bot',
    '李',
    '🎲',
    '👩‍👩‍👧',
    'محمد',
    'Undeleted player',
  ]) {
    expect(isInvisibleName(name) || isReservedName(name), name).toBe(false);
  }
  const { url, guests } = await serveGuests(1);
  const attempts = [
    connect(url, { name: '\u200b' }),
    guests[0].rename('Bot (hard)'),
    guests[0].register('Deleted player', 'long password'),
  ];
  for (const { reason } of await Promise.allSettled(attempts)) expect(reason.code).toBe('bad-request');
});
