import { useState } from 'preact/hooks';
import { getCurrentPath } from '../shell/router.ts';
import { readStored, writeInMemory, writeStored } from '../shell/storage.ts';

/** A longer value, such as a huge board, stays in memory and leaves the storage quota to the saves. */
const MAX_STORED_LENGTH = 100_000;

/**
 * `useState` for a field of a game's set-up page. The value persists across modes, matches and reloads. Forms
 * that use the same `field` share it. A stored value that fails `isValid` is replaced by `initial`.
 */
export function useSetupState<T>(
  field: string,
  initial: T,
  isValid: (stored: unknown) => boolean = (stored) => typeof stored === typeof initial,
): [T, (value: T) => void] {
  const [key] = useState(() => `setup.${getCurrentPath().split('/')[2]}.${field}`);
  const [value, setValue] = useState<T>(() => {
    const stored = readJson(key);
    return stored !== undefined && isValid(stored) ? (stored as T) : initial;
  });
  function storeValue(next: T): void {
    const text = JSON.stringify(next) ?? '';
    (text.length > MAX_STORED_LENGTH ? writeInMemory : writeStored)(key, text);
    setValue(next);
  }
  return [value, storeValue];
}

function readJson(key: string): unknown {
  try {
    return JSON.parse(readStored(key) ?? '');
  } catch {
    return undefined;
  }
}
