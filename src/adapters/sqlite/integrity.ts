import { existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { pathToFileURL } from 'node:url';
import { GridplayError, getErrorMessage } from '../../core/index.ts';
import { type ConsistencyReport, checkConsistency } from '../sql/integrity.ts';
import {
  type Connection,
  createQueryBuilder,
  type DataFiles,
  getDataFiles,
  isCorruptionError,
  openConnection,
} from './database.ts';

/** `user_version` while a server has the database open, so that its newest commits may be in the WAL only. */
export const OPEN_FLAG = 1;

const MIN_DATABASE_BYTES = 512;
/** Start-up reads this many pages of each table and index, whatever the size of the database. */
const PROBED_PAGE_COUNT = 32;

/**
 * Throws `data-damaged` if the directory is damaged or incomplete, and `no-data` if it has no database.
 * It changes no file, and its cost does not grow with the database.
 */
export function verifyDataDirectory(files: DataFiles): void {
  const cause = findFileDamage(files) ?? readDamageReport(files) ?? probeDatabase(files);
  if (cause !== undefined) throw createDamageError(files, cause);
}

/** Whether the directory has never held a database, so that a server may create one. */
export function isUnusedDirectory(files: DataFiles): boolean {
  return !existsSync(files.database) && findRemnant(files) === undefined;
}

/**
 * Reads every page and every log. With `acceptLoss`, a database that is intact but lacks its newest commits
 * is made servable again.
 */
export async function checkDataDirectory(directory: string, acceptLoss: boolean): Promise<ConsistencyReport> {
  const files = getDataFiles(directory);
  const fileDamage = findFileDamage(files);
  if (fileDamage !== undefined) return { matchCount: 0, problems: [fileDamage] };
  const lastCommitTime = readLastCommitTime(files);
  let report: ConsistencyReport;
  let loss: string | undefined;
  try {
    using connection = openReadOnly(files);
    connection.exec('BEGIN');
    const rows = connection.prepare('PRAGMA integrity_check').all();
    const problems = rows.map((row) => String(row.integrity_check)).filter((text) => text !== 'ok');
    const missingSchema = findMissingSchema(connection);
    if (missingSchema !== undefined) problems.push(missingSchema);
    if (problems.length > 0) return { matchCount: 0, problems };
    loss = findLostCommits(files, connection, lastCommitTime);
    report = await checkConsistency(createQueryBuilder(connection));
  } catch (error) {
    if (!isCorruptionError(error)) throw error;
    return { matchCount: 0, problems: [getErrorMessage(error)] };
  }
  if (loss !== undefined && !acceptLoss) report.problems.push(loss);
  if (report.problems.length > 0) return report;
  if (loss !== undefined) {
    using connection = openConnection(files.database);
    connection.exec('PRAGMA user_version = 0');
    rmSync(files.lastCommit, { force: true });
  }
  rmSync(files.damageReport, { force: true });
  return report;
}

export function createDamageError({ directory }: DataFiles, cause: string): GridplayError {
  return new GridplayError(
    'data-damaged',
    `The data directory ${directory} is damaged or incomplete: ${cause}. ` +
      'To restore, keep this directory and serve a backup: gridplay serve --data BACKUP. ' +
      'To scan it: gridplay admin check. To start with no data, give --data a new directory.',
  );
}

/** Runs before SQLite opens anything, because SQLite takes an empty file for a new database and deletes its WAL. */
function findFileDamage(files: DataFiles): string | undefined {
  const size = statSync(files.database, { throwIfNoEntry: false })?.size;
  if (size !== undefined) return size < MIN_DATABASE_BYTES ? `gridplay.db has only ${size} bytes` : undefined;
  const remnant = findRemnant(files);
  if (remnant === undefined) throw new GridplayError('no-data', `${files.directory} holds no Gridplay data.`);
  return remnant === files.partialBackup
    ? 'the backup into it was interrupted'
    : `gridplay.db is missing, although ${basename(remnant)} shows that it existed`;
}

function findRemnant(files: DataFiles): string | undefined {
  const { partialBackup, wal, sharedMemory, lastCommit, lock, newDatabase } = files;
  // An interrupted first start leaves `lock` together with `newDatabase`.
  const candidates = [
    partialBackup,
    wal,
    sharedMemory,
    lastCommit,
    ...(existsSync(newDatabase) ? [] : [lock]),
  ];
  return candidates.find((path) => existsSync(path));
}

function readDamageReport({ damageReport }: DataFiles): string | undefined {
  if (!existsSync(damageReport)) return undefined;
  return `an earlier run found that ${readFileSync(damageReport, 'utf8')}, and no check has passed since`;
}

function probeDatabase(files: DataFiles): string | undefined {
  // Read before the database, since a running server advances both.
  const lastCommitTime = readLastCommitTime(files);
  try {
    using connection = openReadOnly(files);
    connection.exec('BEGIN');
    return (
      findMissingSchema(connection) ??
      findTruncation(files, connection) ??
      findCorruptPage(connection) ??
      findLostCommits(files, connection, lastCommitTime)
    );
  } catch (error) {
    if (!isCorruptionError(error)) throw error;
    return describeCorruption(error);
  }
}

export function describeCorruption(error: unknown): string {
  return `gridplay.db cannot be read (${getErrorMessage(error)})`;
}

/** A plain read-only connection would still create or rewrite the WAL and its index. */
function openReadOnly({ database, wal, sharedMemory }: DataFiles): Connection {
  const url = pathToFileURL(database);
  if (!existsSync(wal)) url.search = 'immutable=1';
  else if (existsSync(sharedMemory)) url.search = 'readonly_shm=1';
  return new DatabaseSync(url, { readOnly: true, timeout: 5000 });
}

function findMissingSchema(connection: Connection): string | undefined {
  if (connection.prepare("SELECT 1 FROM sqlite_schema WHERE name = 'journal'").get()) return undefined;
  return 'gridplay.db has no Gridplay tables, as when it is copied without gridplay.db-wal';
}

function findTruncation({ database, wal }: DataFiles, connection: Connection): string | undefined {
  const expectedBytes = readNumber(
    connection,
    'SELECT page_count * page_size FROM pragma_page_count, pragma_page_size',
  );
  // The WAL first: a checkpoint copies it into the database before it is removed.
  const bytes = (statSync(wal, { throwIfNoEntry: false })?.size ?? 0) + statSync(database).size;
  return bytes < expectedBytes ? `gridplay.db is truncated to ${bytes} of ${expectedBytes} bytes` : undefined;
}

function findCorruptPage(connection: Connection): string | undefined {
  const probe = connection.prepare(
    `SELECT pageno FROM (SELECT * FROM dbstat WHERE name = ? LIMIT ${PROBED_PAGE_COUNT}) WHERE pagetype = 'corrupted'`,
  );
  for (const { name } of connection.prepare('SELECT name FROM sqlite_schema WHERE rootpage > 0').all()) {
    const page = probe.get(name);
    if (page) return `page ${page.pageno} of gridplay.db, in "${name}", is corrupt`;
  }
  return undefined;
}

/** SQLite silently drops the commits of a WAL that is missing, truncated or corrupt. */
function findLostCommits(
  files: DataFiles,
  connection: Connection,
  lastCommitTime: number | undefined,
): string | undefined {
  const advice = 'If no better copy exists, `gridplay admin check --accept-loss` keeps the older state';
  if (lastCommitTime === undefined) {
    if (readNumber(connection, 'PRAGMA user_version') !== OPEN_FLAG || existsSync(files.lastCommit))
      return undefined;
    return `gridplay.db was copied from a running or crashed server without the other files. ${advice}`;
  }
  const storedTime = readNumber(
    connection,
    "SELECT coalesce((SELECT batch ->> 'time' FROM journal ORDER BY id DESC LIMIT 1), ms) FROM uptime",
  );
  if (storedTime >= lastCommitTime) return undefined;
  const lostMs = lastCommitTime - storedTime;
  return `the last ${lostMs} ms of commits are missing, as when gridplay.db-wal is lost or corrupt. ${advice}`;
}

function readLastCommitTime({ lastCommit }: DataFiles): number | undefined {
  return existsSync(lastCommit) ? Number(readFileSync(lastCommit, 'utf8')) || 0 : undefined;
}

function readNumber(connection: Connection, query: string): number {
  return Number(Object.values(connection.prepare(query).get() ?? {})[0]);
}
