import { fileURLToPath } from 'node:url';
import { expect, vi } from 'vitest';
import { openSqliteStore } from '../../dist/adapters/sqlite/store.js';
import { WAIT_OPTIONS } from '../support/cli.ts';

/** A game's statistics, once they count every match that was saved before this call. */
export async function waitForStats(url, game, query = '') {
  let firstAsOf = null;
  return vi.waitFor(
    async () => {
      const stats = await (await fetch(`${url}/api/stats/${game}${query}`)).json();
      // Responses are cached briefly, so the first may predate this call.
      firstAsOf ??= stats.asOf;
      expect(stats.asOf).toBeGreaterThan(firstAsOf);
      expect(stats.caughtUp).toBe(true);
      return stats;
    },
    { ...WAIT_OPTIONS, interval: 100 },
  );
}

/** A consumer that appends each event to `events`. */
export function createRecorder(name = 'recorder', types = undefined) {
  const events = [];
  return {
    name,
    types,
    events,
    handle: (event) => void events.push(event),
    waitForFinished: (count = 1) =>
      vi.waitFor(
        () => expect(events.filter(({ type }) => type === 'match-finished')).toHaveLength(count),
        WAIT_OPTIONS,
      ),
  };
}

export const EXAMPLE_CONSUMER_PATH = fileURLToPath(
  new URL('../../examples/announce-winners.js', import.meta.url),
);

/** Resolves to the flags in a data directory, once there are `count`. */
export async function waitForFlags(data, count) {
  const store = await openSqliteStore(data, 'shared');
  const readFlags = async () => {
    const flags = await store.listFlags({ limit: 100 });
    expect(flags).toHaveLength(count);
    return flags;
  };
  return vi.waitFor(readFlags, { ...WAIT_OPTIONS, interval: 200 }).finally(() => store.close());
}
