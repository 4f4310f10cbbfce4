import { sql } from 'kysely';
import type { Database } from './schema.ts';

export interface ConsistencyReport {
  readonly matchCount: number;
  readonly problems: string[];
}

const PAGE_ROW_COUNT = 1000;
const MAX_PROBLEM_COUNT = 100;

/** Checks the invariants that the database engine cannot: every log is complete, and tallies match standings. */
export async function checkConsistency(db: Database): Promise<ConsistencyReport> {
  const problems: string[] = [];
  for (const { id, batch } of await db.selectFrom('journal').selectAll().execute()) {
    if (parseJson(batch) === undefined) problems.push(`journal row ${id} is not valid JSON`);
  }
  const matchCount = await checkLogs(db, problems);
  const unpaired = await sql<{ id: string; missing: string }>`
    select id, 'log' as missing from matches where not exists (select 1 from chunks where "match" = matches.id)
    union all select "match", 'summary' from chunks
      where seq = 0 and not exists (select 1 from matches where matches.id = "match")
    limit ${sql.lit(MAX_PROBLEM_COUNT)}`.execute(db);
  for (const { id, missing } of unpaired.rows) problems.push(`match ${id} has no ${missing}`);
  const mismatchedBoards = await sql<{ board: string }>`
    select distinct board from (select board, value, count(*) as players from standings group by board, value) as held
    left join tallies using (board, value) where held.players <> coalesce(tallies.players, 0)`.execute(db);
  for (const { board } of mismatchedBoards.rows)
    problems.push(`the ranks of "${board}" disagree with its standings`);
  return { matchCount, problems: problems.slice(0, MAX_PROBLEM_COUNT) };
}

/** Returns the number of logs. */
async function checkLogs(db: Database, problems: string[]): Promise<number> {
  let matchCount = 0;
  let previous = { match: '', seq: 0 };
  let expectedSeq: number | undefined;
  while (problems.length < MAX_PROBLEM_COUNT) {
    const chunks = await db
      .selectFrom('chunks')
      .select(['match', 'seq', 'entries'])
      .where(sql<boolean>`("match", seq) > (${previous.match}, ${previous.seq})`)
      .orderBy('match')
      .orderBy('seq')
      .limit(PAGE_ROW_COUNT)
      .execute();
    if (chunks.length === 0) break;
    for (const chunk of chunks) {
      const { match, seq } = chunk;
      if (match !== previous.match) {
        matchCount++;
        expectedSeq = 0;
      }
      if (seq !== (expectedSeq ?? seq))
        problems.push(`the log of match ${match} jumps from entry ${expectedSeq} to ${seq}`);
      const entries = parseJson(chunk.entries);
      expectedSeq = Array.isArray(entries) ? seq + entries.length : undefined;
      if (expectedSeq === undefined)
        problems.push(`the log of match ${match} is not valid JSON from entry ${seq}`);
      previous = chunk;
    }
  }
  return matchCount;
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
