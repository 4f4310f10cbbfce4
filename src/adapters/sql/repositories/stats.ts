import { sql } from 'kysely';
import { getBucketStart, PLAYERS_ONLINE, TIMELINE_METRICS } from '../../../service/analytics/metrics.ts';
import { BUILT_IN_CONSUMERS } from '../../../service/events/consumer.ts';
import type { EventCounts, Granularity, StatsQuery, StatsRows } from '../../../service/ports/stream-store.ts';
import { defineQuery } from '../define-query.ts';
import { insertRows, runInSlices } from '../query-helpers.ts';
import type { Database, Schema } from '../schema.ts';

const GRANULARITIES: readonly Granularity[] = ['hour', 'day', 'all'];
const KEY = ['game', 'grain', 'bucket', 'preset', 'metric'] as const;

/** An event's mark and its counts are written in one transaction, so concurrent consumers count it once. */
export const addCounts = defineQuery(
  'eventual',
  async (db: Database, counts: readonly EventCounts[]): Promise<void> => {
    if (counts.length === 0) return;
    const getMarkName = (type: string): string => `${BUILT_IN_CONSUMERS.analytics} ${type}`;
    const byMark = new Map(
      counts.map((eventCounts) => [`${eventCounts.match} ${getMarkName(eventCounts.type)}`, eventCounts]),
    );
    await db.transaction().execute(async (transaction) => {
      const sums = new Map<string, Schema['stats']>();
      const marks = sortByKey(byMark).map(({ type, match, seq }) => ({
        consumer: getMarkName(type),
        match,
        seq,
      }));
      const insertedMarks = await insertRows(transaction, 'marks', marks)
        .onConflict((conflict) => conflict.doNothing())
        .returning(['match', 'consumer'])
        .execute();
      for (const { match, consumer } of insertedMarks)
        accumulateCounts(sums, byMark.get(`${match} ${consumer}`) as EventCounts);
      await runInSlices(sortByKey(sums), (rows) =>
        transaction
          .insertInto('stats')
          .values(rows)
          .onConflict((conflict) =>
            conflict.columns(KEY).doUpdateSet({ value: sql`stats.value + excluded.value` }),
          )
          .execute(),
      );
    });
  },
);

export const recordPlayersOnline = defineQuery(
  'eventual',
  async (db: Database, date: number, value: number): Promise<void> => {
    const row = { game: '', preset: '', metric: PLAYERS_ONLINE, value };
    await db
      .insertInto('stats')
      .values(
        (['hour', 'day'] as const).map((grain) => ({ ...row, grain, bucket: getBucketStart(grain, date) })),
      )
      .onConflict((conflict) => conflict.columns(KEY).doUpdateSet({ value }).where('stats.value', '<', value))
      .execute();
  },
);

export const getStatsRows = defineQuery(
  'eventual',
  async (db: Database, { game, preset, since, ...grains }: StatsQuery): Promise<StatsRows> => {
    const sums = db
      .selectFrom('stats')
      .select(({ fn }) => ['metric' as const, fn.sum<number>('value').as('value')])
      .groupBy('metric');
    const gameSums = sums
      .where('game', '=', game)
      .$if(preset !== undefined, (query) => query.where('preset', '=', preset ?? ''));
    const readTimeline = (query: typeof sums): Promise<StatsRows['timeline']> =>
      query
        .select('bucket')
        .where('grain', '=', grains.timeline)
        .where('bucket', '>=', since)
        .groupBy('bucket')
        .execute();
    return {
      totals: await gameSums
        .where('grain', '=', grains.totals)
        .where('bucket', '>=', getBucketStart(grains.totals, since))
        .execute(),
      timeline: [
        ...(await readTimeline(gameSums.where('metric', 'in', TIMELINE_METRICS))),
        ...(await readTimeline(sums.where('game', '=', ''))),
      ],
    };
  },
);

function accumulateCounts(
  sums: Map<string, Schema['stats']>,
  { game, preset = '', date, metrics }: EventCounts,
): void {
  for (const grain of GRANULARITIES) {
    const bucket = getBucketStart(grain, date);
    for (const [metric, value] of Object.entries(metrics)) {
      const key = `${game}\n${grain}\n${bucket}\n${preset}\n${metric}`;
      const row = sums.get(key);
      if (row) row.value += value;
      else sums.set(key, { game, grain, bucket, preset, metric, value });
    }
  }
}

/** Writers that lock rows in one order cannot deadlock. */
function sortByKey<Row>(rows: ReadonlyMap<string, Row>): Row[] {
  return [...rows.keys()].sort().map((key) => rows.get(key) as Row);
}
