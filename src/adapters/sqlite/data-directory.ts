import {
  appendFileSync,
  closeSync,
  constants,
  existsSync,
  mkdirSync,
  openSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { basename } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { GridplayError, getErrorMessage } from '../../core/index.ts';
import { migrate } from '../sql/migrations/migrate.ts';
import type { Database } from '../sql/schema.ts';
import {
  type Connection,
  createQueryBuilder,
  type DataFiles,
  getDataFiles,
  isCorruptionError,
  openConnection,
  runInTransaction,
  SQLITE_BUSY,
  syncPath,
} from './database.ts';
import {
  createDamageError,
  describeCorruption,
  isUnusedDirectory,
  OPEN_FLAG,
  verifyDataDirectory,
} from './integrity.ts';

/**
 * `server` locks the directory, and creates the database if there has never been one. `exclusive` only locks it.
 * `shared` opens it beside a server that may be running.
 */
export type AccessMode = 'server' | 'exclusive' | 'shared';

/** Long enough for the lock of a process that has just been killed to be released. */
const LOCK_TIMEOUT_MS = 1000;
const TIME_DIGIT_COUNT = 16;

/** An open, verified and migrated data directory. */
export class DataDirectory {
  readonly connection: Connection;
  readonly db: Database;
  /** Set once corruption has been found. Nothing may be written from then on. */
  damage: GridplayError | undefined;
  readonly #files: DataFiles;
  readonly #lock: Connection | undefined;
  readonly #inodes = new Map<string, number>();
  #lastCommitDescriptor: number | undefined;

  private constructor(files: DataFiles, lock: Connection | undefined) {
    this.#files = files;
    this.#lock = lock;
    this.connection = openConnection(files.database);
    this.db = createQueryBuilder(this.connection);
  }

  static async open(directory: string, mode: AccessMode): Promise<DataDirectory> {
    const files = getDataFiles(directory);
    using cleanup = new DisposableStack();
    try {
      const isNew = mode === 'server' && isUnusedDirectory(files);
      if (isNew) {
        mkdirSync(directory, { recursive: true, mode: 0o700 });
        appendFileSync(files.newDatabase, '');
      } else {
        verifyDataDirectory(files);
      }
      const lock = mode === 'shared' ? undefined : cleanup.use(acquireLock(files));
      if (isNew) await createDatabase(files);
      const data = new DataDirectory(files, lock);
      cleanup.use(data.connection);
      await runInTransaction(data.connection, () => migrate(data.db));
      if (mode === 'server') data.#markOpen();
      cleanup.move();
      return data;
    } catch (error) {
      if (error instanceof GridplayError) throw error;
      if (isCorruptionError(error)) throw createDamageError(files, describeCorruption(error));
      throw new GridplayError(
        'bad-data-folder',
        `Cannot use ${directory} as the data directory: ${getErrorMessage(error)}`,
      );
    }
  }

  /**
   * Call it after each durable commit and before its acknowledgement. The marker is not flushed, so after a
   * power cut it can be behind the database, but never ahead.
   */
  confirmCommit(serviceTime: number): void {
    for (const [path, inode] of this.#inodes) {
      if (statSync(path, { throwIfNoEntry: false })?.ino === inode) continue;
      throw this.#recordDamage(`${basename(path)} was deleted or replaced while the server was running`);
    }
    try {
      writeSync(this.#lastCommitDescriptor as number, String(serviceTime).padStart(TIME_DIGIT_COUNT, '0'), 0);
    } catch {
      // The commit is durable and must be reported as such. A marker that lags is safe.
    }
  }

  /** Returns the error to report for a failed statement, and stops all writes if it shows corruption. */
  classifyError(error: unknown): unknown {
    return isCorruptionError(error) ? this.#recordDamage(describeCorruption(error)) : error;
  }

  close(): void {
    using _lock = this.#lock;
    using connection = this.connection;
    if (this.#lastCommitDescriptor === undefined) return;
    closeSync(this.#lastCommitDescriptor);
    if (this.damage) return;
    connection.exec('PRAGMA user_version = 0');
    // A worker's open connection keeps the WAL in existence, and may keep this checkpoint from completing.
    if (!connection.prepare('PRAGMA wal_checkpoint(FULL)').get()?.busy) rmSync(this.#files.lastCommit);
  }

  /** The flag is checkpointed, so that a copy of the database file alone carries it. */
  #markOpen(): void {
    const { lastCommit, directory, database, wal } = this.#files;
    this.#lastCommitDescriptor = openSync(lastCommit, constants.O_WRONLY | constants.O_CREAT);
    syncPath(directory);
    this.connection.exec(`PRAGMA user_version = ${OPEN_FLAG}; PRAGMA wal_checkpoint(PASSIVE)`);
    for (const path of [database, wal]) this.#inodes.set(path, statSync(path).ino);
  }

  #recordDamage(cause: string): GridplayError {
    this.damage ??= createDamageError(this.#files, cause);
    try {
      writeFileSync(this.#files.damageReport, cause, { flush: true });
    } catch {
      // The disk is failing or the directory is gone. This process still refuses writes.
    }
    return this.damage;
  }
}

/** The lock belongs to the operating system, so it is released however the process ends. */
function acquireLock({ lock: path, directory }: DataFiles): Connection {
  const lock = new DatabaseSync(path, { timeout: LOCK_TIMEOUT_MS });
  try {
    lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
    return lock;
  } catch (error) {
    lock.close();
    if ((error as { errcode?: number }).errcode !== SQLITE_BUSY) throw error;
    throw new GridplayError(
      'data-in-use',
      `Another Gridplay server is using the data directory ${directory}.`,
    );
  }
}

/** The database gets its final name only with its tables, so a `gridplay.db` without them is always damage. */
async function createDatabase({ newDatabase, database, directory }: DataFiles): Promise<void> {
  // Another server may have created it, and stopped, while this one waited for the lock.
  if (existsSync(database)) return rmSync(newDatabase, { force: true });
  writeFileSync(newDatabase, '');
  {
    using connection = new DatabaseSync(newDatabase);
    connection.exec('PRAGMA journal_mode = MEMORY');
    await runInTransaction(connection, () => migrate(createQueryBuilder(connection)));
  }
  renameSync(newDatabase, database);
  syncPath(directory);
}
