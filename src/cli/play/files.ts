import {
  accessSync,
  constants,
  existsSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { GridplayError, getErrorMessage } from '../../core/index.ts';

/** The directory of server identities and autosaves. */
export function getConfigDirectory(): string {
  const { XDG_CONFIG_HOME, APPDATA } = process.env;
  return join(XDG_CONFIG_HOME || APPDATA || join(homedir(), '.config'), 'gridplay');
}

/** Writes `value` as JSON. A crash at any point leaves either the previous file or the complete new one. */
export function writeAtomically(path: string, value: unknown, mode?: number): void {
  const existingPath = existsSync(path) ? realpathSync(path) : undefined;
  const tempPath = `${existingPath ?? path}.${process.pid}.tmp`;
  try {
    if (existingPath && !statSync(existingPath).isFile()) throw new Error('it is not a regular file');
    const settings = {
      flag: 'wx',
      flush: true,
      mode: mode ?? (existingPath ? statSync(existingPath).mode : undefined),
    };
    writeFileSync(tempPath, `${JSON.stringify(value)}\n`, settings);
    renameSync(tempPath, existingPath ?? path);
  } catch (error) {
    if (existsSync(tempPath)) rmSync(tempPath);
    throw createWriteError(path, error);
  }
}

export function requireWritable(path: string): void {
  try {
    accessSync(dirname(path), constants.W_OK);
  } catch (error) {
    throw createWriteError(path, error);
  }
}

/** The target of the `save` command: `current` if `text` is empty or its path, and otherwise a new file. */
export function resolveSaveFile(text: string, current: SaveFile | undefined): SaveFile {
  const path = text.replace(/^(["'])(.*)\1$/, '$2').replace(/^~(?=\/)/, homedir);
  if (current && (path === '' || current.isAt(path))) return current;
  if (path === '') throw new GridplayError('refused', 'Say where, as in: save match.json');
  return new SaveFile(path, false);
}

/** A file that holds one match. It is overwritten only if no other process has modified it. */
export class SaveFile {
  readonly path: string;
  #fingerprint: string | undefined;

  /** Throws if a file exists at `path`, unless `overwrite` is true. */
  constructor(path: string, overwrite: boolean, advice = 'Choose another name.') {
    this.path = path;
    this.#fingerprint = getFingerprint(path);
    if (this.#fingerprint && !overwrite)
      throw new GridplayError('file-exists', `${path} already exists. ${advice}`);
  }

  isAt(path: string): boolean {
    return this.#fingerprint !== undefined && getFingerprint(path) === this.#fingerprint;
  }

  write(record: object): void {
    if (existsSync(this.path) && !this.isAt(this.path)) {
      throw new GridplayError(
        'file-changed',
        `Something else has changed ${this.path}, so it was left alone.`,
      );
    }
    writeAtomically(this.path, record);
    this.#fingerprint = getFingerprint(this.path);
  }

  remove(): void {
    if (this.isAt(this.path)) rmSync(this.path);
  }
}

function getFingerprint(path: string): string | undefined {
  if (!existsSync(path)) return undefined;
  const { dev, ino, size, mtimeMs } = statSync(path);
  return `${dev} ${ino} ${size} ${mtimeMs}`;
}

/** Node's message ends with the call and the path, which here may be the temporary file's. */
function createWriteError(path: string, error: unknown): GridplayError {
  return new GridplayError(
    'unwritable-file',
    `Cannot write ${path}: ${getErrorMessage(error).replace(/, \w+ '.*/s, '')}`,
  );
}
