import * as z from 'zod';
import type { MatchRecord, Outcome, Refusal, Step } from '../../core/index.ts';
import type { HistoryPage, Leaderboard, PlayerInfo, Profile, TableInfo } from '../../protocol/frames.ts';
import type { GameCode, GameInfo, ReplayFrame } from '../../protocol/reports.ts';
import { clockSettings, leaderboardQuery } from '../../protocol/requests.ts';
import { STATS_PERIODS, type Stats } from '../../protocol/stats.ts';

// Schemas of the HTTP API's response bodies. They are only documentation: nothing is parsed with them.
// This module loads on the first request for the OpenAPI document.

/** Drops `readonly`, and makes each key required, so that an absent optional key is a difference too. */
type Normalized<T> = unknown extends T
  ? unknown
  : T extends readonly (infer Item)[]
    ? Normalized<Item>[]
    : T extends object
      ? { -readonly [Key in keyof T]-?: [Normalized<T[Key]>] }
      : T;

/** `unknown` if the types are equal, and otherwise a type that no schema has, for the compiler to print. */
type RequireEqual<Expected, Actual> = [Expected, Actual] extends [Actual, Expected]
  ? unknown
  : { schemaMustDescribe: Expected };

/** The named schemas, which become the OpenAPI document's components. */
const components = z.registry<{ id: string }>();

/** Registers a schema as `id`. The call compiles only if the schema describes exactly the type `T`. */
function defineSchema<T>(id: string) {
  return <Schema extends z.ZodType>(
    schema: Schema & RequireEqual<Normalized<T>, Normalized<z.infer<Schema>>>,
  ): Schema => {
    components.add(schema, { id });
    return schema;
  };
}

const integer = z.int();
const seats = z.array(integer);
const numbers = z.array(z.number());
const strings = z.array(z.string());
const optionalString = z.string().optional();
const flag = z.literal(true).optional();
const tableStatus = z.enum(['waiting', 'playing', 'over', 'closed']);
const leaderboardKind = leaderboardQuery.kind.unwrap();
const ratingChange = z.object({ before: z.number(), after: z.number(), held: flag });

const refusal = defineSchema<Refusal>('Error')(z.object({ code: z.string(), message: z.string() }));

const playerInfo = defineSchema<PlayerInfo>('PlayerInfo')(
  z.object({ id: z.string(), name: z.string(), bot: z.boolean(), registered: z.boolean() }),
);

const outcome = defineSchema<Outcome>('Outcome')(
  z.object({ ranks: numbers, scores: numbers, winners: seats, reason: z.string() }),
);

const gameInfo = defineSchema<GameInfo>('GameInfo')(
  z.object({
    id: z.string(),
    title: z.string(),
    version: integer,
    realTime: z.boolean(),
    bots: strings,
    presets: z.array(
      z.object({
        name: z.string(),
        title: z.string(),
        seats: z.object({ min: integer, max: integer, default: integer }),
        leaderboards: z.array(leaderboardKind),
      }),
    ),
  }),
);

const gameCode = defineSchema<GameCode>('GameCode')(
  z.object({
    rules: optionalString,
    board: optionalString,
    style: optionalString,
    problems: strings.optional(),
  }),
);

const seatInfo = z.object({
  id: optionalString,
  name: z.string(),
  bot: z.boolean(),
  present: z.boolean(),
  forfeitsInMs: z.number().optional(),
  clockPausedMs: z.number().optional(),
  forfeited: flag,
});

const tableInfo = defineSchema<TableInfo>('TableInfo')(
  z.object({
    id: z.string(),
    game: z.string(),
    gameVersion: integer,
    options: z.unknown().optional(),
    preset: optionalString,
    status: tableStatus,
    players: z.array(seatInfo.nullable()),
    host: z.string(),
    minSeats: integer,
    realTime: z.boolean(),
    listed: z.boolean(),
    rated: z.boolean(),
    leaderboards: z.array(leaderboardKind).optional(),
    aborted: flag,
    clock: clockSettings.optional(),
    reconnectTimeoutMs: z.number().nullable().optional(),
    onLeave: z.literal('claim').optional(),
    moveTimeoutMs: z.number().optional(),
    unreplayable: flag,
    offers: z.object({ draw: seats, takeback: seats, rematch: seats }).partial(),
    countdownMs: z.number().optional(),
    paused: z.boolean().optional(),
    next: optionalString,
    ratingChanges: z.array(ratingChange.nullable()).optional(),
  }),
);

const draws = numbers.optional();
const step = defineSchema<Step>('Step')(
  z.union([
    z.object({ seat: integer, action: z.unknown(), draws }),
    z.object({ inputs: z.array(z.unknown()), draws }),
    z.object({ forfeit: z.union([integer, seats]), reason: z.string(), draws }),
    z.object({ stop: z.string(), draws }),
  ]),
);

const matchRecord = defineSchema<MatchRecord>('MatchRecord')(
  z.object({
    format: z.literal('gridplay-record'),
    formatVersion: integer,
    game: z.string(),
    gameVersion: integer,
    options: z.unknown(),
    seats: integer,
    names: strings,
    setupDraws: numbers,
    steps: z.array(step),
    outcome: outcome.optional(),
  }),
);

const replayFrame = defineSchema<ReplayFrame>('ReplayFrame')(
  z.object({
    view: z.unknown(),
    active: seats,
    events: z.array(z.object({ event: z.unknown(), text: optionalString })),
    tickMs: z.number().optional(),
  }),
);

const standing = z.object({ rank: integer, player: playerInfo, value: z.number(), match: optionalString });

const leaderboard = defineSchema<Leaderboard>('Leaderboard')(
  z.object({
    game: z.string(),
    preset: z.string(),
    kind: leaderboardKind,
    period: leaderboardQuery.period.unwrap(),
    entries: z.array(standing),
    own: standing.optional(),
    next: optionalString,
  }),
);

const profile = defineSchema<Profile>('Profile')(
  z.object({
    player: playerInfo,
    ratings: z.array(
      z.object({ game: z.string(), preset: z.string(), rating: z.number(), matches: integer }),
    ),
    ratingHistories: z.array(z.object({ game: z.string(), preset: z.string(), ratings: numbers })),
  }),
);

const historyPage = defineSchema<HistoryPage>('HistoryPage')(
  z.object({
    matches: z.array(
      z.object({
        id: z.string(),
        game: z.string(),
        preset: optionalString,
        status: tableStatus,
        createdAt: z.number(),
        seat: integer,
        players: z.array(z.object({ id: optionalString, name: z.string() }).nullable()),
        outcome: outcome.optional(),
        aborted: flag,
        public: z.boolean(),
        rating: ratingChange.optional(),
      }),
    ),
    next: optionalString,
  }),
);

const matchCounts = z.object({ started: integer, finished: integer, abandoned: integer });
const countsByName = z.record(z.string(), z.number());
const distribution = z.object({
  count: integer,
  mean: z.number().nullable(),
  buckets: z.array(z.object({ upTo: z.number(), count: integer })),
});

const stats = defineSchema<Stats>('Stats')(
  z.object({
    game: z.string(),
    preset: optionalString,
    period: z.enum(STATS_PERIODS),
    asOf: z.number(),
    caughtUp: z.boolean().nullable(),
    playersOnline: integer,
    matches: matchCounts,
    length: z.object({ steps: distribution, ms: distribution }),
    waitMs: z.object({ queue: distribution, table: distribution }),
    winsBySeat: z.array(z.object({ seats: integer, matches: integer, wins: numbers, noWinner: integer })),
    endings: countsByName,
    tallies: z.record(z.string(), countsByName),
    timeline: z.array(matchCounts.extend({ from: z.number(), mostOnline: integer })),
  }),
);

/** The part of an OpenAPI document that is read here: operations by path and method. */
interface OpenApiDocument {
  readonly paths?: object;
}

interface ResponseObject {
  readonly description: string;
  readonly content: Readonly<Record<string, { readonly schema: object }>>;
}

type Responses = Readonly<Record<number, ResponseObject>>;

const ERROR_DESCRIPTIONS = {
  400: 'The path or the query is invalid, or the match cannot be replayed',
  403: 'Access is denied',
  404: 'The game, preset, leaderboard, match or player does not exist',
  409: 'The match has not started',
  426: 'A WebSocket handshake would be accepted',
  429: 'A per-address limit is exceeded',
  500: 'The server failed to handle the request',
  503: 'The server or its storage is unavailable',
};

type ErrorStatus = keyof typeof ERROR_DESCRIPTIONS;

const COMPONENT_PREFIX = '#/components/schemas/';
/** As `input`, an object schema allows other properties, so a new field breaks no generated client. */
const CONVERSION = { io: 'input' } as const;
const API_ERRORS: readonly ErrorStatus[] = [400, 429, 500, 503];
const LOOKUP_ERRORS: readonly ErrorStatus[] = [...API_ERRORS, 404];
const RECORD_ERRORS: readonly ErrorStatus[] = [...LOOKUP_ERRORS, 403, 409];

const RESPONSES_BY_PATH: Readonly<Record<string, Responses>> = {
  '/api/games': describeApi(z.array(gameInfo), API_ERRORS),
  '/api/games/{game}/code': describeApi(gameCode, LOOKUP_ERRORS),
  '/api/tables': describeApi(z.array(tableInfo), API_ERRORS),
  '/api/matches/{id}/record': describeApi(matchRecord, RECORD_ERRORS),
  '/api/matches/{id}/views': describeApi(z.array(replayFrame), RECORD_ERRORS),
  '/api/leaderboards/{game}': describeApi(leaderboard, LOOKUP_ERRORS),
  '/api/stats/{game}': describeApi(stats, LOOKUP_ERRORS),
  '/api/players/{id}': describeApi(profile, LOOKUP_ERRORS),
  '/api/players/{id}/matches': describeApi(historyPage, LOOKUP_ERRORS),
  '/api/openapi.json': describeApi(z.looseObject({ openapi: z.string() }), [429, 500, 503]),
  '/ws': describeErrors([403, 426, 429, 503]),
  '/healthz': { 200: describeStatus('The process is alive', 'ok') },
  '/readyz': {
    200: describeStatus('Moves can be saved', 'ready'),
    503: describeStatus('Moves cannot be saved', 'unavailable'),
  },
  '/metrics': {
    200: {
      description: "Prometheus's text format",
      content: { 'text/plain': { schema: { type: 'string' } } },
    },
    ...describeErrors([403]),
  },
};

/** Returns `document` with the responses of each operation, and the schemas that they refer to. */
export function addResponses(document: OpenApiDocument): object {
  const paths = mapValues(document.paths ?? {}, (operations, path) =>
    mapValues(operations, (operation) => ({ ...operation, responses: RESPONSES_BY_PATH[path] })),
  );
  const converted = z.toJSONSchema(components, { ...CONVERSION, uri: (id) => COMPONENT_PREFIX + id });
  return { ...document, paths, components: { schemas: mapValues(converted.schemas, omitRootKeywords) } };
}

function describeApi(body: z.ZodType, errors: readonly ErrorStatus[]): Responses {
  return { 200: describeJson('Success', body), ...describeErrors(errors) };
}

function describeErrors(statuses: readonly ErrorStatus[]): Responses {
  return Object.fromEntries(
    statuses.map((status) => [status, describeJson(ERROR_DESCRIPTIONS[status], refusal)]),
  );
}

function describeStatus(description: string, status: string): ResponseObject {
  return describeJson(description, z.object({ status: z.literal(status) }));
}

function describeJson(description: string, body: z.ZodType): ResponseObject {
  return { description, content: { 'application/json': { schema: convertSchema(body) } } };
}

function convertSchema(schema: z.ZodType): object {
  const id = components.get(schema)?.id;
  if (id !== undefined) return { $ref: COMPONENT_PREFIX + id };
  if (schema instanceof z.ZodArray)
    return { type: 'array', items: convertSchema(schema.element as z.ZodType) };
  return omitRootKeywords(z.toJSONSchema(schema, CONVERSION));
}

/** An embedded schema takes its dialect and its base URI from the document. */
function omitRootKeywords(schema: object): object {
  return { ...schema, $schema: undefined, $id: undefined };
}

function mapValues(record: object, map: (value: object, key: string) => object): object {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, map(value, key)]));
}
