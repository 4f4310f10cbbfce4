import { existsSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import { GridplayError, getErrorMessage } from '../../core/index.ts';
import { getDataFiles, isCorruptionError, syncPath } from './database.ts';
import {
  createDamageError,
  describeCorruption,
  isUnusedDirectory,
  verifyDataDirectory,
} from './integrity.ts';

/** Writes a snapshot of a data directory, even while a server writes to it. The copy is a data directory. */
export function createBackup(directory: string, destination: string): void {
  const source = getDataFiles(directory);
  const target = getDataFiles(destination);
  verifyDataDirectory(source);
  const isRetry = existsSync(target.partialBackup) && !existsSync(target.database);
  // A leftover WAL would be applied to the copy.
  if (!isRetry && !isUnusedDirectory(target)) {
    throw new GridplayError('backup-exists', `${destination} already holds Gridplay data.`);
  }
  mkdirSync(destination, { recursive: true, mode: 0o700 });
  // This file stays if the backup fails or is interrupted, and keeps the directory from being served.
  writeFileSync(target.partialBackup, '');
  try {
    using connection = new DatabaseSync(source.database, { timeout: 5000 });
    connection.prepare('VACUUM INTO ?').run(target.partialBackup);
    using copy = new DatabaseSync(target.partialBackup);
    // Clears the flag of a running server. This commit also flushes the file.
    copy.exec('PRAGMA user_version = 0');
  } catch (error) {
    writeFileSync(target.partialBackup, '');
    if (isCorruptionError(error)) throw createDamageError(source, describeCorruption(error));
    throw new Error(`Cannot back up ${directory} to ${destination}: ${getErrorMessage(error)}`);
  }
  renameSync(target.partialBackup, target.database);
  syncPath(destination);
}
