import type { IncomingMessage } from 'node:http';
import { setImmediate } from 'node:timers/promises';
import type { FastifyInstance } from 'fastify';
import * as z from 'zod';
import { type AnyGame, filterVisibleEvents, type MatchRecord, Simulation } from '../../core/index.ts';
import { isJsonEqual } from '../../core/json.ts';
import { getRecordRuleset } from '../../core/record.ts';
import { parseWithSchema } from '../../core/schema.ts';
import type { ReplayFrame } from '../../protocol/reports.ts';
import { historyQuery, leaderboardQuery } from '../../protocol/requests.ts';
import { STATS_PERIODS } from '../../protocol/stats.ts';
import type { StatsService } from '../../service/analytics/stats-service.ts';
import { refuse } from '../../service/errors.ts';
import type { GameCatalog } from '../../service/game-catalog.ts';
import type { QueryService } from '../../service/query-service.ts';
import type { ClientIdentifier } from './client-identifier.ts';

interface Route<Query> {
  readonly path: string;
  readonly summary: string;
  readonly query: z.ZodType<Query>;
  handle(name: string, query: Query, request: IncomingMessage): unknown;
}

const NO_QUERY = z.object({});

/** Registers the read-only JSON API, which needs no authentication. */
export function registerApiRoutes(
  app: FastifyInstance,
  { queries, stats, clients }: { queries: QueryService; stats: StatsService; clients: ClientIdentifier },
): void {
  const registerRoute = <Query>({ path, summary, query, handle }: Route<Query>): void => {
    const name = /:(\w+)/.exec(path)?.[1];
    const schema = {
      summary,
      querystring: z.toJSONSchema(query),
      ...(name && { params: { type: 'object', properties: { [name]: { type: 'string' } } } }),
    };
    app.get(path, { schema }, async (request) => {
      const rawQuery = { ...(request.query as Record<string, unknown>) };
      const parsed = parseWithSchema(query, {
        ...rawQuery,
        ...('limit' in rawQuery && { limit: Number(rawQuery.limit) }),
      });
      if (parsed.problem !== undefined) refuse('bad-request', parsed.problem);
      if (/%[01][0-9a-f]/i.test(request.url)) refuse('bad-request', 'The address holds a control character.');
      return handle((request.params as Record<string, string>)[name ?? ''], parsed.value, request.raw);
    });
  };
  registerRoute({
    path: '/api/games',
    summary: 'The games of this server, with their presets and bots',
    query: NO_QUERY,
    handle: () => queries.listGames(),
  });
  registerRoute({
    path: '/api/tables',
    summary: 'Public tables that are open or live',
    query: z.object({ game: z.string().optional() }),
    handle: (_, { game }) => queries.listTables(game),
  });
  registerRoute({
    path: '/api/matches/:id/record',
    summary: "A match's record. A hidden game's opens once it is over",
    query: NO_QUERY,
    handle: (id, _, request) => queries.getRecord(id, clients.getAddressKey(request)),
  });
  registerRoute({
    path: '/api/leaderboards/:game',
    summary: "A page of a leaderboard, and one player's own rank",
    query: z.object(leaderboardQuery),
    handle: (game, query) => queries.getLeaderboard({ game, ...query }),
  });
  registerRoute({
    path: '/api/stats/:game',
    summary: "A game's statistics: matches, their length, wins by seat, endings and waiting time",
    query: z.object({ preset: z.string().optional(), period: z.enum(STATS_PERIODS).optional() }),
    handle: (game, query) => stats.report({ game, ...query }),
  });
  registerRoute({
    path: '/api/players/:id',
    summary: "A player's name and ratings",
    query: NO_QUERY,
    handle: (id) => queries.getProfile(id),
  });
  registerRoute({
    path: '/api/players/:id/matches',
    summary: "A page of a player's public matches, newest first",
    query: z.object(historyQuery),
    handle: (id, query) => queries.getHistory(id, false, query),
  });
}

const MAX_REPLAY_LENGTH = 4 * 1024 * 1024;
/** A replay yields to the event loop after this many steps, so that it does not delay live matches. */
const STEPS_PER_YIELD = 32;

/** Replays a match for a client that lacks its rules. */
export function registerReplayRoute(
  app: FastifyInstance,
  { queries, catalog, clients }: { queries: QueryService; catalog: GameCatalog; clients: ClientIdentifier },
): void {
  app.get<{ Params: { id: string } }>(
    '/api/matches/:id/views',
    { schema: { summary: "What a spectator saw at each step of a match's record" } },
    async ({ params, raw }, reply) => {
      const record = await queries.getRecord(params.id, clients.getAddressKey(raw));
      const frames = await buildReplayFrames(catalog.getGame(record.game), record);
      return reply.type('application/json').send(`[${frames.join(',')}]`);
    },
  );
}

async function buildReplayFrames(game: AnyGame, record: MatchRecord): Promise<string[]> {
  const simulation = Simulation.start(getRecordRuleset(game, record), { events: true }, record.setupDraws);
  const frames: string[] = [];
  let totalLength = 0;
  for (const step of [undefined, ...record.steps]) {
    if (step) simulation.apply(step);
    const events = filterVisibleEvents(simulation.emitted, undefined).map((event) => ({
      event,
      text: game.describe?.(event, record.names),
    }));
    const { active, tickMs } = simulation;
    const text = JSON.stringify({ view: simulation.view(), active, events, tickMs } satisfies ReplayFrame);
    totalLength += text.length;
    if (totalLength > MAX_REPLAY_LENGTH)
      refuse('too-large', 'This match is too long to replay without its rules.');
    if (frames.push(text) % STEPS_PER_YIELD === 0) await setImmediate();
  }
  if (record.outcome && !isJsonEqual(simulation.outcome, record.outcome)) {
    refuse(
      'unreplayable',
      `The rules of ${game.title} have changed since this match. Its record can still be fetched.`,
    );
  }
  return frames;
}
