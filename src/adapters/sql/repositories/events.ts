import { sql } from 'kysely';
import {
  buildFinishedEvent,
  buildStartedEvent,
  buildStepEvent,
  mergeSpans,
  type Span,
} from '../../../service/events/event-builder.ts';
import { type EventType, type MatchEvent, needsSteps } from '../../../service/events/events.ts';
import type { ConsumerLease, FeedBatch, FeedStatus } from '../../../service/ports/stream-store.ts';
import type { Entry, OpenEntry } from '../../../service/table/entry.ts';
import { defineQuery } from '../define-query.ts';
import { insertRows, toIdSubquery, toTupleTable } from '../query-helpers.ts';
import type { Database, Schema } from '../schema.ts';

/** Both limits keep a read short, because reads share the store with commits. */
const SPAN_BATCH_SIZE = 100;
const MAX_PAGES_PER_READ = 40;

/**
 * Transactions of different nodes commit in any order, so a reader would skip a row that was numbered on insert and
 * committed late. Rows therefore wait in the outbox, and the lock holder numbers the committed ones.
 */
export const extendFeed = defineQuery('strong', async (db: Database): Promise<number> => {
  if (!(await hasOutboxRows(db))) return getLastPage(db);
  return db.transaction().execute(async (transaction) => {
    // Page 0 is empty. Upserting it acquires the lock on both databases.
    await transaction
      .insertInto('feed')
      .values({ page: 0, news: '[]', play: '[]' })
      .onConflict((conflict) => conflict.column('page').doUpdateSet({ play: '[]' }))
      .execute();
    const outboxRows = await transaction.deleteFrom('outbox').returning('spans').execute();
    const spans = mergeSpans(outboxRows.flatMap((row): Span[] => JSON.parse(row.spans)));
    let page = await getLastPage(transaction);
    const pages = [];
    for (let start = 0; start < spans.length; start += SPAN_BATCH_SIZE) {
      const pageSpans = spans.slice(start, start + SPAN_BATCH_SIZE);
      const serializeSpans = (hasLifecycle: boolean): string =>
        JSON.stringify(pageSpans.filter((span) => !!span[3] === hasLifecycle));
      pages.push({ page: ++page, news: serializeSpans(true), play: serializeSpans(false) });
    }
    if (pages.length > 0) await insertRows(transaction, 'feed', pages).execute();
    return page;
  });
});

export const readFeed = defineQuery(
  'eventual',
  async (
    db: Database,
    lease: ConsumerLease,
    types: readonly EventType[],
  ): Promise<FeedBatch | 'busy' | undefined> => {
    const consumerRow = await db
      .selectFrom('consumers')
      .selectAll()
      .where('name', '=', lease.consumer)
      .executeTakeFirst();
    if ((consumerRow?.page ?? 0) >= (await getLastPage(db))) return undefined;
    if (consumerRow && consumerRow.holder !== lease.holder && consumerRow.held_until > Date.now())
      return 'busy';
    let page = await acquireLease(db, lease);
    if (page === undefined) return 'busy';
    const rows = await db
      .selectFrom('feed')
      .select(['page', 'news'])
      .$if(needsSteps(types), (query) => query.select('play'))
      .where('page', '>', page)
      .orderBy('page')
      .limit(MAX_PAGES_PER_READ)
      .execute();
    const spans: Span[] = [];
    for (const row of rows) {
      if (spans.length >= SPAN_BATCH_SIZE) break;
      spans.push(...JSON.parse(row.news), ...JSON.parse(row.play ?? '[]'));
      page = row.page;
    }
    return { events: await readEvents(db, mergeSpans(spans), types), page };
  },
);

export const renewLease = defineQuery(
  'eventual',
  async (db: Database, { consumer, holder, durationMs }: ConsumerLease): Promise<void> => {
    await db
      .updateTable('consumers')
      .set({ held_until: Date.now() + durationMs })
      .where('name', '=', consumer)
      .where('holder', '=', holder)
      .execute();
  },
);

export const releaseLease = defineQuery(
  'eventual',
  async (
    db: Database,
    { consumer, holder }: ConsumerLease,
    result: { page: number } | { failure: string },
  ): Promise<void> => {
    const changes =
      'page' in result
        ? {
            page: sql<number>`case when page > ${result.page} then page else ${result.page} end`,
            failure: null,
          }
        : { failure: JSON.stringify(result.failure.slice(0, 500)) };
    const heldUntil = sql<number>`case when holder = ${holder} then 0 else held_until end`;
    await db
      .updateTable('consumers')
      .set({ ...changes, held_until: heldUntil })
      .where('name', '=', consumer)
      .execute();
  },
);

export const listMarks = defineQuery(
  'eventual',
  async (db: Database, consumer: string, matches: readonly string[]): Promise<[string, number][]> => {
    const rows = await db
      .selectFrom('marks')
      .select(['match', 'seq'])
      .where('consumer', '=', consumer)
      .where('match', 'in', toIdSubquery(db, matches))
      .execute();
    return rows.map(({ match, seq }) => [match, seq]);
  },
);

export const saveMarks = defineQuery(
  'eventual',
  async (db: Database, consumer: string, marks: readonly [string, number][]): Promise<void> => {
    if (marks.length === 0) return;
    const rows = marks.toSorted().map(([match, seq]) => ({ consumer, match, seq }));
    await insertRows(db, 'marks', rows)
      .onConflict((conflict) =>
        conflict
          .columns(['match', 'consumer'])
          .doUpdateSet({ seq: sql`excluded.seq` })
          .where('marks.seq', '<', sql<number>`excluded.seq`),
      )
      .execute();
  },
);

export const getFeedStatus = defineQuery('strong', async (db: Database): Promise<FeedStatus> => {
  // With this read order, a row that moves from the outbox to a page is seen at least once.
  const pending = await hasOutboxRows(db);
  const pages = await getLastPage(db);
  const rows = await db.selectFrom('consumers').selectAll().orderBy('name').execute();
  const consumers = rows.map(({ name, page, failure }) => ({
    name,
    behind: Math.max(0, pages - page),
    failure: failure === null ? undefined : JSON.parse(failure),
  }));
  return { pending, pages, consumers };
});

/** Resolves to the consumer's page, or to undefined if another holder has the lease. */
async function acquireLease(
  db: Database,
  { consumer, holder, durationMs }: ConsumerLease,
): Promise<number | undefined> {
  const now = Date.now();
  const leaseColumns = { holder, held_until: now + durationMs };
  const row = await db
    .insertInto('consumers')
    .values({ name: consumer, page: 0, ...leaseColumns })
    .onConflict((conflict) =>
      conflict
        .column('name')
        .doUpdateSet(leaseColumns)
        .where((where) => where('consumers.holder', '=', holder).or('consumers.held_until', '<=', now)),
    )
    .returning('page')
    .executeTakeFirst();
  return row?.page;
}

async function hasOutboxRows(db: Database): Promise<boolean> {
  return (await db.selectFrom('outbox').select('id').limit(1).executeTakeFirst()) !== undefined;
}

async function getLastPage(db: Database): Promise<number> {
  const row = await db.selectFrom('feed').select('page').orderBy('page', 'desc').limit(1).executeTakeFirst();
  return row?.page ?? 0;
}

type Chunk = Schema['chunks'];

type Range = readonly [match: string, from: number, to: number];

const END_OF_LOG = 2 ** 31 - 1;

/** Builds the events of `types` in `spans`. Each span must belong to a different match. */
async function readEvents(
  db: Database,
  spans: readonly Span[],
  types: readonly EventType[],
): Promise<MatchEvent[]> {
  const includesSteps = needsSteps(types);
  const getRequestedLifecycle = ([, , , lifecycle]: Span): NonNullable<Span[3]> => ({
    startDate: types.includes('match-started') ? lifecycle?.startDate : undefined,
    end: types.includes('match-finished') ? lifecycle?.end : undefined,
  });
  const ranges = spans.flatMap((span): Range[] => {
    const [match, from, to] = span;
    const { startDate, end } = getRequestedLifecycle(span);
    if (startDate !== undefined || end) return [[match, 0, to]];
    // The first chunk has the game's id, and whether its steps are public.
    return includesSteps
      ? [
          [match, 0, 1],
          [match, from, to],
        ]
      : [];
  });
  const chunksByMatch = await loadChunks(db, ranges);
  const events: MatchEvent[] = [];
  for (const span of spans) {
    const [match, from, to] = span;
    const chunks = chunksByMatch.get(match);
    if (chunks?.[0].seq !== 0) continue;
    const { startDate, end } = getRequestedLifecycle(span);
    const entriesByChunk = chunks.map(({ entries }): Entry[] => JSON.parse(entries));
    const log = entriesByChunk.length === 1 ? entriesByChunk[0] : entriesByChunk.flat();
    if (startDate !== undefined) events.push(buildStartedEvent(match, log, startDate));
    for (const [index, { seq, saved_at: date }] of includesSteps ? chunks.entries() : []) {
      const entries = entriesByChunk[index];
      for (
        let entryIndex = Math.max(seq, from);
        entryIndex < Math.min(seq + entries.length, to);
        entryIndex++
      ) {
        const event = buildStepEvent(match, log[0] as OpenEntry, entries[entryIndex - seq], entryIndex, date);
        if (event && types.includes(event.type)) events.push(event);
      }
    }
    if (end) events.push(buildFinishedEvent(match, log, end));
  }
  return events;
}

/** Callers get `matches` from feed pages, which refer only to applied entries. */
export const loadLogs = defineQuery(
  'eventual',
  async (db: Database, matches: readonly string[]): Promise<string[][]> => {
    const chunks = await loadChunks(
      db,
      matches.map((match) => [match, 0, END_OF_LOG]),
    );
    return matches.map((match) => chunks.get(match)?.map(({ entries }) => entries) ?? []);
  },
);

async function loadChunks(db: Database, ranges: readonly Range[]): Promise<Map<string, Chunk[]>> {
  const chunksByMatch = new Map<string, Chunk[]>();
  if (ranges.length === 0) return chunksByMatch;
  const { rows } = await sql<Chunk>`
    select chunks.* from ${toTupleTable(db, ranges)} cross join chunks where chunks."match" = value->>0
    and chunks.seq >= cast(value->>1 as integer) and chunks.seq < cast(value->>2 as integer)`.execute(db);
  for (const chunk of rows.sort((a, b) => a.seq - b.seq)) {
    const chunks = chunksByMatch.get(chunk.match) ?? [];
    chunksByMatch.set(chunk.match, chunks);
    if (chunks.at(-1)?.seq !== chunk.seq) chunks.push(chunk);
  }
  return chunksByMatch;
}
