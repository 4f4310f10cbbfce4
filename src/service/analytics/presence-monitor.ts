import type { PresenceRegistry } from '../accounts/presence.ts';
import type { ClusterNode } from '../cluster/cluster-node.ts';
import type { StreamStore } from '../ports/stream-store.ts';
import type { Time } from '../ports/time-source.ts';
import { getBucketStart } from './metrics.ts';

export interface PresenceSources {
  readonly presence: PresenceRegistry;
  readonly node: Pick<ClusterNode, 'getOnlinePlayerCount'>;
  readonly time: Time;
}

/** Covers a ban that was dated before a check but committed after it, or dated by a machine whose clock is behind. */
const BAN_OVERLAP_MS = 300_000;

/** Returns a periodic task that records the peak of online players, and signs out newly banned players. */
export function createPresenceMonitor(
  store: StreamStore,
  { presence, node, time }: PresenceSources,
): () => Promise<void> {
  let peak = { hour: 0, players: 0 };
  let lastCheckDate = time.date();
  return async () => {
    const date = time.date();
    if (presence.size > 0) {
      for (const { player } of await store.listBans({ since: lastCheckDate - BAN_OVERLAP_MS }))
        for (const session of presence.listByPlayer(player)) session.signOut();
      const current = { hour: getBucketStart('hour', date), players: node.getOnlinePlayerCount() };
      if (current.hour !== peak.hour || current.players > peak.players) {
        await store.recordPlayersOnline(date, current.players);
        peak = current;
      }
    }
    lastCheckDate = date;
  };
}
