import { existsSync, mkdirSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { GridplayError, getErrorMessage } from '../../../core/index.ts';
import { getConfigDirectory, SaveFile } from '../files.ts';

const AUTOSAVE_NAME = /^(.+)-\d{8}T\d{9}\.json$/;

/** The path of the most recently written autosave of `gameId`, or of any game. */
export function findLatestAutosave(gameId?: string): string | undefined {
  const directory = getAutosaveDirectory();
  const paths = (existsSync(directory) ? readdirSync(directory) : [])
    .filter((name) => AUTOSAVE_NAME.test(name) && (!gameId || AUTOSAVE_NAME.exec(name)?.[1] === gameId))
    .map((name) => join(directory, name));
  return paths.sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs)[0];
}

export interface SaveSettings {
  /** The file that the user named. */
  readonly file?: SaveFile;
  /** The autosave that is being resumed. */
  readonly autosave?: SaveFile;
  /** Whether an unfinished match with no `file` is autosaved. False for piped input. */
  readonly autosavesUnfinished: boolean;
}

/** Saves a match to its named file, or else to an autosave in the config directory. */
export class SaveManager {
  /** Why the last save failed, if it did. */
  errorMessage: string | undefined;
  readonly #autosavesUnfinished: boolean;
  #file: SaveFile | undefined;
  #autosave: SaveFile | undefined;

  constructor({ file, autosave, autosavesUnfinished }: SaveSettings) {
    this.#file = file;
    this.#autosave = autosave;
    this.#autosavesUnfinished = autosavesUnfinished || autosave !== undefined;
  }

  get file(): SaveFile | undefined {
    return this.#file;
  }

  /** Saves to `file` now and from now on. */
  saveAs(file: SaveFile, record: object): void {
    file.write(record);
    this.#file = file;
    this.errorMessage = undefined;
    this.#deleteAutosave();
  }

  /** Returns the file that now holds the match, if any does. */
  save(record: () => { game: string }, isUnfinished: boolean): SaveFile | undefined {
    this.errorMessage = undefined;
    if (this.#file && this.#tryWrite(() => this.#file?.write(record()))) {
      this.#deleteAutosave();
      return this.#file;
    }
    if (this.#file || (isUnfinished && this.#autosavesUnfinished)) {
      return this.#tryWrite(() => this.#writeAutosave(record())) ? this.#autosave : undefined;
    }
    this.#deleteAutosave();
    return undefined;
  }

  /** Forgets both files, so that the next match overwrites neither. */
  detach(): void {
    this.#file = this.#autosave = undefined;
  }

  #writeAutosave(record: { game: string }): void {
    if (!this.#autosave?.isAt(this.#autosave.path)) {
      const timestamp = new Date().toISOString().replace(/[-:.Z]/g, '');
      mkdirSync(getAutosaveDirectory(), { recursive: true, mode: 0o700 });
      this.#autosave = new SaveFile(join(getAutosaveDirectory(), `${record.game}-${timestamp}.json`), false);
    }
    this.#autosave.write(record);
  }

  #deleteAutosave(): void {
    this.#autosave?.remove();
    this.#autosave = undefined;
  }

  /** Returns whether it succeeded. A write error, such as a full disk, must not end the match. */
  #tryWrite(save: () => void): boolean {
    try {
      save();
      return true;
    } catch (error) {
      this.errorMessage ??=
        error instanceof GridplayError ? error.message : `Cannot save: ${getErrorMessage(error)}`;
      return false;
    }
  }
}

function getAutosaveDirectory(): string {
  return join(getConfigDirectory(), 'unfinished');
}
