import { useLayoutEffect } from 'preact/hooks';
import { GridplayError, getErrorMessage } from '../../core/errors.ts';
import type { MatchRecord } from '../../core/game.ts';
import { isObject, quoteValue } from '../../core/json.ts';
import { parseRecord } from '../../core/record.ts';
import type { ClockSettings, ClockState } from '../../local/index.ts';
import { useRerender } from '../shell/observable.ts';
import {
  listStoredKeys,
  readStored,
  removeStored,
  subscribeToStorage,
  writeStored,
} from '../shell/storage.ts';

/** A match on this device. */
export interface SaveData {
  /** By seat, with `null` for a human. Absent for a record that came from a file. */
  readonly bots?: Bots;
  /** Includes the steps that are undone. */
  readonly record: MatchRecord;
  /** The current step, if later steps are undone. */
  readonly step?: number;
  /** The number of steps that were copied from another match by "Play on from here". */
  readonly copiedStepCount?: number;
  /** True if every human is out of a real-time match, and only bots play on. */
  readonly isLost?: boolean;
  readonly clock?: ClockSettings;
  /** Absent until time has been used. */
  readonly clockState?: ClockState;
}

export interface Save extends SaveData {
  readonly version: typeof VERSION;
  readonly savedAt: number;
}

/** In an `unplayed` match no human has acted. */
type SaveStatus = 'unplayed' | 'unfinished' | 'finished';

export type Bots = readonly (string | null)[];

/** A save that cannot be read has no `save`. It stays until the player deletes it. */
export interface SaveEntry {
  readonly id: string;
  readonly save?: Save;
}

const VERSION = 1;
const KEY_PREFIX = 'save.';
/** For finished matches, and separately for unplayed ones. */
const MAX_SAVE_COUNT = 20;

/** Stores a new match, and returns its id. Only a match of the same status can evict another. */
export function addSave(data: SaveData): string {
  const newStatus = getSaveStatus(data);
  const saves = listSaves();
  for (const status of ['unplayed', 'finished']) {
    const retainedCount = MAX_SAVE_COUNT - Number(status === newStatus);
    const evicted = saves.filter(({ save }) => save && getSaveStatus(save) === status).slice(retainedCount);
    for (const { id } of evicted) deleteSave(id);
  }
  const id = crypto.getRandomValues(new Uint32Array(1))[0].toString(36);
  writeSave(id, data);
  return id;
}

/** Returns whether the save was persisted to `localStorage`. */
export function writeSave(id: string, data: SaveData): boolean {
  const save: Save = { version: VERSION, savedAt: Date.now(), ...data };
  return writeStored(KEY_PREFIX + id, JSON.stringify(save));
}

/** Calls `listener` with the id of each save that another tab writes or deletes. */
export function subscribeToSaves(listener: (id: string) => void): () => void {
  return subscribeToStorage((key) => key.startsWith(KEY_PREFIX) && listener(key.slice(KEY_PREFIX.length)));
}

export function readSaveText(id: string): string | undefined {
  return readStored(KEY_PREFIX + id);
}

/** Validates everything except the record's steps. */
export function readSave(id: string): Save {
  const text = readSaveText(id);
  if (text === undefined) {
    throw new GridplayError(
      'no-such-save',
      'This game is not on this device. Local games stay where they were played.',
    );
  }
  try {
    return parseSave(JSON.parse(text));
  } catch (error) {
    const cause = error instanceof SyntaxError ? 'Its data is cut short or garbled.' : getErrorMessage(error);
    throw new GridplayError('damaged-save', cause);
  }
}

/** Returns unreadable saves first, then the others from newest to oldest. */
export function listSaves(): SaveEntry[] {
  const entries = listStoredKeys(KEY_PREFIX).map((id): SaveEntry => {
    try {
      return { id, save: readSave(id) };
    } catch {
      return { id };
    }
  });
  const getSaveTime = ({ save }: SaveEntry): number => save?.savedAt ?? Number.MAX_SAFE_INTEGER;
  return entries.sort((a, b) => getSaveTime(b) - getSaveTime(a));
}

export function deleteSave(id: string): void {
  removeStored(KEY_PREFIX + id);
}

export function getSaveStatus(save: SaveData): SaveStatus {
  if (!hasHumanActed(save)) return 'unplayed';
  return canContinue(save) ? 'unfinished' : 'finished';
}

export function canContinue({ bots, record, isLost }: SaveData): boolean {
  return bots !== undefined && !record.outcome && !isLost;
}

/** The steps are not validated yet, and may have any shape. */
function hasHumanActed({ bots, record, copiedStepCount }: SaveData): boolean {
  const isHuman = (seat: unknown): boolean => !bots?.[seat as number];
  return record.steps.slice(copiedStepCount).some((step: unknown) => {
    if (!bots || !isObject(step)) return true;
    if (!Array.isArray(step.inputs)) return isHuman(step.seat);
    return step.inputs.some((input, seat) => input !== null && isHuman(seat));
  });
}

function parseSave(value: unknown): Save {
  if (!isObject(value)) throw new Error('It is not a saved game.');
  const { version, savedAt, bots } = value;
  if (version !== VERSION)
    throw new Error(`It has version ${quoteValue(version)}, and this app reads ${VERSION}.`);
  const { seats } = parseRecord(value.record);
  const isBot = (bot: unknown): boolean => bot === null || typeof bot === 'string';
  const hasSeats = bots === undefined || (Array.isArray(bots) && bots.length === seats && bots.every(isBot));
  if (!hasSeats || !Number.isFinite(savedAt)) throw new Error('Its players or its date are damaged.');
  return value as unknown as Save;
}

/** Returns the saves, which update on other tabs' changes, and a function to call after a change in this tab. */
export function useSaves(): [saves: SaveEntry[], refresh: () => void] {
  const rerender = useRerender();
  useLayoutEffect(() => subscribeToSaves(rerender), []);
  return [listSaves(), rerender];
}
