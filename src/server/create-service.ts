import type { AnyGame } from '../core/index.ts';
import { AccountService } from '../service/accounts/account-service.ts';
import { PresenceRegistry } from '../service/accounts/presence.ts';
import { ClusterNode } from '../service/cluster/cluster-node.ts';
import { NodeDirectory } from '../service/cluster/node-directory.ts';
import { NoticeBus } from '../service/cluster/notice-bus.ts';
import { RelayClient } from '../service/cluster/relay-client.ts';
import { RelayServer } from '../service/cluster/relay-server.ts';
import { GameCatalog } from '../service/game-catalog.ts';
import { GameService } from '../service/game-service.ts';
import { GroupCommitter } from '../service/group-committer.ts';
import { Matchmaker } from '../service/matchmaking/matchmaker.ts';
import { Counters, type Logger } from '../service/monitoring.ts';
import { TokenBucket } from '../service/ports/rate-limiter.ts';
import { systemTime, type Time } from '../service/ports/time-source.ts';
import { QueryService } from '../service/query-service.ts';
import { Scheduler } from '../service/scheduler.ts';
import type { SessionDependencies } from '../service/session/client-session.ts';
import { createRequestHandlers } from '../service/session/request-handlers.ts';
import { TableQuota } from '../service/session/table-quota.ts';
import type { BotDependencies } from '../service/table/bot-controller.ts';
import { TableRegistry } from '../service/table/table-registry.ts';
import type { Config, ServerSettings } from './config.ts';
import type { Adapters } from './create-adapters.ts';

interface ServiceSettings extends Pick<ServerSettings, 'onFinished'> {
  readonly games: readonly AnyGame[];
  readonly adapters: Adapters;
  readonly botExecutors: Pick<BotDependencies, 'turnBased' | 'realTime'>;
  readonly config: Config;
  readonly time: Time;
  readonly logger: Logger;
}

/** The components that `createServer` hands to the WebSocket server, the HTTP app and the event stream. */
export interface ServiceComponents {
  readonly service: GameService;
  readonly node: ClusterNode;
  readonly catalog: GameCatalog;
  readonly queries: QueryService;
  readonly tables: TableRegistry;
  readonly presence: PresenceRegistry;
  readonly matchmaker: Matchmaker;
  readonly counters: Counters;
  readonly sessionDependencies: SessionDependencies;
}

/** Building bots' requests may take this many milliseconds of each second of the main thread. */
const BOT_MS_PER_SECOND = 200;

/** The part of `createServer` that constructs the service layer, in dependency order. */
export async function createService(settings: ServiceSettings): Promise<ServiceComponents> {
  const { games, adapters, botExecutors, config, time, logger, onFinished } = settings;
  const { store, membership } = adapters;
  const { pubSub, cache, rateLimiter, ticketQueue } = adapters.coordination;
  const { limits, quickClock, development: isDevelopment } = config;

  const counters = new Counters();
  const catalog = new GameCatalog(games);
  // A test's time source jumps on purpose, which must not count as a stall.
  const scheduler = new Scheduler(time, await store.getServiceTime(), { detectsStalls: time === systemTime });
  const committer = new GroupCommitter({ store, scheduler, time, logger, counters });
  const notices = new NoticeBus(pubSub);
  const presence = new PresenceRegistry(notices);
  const nodeDirectory = new NodeDirectory(cache);
  const bots = {
    ...botExecutors,
    time,
    mainThreadBudget: new TokenBucket(systemTime, BOT_MS_PER_SECOND, BOT_MS_PER_SECOND),
  };
  const tables = new TableRegistry({
    store,
    membership,
    committer,
    scheduler,
    catalog,
    notices,
    bots,
    time,
    limits,
    logger,
    counters,
    isDevelopment,
    onFinished,
  });

  const accounts = new AccountService({ store, committer, rateLimiter, notices, time, limits });
  const queries = new QueryService({ store, catalog, tables, nodeDirectory, time, limits });
  const matchmaker = new Matchmaker({
    ticketQueue,
    pubSub,
    notices,
    membership,
    store,
    committer,
    tables,
    catalog,
    time,
    logger,
    quickClock,
  });
  const tableQuota = new TableQuota({ store, committer, tables, catalog, limits });

  const relayClient = new RelayClient({ pubSub, scheduler, membership });
  const routing = { tables, catalog, limits, relayClient, logger, counters };
  const relayServer = new RelayServer({ ...routing, pubSub, scheduler, membership, time });
  const handlers = createRequestHandlers({ ...routing, accounts, queries, matchmaker });
  const sessionDependencies = { ...routing, handlers, presence, tableQuota, matchmaker, time };

  const node = new ClusterNode({
    membership,
    pubSub,
    notices,
    nodeDirectory,
    relayClient,
    relayServer,
    tables,
    presence,
    committer,
    scheduler,
    store,
    time,
    logger,
  });
  const service = new GameService({ scheduler, committer, tables, matchmaker, node, time, logger });
  return { service, node, catalog, queries, tables, presence, matchmaker, counters, sessionDependencies };
}
