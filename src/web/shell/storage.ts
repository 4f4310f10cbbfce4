// `localStorage` may be full or blocked. Values that cannot be written are held in memory until the page closes.
const PREFIX = 'gridplay.';
const memoryFallback = new Map<string, string>();

export function readStored(key: string): string | undefined {
  return memoryFallback.get(key) ?? tryOrUndefined(() => localStorage.getItem(PREFIX + key)) ?? undefined;
}

/** Returns whether `text` was persisted to `localStorage`. */
export function writeStored(key: string, text: string): boolean {
  try {
    localStorage.setItem(PREFIX + key, text);
    memoryFallback.delete(key);
    return true;
  } catch {
    memoryFallback.set(key, text);
    return false;
  }
}

/** Holds `text` in memory until the page closes, without using the storage quota. */
export function writeInMemory(key: string, text: string): void {
  removeStored(key);
  memoryFallback.set(key, text);
}

/** Calls `listener` with each key that another tab changes. Returns a function that unsubscribes. */
export function subscribeToStorage(listener: (key: string) => void): () => void {
  function handleStorage({ key }: StorageEvent): void {
    if (!key?.startsWith(PREFIX)) return;
    memoryFallback.delete(key.slice(PREFIX.length));
    listener(key.slice(PREFIX.length));
  }
  addEventListener('storage', handleStorage);
  return () => removeEventListener('storage', handleStorage);
}

export function removeStored(key: string): void {
  memoryFallback.delete(key);
  tryOrUndefined(() => localStorage.removeItem(PREFIX + key));
}

/** Returns the keys that start with `keyPrefix`, with the prefix removed. */
export function listStoredKeys(keyPrefix: string): string[] {
  const keys = [
    ...(tryOrUndefined(() => Object.keys(localStorage)) ?? []),
    ...[...memoryFallback.keys()].map((key) => PREFIX + key),
  ];
  const fullPrefix = PREFIX + keyPrefix;
  return [...new Set(keys)]
    .filter((key) => key.startsWith(fullPrefix))
    .map((key) => key.slice(fullPrefix.length));
}

function tryOrUndefined<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch {
    return undefined;
  }
}
