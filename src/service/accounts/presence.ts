import type { CallFrame, PlayerInfo } from '../../protocol/frames.ts';
import type { NoticeBus } from '../cluster/notice-bus.ts';

/** An authenticated connection, as the rest of the node sees it. */
export interface Presence {
  readonly player: PlayerInfo;
  readonly address: string;
  readonly tokenHash: string;
  readonly telemetry: Telemetry;
  updatePlayer(player: PlayerInfo): void;
  call(frame: CallFrame): void;
  /** Closes the connection with a code that tells the client not to reconnect. */
  signOut(): void;
  /** Closes the connection, so that the client reconnects and resynchronizes. */
  interrupt(): void;
}

/** Measurements of a connection, for `gridplay admin sessions`. */
export interface Telemetry {
  /** As the client last measured it. */
  roundTripMs?: number;
  inputs: number;
  /** The moving average of the time between inputs. */
  inputGapMs?: number;
}

export interface OnlinePlayer {
  readonly presences: Set<Presence>;
  /** An upper bound on the player's unfinished tables. Undefined until the store has been read. */
  maxOpenTableCount: number | undefined;
}

/** The players connected to this node. */
export class PresenceRegistry {
  readonly #players = new Map<string, OnlinePlayer>();

  constructor(notices: NoticeBus) {
    notices.on('player-changed', ({ player }) => {
      for (const presence of this.listByPlayer(player.id)) presence.updatePlayer(player);
    });
    notices.on('call', ({ player, call }) => {
      for (const presence of this.listByPlayer(player)) presence.call(call);
    });
    notices.on('signed-out', ({ player, only, except }) => {
      for (const presence of this.listByPlayer(player)) {
        const { tokenHash } = presence;
        if (tokenHash !== except && tokenHash === (only ?? tokenHash)) presence.signOut();
      }
    });
  }

  get size(): number {
    return this.#players.size;
  }

  add(id: string, presence: Presence): OnlinePlayer {
    const player = this.#players.getOrInsertComputed(id, () => ({
      presences: new Set(),
      maxOpenTableCount: undefined,
    }));
    player.presences.add(presence);
    return player;
  }

  remove(presence: Presence): void {
    const { id } = presence.player;
    const presences = this.#players.get(id)?.presences;
    if (presences?.delete(presence) && presences.size === 0) this.#players.delete(id);
  }

  listAll(): Presence[] {
    return [...this.#players.values()].flatMap(({ presences }) => [...presences]);
  }

  listByPlayer(id: string): Presence[] {
    return [...(this.#players.get(id)?.presences ?? [])];
  }
}
