import QuickLRU from 'quick-lru';
import type { Time } from './time-source.ts';

/** Rate limiting by key, shared by the nodes of a cluster. */
export interface RateLimiter {
  /** Takes `cost` tokens from the bucket of `key`, if it has them. A negative `cost` is a refund. It never rejects. */
  take(key: string, rate: Rate, cost?: number): Promise<boolean>;
}

/** It holds up to `burst` tokens, and gains `perSecond` each second. */
export class TokenBucket {
  readonly #time: Time;
  readonly #burst: number;
  readonly #perMs: number;
  #tokens: number;
  #refilledAt: number;

  constructor(time: Time, burst: number, perSecond: number) {
    this.#time = time;
    this.#burst = this.#tokens = burst;
    this.#perMs = perSecond / 1000;
    this.#refilledAt = time.elapsed();
  }

  /** Takes `cost` tokens if the bucket has them. A negative `cost` is a refund. */
  take(cost = 1): boolean {
    if (this.#burst === Number.POSITIVE_INFINITY || this.#perMs === Number.POSITIVE_INFINITY) return true;
    const now = this.#time.elapsed();
    this.#tokens = Math.min(this.#burst, this.#tokens + (now - this.#refilledAt) * this.#perMs);
    this.#refilledAt = now;
    if (this.#tokens < Math.min(cost, this.#burst)) return false;
    this.#tokens -= cost;
    return true;
  }

  /** For a cost that is known only afterwards. It may leave a negative balance, which blocks `take` until it is repaid. */
  charge(cost: number): void {
    this.#tokens -= cost;
  }
}

const MAX_KEY_COUNT = 50_000;

/** A token bucket for each key, such as an address. */
export class KeyedTokenBuckets {
  readonly #time: Time;
  readonly #buckets = new QuickLRU<string, TokenBucket>({ maxSize: MAX_KEY_COUNT });

  constructor(time: Time) {
    this.#time = time;
  }

  take(key: string, { burst, perSecond }: Rate, cost = 1): boolean {
    if (burst === Number.POSITIVE_INFINITY) return true;
    const bucket = this.#buckets.get(key) ?? new TokenBucket(this.#time, burst, perSecond);
    this.#buckets.set(key, bucket);
    return bucket.take(cost);
  }
}

export interface Rate {
  readonly burst: number;
  readonly perSecond: number;
}

export function getHourlyRate(count: number): Rate {
  return { burst: count, perSecond: count / 3600 };
}
