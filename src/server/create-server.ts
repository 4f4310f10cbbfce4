import { once } from 'node:events';
import { createServer as createHttpServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { availableParallelism } from 'node:os';
import { GridplayError } from '../core/index.ts';
import { BotPool } from '../loader/bot-pool.ts';
import { StatsService } from '../service/analytics/stats-service.ts';
import { systemTime } from '../service/ports/time-source.ts';
import { parseConfig, type ServerSettings } from './config.ts';
import { createAdapters } from './create-adapters.ts';
import { createService } from './create-service.ts';
import { prepareEventStream } from './event-stream.ts';
import { ClientIdentifier } from './http/client-identifier.ts';
import { type Host, mount } from './mount.ts';
import { SocketServer } from './websocket/socket-server.ts';

export interface Server {
  /** Starts listening, by default where the settings say. Resolves to the `http://` address. */
  listen(where?: { port?: number; host?: string }): Promise<string>;
  /** Serves everything under `prefix`, `/gridplay` unless given, in another app. Closing that app closes this. */
  mount(host: Host, settings?: { prefix?: string }): void;
  /** Commits and broadcasts every accepted move, and then closes the sockets and the store. Clients reconnect by themselves. */
  close(): Promise<void>;
}

/** The composition root: every component is constructed here, or in the two `create-` files that it calls. */
export async function createServer(settings: ServerSettings): Promise<Server> {
  const { games, onFinished, consumers, authenticate, time = systemTime, log, ...rest } = settings;
  const config = parseConfig(rest);
  const startStream = await prepareEventStream({ ...config, games, consumers });
  const clients = new ClientIdentifier(config);
  // The store's thread starts while this one is still loading code.
  const [adapters, { createHttpApp }, { pino, destination }] = await Promise.all([
    createAdapters(config, time),
    import('./http/create-http-app.ts'),
    import('pino'),
  ]);
  const { store, membership, coordination } = adapters;
  const logger =
    log ??
    pino(
      { level: config.logLevel },
      destination(2).on('error', () => undefined),
    );
  const threadCount = Math.max(1, availableParallelism() - 1);
  const botExecutors = { turnBased: new BotPool(threadCount), realTime: new BotPool(threadCount) };
  const closeAdapters = (): Promise<unknown> => Promise.all([store.close(), coordination.close()]);
  const { service, node, catalog, queries, tables, presence, matchmaker, counters, sessionDependencies } =
    await createService({ games, adapters, botExecutors, config, time, logger, onFinished }).catch(
      async (error) => {
        await membership.leave();
        await closeAdapters();
        throw error;
      },
    );
  const stream = startStream({ store, logger, server: { counters, presence, node, time } });
  const sockets = new SocketServer(sessionDependencies, clients, authenticate);
  const app = await createHttpApp({
    games,
    config,
    catalog,
    queries,
    stats: new StatsService({ store, catalog, node, time }),
    rateLimiter: coordination.rateLimiter,
    node,
    sockets,
    clients,
    logger,
    metricSources: { counters, sockets, presence, tables, matchmaker },
  });
  const upgrade = sockets.handleUpgrade.bind(sockets);
  const http = createHttpServer(app.routing).on('upgrade', upgrade);

  let closing: Promise<void> | undefined;
  const close = async (): Promise<void> => {
    http.close();
    sockets.stopReading();
    // Not awaited yet, so that a slow consumer does not delay the handover of tables.
    const streamClosed = stream.close();
    await service.drain();
    await sockets.close();
    http.closeAllConnections();
    await streamClosed;
    await Promise.all([
      app.close(),
      botExecutors.turnBased.close(),
      botExecutors.realTime.close(),
      closeAdapters(),
    ]);
    logger.info({}, 'Stopped.');
  };
  const server: Server = {
    mount: (host, { prefix = '/gridplay' } = {}) =>
      mount(host, prefix, {
        request: app.routing,
        upgrade,
        start: () => service.start(),
        close: server.close,
      }),
    async listen({ port = config.port, host = config.host } = {}) {
      try {
        await once(http.listen({ port, host, backlog: 4096 }), 'listening');
      } catch (error) {
        const { code, message } = error as NodeJS.ErrnoException;
        const reason = code === 'EADDRINUSE' ? 'another program is using that port' : message;
        throw new GridplayError('cannot-listen', `Cannot listen on ${host}:${port}: ${reason}.`);
      }
      service.start();
      const url = getLocalUrl(http.address() as AddressInfo);
      logger.info({ url, games: games.map(({ id }) => id) }, 'Listening.');
      return url;
    },
    close() {
      closing ??= close();
      return closing;
    },
  };
  return server;
}

function getLocalUrl({ address, port }: AddressInfo): string {
  if (address === '0.0.0.0' || address === '::') return `http://127.0.0.1:${port}`;
  return `http://${address.includes(':') ? `[${address}]` : address}:${port}`;
}
