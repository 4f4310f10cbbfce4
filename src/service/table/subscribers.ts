import type { Peer } from '../request-context.ts';

/** One connection that receives a table's frames. */
export interface Subscriber {
  readonly peer: Peer;
  readonly player: string;
  /** Whether the player had no seat when it subscribed. */
  readonly isSpectator: boolean;
  /** Whether the client runs the rules itself, and so is sent steps rather than views. */
  readonly runsRules: boolean;
  /** Whether it subscribed before the match ended. Such a spectator may follow the players to their rematch. */
  readonly sawMatch: boolean;
  /** The service time at which it subscribed. */
  readonly since: number;
}

interface SubscriberLists {
  readonly all: readonly Subscriber[];
  readonly stepSubscribers: readonly Subscriber[];
  readonly viewSubscribers: readonly Subscriber[];
}

const NO_SUBSCRIBERS: readonly Subscriber[] = [];

/** The subscribers of one table. Adding or removing one takes constant time, however many there are. */
export class Subscribers {
  readonly #byPlayer = new Map<string | undefined, readonly Subscriber[]>();
  #lists: SubscriberLists | undefined;
  #size = 0;

  get size(): number {
    return this.#size;
  }

  /** A list is replaced and never changed, so a frame that waits for its commit can hold one. */
  get lists(): SubscriberLists {
    if (!this.#lists) {
      const all = [...this.#byPlayer.values()].flat();
      this.#lists = {
        all,
        stepSubscribers: all.filter(({ runsRules }) => runsRules),
        viewSubscribers: all.filter(({ runsRules }) => !runsRules),
      };
    }
    return this.#lists;
  }

  has(player: string | undefined): boolean {
    return this.#byPlayer.has(player);
  }

  getByPlayer(player: string | undefined): readonly Subscriber[] {
    return this.#byPlayer.get(player) ?? NO_SUBSCRIBERS;
  }

  find(player: string, peer: Peer): Subscriber | undefined {
    for (const subscriber of this.getByPlayer(player)) if (subscriber.peer === peer) return subscriber;
    return undefined;
  }

  /** Replaces an earlier subscriber with the same `peer`. */
  add(subscriber: Subscriber): void {
    this.#replace(subscriber, [subscriber]);
  }

  remove(subscriber: Subscriber): void {
    this.#replace(subscriber, NO_SUBSCRIBERS);
  }

  #replace({ player, peer }: Subscriber, replacements: readonly Subscriber[]): void {
    const before = this.getByPlayer(player);
    const after = before.filter((other) => other.peer !== peer).concat(replacements);
    if (after.length > 0) this.#byPlayer.set(player, after);
    else this.#byPlayer.delete(player);
    this.#size += after.length - before.length;
    this.#lists = undefined;
  }
}
