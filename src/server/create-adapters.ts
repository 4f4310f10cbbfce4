import { createMemoryCoordination, singleNodeMembership } from '../adapters/memory/coordination.ts';
import { openSqliteStore } from '../adapters/sqlite/store.ts';
import type { Coordination } from '../service/ports/coordination.ts';
import type { Membership } from '../service/ports/membership.ts';
import type { Store } from '../service/ports/store.ts';
import type { Time } from '../service/ports/time-source.ts';
import type { Config } from './config.ts';

export interface Adapters {
  readonly store: Store;
  readonly membership: Membership;
  readonly coordination: Coordination;
}

/** Selects the adapters for a cluster or a single server. `pg` and `ioredis` are loaded only for a cluster. */
export async function createAdapters({ data, postgres, redis }: Config, time: Time): Promise<Adapters> {
  if (postgres === undefined || redis === undefined) {
    return {
      store: await openSqliteStore(data),
      membership: singleNodeMembership,
      coordination: createMemoryCoordination(time),
    };
  }
  const [{ describeCluster, joinPostgres }, { openRedisCoordination }] = await Promise.all([
    import('../adapters/postgres/store.ts'),
    import('../adapters/redis/coordination.ts'),
  ]);
  const coordination = await openRedisCoordination(redis, (await describeCluster(postgres)).name, time);
  try {
    return { coordination, ...(await joinPostgres(postgres, coordination.pubSub.address, time)) };
  } catch (error) {
    await coordination.close();
    throw error;
  }
}
