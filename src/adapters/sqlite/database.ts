import { closeSync, fsyncSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync, type SQLInputValue } from 'node:sqlite';
import { Kysely, SqliteDialect, type SqliteStatement } from 'kysely';
import QuickLRU from 'quick-lru';
import type { Database, Schema } from '../sql/schema.ts';

export const SQLITE_BUSY = 5;
const SQLITE_CORRUPT = 11;
const SQLITE_NOTADB = 26;

export type Connection = DatabaseSync;

export function openConnection(path: string): Connection {
  const connection = new DatabaseSync(path);
  // fullfsync matters on macOS only, where a plain fsync stops at the drive's cache.
  connection.exec(`PRAGMA busy_timeout = 5000; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
    PRAGMA fullfsync = ON; PRAGMA cache_size = -32768`);
  return connection;
}

export function createQueryBuilder(connection: Connection): Database {
  const statements = new QuickLRU<string, SqliteStatement>({ maxSize: 100 });
  const prepare = (text: string): SqliteStatement => {
    let statement = statements.get(text);
    if (!statement) {
      const prepared = connection.prepare(text);
      statement = {
        reader: prepared.columns().length > 0,
        all: (parameters) => prepared.all(...(parameters as SQLInputValue[])),
        run: (parameters) => prepared.run(...(parameters as SQLInputValue[])),
        iterate: (parameters) => prepared.iterate(...(parameters as SQLInputValue[])),
      };
      statements.set(text, statement);
    }
    return statement;
  };
  return new Kysely<Schema>({
    dialect: new SqliteDialect({ database: { prepare, close: () => connection.close() } }),
  });
}

/** SQLite undoes a transaction by itself after some errors, such as a full disk, and not after others. */
export async function runInTransaction(connection: Connection, task: () => Promise<void>): Promise<void> {
  connection.exec('BEGIN IMMEDIATE');
  try {
    await task();
    connection.exec('COMMIT');
  } catch (error) {
    if (connection.isTransaction) connection.exec('ROLLBACK');
    throw error;
  }
}

/** Stored JSON that does not parse is corruption that SQLite cannot see. */
export function isCorruptionError(error: unknown): boolean {
  const { errcode = 0, message = '' } = error as { errcode?: number; message?: string };
  const primaryCode = errcode & 0xff;
  const isInvalidJson = error instanceof SyntaxError || message === 'malformed JSON';
  return primaryCode === SQLITE_CORRUPT || primaryCode === SQLITE_NOTADB || isInvalidJson;
}

export type DataFiles = ReturnType<typeof getDataFiles>;

/** The paths of the files in a data directory. */
export function getDataFiles(directory: string) {
  const database = join(directory, 'gridplay.db');
  return {
    directory,
    database,
    wal: `${database}-wal`,
    sharedMemory: `${database}-shm`,
    lock: join(directory, 'lock'),
    /** The database while it is being created. It holds no user data. */
    newDatabase: `${database}.new`,
    /** The database while a backup is being written into this directory. */
    partialBackup: `${database}.partial`,
    /** The service time of the last acknowledged commit. It exists from start-up until a clean shutdown. */
    lastCommit: join(directory, 'last-commit'),
    /** The cause of corruption that a running server found. */
    damageReport: join(directory, 'damaged'),
  };
}

/** Flushes a file, or a directory's entries, to disk. Never pass an open database: closing it drops its locks. */
export function syncPath(path: string): void {
  // Windows cannot flush a read-only descriptor, and journals directory entries itself.
  if (process.platform === 'win32') return;
  const descriptor = openSync(path, 'r');
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
