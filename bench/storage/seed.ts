// Large stores are seeded by playing a few matches through the client and copying their rows in SQL.
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { type Client, connect } from 'gridplay/client';
import { jungle } from 'gridplay/jungle';
import { createTempDirectory } from '../harness/processes.ts';
import { startServer } from '../serving/contender.ts';

export interface SeededStore<Result> {
  readonly data: string;
  readonly result: Result;
}

/** `play` runs against a new server, and `multiply` on its database once it has stopped. */
export async function seedStore<Result>(
  play: (host: Client, guest: Client) => Promise<Result>,
  multiply: (db: DatabaseSync, result: Result) => void,
): Promise<SeededStore<Result>> {
  const data = createTempDirectory();
  const server = await startServer('Gridplay', { nodeOption: [] }, { data });
  const [host, guest] = await Promise.all([connect(server.url), connect(server.url)]);
  const result = await play(host, guest);
  // A read moves the journal into the tables.
  await host.history();
  host.close();
  guest.close();
  await server.stop();
  const db = new DatabaseSync(join(data, 'gridplay.db'));
  db.exec('PRAGMA synchronous = OFF; PRAGMA cache_size = -200000');
  multiply(db, result);
  db.exec('PRAGMA wal_checkpoint(TRUNCATE)');
  db.close();
  return { data, result };
}

/** Copies the rows that meet `where`. `changes` are SQL by column, in which `n` is the number of the copy. */
export function copyRows(
  db: DatabaseSync,
  table: string,
  where: string,
  copies: number,
  changes: Record<string, string>,
): void {
  const columns = db
    .prepare(`SELECT * FROM ${table}`)
    .columns()
    .map(({ name }) => changes[name] ?? `"${name}"`);
  const { changes: added } = db
    .prepare(`WITH RECURSIVE copy(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copy WHERE n < ${copies}),
        original AS MATERIALIZED (SELECT * FROM ${table} WHERE ${where})
      INSERT INTO ${table} SELECT ${columns} FROM copy CROSS JOIN original`)
    .run();
  if (added < copies) throw new Error(`No row of "${table}" matches: ${where}`);
}

/** Seeds a store in which 90% of the matches are finished and the rest are waiting for a move. */
export function seedMatches(matches: number): Promise<SeededStore<unknown>> {
  const templateCount = 10;
  return seedStore(
    async (host, guest) => {
      for (let index = 0; index < templateCount; index++) {
        const table = await host.create(jungle);
        const guestTable = await guest.join(table.id);
        const firstStep = new Promise((resolve) => guestTable.on('step', resolve));
        await Promise.all([table.play('a3a4'), firstStep]);
        // A match that is resigned before both players have moved is aborted instead of finished.
        await guestTable.play('a7a6');
        if (index > 0) await guestTable.resign();
      }
    },
    (db) => {
      const copies = Math.ceil(matches / templateCount) - 1;
      const prefixCopyNumber = (column: string): string => `printf('%07d', n) || "${column}"`;
      copyRows(db, 'matches', 'true', copies, { id: prefixCopyNumber('id') });
      copyRows(db, 'chunks', 'true', copies, { match: prefixCopyNumber('match') });
      copyRows(db, 'seats', 'true', copies, {
        match: prefixCopyNumber('match'),
        player: prefixCopyNumber('player'),
      });
    },
  );
}
