import { isIP } from 'node:net';
import { Redis, type RedisOptions, ReplyError } from 'ioredis';
import { GridplayError, getErrorMessage } from '../../core/index.ts';
import { createRandomId } from '../../service/ids.ts';
import type {
  Cache,
  Coordination,
  PubSub,
  PubSubListener,
  Ticket,
  TicketQueue,
} from '../../service/ports/coordination.ts';
import { KeyedTokenBuckets, type Rate, type RateLimiter } from '../../service/ports/rate-limiter.ts';
import { runPeriodically, type Time } from '../../service/ports/time-source.ts';

const TIMEOUT_MS = 5000;
const HEALTH_CHECK_INTERVAL_MS = 1000;
const POOL_TTL_MS = 3_600_000;

const OPTIONS = {
  lazyConnect: true,
  // A command must fail rather than be queued or resent: a late or duplicate message would be treated as new.
  enableOfflineQueue: false,
  autoResendUnfulfilledCommands: false,
  maxRetriesPerRequest: 0,
  // An explicit SUBSCRIBE confirms when messages are delivered again.
  autoResubscribe: false,
  commandTimeout: TIMEOUT_MS,
  socketTimeout: TIMEOUT_MS,
  retryStrategy: (attempt: number) => Math.min(attempt * 50, 500),
} satisfies RedisOptions;

/** `clusterId` prefixes every key and channel, so that several clusters can use one Redis. */
export async function openRedisCoordination(
  url: string,
  clusterId: string,
  time: Time,
): Promise<Coordination> {
  const adapter = new RedisAdapter(url, clusterId, time);
  try {
    await adapter.connect();
  } catch (error) {
    await adapter.close();
    throw new GridplayError('cannot-reach-redis', `Cannot use Redis: ${getErrorMessage(error)}`);
  }
  return {
    pubSub: adapter,
    cache: adapter,
    rateLimiter: adapter,
    ticketQueue: adapter,
    close: () => adapter.close(),
  };
}

/** The ports share two connections and one health check. It is connected while subscribed and writable. */
class RedisAdapter implements PubSub, Cache, RateLimiter, TicketQueue {
  readonly address = createRandomId(6);
  isConnected = false;
  readonly #prefix: string;
  readonly #time: Time;
  readonly #commands: Redis;
  readonly #subscriber: Redis;
  /** Rate limits apply per node while Redis is unavailable. */
  readonly #localBuckets: KeyedTokenBuckets;
  #stopHealthChecks: (() => void) | undefined;
  #listener: PubSubListener | undefined;
  #isSubscribed = false;
  #isWritable = false;
  #connectionError: Error | undefined;
  /** Redis's reply to the last write check, if that was an error such as READONLY or OOM. */
  #writeError: Error | undefined;

  constructor(url: string, clusterId: string, time: Time) {
    this.#prefix = `gridplay:${clusterId}:`;
    this.#time = time;
    this.#localBuckets = new KeyedTokenBuckets(time);
    const options = { ...OPTIONS, ...getTlsOptions(url) };
    this.#commands = new Redis(url, options);
    this.#subscriber = new Redis(url, options);
    this.#subscriber.on('message', (_channel, text) => this.#listener?.onMessage(text));
    this.#subscriber.on('close', () => {
      this.#isSubscribed = false;
    });
    this.#commands.on('close', () => {
      this.#isWritable = false;
    });
    for (const connection of [this.#commands, this.#subscriber]) {
      connection.on('close', () => this.#updateStatus());
      connection.on('error', (error) => {
        this.#connectionError = error;
      });
    }
  }

  async connect(): Promise<void> {
    await Promise.all([this.#commands.connect(), this.#subscriber.connect()]).catch((error) => {
      throw this.#connectionError ?? error;
    });
    // An ACL may deny INFO. The write then fails with MOVED or CLUSTERDOWN.
    if ((await this.#commands.info('cluster').catch(ignoreError))?.includes('cluster_enabled:1'))
      throw new Error(
        'Redis Cluster is not supported. Use a single primary, with cluster-enabled set to no.',
      );
    await this.#writeHealthKey();
    this.#isWritable = true;
    await this.#subscribe();
    this.#commands.on('ready', () => this.#checkWritable());
    this.#subscriber.on('ready', () => this.#subscribe().catch(() => reconnect(this.#subscriber)));
    this.#stopHealthChecks = runPeriodically(
      this.#time,
      HEALTH_CHECK_INTERVAL_MS,
      () => this.#checkHealth(),
      ignoreError,
    );
  }

  subscribe(listener: PubSubListener): void {
    this.#listener = listener;
  }

  publish(address: string | undefined, text: string): void {
    this.#commands.publish(`${this.#prefix}to:${address ?? 'all'}`, text).catch(ignoreError);
  }

  async take(key: string, rate: Rate, cost = 1): Promise<boolean> {
    if (rate.burst === Number.POSITIVE_INFINITY) return true;
    const args = [`${this.#prefix}rate:${key}`, rate.burst, rate.perSecond / 1000, cost];
    try {
      return (await this.#commands.eval(TAKE_TOKENS, 1, ...args)) === 1;
    } catch {
      return this.#localBuckets.take(key, rate, cost);
    }
  }

  async enqueue(pool: string, ticket: Ticket): Promise<void> {
    if (!this.isConnected) throw this.#getFailureCause();
    // Redis's JSON parser rejects a lone surrogate, which would fail every claim that includes this ticket.
    const json = JSON.stringify(ticket, (_key, value) =>
      typeof value === 'string' ? value.toWellFormed() : value,
    );
    try {
      await this.#commands.eval(SET_FIELD, 1, this.#getPoolKey(pool), ticket.player.id, json, POOL_TTL_MS);
    } catch (error) {
      await this.#checkWritable();
      throw error;
    }
  }

  async list(pool: string): Promise<Ticket[]> {
    return (await this.#commands.hvals(this.#getPoolKey(pool))).map((text) => JSON.parse(text));
  }

  async claim(pool: string, tickets: readonly Ticket[]): Promise<boolean> {
    const pairs = tickets.flatMap(({ player, id }) => [player.id, id]);
    return (await this.#commands.eval(CLAIM_TICKETS, 1, this.#getPoolKey(pool), ...pairs)) === 1;
  }

  set(key: string, text: string, ttlMs: number): void {
    this.#commands.set(this.#prefix + key, text, 'PX', ttlMs).catch(ignoreError);
  }

  async get(key: string): Promise<string | undefined> {
    return (await this.#commands.get(this.#prefix + key).catch(ignoreError)) ?? undefined;
  }

  async close(): Promise<void> {
    this.#listener = undefined;
    this.#stopHealthChecks?.();
    await this.#commands.quit().catch(ignoreError);
    this.#commands.disconnect();
    this.#subscriber.disconnect();
  }

  async #subscribe(): Promise<void> {
    await this.#subscriber.subscribe(`${this.#prefix}to:${this.address}`, `${this.#prefix}to:all`);
    this.#isSubscribed = true;
    this.#updateStatus();
  }

  async #checkHealth(): Promise<void> {
    // A subscriber sends nothing otherwise, so it would not detect a dead connection.
    await Promise.all([this.#checkWritable(), this.#subscriber.ping().catch(ignoreError)]);
    // After a failover, the same host name or proxy leads a new connection to the new primary.
    if (this.#writeError?.message.includes('READONLY')) reconnect(this.#commands);
  }

  async #checkWritable(): Promise<void> {
    try {
      await this.#writeHealthKey();
    } catch (error) {
      // Any other error closes the connection, which updates the status.
      if (error instanceof ReplyError) this.#handleWriteError(error as Error);
      return;
    }
    if (this.#isWritable) return;
    this.#isWritable = true;
    this.#writeError = undefined;
    // The subscriber may still be connected to the former primary. Its new subscription updates the status.
    this.#isSubscribed = false;
    reconnect(this.#subscriber);
  }

  /** Uses the same script as `enqueue`, so that it fails whenever matchmaking would. */
  async #writeHealthKey(): Promise<void> {
    await this.#commands.eval(SET_FIELD, 1, `${this.#prefix}health:${this.address}`, 'ok', 1, TIMEOUT_MS);
  }

  #handleWriteError(error: Error): void {
    const isNewCause = error.message !== this.#writeError?.message;
    this.#isWritable = false;
    this.#writeError = error;
    this.#updateStatus(isNewCause);
  }

  #updateStatus(isNewCause = false): void {
    const isConnected = this.#isSubscribed && this.#isWritable;
    if (isConnected === this.isConnected && !isNewCause) return;
    this.isConnected = isConnected;
    if (isConnected) this.#connectionError = undefined;
    this.#listener?.onStatusChange(isConnected ? undefined : this.#getFailureCause());
  }

  #getFailureCause(): Error {
    const reason = (this.#writeError ?? this.#connectionError)?.message || 'the connection is closed';
    return new Error(`Redis is unavailable: ${reason}`);
  }

  #getPoolKey(pool: string): string {
    return `${this.#prefix}queue:${pool}`;
  }
}

/** Node sends SNI only if `servername` is set, and RFC 6066 forbids an IP address there. */
function getTlsOptions(url: string): Pick<RedisOptions, 'tls'> {
  const { protocol, hostname = '' } = URL.parse(url) ?? {};
  const isAddress = hostname.startsWith('[') || isIP(hostname) !== 0;
  return protocol === 'rediss:' && !isAddress ? { tls: { servername: hostname } } : {};
}

function reconnect(connection: Redis): void {
  if (connection.status === 'ready') connection.disconnect(true);
}

function ignoreError(): undefined {}

// Lua scripts, which Redis runs atomically. Each accesses one key.

/** The token bucket of service/ports/rate-limiter.ts. ARGV: burst, tokens per millisecond, cost. */
const TAKE_TOKENS = `
local burst, rate, cost = tonumber(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3])
local time = redis.call('TIME')
local now = time[1] * 1000 + time[2] / 1000
local bucket = redis.call('HMGET', KEYS[1], 'left', 'at')
local left = math.min(burst, (tonumber(bucket[1]) or burst) + math.max(0, now - (tonumber(bucket[2]) or now)) * rate)
if left < math.min(cost, burst) then return 0 end
redis.call('HSET', KEYS[1], 'left', left - cost, 'at', string.format('%.0f', now))
redis.call('PEXPIRE', KEYS[1], math.min(86400000, math.ceil(burst / rate)))
return 1`;

/** Sets a hash field and the key's TTL. ARGV: field, value, TTL in milliseconds. */
const SET_FIELD = `
redis.call('HSET', KEYS[1], ARGV[1], ARGV[2])
return redis.call('PEXPIRE', KEYS[1], ARGV[3])`;

/** Removes all of the tickets or none. ARGV: the player id and the ticket id of each. */
const CLAIM_TICKETS = `
for index = 1, #ARGV, 2 do
  local ticket = redis.call('HGET', KEYS[1], ARGV[index])
  if not ticket or cjson.decode(ticket).id ~= ARGV[index + 1] then return 0 end
end
for index = 1, #ARGV, 2 do redis.call('HDEL', KEYS[1], ARGV[index]) end
return 1`;
