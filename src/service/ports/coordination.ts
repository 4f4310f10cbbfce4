// Ports for the state that the nodes of a cluster share, and that may be lost at any time without losing a match.
import type { PlayerInfo } from '../../protocol/frames.ts';
import type { RateLimiter } from './rate-limiter.ts';

/** Messages between nodes. They are delivered in order, and at most once. */
export interface PubSub {
  /** The address at which other nodes reach this process. */
  readonly address: string;
  readonly isConnected: boolean;
  subscribe(listener: PubSubListener): void;
  /** Without `address`, the message goes to every node, this one included. */
  publish(address: string | undefined, text: string): void;
}

export interface PubSubListener {
  onMessage(text: string): void;
  /** `isConnected` has changed, or it is false with a new `cause`. Messages may have been lost. */
  onStatusChange(cause?: Error): void;
}

/** Neither method fails: a value that cannot be written or read is absent. */
export interface Cache {
  set(key: string, text: string, ttlMs: number): void;
  get(key: string): Promise<string | undefined>;
}

/** The matchmaking tickets of every node, by pool. */
export interface TicketQueue {
  /** Replaces any other ticket that the same player has in `pool`. */
  enqueue(pool: string, ticket: Ticket): Promise<void>;
  list(pool: string): Promise<Ticket[]>;
  /** Atomically removes all of `tickets`, or none if any is missing. Resolves to whether it did. */
  claim(pool: string, tickets: readonly Ticket[]): Promise<boolean>;
}

export interface Ticket {
  readonly id: string;
  /** The node that holds the player's connection. */
  readonly node: string;
  readonly player: PlayerInfo;
  /** The client's idempotency key for its `queue` request. */
  readonly name: string | undefined;
  readonly rating: number;
  /** Milliseconds since 1970. */
  readonly since: number;
}

/** What one adapter provides. Only the composition root uses this type; other code takes single ports. */
export interface Coordination {
  readonly pubSub: PubSub;
  readonly cache: Cache;
  readonly rateLimiter: RateLimiter;
  readonly ticketQueue: TicketQueue;
  close(): Promise<void>;
}
