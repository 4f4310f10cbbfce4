import { timingSafeEqual } from 'node:crypto';
import { readFileSync } from 'node:fs';
import helmet from '@fastify/helmet';
import swagger from '@fastify/swagger';
import Fastify, {
  type FastifyError,
  type FastifyInstance,
  type FastifyReply,
  type FastifyRequest,
} from 'fastify';
import type { Registry } from 'prom-client';
import { type AnyGame, GridplayError } from '../../core/index.ts';
import { SOCKET_PATH } from '../../protocol/frames.ts';
import { hashToken } from '../../service/accounts/credentials.ts';
import type { StatsService } from '../../service/analytics/stats-service.ts';
import type { ClusterNode } from '../../service/cluster/cluster-node.ts';
import { refuse } from '../../service/errors.ts';
import type { GameCatalog } from '../../service/game-catalog.ts';
import type { Logger } from '../../service/monitoring.ts';
import type { RateLimiter } from '../../service/ports/rate-limiter.ts';
import type { QueryService } from '../../service/query-service.ts';
import type { Config } from '../config.ts';
import { getMountPrefix } from '../mount.ts';
import type { SocketServer } from '../websocket/socket-server.ts';
import { registerApiRoutes, registerReplayRoute } from './api.ts';
import type { ClientIdentifier } from './client-identifier.ts';
import { registerGameCodeRoutes } from './game-code.ts';
import type { MetricSources } from './metrics.ts';
import { registerWebApp } from './web-app.ts';

interface HttpDependencies {
  readonly games: readonly AnyGame[];
  readonly catalog: GameCatalog;
  readonly queries: QueryService;
  readonly stats: StatsService;
  readonly rateLimiter: RateLimiter;
  readonly node: Pick<ClusterNode, 'isServing'>;
  readonly logger: Logger;
  readonly metricSources: MetricSources;
  readonly sockets: SocketServer;
  readonly clients: ClientIdentifier;
  readonly config: Config;
}

const HTTP_BURST_SECONDS = 20;
/** Route schemas are only for OpenAPI, and zod validates requests. Fastify's compilers would slow down start-up. */
const NO_COMPILERS = {
  buildValidator: () => () => () => true,
  buildSerializer: () => () => JSON.stringify,
} as never;

const STATUS_BY_CODE: Readonly<Record<string, number>> = {
  hidden: 403,
  forbidden: 403,
  'not-found': 404,
  'no-such-table': 404,
  'no-such-player': 404,
  'no-such-leaderboard': 404,
  'unknown-game': 404,
  'unknown-preset': 404,
  'not-started': 409,
  'rate-limited': 429,
  'storage-unavailable': 503,
};

const UPGRADE_REQUIRED = {
  status: 426,
  code: 'upgrade-required',
  message: 'This path needs a WebSocket upgrade. A proxy must forward the Upgrade and Connection headers.',
};

/** Creates the HTTP app: the API, the web app, and the health and metrics routes. */
export async function createHttpApp(dependencies: HttpDependencies): Promise<FastifyInstance> {
  const handleError = sendError.bind(undefined, dependencies.logger);
  const app = Fastify({ schemaController: { compilersFactory: NO_COMPILERS }, frameworkErrors: handleError });
  const { version } = JSON.parse(readFileSync(new URL('../../../package.json', import.meta.url), 'utf8'));
  await app.register(helmet, {
    // Neither HSTS nor upgraded requests: the app must work over plain HTTP on a LAN, and TLS is the proxy's job.
    strictTransportSecurity: false,
    crossOriginOpenerPolicy: false,
    originAgentCluster: false,
    contentSecurityPolicy: {
      useDefaults: false,
      directives: {
        defaultSrc: ["'self'"],
        imgSrc: ["'self'", 'data:', 'blob:'],
        objectSrc: ["'none'"],
        baseUri: ["'self'"],
        formAction: ["'self'"],
        frameAncestors: ["'self'"],
      },
    },
  });
  await app.register(swagger, { openapi: { openapi: '3.1.0', info: { title: 'Gridplay', version } } });
  app.setErrorHandler(handleError);
  registerApiHooks(app, dependencies);
  registerApiRoutes(app, dependencies);
  app.get('/api/openapi.json', { schema: { summary: 'This document' } }, async ({ raw }) => ({
    ...(await import('./openapi.ts')).addResponses(app.swagger()),
    servers: [{ url: getMountPrefix(raw) || '/' }],
  }));
  registerGameCodeRoutes(app, dependencies.games, dependencies, dependencies.config.development);
  registerReplayRoute(app, dependencies);
  registerAdmissionRoute(app, dependencies);
  registerMonitoringRoutes(app, dependencies);
  await registerWebApp(app);
  await app.ready();
  return app;
}

function sendError(
  logger: Logger,
  error: FastifyError,
  _request: FastifyRequest,
  reply: FastifyReply,
): FastifyReply {
  const { code, message, statusCode = 500 } = error;
  if (error instanceof GridplayError) return reply.code(STATUS_BY_CODE[code] ?? 400).send({ code, message });
  if (statusCode < 500) return reply.code(statusCode).send({ code: 'bad-request', message });
  logger.error({ err: error }, 'An HTTP request failed.');
  return reply
    .code(500)
    .send({ code: 'internal-error', message: 'The server failed to handle this request.' });
}

function registerApiHooks(app: FastifyInstance, { rateLimiter, clients, config }: HttpDependencies): void {
  const perSecond = config.limits.httpRequestsPerSecond;
  app.addHook('onRequest', async (request, reply) => {
    if (!request.routeOptions.url?.startsWith('/api/')) return;
    const { origin } = request.headers;
    reply.header('vary', 'origin').header('cache-control', 'no-store');
    if (origin && clients.isListedOrigin(origin)) reply.header('access-control-allow-origin', origin);
    const rate = { burst: perSecond * HTTP_BURST_SECONDS, perSecond };
    if (await rateLimiter.take(`http ${clients.getAddressKey(request.raw)}`, rate)) return;
    refuse('rate-limited', `Slow down: the limit is ${perSecond} requests a second.`);
  });
}

/** The WebSocket API hides the status of a refused handshake, so a plain request to that path gets it too. */
function registerAdmissionRoute(app: FastifyInstance, { sockets, clients }: HttpDependencies): void {
  app.route({
    method: ['GET', 'POST'],
    url: SOCKET_PATH,
    schema: { summary: 'The WebSocket. Without an upgrade: why a handshake would be refused, or else 426' },
    handler({ raw }, reply) {
      const { status, ...body } = sockets.checkAdmission(raw, clients.getAddressKey(raw)) ?? UPGRADE_REQUIRED;
      // A page of a refused origin must be able to read its 403.
      reply.header('access-control-allow-origin', '*').header('cache-control', 'no-store');
      return reply.code(status).send(body);
    },
  });
}

function registerMonitoringRoutes(
  app: FastifyInstance,
  { node, metricSources, config }: HttpDependencies,
): void {
  app.get('/healthz', { schema: { summary: 'Whether the process is alive' } }, () => ({ status: 'ok' }));
  app.get('/readyz', { schema: { summary: 'Whether moves can be saved: 503 if not' } }, (_request, reply) =>
    node.isServing ? { status: 'ready' } : reply.code(503).send({ status: 'unavailable' }),
  );
  let metrics: Promise<Registry> | undefined;
  app.get(
    '/metrics',
    { schema: { summary: 'Prometheus metrics, for the operator only' } },
    async (request, reply) => {
      checkMetricsToken(request, config);
      metrics ??= import('./metrics.ts').then(({ createMetricsRegistry }) =>
        createMetricsRegistry(metricSources),
      );
      const registry = await metrics;
      return reply.type(registry.contentType).send(await registry.metrics());
    },
  );
}

/** The peer address grants nothing: a request through a local proxy also comes from loopback. */
function checkMetricsToken({ headers }: FastifyRequest, { metricsToken }: Config): void {
  if (metricsToken === undefined) refuse('forbidden', '/metrics is disabled: "metricsToken" is not set.');
  const [actual, expected] = [headers.authorization ?? '', `Bearer ${metricsToken}`].map(hashToken);
  if (!timingSafeEqual(Buffer.from(actual), Buffer.from(expected))) {
    refuse('forbidden', '/metrics needs the header "Authorization: Bearer <metricsToken>".');
  }
}
