import { setTimeout as sleep } from 'node:timers/promises';
import { createDraw, Match, seeded } from 'gridplay';
import { connect } from 'gridplay/client';
import { jungle } from 'gridplay/jungle';
import { ladders } from 'gridplay/ladders';
import { expect, onTestFinished } from 'vitest';
import { waitUntil } from '../support/server.ts';
import { recountScores } from './recount.ts';

const MAX_JUNGLE_STEPS = 30;
const TURN_TIMEOUT_MS = 120_000;
const TRANSIENT_ERROR_CODES = ['interrupted', 'storage-unavailable', 'unreachable'];

/** Retries `attempt` after the errors that a failing server is allowed to return. */
async function retryTransientErrors(attempt) {
  for (let attemptCount = 1; ; attemptCount++) {
    try {
      return await attempt();
    } catch (error) {
      if (!TRANSIENT_ERROR_CODES.includes(error.code) || attemptCount === 600) throw error;
      await sleep(100);
    }
  }
}

/** Starts `pairs` pairs of clients, which play matches continuously and record every step that they receive. */
export async function startLoad(urls, pairs, seed) {
  const draw = createDraw(seeded(seed));
  const load = { acknowledged: 0, isStopping: false };
  const playerPairs = await Promise.all(
    Array.from({ length: pairs }, async (_, index) => {
      const rotateUrls = (offset) => urls.map((_, urlIndex) => urls[(urlIndex + offset) % urls.length]);
      const clients = await Promise.all(
        [0, 1].map((seat) => connect(rotateUrls(index + seat), { games: [jungle, ladders] })),
      );
      onTestFinished(() => clients.map((client) => client.close()));
      return { clients, game: index % 2 ? jungle : ladders, matches: [] };
    }),
  );
  const playing = Promise.all(playerPairs.map((pair) => playMatches(pair, load, draw)));
  playing.catch(() => {});
  /** Ends the matches, and compares every step that clients received with the store. */
  load.verify = async () => {
    load.isStopping = true;
    await playing;
    for (const pair of playerPairs) await verifyPair(pair);
    return playerPairs.flatMap(({ matches, game }) => matches.map((match) => ({ ...match, game })));
  };
  return load;
}

async function playMatches({ clients, game, matches }, load, draw) {
  while (!load.isStopping) {
    const first = await retryTransientErrors(() => clients[0].create(game));
    const tables = [first, await retryTransientErrors(() => clients[1].join(first.id))];
    const match = { id: first.id, received: [], played: [[], []] };
    matches.push(match);
    for (const table of tables)
      table.on('step', ({ step, lastStep }) => match.received.push([step, lastStep]));
    await Promise.all(tables.map((table, seat) => playSeat(table, match.played[seat], load, draw)));
    for (const table of tables) table.leave();
  }
}

async function playSeat(table, played, load, draw) {
  while (!table.outcome) {
    const { actions, step } = table;
    if (actions.length === 0) {
      await waitUntil(table, ({ actions, outcome }) => actions.length > 0 || outcome, {
        timeout: TURN_TIMEOUT_MS,
      });
    } else if (load.isStopping || (table.game === jungle && step >= MAX_JUNGLE_STEPS + draw(2))) {
      await retryTransientErrors(() => table.resign());
    } else {
      const action = actions[draw(actions.length)];
      await retryTransientErrors(() => table.play(action));
      played.push(action);
      load.acknowledged++;
    }
  }
}

async function verifyPair({ clients, game, matches }) {
  const results = [];
  const ids = clients.map(({ player }) => player.id);
  for (const match of matches) {
    const record = await retryTransientErrors(() => clients[0].record(match.id));
    const { outcome } = Match.fromRecord(game, record);
    match.record = record;
    for (const [step, received] of match.received) expect(record.steps[step - 1]).toEqual(received);
    const stored = [0, 1].map((seat) =>
      record.steps.filter((step) => step.seat === seat).map(({ action }) => action),
    );
    expect(stored).toEqual(match.played);
    const hasEveryoneMoved = stored.every((actions) => actions.length > 0);
    const counts = game === jungle ? ['rating', 'wins'] : ['wins'];
    if (hasEveryoneMoved) results.push({ match: match.id, counts, players: ids, outcome });
  }
  const expected = await recountScores(results);
  for (const client of clients) {
    const { ratings, winCount } = expected(client.player.id);
    expect((await client.profile()).ratings).toMatchObject(ratings);
    expect((await client.leaderboard(game, { kind: 'wins', limit: 1 })).own?.value ?? 0).toBe(winCount);
  }
}
