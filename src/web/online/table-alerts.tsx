import './table-alerts.css';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Client, MatchSummary } from '../../client/index.ts';
import { getGameEntry } from '../games/catalog.ts';
import { isRunning } from '../people/match-row.tsx';
import { useRenderInterval, useValue } from '../shell/observable.ts';
import { clearSeated, type OwnTable, ownTables, seatedAt } from '../shell/own-tables.ts';
import { visit } from '../shell/router.ts';
import { playSound } from '../shell/sound.ts';
import { onAbort, useLoading } from '../ui/await.tsx';
import { Banner, BannerTimer } from '../ui/banner.tsx';
import { Button, IconButton } from '../ui/button.tsx';
import { getBackgroundClient } from './connection.ts';

/** The server sends an event when a table starts to wait for a player but not when it stops, so that is polled. */
const POLL_INTERVAL_MS = 5000;

/** Updates `ownTables`, and shows a banner for the table with the earliest deadline for this player. */
export function TableAlerts(): VNode {
  const { path } = useValue(visit);
  useOwnTableUpdates(path === '/');
  const alerts = useValue(ownTables)
    .flatMap(({ match, deadline }) => (deadline === undefined ? [] : { match, deadline }))
    .filter(({ match }) => path !== `/t/${match.id}` && path !== `/t/${match.id}/watch`);
  const [call] = alerts.sort((a, b) => a.deadline - b.deadline);
  return (
    <div class="table-call" role="status">
      {call && <TableAlertBanner key={call.match.id} {...call} />}
    </div>
  );
}

function TableAlertBanner({ match, deadline }: { match: MatchSummary; deadline: number }): VNode | null {
  const [isDismissed, setDismissed] = useState(false);
  useRenderInterval(500, !isDismissed);
  useEffect(() => playSound('notify'), []);
  if (isDismissed) return null;
  const remainingMs = deadline - performance.now();
  const text = (
    <>
      Your {getGameEntry(match.game).title} match needs you. You could lose{' '}
      {remainingMs > 0 ? <BannerTimer prefix="in" ms={remainingMs} /> : 'at any moment'}.
    </>
  );
  return (
    <Banner text={text}>
      <Button variant="primary" href={`/t/${match.id}`}>
        Go to it
      </Button>
      <IconButton icon="close" label="Dismiss" onClick={() => setDismissed(true)} />
    </Banner>
  );
}

function useOwnTableUpdates(isHomePage: boolean): void {
  const requestedSeatedAt = useValue(seatedAt);
  const { value, error, retry } = useLoading(
    async (signal) => {
      const client = await getBackgroundClient();
      onAbort(signal, client.on('call', retry));
      onAbort(
        signal,
        client.on('status', (status) => status !== 'closed' && retry()),
      );
      const tables = client.status === 'online' ? await fetchOwnTables(client) : undefined;
      // A seat taken during the request is missing from its result.
      if (signal.aborted || seatedAt.current !== requestedSeatedAt) return [];
      if (tables?.length === 0) clearSeated();
      // With no connection the deadlines are unknown.
      else ownTables.set(tables ?? ownTables.current.map((table) => ({ ...table, deadline: undefined })));
      return tables ?? [];
    },
    [requestedSeatedAt, isHomePage],
  );
  useEffect(() => {
    const mayChange = ({ match, deadline }: OwnTable): boolean =>
      deadline !== undefined || (isHomePage && match.status === 'waiting');
    const timer = error || value?.some(mayChange) ? setTimeout(retry, POLL_INTERVAL_MS) : undefined;
    return () => clearTimeout(timer);
  }, [value, error]);
}

async function fetchOwnTables(client: Client): Promise<OwnTable[]> {
  const { matches } = await client.history({ limit: 100 });
  const tables = await Promise.all(
    matches.filter(isRunning).map(async (match): Promise<OwnTable[]> => {
      const { players, status, unreplayable, realTime, paused } = await client.peek(match.id);
      const { forfeited, forfeitsInMs } = players[match.seat] ?? {};
      // While a real-time match is ticking, the player can lose before the reconnect timer expires.
      const remainingMs = realTime && !paused ? forfeitsInMs && 0 : forfeitsInMs;
      const deadline = remainingMs === undefined ? undefined : performance.now() + remainingMs;
      const table = { match: { ...match, status }, isUnreplayable: unreplayable, deadline };
      return forfeited || !isRunning(table.match) ? [] : [table];
    }),
  );
  return tables.flat().sort((a, b) => Number(a.deadline === undefined) - Number(b.deadline === undefined));
}
