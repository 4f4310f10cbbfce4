// The one map from a request's type to its rate-limit cost, its required authentication and its handler.
// Its schema is in protocol/requests.ts, from which the client takes its types.
import type { PlayerInfo, Welcome } from '../../protocol/frames.ts';
import { PROTOCOL_VERSION } from '../../protocol/frames.ts';
import type { RequestOf, RequestType } from '../../protocol/requests.ts';
import type { AccountService } from '../accounts/account-service.ts';
import type { Identify } from '../accounts/external-auth.ts';
import type { Presence } from '../accounts/presence.ts';
import type { TableRequest } from '../cluster/node-link.ts';
import { refuse } from '../errors.ts';
import type { Matchmaker, MatchmakingRequest } from '../matchmaking/matchmaker.ts';
import type { Monitoring } from '../monitoring.ts';
import type { QueryService } from '../query-service.ts';
import { RequestContext } from '../request-context.ts';
import { type RouterDependencies, type TableHandler, TableRouter } from './table-router.ts';

/** A connection, as handlers see it. */
export interface Session extends Presence {
  readonly router: TableRouter;
  readonly identify: Identify | undefined;
  readonly isClosed: boolean;
  readonly matchmakingRequests: Set<MatchmakingRequest>;
  /** Completes `hello`. */
  attachPlayer(welcome: Welcome, settings: { isNew: boolean; abbreviate: boolean }): void;
}

interface HandlerPolicy {
  /** What it takes from the connection's message rate. 1 if absent. */
  readonly cost?: number;
  /** `none` is before `hello`, and `token` excludes players of the host app. If absent, any player may send it. */
  readonly auth?: 'none' | 'token';
  /** Whether the request may give the player a seat, and so is checked against `limits.tablesPerPlayer`. */
  readonly takesSeat?: true;
}

export interface TableRequestHandler<Request = TableRequest> extends HandlerPolicy {
  /** It runs on the node that owns the table. */
  readonly handleAtTable: TableHandler<Request>;
}

export interface SessionRequestHandler<Request> extends HandlerPolicy {
  /** Later requests of the connection wait for a promise that it returns. */
  handle(session: Session, request: Request, context: RequestContext): void | Promise<void>;
}

export type RequestHandlers = {
  readonly [Type in RequestType]: Type extends TableRequest['type']
    ? TableRequestHandler<RequestOf<Type>>
    : SessionRequestHandler<RequestOf<Type>>;
};

interface Dependencies extends RouterDependencies, Monitoring {
  readonly accounts: AccountService;
  readonly queries: QueryService;
  readonly matchmaker: Matchmaker;
}

const subscribe: TableHandler<RequestOf<'join' | 'watch'>> = (table, router, request, context) => {
  router.reserveSubscription(table);
  table.subscribe(router, request, context);
};

const TABLE_HANDLERS: Pick<RequestHandlers, TableRequest['type']> = {
  play: { handleAtTable: (table, router, request, context) => table.play(router, request, context) },
  join: { cost: 5, takesSeat: true, handleAtTable: subscribe },
  watch: { cost: 5, handleAtTable: subscribe },
  peek: { cost: 5, handleAtTable: (table, _router, _request, context) => table.peek(context) },
  leave: { handleAtTable: (table, router, _request, context) => table.leave(router, context) },
  addBot: { handleAtTable: (table, router, request, context) => table.addBot(router, request, context) },
  freeSeat: {
    cost: 10,
    handleAtTable: (table, router, request, context) => table.freeSeat(router, request, context),
  },
  start: { handleAtTable: (table, router, _request, context) => table.startEarly(router, context) },
  resign: { handleAtTable: (table, router, _request, context) => table.resign(router, context) },
  claimWin: { handleAtTable: (table, router, _request, context) => table.claimWin(router, context) },
  offer: {
    cost: 10,
    handleAtTable: (table, router, request, context) => table.offer(router, request, context),
  },
  decline: { handleAtTable: (table, router, request, context) => table.decline(router, request, context) },
};

export function routeTableRequest(
  router: TableRouter,
  request: TableRequest,
  context: RequestContext,
): void | Promise<void> {
  return router.route(request, context, TABLE_HANDLERS[request.type].handleAtTable as TableHandler);
}

export function createRequestHandlers(dependencies: Dependencies): RequestHandlers {
  const { accounts, queries, matchmaker } = dependencies;
  return {
    ...TABLE_HANDLERS,

    hello: {
      auth: 'none',
      async handle(session, request, context) {
        const { protocol, abbreviate = false } = request;
        if (protocol !== PROTOCOL_VERSION) {
          refuse('wrong-protocol', `This server speaks protocol ${PROTOCOL_VERSION}, not ${protocol}.`);
        }
        const { welcome, isNew } = await accounts.authenticate(session.address, request, session.identify);
        if (session.isClosed) return;
        session.attachPlayer(welcome, { isNew, abbreviate });
        context.reply(welcome);
      },
    },
    ping: {
      handle({ telemetry }, { roundTripMs }, context) {
        telemetry.roundTripMs = roundTripMs;
        context.reply();
      },
    },

    create: {
      cost: 10,
      takesSeat: true,
      handle: ({ router }, request, context) => router.createTable(request, context),
    },
    queue: {
      cost: 10,
      takesSeat: true,
      handle: (session, request, context) => joinQueue(matchmaker, session, request, context),
    },
    unqueue: {
      handle: replyWith(async ({ matchmakingRequests }, { ticket }) => {
        for (const request of matchmakingRequests)
          if (ticket === undefined || ticket === request.name) await matchmaker.cancel(request);
      }),
    },

    games: { handle: (_session, _request, context) => context.reply(queries.listGames()) },
    tables: { cost: 20, handle: (_session, { game }, context) => context.reply(queries.listTables(game)) },
    record: { cost: 50, handle: replyWith(({ address }, { table }) => queries.getRecord(table, address)) },
    leaderboard: {
      cost: 20,
      handle: replyWith(({ player }, request) => queries.getLeaderboard(request, player.id)),
    },
    profile: {
      cost: 20,
      handle: replyWith((session, { player = session.player.id }) => queries.getProfile(player)),
    },
    history: {
      cost: 20,
      handle: replyWith(({ player: { id } }, { player = id, ...query }) =>
        queries.getHistory(player, player === id, query),
      ),
    },

    signIn: {
      auth: 'token',
      handle: replyWith(({ address }, { name, password }) => accounts.signIn(address, name, password)),
    },
    register: {
      auth: 'token',
      handle: replyWith((session, { name, password }) => accounts.register(session, name, password)),
    },
    rename: {
      cost: 200,
      auth: 'token',
      handle: replyWith(({ player }, { name }) => accounts.rename(player, name)),
    },
    changePassword: {
      auth: 'token',
      async handle(session, { current, password }, context) {
        await accounts.changePassword(session, current, password);
        context.reply();
        accounts.closeSessions(session.player.id, { except: session.tokenHash });
      },
    },
    signOut: {
      auth: 'token',
      async handle({ player, tokenHash }, { everywhere }, context) {
        const only = everywhere ? undefined : tokenHash;
        await accounts.revokeTokens(player.id, only);
        context.reply();
        accounts.closeSessions(player.id, { only });
      },
    },
    deleteAccount: {
      async handle(session, { password }, context) {
        await accounts.deleteAccount(session, password, (table) =>
          resignAtTable(dependencies, session.player, table),
        );
        context.reply();
        accounts.closeSessions(session.player.id, {});
      },
    },
  };
}

function replyWith<Request>(
  getResult: (session: Session, request: Request) => Promise<unknown>,
): SessionRequestHandler<Request>['handle'] {
  return async (session, request, context) => context.reply(await getResult(session, request));
}

/** The reply to `queue` is that of a `watch` of the table that the matchmaker opens. */
async function joinQueue(
  matchmaker: Matchmaker,
  session: Session,
  queue: RequestOf<'queue'>,
  context: RequestContext,
): Promise<void> {
  const { matchmakingRequests: requests, router } = session;
  const request: MatchmakingRequest = {
    player: session.player,
    name: queue.ticket,
    onMatched(table) {
      if (!requests.delete(request)) return;
      const watch = { id: queue.id, type: 'watch', table, rules: queue.rules } as const;
      Promise.try(() => routeTableRequest(router, watch, context)).catch((error) => context.fail(error));
    },
    onRefused(error) {
      if (requests.delete(request)) context.fail(error);
    },
  };
  requests.add(request);
  await matchmaker.add(queue, request).catch(request.onRefused);
  if (session.isClosed) matchmaker.remove(request);
}

/** It ignores the response, since a match that has just ended or cannot be loaded must not block a deletion. */
async function resignAtTable(dependencies: Dependencies, player: PlayerInfo, table: string): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<unknown>();
  const peer = { send: resolve };
  const router = new TableRouter(dependencies, peer, player, () => resolve(undefined));
  const context = new RequestContext(dependencies, peer, 0);
  Promise.try(() => routeTableRequest(router, { id: 0, type: 'resign', table }, context)).catch(resolve);
  await promise;
  router.close();
}
