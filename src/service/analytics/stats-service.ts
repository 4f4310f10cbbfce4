import QuickLRU from 'quick-lru';
import { allSeats } from '../../core/index.ts';
import type { SeatWins, Stats, StatsPeriod } from '../../protocol/stats.ts';
import type { ClusterNode } from '../cluster/cluster-node.ts';
import { BUILT_IN_CONSUMERS } from '../events/consumer.ts';
import type { GameCatalog } from '../game-catalog.ts';
import type { StreamStore } from '../ports/stream-store.ts';
import type { Time } from '../ports/time-source.ts';
import {
  buildDistribution,
  GRAIN_MS,
  getBucketStart,
  type Metrics,
  PLAYERS_ONLINE,
  selectByPrefix,
} from './metrics.ts';

export interface StatsRequest {
  readonly game: string;
  readonly preset?: string;
  readonly period?: StatsPeriod;
}

interface Dependencies {
  readonly store: StreamStore;
  readonly catalog: GameCatalog;
  readonly node: Pick<ClusterNode, 'getOnlinePlayerCount'>;
  readonly time: Time;
}

const TIMELINE_POINT_COUNTS = { hour: 24, day: 30 };
/** The endpoint is public, so this cache limits the query rate on the store. */
const CACHE_TTL_MS = 500;

export class StatsService {
  readonly #dependencies: Dependencies;
  readonly #cache = new QuickLRU<string, Promise<Stats>>({ maxSize: 200, maxAge: CACHE_TTL_MS });

  constructor(dependencies: Dependencies) {
    this.#dependencies = dependencies;
  }

  report({ game, preset, period = 'all' }: StatsRequest): Promise<Stats> {
    const { catalog } = this.#dependencies;
    catalog.getPreset(catalog.getGame(game), preset, () => true);
    const key = JSON.stringify([game, preset, period]);
    const cached = this.#cache.get(key);
    if (cached) return cached;
    const report = this.#readStats(game, preset, period);
    this.#cache.set(key, report);
    return report;
  }

  async #readStats(game: string, preset: string | undefined, period: StatsPeriod): Promise<Stats> {
    const { store, time } = this.#dependencies;
    const asOf = time.date();
    const grain = period === 'day' ? 'hour' : 'day';
    const since = getBucketStart(grain, asOf) - (TIMELINE_POINT_COUNTS[grain] - 1) * GRAIN_MS[grain];
    // The status is read first, so that the rows include everything that it reports as counted.
    const { pending, pages, consumers } = await store.getFeedStatus();
    const behind = consumers.find(({ name }) => name === BUILT_IN_CONSUMERS.analytics)?.behind;
    const rows = await store.getStatsRows({
      game,
      preset,
      totals: period === 'all' ? 'all' : grain,
      timeline: grain,
      since,
    });
    const playersOnline = this.#dependencies.node.getOnlinePlayerCount();
    const totals = toMetrics(rows.totals);
    const timeline = Array.from({ length: TIMELINE_POINT_COUNTS[grain] }, (_, point) => {
      const from = since + point * GRAIN_MS[grain];
      const metrics = toMetrics(rows.timeline.filter(({ bucket }) => bucket === from));
      const mostOnline = Math.max(
        metrics[PLAYERS_ONLINE] ?? 0,
        point === TIMELINE_POINT_COUNTS[grain] - 1 ? playersOnline : 0,
      );
      return { from, ...getMatchCounts(metrics), mostOnline };
    });
    return {
      game,
      preset,
      period,
      asOf,
      caughtUp: behind === undefined && pages > 0 ? null : !pending && !behind,
      playersOnline,
      matches: getMatchCounts(totals),
      length: { steps: buildDistribution(totals, 'steps'), ms: buildDistribution(totals, 'ms') },
      waitMs: { queue: buildDistribution(totals, 'queue'), table: buildDistribution(totals, 'table') },
      winsBySeat: getWinsBySeat(totals),
      endings: selectByPrefix(totals, 'ending'),
      tallies: groupTallies(selectByPrefix(totals, 'tally')),
      timeline,
    };
  }
}

function toMetrics(rows: readonly { metric: string; value: number }[]): Metrics {
  return Object.fromEntries(rows.map(({ metric, value }) => [metric, value]));
}

function getMatchCounts({ started = 0, finished = 0, abandoned = 0 }: Metrics): Stats['matches'] {
  return { started, finished, abandoned };
}

function getWinsBySeat(totals: Metrics): SeatWins[] {
  return Object.entries(selectByPrefix(totals, 'seats')).map(([seats, matches]) => {
    const wins = selectByPrefix(totals, `wins ${seats}`);
    const bySeat = allSeats(Number(seats)).map((seat) => wins[seat] ?? 0);
    return { seats: Number(seats), matches, wins: bySeat, noWinner: wins.none ?? 0 };
  });
}

function groupTallies(metrics: Metrics): Stats['tallies'] {
  const names = new Set(Object.keys(metrics).map((metric) => metric.split(' ')[0]));
  return Object.fromEntries([...names].map((name) => [name, selectByPrefix(metrics, name)]));
}
