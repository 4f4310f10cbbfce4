import QuickLRU from 'quick-lru';
import type {
  Cache,
  Coordination,
  PubSub,
  PubSubListener,
  Ticket,
  TicketQueue,
} from '../../service/ports/coordination.ts';
import type { Membership } from '../../service/ports/membership.ts';
import { KeyedTokenBuckets } from '../../service/ports/rate-limiter.ts';
import type { Time } from '../../service/ports/time-source.ts';

const ADDRESS = 'only';
const NODE = `${ADDRESS}.1`;
const MAX_CACHE_SIZE = 200;

/** The coordination ports of a single server, in its own memory. */
export function createMemoryCoordination(time: Time): Coordination {
  const buckets = new KeyedTokenBuckets(time);
  return {
    pubSub: createPubSub(),
    cache: createCache(),
    rateLimiter: { take: async (key, rate, cost) => buckets.take(key, rate, cost) },
    ticketQueue: createTicketQueue(),
    close: async () => undefined,
  };
}

/** The lock on the data directory makes this node the owner of every table. */
export const singleNodeMembership: Membership = {
  node: NODE,
  nodes: [NODE],
  slot: 0,
  slotCount: 1,
  listen: () => undefined,
  refresh: () => undefined,
  claim: async () => ({ owner: NODE, isAdopted: false }),
  leave: async () => undefined,
};

function createPubSub(): PubSub {
  let subscriber: PubSubListener | undefined;
  return {
    address: ADDRESS,
    isConnected: true,
    subscribe(listener) {
      subscriber = listener;
    },
    publish(address, text) {
      if ((address ?? ADDRESS) === ADDRESS) queueMicrotask(() => subscriber?.onMessage(text));
    },
  };
}

function createCache(): Cache {
  const values = new QuickLRU<string, string>({ maxSize: MAX_CACHE_SIZE });
  return {
    set: (key, text, ttlMs) => void values.set(key, text, { maxAge: ttlMs }),
    get: async (key) => values.get(key),
  };
}

function createTicketQueue(): TicketQueue {
  /** By pool, and then by player. */
  const pools = new Map<string, Map<string, Ticket>>();
  return {
    enqueue: async (pool, ticket) =>
      void pools.getOrInsertComputed(pool, () => new Map()).set(ticket.player.id, ticket),
    list: async (pool) => [...(pools.get(pool)?.values() ?? [])],
    async claim(pool, tickets) {
      const pooled = pools.get(pool);
      if (!tickets.every(({ id, player }) => pooled?.get(player.id)?.id === id)) return false;
      for (const { player } of tickets) pooled?.delete(player.id);
      return true;
    },
  };
}
