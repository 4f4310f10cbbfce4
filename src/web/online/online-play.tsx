import type { VNode } from 'preact';
import { useEffect, useMemo } from 'preact/hooks';
import { GridplayError, type Table } from '../../client/index.ts';
import { getGameEntry } from '../games/catalog.ts';
import { getPresetTitle } from '../games/kit.ts';
import { RenameButton } from '../people/account-buttons.tsx';
import { PlayScreen } from '../play/play-screen.tsx';
import { navigate } from '../shell/router.ts';
import { Button } from '../ui/button.tsx';
import { ConfirmButton, DialogButton } from '../ui/dialog.tsx';
import { QrCode, ShareLink } from '../ui/share.tsx';
import { hasOpponent, isAbortable } from './deadlines.ts';
import type { OnlineSession } from './online-session.ts';
import { TableBanners } from './table-banners.tsx';
import { formatTableSettings } from './table-terms.ts';

export function OnlinePlay({ session }: { session: OnlineSession }): VNode {
  const { table, kit, client } = session;
  const { info, seat, id } = table;
  const isPlayer = seat !== undefined;
  const terms = formatTableSettings(info, getPresetTitle(kit.game, info.preset));
  const rematchPath = info.next && `/t/${info.next}${isPlayer ? '' : '/watch'}`;
  const presetQuery = info.preset ? `&preset=${encodeURIComponent(info.preset)}` : '';

  // A rematch agreed before this page opened is only offered as a link.
  const initialRematchId = useMemo(() => info.next, []);
  useEffect(() => {
    if (rematchPath && info.next !== initialRematchId) navigate(rematchPath, { replace: true });
  }, [info.next]);

  return (
    <PlayScreen
      session={session}
      title={getGameEntry(info.game).title}
      subtitle={isPlayer ? terms : `Watching · ${terms}`}
      tools={
        <>
          {isPlayer && !client.player.registered && <RenameButton client={client} />}
          <DialogButton small icon="link" label="Invite a spectator" title="Invite a spectator">
            {() => (
              <>
                <ShareLink label="Link to watch" path={`/t/${id}/watch`} />
                <QrCode path={`/t/${id}/watch`} />
              </>
            )}
          </DialogButton>
        </>
      }
      banners={<TableBanners session={session} />}
      controls={
        session.isInPlay ? (
          <PlayerControls session={session} />
        ) : (
          <Button icon="eye" href={`/tables?game=${info.game}`}>
            Other tables
          </Button>
        )
      }
      resultActions={
        <>
          {rematchPath ? (
            <Button variant="primary" icon="play" href={rematchPath}>
              Go to the rematch
            </Button>
          ) : (
            isPlayer && <RematchButton session={session} />
          )}
          <Button icon="replay" href={`/t/${id}/replay`}>
            {kit.Review ? 'Review' : 'Replay'}
          </Button>
          {table.players.length === 1 ? (
            <Button icon="trophy" href={`/leaderboards?game=${info.game}${presetQuery}`}>
              Scores
            </Button>
          ) : (
            <Button icon="plus" href={`/g/${info.game}?mode=quick${presetQuery}`}>
              New match
            </Button>
          )}
        </>
      }
    />
  );
}

function PlayerControls({ session: { table, kit, disconnection } }: { session: OnlineSession }): VNode {
  const { offers, realTime } = table.info;
  const isOffline = disconnection !== undefined;
  return (
    <>
      {kit.canUndo && !realTime && (
        <Button
          icon="undo"
          disabled={isOffline || table.step === 0 || !!offers.takeback}
          onClick={() => table.offerTakeback()}
        >
          Take back
        </Button>
      )}
      {hasOpponent(table) && !realTime && (
        <Button icon="equal" disabled={isOffline || !!offers.draw} onClick={() => table.offerDraw()}>
          Offer draw
        </Button>
      )}
      <ConfirmButton
        icon="flag"
        label="Resign"
        title="Resign this match?"
        text={describeResignation(table)}
        disabled={isOffline}
        confirmLabel="Yes, resign"
        onConfirm={() => table.resign()}
      />
    </>
  );
}

function describeResignation(table: Table): string {
  if (table.players.length === 1) return 'This ends your game.';
  if (isAbortable(table))
    return 'A match that ends before each player has moved is aborted. Repeated aborts close quick match for a while.';
  return table.info.leaderboards ? 'It counts as a loss.' : 'You lose the match.';
}

function RematchButton({ session: { table, disconnection } }: { session: OnlineSession }): VNode {
  const agreedSeats = table.info.offers.rematch ?? [];
  const hasOffered = agreedSeats.some((seat) => seat === table.seat);

  async function offerRematch(): Promise<void> {
    try {
      await table.rematch();
    } catch (error) {
      // `OfferBanner` reports a declined offer, and leaving the page is not an error.
      if (
        !(error instanceof GridplayError && ['left', 'closed', 'declined', 'superseded'].includes(error.code))
      )
        throw error;
    }
  }

  if (table.players.some((player) => !player?.present))
    return <Button disabled>No rematch: a player has left</Button>;
  const buttonLabel =
    table.players.length === 1 ? 'Play again' : agreedSeats.length > 0 ? 'Accept the rematch' : 'Rematch';
  return (
    <Button variant="primary" icon="play" disabled={hasOffered || !!disconnection} onClick={offerRematch}>
      {hasOffered ? 'Rematch offered' : buttonLabel}
    </Button>
  );
}
