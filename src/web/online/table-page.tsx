import door from 'virtual:noto/door';
import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { type Client, GridplayError, type Table } from '../../client/index.ts';
import { getGameEntry } from '../games/catalog.ts';
import type { GameKit } from '../games/kit.ts';
import { useChanges } from '../shell/observable.ts';
import { markSeated } from '../shell/own-tables.ts';
import { navigate, type PageProps, replaceUrl } from '../shell/router.ts';
import { playSound } from '../shell/sound.ts';
import { showToast } from '../shell/toast.tsx';
import { Await, onAbort } from '../ui/await.tsx';
import { Button } from '../ui/button.tsx';
import { ErrorNotice, Notice } from '../ui/notice.tsx';
import { connectFormerGuest, getClient } from './connection.ts';
import { OnlinePlay } from './online-play.tsx';
import { OnlineSession } from './online-session.ts';
import { UnreplayableNotice, type UnreplayableTable } from './unreplayable-notice.tsx';
import { WaitingRoom } from './waiting-room.tsx';

const MISSING_RULES_CODES = ['unknown-game', 'unknown-game-version', 'unreplayable'];

/** A restart means that the player changed, and the new player has not requested a seat. */
export function JoinPage({ params, cause }: PageProps): VNode {
  return <TablePage id={params.id} takesSeat={cause !== 'restart'} />;
}

export function WatchPage({ params }: PageProps): VNode {
  return <TablePage id={params.id} takesSeat={false} />;
}

function TablePage({ id, takesSeat }: { id: string; takesSeat: boolean }): VNode {
  return (
    <Await load={(signal) => openTable(id, takesSeat, signal)}>
      {(opened) =>
        'table' in opened ? <TableScreen session={opened} /> : <UnreplayableNotice {...opened} />
      }
    </Await>
  );
}

function TableScreen({ session }: { session: OnlineSession }): VNode {
  useChanges(session);
  const { table, client, error, hasLostSeat } = session;
  const { status, info } = table;
  // A reload must not take the seat again.
  useEffect(() => void (hasLostSeat && replaceUrl(`/t/${table.id}/watch`)), [hasLostSeat]);
  useEffect(
    () => (status === 'waiting' ? () => table.status === 'playing' && playSound('notify') : undefined),
    [status],
  );

  if (info.unreplayable || (error && MISSING_RULES_CODES.includes(error.code)))
    return <UnreplayableNotice client={client} info={info} />;
  if (error)
    return <ErrorNotice error={error} retry={() => navigate(`/t/${table.id}/watch`, { replace: true })} />;
  if (status === 'waiting') return <WaitingRoom session={session} />;
  if (status !== 'closed') return <OnlinePlay session={session} />;
  return (
    <Notice art={door} title="This table is closed" text="It was closed before its match began.">
      <Button variant="primary" href={`/g/${table.info.game}?mode=friend`}>
        Open a new table
      </Button>
      <Button href="/">Back to the games</Button>
    </Notice>
  );
}

/** The signal of the latest `openTable` call, by table id. An earlier caller must not unsubscribe a later one. */
const latestSignals = new Map<string, AbortSignal>();

/**
 * Subscribes to table `id` until `signal` aborts. With `takesSeat`, it joins if a seat is free, and otherwise
 * watches.
 */
async function openTable(
  id: string,
  takesSeat: boolean,
  signal: AbortSignal,
): Promise<OnlineSession | UnreplayableTable> {
  latestSignals.set(id, signal);
  const sharedClient = await getClient();
  const info = await sharedClient.peek(id);
  const guestClient = await connectFormerGuest(info, sharedClient);
  onAbort(signal, () => guestClient?.close());
  const client = guestClient ?? sharedClient;
  if (info.unreplayable) return { client, info };
  const kit = await getGameEntry(info.game).load();
  signal.throwIfAborted();
  const table = await (takesSeat ? joinOrWatch(client, id, kit) : client.watch(id, kit.game));
  if (table.seat !== undefined && !table.outcome) markSeated();
  const session = new OnlineSession(kit, client, table);
  onAbort(signal, () => {
    session.close();
    if (latestSignals.get(id) !== signal) return;
    latestSignals.delete(id);
    table.leave();
  });
  return session;
}

async function joinOrWatch(client: Client, id: string, { game }: GameKit): Promise<Table> {
  try {
    return await client.join(id, game);
  } catch (error) {
    if (!(error instanceof GridplayError && ['table-full', 'table-closed'].includes(error.code))) throw error;
    const table = await client.watch(id, game);
    if (table.status === 'playing') showToast('Every seat is taken, so you are watching.');
    return table;
  }
}
