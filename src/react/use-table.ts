import { useEffect, useRef, useState } from 'react';
import type { Client, GridplayError, Table } from '../client/index.ts';
import type { ActionOf, AnyGame, EventOf, Seat } from '../core/index.ts';

const FIELDS = [
  'id',
  'info',
  'status',
  'seat',
  'players',
  'names',
  'options',
  'step',
  'active',
  'actions',
  'view',
  'events',
  'outcome',
  'tickMs',
] as const;

type Fields<G extends AnyGame> = Readonly<Pick<Table<G>, (typeof FIELDS)[number]>>;

/** A table at one moment. Each change makes a new one, so it is safe as a prop or a dependency. */
export type TableSnapshot<G extends AnyGame> = Fields<G> & {
  /** The seats played here. With it, a snapshot is also a board's scene. */
  readonly seats: readonly Seat[];
  /** The table itself, for `resign`, `rematch`, `timeLeftMs` and the rest. */
  readonly live: Table<G>;
};

export interface TableState<G extends AnyGame> {
  /** Undefined until the table has been joined. */
  readonly table?: TableSnapshot<G>;
  /** Resolves to whether the action was saved and applied. It never rejects. */
  play(action: ActionOf<G>): Promise<boolean>;
  /** Why the last action was refused, until the next step. */
  readonly refusal?: GridplayError;
  /** Why the table could not be joined, or was lost. */
  readonly error?: GridplayError;
}

export interface UseTableSettings<G extends AnyGame> {
  /** Subscribes as a spectator, without taking a seat. */
  readonly watch?: boolean;
  /** Receives every event, even if React batches several steps into one render. */
  onEvent?(event: EventOf<G>): void;
}

/** The number of components subscribed to each table. The last to unmount leaves the table. */
const subscriberCounts = new WeakMap<Client, Map<string, number>>();

/** Subscribes to a table for as long as the component is mounted. `game` may be an id, to keep its rules out of the page. */
export function useTable<G extends AnyGame>(
  client: Client | undefined,
  game: G | string,
  id: string | undefined,
  { watch = false, onEvent }: UseTableSettings<G> = {},
): TableState<G> {
  const [state, setState] = useState<Omit<TableState<G>, 'play'> & { client?: Client; id?: string }>({});
  const listener = useRef(onEvent);
  useEffect(() => {
    listener.current = onEvent;
  });
  useEffect(() => {
    if (!client || id === undefined) return undefined;
    let isMounted = true;
    let unsubscribeFunctions: (() => void)[] = [];
    const handleError = (error: GridplayError): void =>
      void (isMounted && setState((previous) => ({ ...previous, client, id, error })));
    function publishSnapshot(live: Table<G>): void {
      const table = createSnapshot(live);
      setState((previous) => ({
        client,
        id,
        table,
        refusal: previous.table?.step === table.step ? previous.refusal : undefined,
      }));
    }
    const rules = typeof game === 'string' ? undefined : game;
    const { release, hasSubscribers } = addSubscriber(client, id);
    const joinPromise = watch ? client.watch(id, rules) : client.join(id, rules);
    joinPromise.then((live) => {
      if (!isMounted) return;
      unsubscribeFunctions = [
        live.on('change', publishSnapshot),
        live.on('step', () => live.events.map((event) => listener.current?.(event))),
        live.on('error', handleError),
      ];
      publishSnapshot(live);
    }, handleError);
    return () => {
      isMounted = false;
      for (const stop of unsubscribeFunctions) stop();
      release();
      setState({});
      // A component that replaces this one, as under StrictMode, has subscribed by the time this resolves.
      joinPromise.then((live) => hasSubscribers() || live.leave(), handleError);
    };
  }, [client, game, id, watch]);

  const { table, refusal, error } = state.client === client && state.id === id ? state : ({} as typeof state);
  async function play(action: ActionOf<G>): Promise<boolean> {
    try {
      await table?.live.play(action);
      return table !== undefined;
    } catch (cause) {
      setState((previous) =>
        previous.table?.live === table?.live ? { ...previous, refusal: cause as GridplayError } : previous,
      );
      return false;
    }
  }
  return { table, play, refusal, error };
}

function createSnapshot<G extends AnyGame>(live: Table<G>): TableSnapshot<G> {
  const fields = Object.fromEntries(FIELDS.map((field) => [field, live[field]])) as Fields<G>;
  return { ...fields, seats: live.seat === undefined ? [] : [live.seat], live };
}

/** Increments the table's subscriber count. `release` decrements it. */
function addSubscriber(client: Client, id: string): { release(): void; hasSubscribers(): boolean } {
  const counts = subscriberCounts.get(client) ?? new Map<string, number>();
  subscriberCounts.set(client, counts.set(id, (counts.get(id) ?? 0) + 1));
  return {
    release() {
      const remainingCount = (counts.get(id) as number) - 1;
      if (remainingCount > 0) counts.set(id, remainingCount);
      else counts.delete(id);
    },
    hasSubscribers: () => counts.has(id),
  };
}
