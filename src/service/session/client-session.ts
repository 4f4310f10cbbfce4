import {
  type CallFrame,
  type PlayerInfo,
  SIGNED_OUT_CLOSE_CODE,
  type Welcome,
} from '../../protocol/frames.ts';
import type { Request, RequestType } from '../../protocol/requests.ts';
import { hashToken } from '../accounts/credentials.ts';
import { type Identify, isExternalPlayer } from '../accounts/external-auth.ts';
import type { OnlinePlayer, PresenceRegistry, Telemetry } from '../accounts/presence.ts';
import type { TableRequest } from '../cluster/node-link.ts';
import { refuse } from '../errors.ts';
import type { Matchmaker, MatchmakingRequest } from '../matchmaking/matchmaker.ts';
import type { Monitoring } from '../monitoring.ts';
import { TokenBucket } from '../ports/rate-limiter.ts';
import type { Time } from '../ports/time-source.ts';
import { type Peer, RequestContext } from '../request-context.ts';
import type {
  RequestHandlers,
  Session,
  SessionRequestHandler,
  TableRequestHandler,
} from './request-handlers.ts';
import { parseFrame, validateRequest } from './request-parser.ts';
import type { TableQuota } from './table-quota.ts';
import { type RouterDependencies, TableRouter } from './table-router.ts';

/** The transport of a session. */
export interface Connection extends Peer {
  /** From now on, frames are sent abbreviated. */
  enableAbbreviation(): void;
  close(code: number, reason: string): void;
}

export interface SessionDependencies extends RouterDependencies, Monitoring {
  readonly handlers: RequestHandlers;
  readonly presence: PresenceRegistry;
  readonly tableQuota: TableQuota;
  readonly matchmaker: Pick<Matchmaker, 'remove'>;
  readonly time: Time;
}

/** What a session has once `hello` has succeeded. */
interface Authenticated {
  readonly token: string;
  readonly router: TableRouter;
  readonly onlinePlayer: OnlinePlayer;
}

type Handler = TableRequestHandler | SessionRequestHandler<Request>;

/** WebSocket close codes. */
const POLICY_VIOLATION = 1008;
const TRY_AGAIN_LATER = 1013;
/** A connection is closed after this many rate-limited requests in a burst. */
const MAX_RATE_LIMITED_BURST = 1000;
/** A request costs one more for each this many characters. */
const CHARACTERS_PER_COST = 256;

/** One client connection. It rate-limits, validates and authenticates requests, and dispatches them in order. */
export class ClientSession implements Session {
  readonly address: string;
  readonly identify: Identify | undefined;
  readonly telemetry: Telemetry = { inputs: 0 };
  readonly #dependencies: SessionDependencies;
  readonly #connection: Connection;
  readonly #messageBucket: TokenBucket;
  #refusalBucket: TokenBucket | undefined;
  #authenticated: Authenticated | undefined;
  #matchmakingRequests: Set<MatchmakingRequest> | undefined;
  /** Requests that wait for an earlier, asynchronous one. */
  #backlog: [Request, RequestContext][] | undefined;
  #lastInputAt: number | undefined;
  #isClosed = false;

  constructor(
    dependencies: SessionDependencies,
    connection: Connection,
    address: string,
    identify?: Identify,
  ) {
    const { time, limits } = dependencies;
    this.#dependencies = dependencies;
    this.#connection = connection;
    this.address = address;
    this.identify = identify;
    this.#messageBucket = new TokenBucket(time, limits.messageBurst, limits.messagesPerSecond);
  }

  get isAuthenticated(): boolean {
    return this.#authenticated !== undefined;
  }

  get isClosed(): boolean {
    return this.#isClosed;
  }

  get router(): TableRouter {
    return this.#requireAuthenticated().router;
  }

  get player(): PlayerInfo {
    return this.router.player;
  }

  get tokenHash(): string {
    return hashToken(this.#requireAuthenticated().token);
  }

  get matchmakingRequests(): Set<MatchmakingRequest> {
    this.#matchmakingRequests ??= new Set();
    return this.#matchmakingRequests;
  }

  receive(text: string): void {
    if (this.#isClosed) return;
    const dependencies = this.#dependencies;
    const frame = parseFrame(text);
    const context = new RequestContext(
      dependencies,
      this.#connection,
      typeof frame?.id === 'number' ? frame.id : undefined,
    );
    try {
      this.#applyRateLimit(frame?.type, text.length);
      const request = validateRequest(frame, dependencies.limits.nesting);
      if (this.#backlog) this.#backlog.push([request, context]);
      else this.#run(request, context);
    } catch (error) {
      context.fail(error);
    }
  }

  /** The socket has closed, or is about to. */
  close(): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    if (!this.#authenticated) return;
    const { matchmaker, presence } = this.#dependencies;
    for (const request of this.#matchmakingRequests ?? []) matchmaker.remove(request);
    this.router.close();
    presence.remove(this);
  }

  attachPlayer(
    { player, token }: Welcome,
    { isNew, abbreviate }: { isNew: boolean; abbreviate: boolean },
  ): void {
    if (abbreviate) this.#connection.enableAbbreviation();
    const router = new TableRouter(this.#dependencies, this.#connection, player, () => this.interrupt());
    const onlinePlayer = this.#dependencies.presence.add(player.id, this);
    if (isNew) onlinePlayer.maxOpenTableCount = 0;
    this.#authenticated = { token, router, onlinePlayer };
  }

  updatePlayer(player: PlayerInfo): void {
    this.router.player = player;
  }

  call(frame: CallFrame): void {
    this.#connection.send(JSON.stringify(frame));
  }

  signOut(): void {
    this.#disconnect(SIGNED_OUT_CLOSE_CODE, 'signed-out');
  }

  interrupt(): void {
    this.#disconnect(TRY_AGAIN_LATER, 'interrupted');
  }

  #applyRateLimit(type: unknown, length: number): void {
    const { handlers, time, limits } = this.#dependencies;
    const handler =
      typeof type === 'string' && Object.hasOwn(handlers, type) ? handlers[type as RequestType] : undefined;
    if (this.#messageBucket.take((handler?.cost ?? 1) + Math.floor(length / CHARACTERS_PER_COST))) return;
    this.#refusalBucket ??= new TokenBucket(time, MAX_RATE_LIMITED_BURST, limits.messagesPerSecond);
    if (!this.#refusalBucket.take()) this.#disconnect(POLICY_VIOLATION, 'rate-limited');
    refuse('rate-limited', `Slow down: the limit is ${limits.messagesPerSecond} messages a second.`);
  }

  #run(request: Request, context: RequestContext): void {
    try {
      const pending = this.#dispatch(request, context);
      if (!pending) return;
      this.#backlog = [];
      pending.catch((error) => context.fail(error)).then(() => this.#drainBacklog());
    } catch (error) {
      context.fail(error);
    }
  }

  #drainBacklog(): void {
    const backlog = this.#backlog ?? [];
    this.#backlog = undefined;
    for (let index = 0; index < backlog.length && !this.#isClosed; index++) {
      this.#run(...backlog[index]);
      if (!this.#backlog) continue;
      this.#backlog = backlog.slice(index + 1);
      return;
    }
  }

  #dispatch(request: Request, context: RequestContext): void | Promise<void> {
    const { handlers, tableQuota } = this.#dependencies;
    const handler = handlers[request.type] as Handler;
    this.#authorize(handler);
    if (request.type === 'play') this.#recordInput();
    if (!handler.takesSeat) return this.#callHandler(handler, request, context);
    const table = 'table' in request ? request.table : undefined;
    const reservation = tableQuota.reserve(this.player.id, this.#requireAuthenticated().onlinePlayer, table);
    if (!reservation) return this.#callHandler(handler, request, context);
    return reservation.then(() =>
      this.#isClosed ? undefined : this.#callHandler(handler, request, context),
    );
  }

  #callHandler(handler: Handler, request: Request, context: RequestContext): void | Promise<void> {
    return 'handleAtTable' in handler
      ? this.router.route(request as TableRequest, context, handler.handleAtTable)
      : handler.handle(this, request, context);
  }

  #authorize({ auth }: Handler): void {
    if (auth !== 'none') this.#requireAuthenticated();
    else if (this.#authenticated) refuse('bad-request', 'This connection has already said hello.');
    if (auth === 'token' && isExternalPlayer(this)) {
      refuse('outside-account', 'Your name and sign-in belong to the site that hosts this game.');
    }
  }

  #requireAuthenticated(): Authenticated {
    return this.#authenticated ?? refuse('hello-first', 'The first request must be "hello".');
  }

  #recordInput(): void {
    const { telemetry } = this;
    const now = this.#dependencies.time.elapsed();
    if (this.#lastInputAt !== undefined) {
      const gapMs = now - this.#lastInputAt;
      telemetry.inputGapMs = Math.round(0.8 * (telemetry.inputGapMs ?? gapMs) + 0.2 * gapMs);
    }
    telemetry.inputs++;
    this.#lastInputAt = now;
  }

  #disconnect(code: number, reason: string): void {
    this.close();
    this.#connection.close(code, reason);
  }
}
