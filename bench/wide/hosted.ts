// Jobs on a server, through the public client.
import { type Client, connect } from 'gridplay/client';
import { jungle } from 'gridplay/jungle';
import { ladders } from 'gridplay/ladders';
import { getBand, getBandBoardKey } from '../../src/adapters/sql/tallies.ts';
import { startMatches } from '../gridplay/driver.ts';
import { runConcurrently } from '../harness/statistics.ts';
import { type ServerProcess, startServer } from '../serving/contender.ts';
import { copyRows, type SeededStore, seedMatches, seedStore } from '../storage/seed.ts';
import { LONG_LADDERS_OPTIONS, playLongLadders } from './matches.ts';
import type { Probe } from './probe.ts';

const LONG_MATCH = { unit: 'steps', size: 10_000 };
const LEADERBOARD = { unit: 'players', size: 100_000, grows: 'constant', limitMs: 20 } as const;
/** `distinct` is the maximum number of distinct values on the leaderboard. Ratings span at most 3,000. */
const BOARDS = {
  rating: { game: 'jungle', preset: 'chinese', distinct: 3000 },
  score: { game: 'snake', preset: 'classic', distinct: Infinity },
};

export const HOSTED: Record<string, Probe> = {
  reconnect: {
    title: 'Reconnect to a match that is in memory: server CPU',
    ...LONG_MATCH,
    complexity: 'constant',
    async prepare(steps) {
      const match = await seedLongMatch(steps);
      const server = await startGridplay(match);
      return () => measureServerCpuMs(server, () => rejoin(server, match, steps));
    },
  },
  reload: {
    title: 'Reconnect after a restart: server CPU',
    ...LONG_MATCH,
    complexity: 'linear',
    async prepare(steps) {
      const match = await seedLongMatch(steps);
      return async () => {
        const server = await startGridplay(match);
        return measureServerCpuMs(server, () => rejoin(server, match, steps)).finally(server.stop);
      };
    },
  },
  matchmaking: {
    title: 'Queue everyone at once, and seat them: server CPU',
    unit: 'players',
    size: 1000,
    complexity: 'linear',
    prepare: (players) => async () => {
      const server = await startGridplay();
      const clients: Client[] = [];
      await runConcurrently(players, 100, async () =>
        clients.push(await connect(server.url, { games: [jungle] })),
      );
      const ms = await measureServerCpuMs(server, () =>
        Promise.all(clients.map((client) => client.queue(jungle))),
      );
      for (const client of clients) client.close();
      await server.stop();
      return ms;
    },
  },
  audience: {
    title: 'Spectators come to one match, and go: server CPU',
    unit: 'spectators',
    size: 1000,
    complexity: 'linear',
    prepare: (spectators) => async () => {
      const server = await startGridplay();
      const host = await connect(server.url);
      const { id } = await host.create(ladders, { seats: 1 });
      const clients: Client[] = [];
      await runConcurrently(spectators, 100, async () =>
        clients.push(await connect(server.url, { games: [ladders] })),
      );
      const ms = await measureServerCpuMs(server, async () => {
        for (const table of await Promise.all(clients.map((client) => client.watch(id)))) table.leave();
        await Promise.all(clients.map((client) => client.peek(id)));
      });
      for (const client of [host, ...clients]) client.close();
      await server.stop();
      return ms;
    },
  },
  'full-store': {
    title: 'Start 1,000 matches on a full store: server CPU',
    unit: 'stored',
    size: 100_000,
    complexity: 'constant',
    async prepare(matches) {
      const server = await startGridplay(await seedMatches(matches));
      return () =>
        measureServerCpuMs(server, () => startMatches(server.url, 1000, 1, (client) => client.close()));
    },
  },
  'leaderboard-page': createLeaderboardProbe('Leaderboard: first page and the best rank', 'rating', 'best'),
  'leaderboard-rank': createLeaderboardProbe('Leaderboard: first page and the worst rank', 'rating', 'worst'),
  'leaderboard-scores': createLeaderboardProbe('The same, when no two scores are equal', 'score', 'worst'),
};

function startGridplay(store?: SeededStore<unknown>): Promise<ServerProcess> {
  return startServer('Gridplay', { nodeOption: [] }, store && { data: store.data });
}

async function measureServerCpuMs(server: ServerProcess, job: () => Promise<unknown>): Promise<number> {
  const before = await server.request('getUsage');
  await job();
  return ((await server.request('getUsage')).cpuSeconds - before.cpuSeconds) * 1000;
}

type LongMatch = SeededStore<{ id: string; token: string }>;

function seedLongMatch(steps: number): Promise<LongMatch> {
  return seedStore(
    async (host, guest) => {
      const { id } = await host.create(ladders, { options: LONG_LADDERS_OPTIONS, seats: 2 });
      await guest.join(id);
      return { id, token: host.token };
    },
    (db) => {
      const entries = JSON.stringify(playLongLadders(steps, 2).toRecord().steps);
      const last = 'seq = (SELECT max(seq) FROM chunks)';
      copyRows(db, 'chunks', last, 1, { seq: 'seq + json_array_length(entries)', entries: `'${entries}'` });
    },
  );
}

async function rejoin({ url }: ServerProcess, { result }: LongMatch, steps: number): Promise<void> {
  const client = await connect(url, { token: result.token, games: [ladders] });
  const { step } = await client.join(result.id);
  client.close();
  if (step !== steps) throw new Error(`The match is at step ${step}, not ${steps}.`);
}

/** Times the whole request, from the client. */
function createLeaderboardProbe(title: string, kind: keyof typeof BOARDS, position: 'best' | 'worst'): Probe {
  const { game, preset, distinct } = BOARDS[kind];
  const board = `${game} ${preset} ${kind}`;
  return {
    title,
    ...LEADERBOARD,
    async prepare(players) {
      const store = await seedStore(
        async () => undefined,
        (db) => {
          copyRows(db, 'players', 'id = (SELECT min(id) FROM players)', players, { id: `printf('%07d', n)` });
          db.exec(`INSERT INTO standings (board, player, value, match)
              SELECT '${board}', id, CAST((id - 1) * ${Math.min(1, distinct / players)} AS INTEGER), ''
              FROM players WHERE length(id) = 7;
            INSERT INTO tallies (board, value, players)
              SELECT board, value, count(*) FROM standings GROUP BY board, value`);
          if (kind === 'score') db.exec(buildBandTalliesSql(board, players));
        },
      );
      const client = await connect((await startGridplay(store)).url);
      const player = `${position === 'best' ? players : 1}`.padStart(7, '0');
      const rank = position === 'best' ? 1 : players + 1 - Math.ceil(players / Math.min(players, distinct));
      return async () => {
        const started = performance.now();
        const { own } = await client.leaderboard(game, { kind, preset, player });
        if (own?.rank !== rank) throw new Error(`The ${position} rank is ${own?.rank}, not ${rank}.`);
        return performance.now() - started;
      };
    },
  };
}

/** Builds the SQL that counts the scores from 0 to `players - 1` by band, as the store does. */
function buildBandTalliesSql(board: string, players: number): string {
  const bands = new Map<number, number>();
  for (let score = 0; score < players; score++) {
    const { from } = getBand(score);
    bands.set(from, (bands.get(from) ?? 0) + 1);
  }
  const rows = [...bands].map(([from, count]) => `('${getBandBoardKey(board)}', ${from}, ${count})`);
  return `INSERT INTO tallies (board, value, players) VALUES ${rows}`;
}
