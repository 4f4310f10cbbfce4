import type { MatchSummary } from '../../client/index.ts';
import { ObservableValue } from './observable.ts';
import { readStored, removeStored, subscribeToStorage, writeStored } from './storage.ts';

/** An unfinished table at which this player is still in play. */
export interface OwnTable {
  readonly match: MatchSummary;
  readonly isUnreplayable?: boolean;
  /** Set while others wait for this player: when the reconnect timer ends, as `performance.now()`. */
  readonly deadline?: number;
}

/** When any tab last took a seat. Undefined if the player is known to have no unfinished table. */
export const seatedAt = new ObservableValue(readStored('seated'));
/** Updated by `TableAlerts`. */
export const ownTables = new ObservableValue<readonly OwnTable[]>([]);

subscribeToStorage((key) => key === 'seated' && readSeatedAt());

export function markSeated(): void {
  writeStored('seated', String(Date.now()));
  readSeatedAt();
}

export function clearSeated(): void {
  removeStored('seated');
  readSeatedAt();
}

function readSeatedAt(): void {
  seatedAt.set(readStored('seated'));
  if (seatedAt.current === undefined) ownTables.set([]);
}
