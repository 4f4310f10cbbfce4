import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import type { OfferKind, Table } from '../../client/index.ts';
import type { Seat } from '../../core/index.ts';
import { DEFAULT_MOVE_TIMEOUT_MS } from '../../protocol/frames.ts';
import { useRenderInterval } from '../shell/observable.ts';
import { playSound } from '../shell/sound.ts';
import { showToast } from '../shell/toast.tsx';
import { Banner, BannerTimer } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { formatDuration } from '../ui/format.ts';
import { hasOpponent, isAbortable } from './deadlines.ts';
import type { OnlineSession } from './online-session.ts';

const OFFER_MESSAGES: Record<OfferKind, { theirs: string; yours: string }> = {
  draw: { theirs: 'offers a draw.', yours: 'You offered a draw.' },
  takeback: { theirs: 'asks for a takeback.', yours: 'You asked for a takeback.' },
  rematch: { theirs: 'would like a rematch.', yours: 'You offered a rematch.' },
};

/** The fraction of the move timeout that remains when the player is warned. */
const MOVE_WARNING_FRACTION = 0.3;

interface SessionProps {
  readonly session: OnlineSession;
}

export function TableBanners({ session }: SessionProps): VNode {
  const { table, disconnection, isInPlay } = session;
  if (disconnection) return <ReconnectingBanner session={session} />;
  const { offers, next, paused, realTime } = table.info;
  const isPaused = paused && !table.outcome;
  const isPlayerAway = table.active.some((seat) => !table.players[seat]?.present);
  if (isPaused && !(realTime && isPlayerAway))
    return <Banner text="The server cannot save just now. Play and clocks are stopped until it can." />;
  const isOffered = (kind: OfferKind): boolean =>
    !!offers[kind] && !next && (kind === 'rematch' ? table.seat !== undefined : isInPlay);
  return (
    <>
      {isPaused && <Banner text="Paused until a player comes back." />}
      {table.status === 'playing' && <DeadlineBanners session={session} />}
      {(Object.keys(OFFER_MESSAGES) as OfferKind[]).filter(isOffered).map((kind) => (
        <OfferBanner key={kind} table={table} kind={kind} />
      ))}
    </>
  );
}

/** The page cannot distinguish a server outage, which stops the clocks, from a lost connection, which does not. */
export function ReconnectingBanner({ session: { table, disconnection, isInPlay } }: SessionProps): VNode {
  const remainingMs = (disconnection?.deadline ?? Number.POSITIVE_INFINITY) - performance.now();
  useRenderInterval(500, Number.isFinite(remainingMs));
  const { realTime, leaderboards } = table.info;
  let risk: VNode | string | undefined;
  if (isInPlay && realTime && (leaderboards || hasOpponent(table))) risk = 'play goes on without you';
  else if (remainingMs <= 0) risk = 'you may have lost by now';
  else if (Number.isFinite(remainingMs)) risk = <BannerTimer prefix="you could lose in" ms={remainingMs} />;
  return <Banner text={<>Reconnecting…{risk && <> Unless the server is down, {risk}.</>}</>} />;
}

function DeadlineBanners({ session }: SessionProps): VNode {
  const { table } = session;
  useRenderInterval(500);
  const isActive = table.active.some((seat) => seat === table.seat);
  const getRemainingMs = (seat: Seat): number =>
    Math.min(
      table.forfeitsInMs(seat) ?? Number.POSITIVE_INFINITY,
      table.getClaimableInMs(seat) ?? Number.POSITIVE_INFINITY,
    );
  // Only a player who has moved can claim a win over one who is present.
  const isStalling = (seat: Seat): boolean => session.isInPlay && !isActive && getRemainingMs(seat) === 0;
  const [awaitedSeat] = table.active
    .filter((seat) => seat !== table.seat && (table.forfeitsInMs(seat) !== undefined || isStalling(seat)))
    .sort((a, b) => getRemainingMs(a) - getRemainingMs(b));
  return (
    <>
      {awaitedSeat !== undefined && (
        <AwaitedPlayer
          session={session}
          seat={awaitedSeat}
          remainingMs={isStalling(awaitedSeat) ? 0 : (table.forfeitsInMs(awaitedSeat) ?? 0)}
        />
      )}
      {isActive && <MoveWarning session={session} />}
    </>
  );
}

function AwaitedPlayer({
  session: { table, isInPlay },
  seat,
  remainingMs,
}: SessionProps & { seat: Seat; remainingMs: number }): VNode {
  const name = <bdi>{table.names[seat]}</bdi>;
  if (remainingMs > 0)
    return (
      <Banner
        text={
          <>
            {name} has gone. <BannerTimer prefix="Time to come back:" ms={remainingMs} />
          </>
        }
      />
    );
  const playingCount = table.players.filter((player) => !player?.forfeited).length;
  const claimLabel =
    playingCount > 2 ? 'Play on without them' : isAbortable(table) ? 'End the match' : 'Claim the win';
  return (
    <Banner
      text={
        <>
          {name} {table.players[seat]?.present ? 'has stopped moving.' : 'has not come back.'}
        </>
      }
    >
      {isInPlay && table.getClaimableInMs(seat) === 0 && (
        <Button variant="primary" onClick={() => table.claimWin()}>
          {claimLabel}
        </Button>
      )}
    </Banner>
  );
}

function MoveWarning({ session: { table, hasSeenTurnStart } }: SessionProps): VNode | null {
  const { moveTimeoutMs = DEFAULT_MOVE_TIMEOUT_MS } = table.info;
  const remainingMs = table.getClaimableInMs(table.seat as Seat);
  const isDue = remainingMs !== undefined && remainingMs <= MOVE_WARNING_FRACTION * moveTimeoutMs;
  useEffect(() => void (isDue && playSound('notify')), [isDue]);
  if (remainingMs === undefined) return null;
  if (remainingMs === 0) return <Banner text="Move now: your opponent can claim the win." />;
  if (!hasSeenTurnStart && table.step > 0)
    return (
      <Banner
        text={`Your opponent can claim the win once they have waited ${formatDuration(moveTimeoutMs)} for your move.`}
      />
    );
  if (!isDue) return null;
  return (
    <Banner
      text={
        <>
          <BannerTimer prefix="Move within" ms={remainingMs} />, or your opponent can claim the win.
        </>
      }
    />
  );
}

function OfferBanner({ table, kind }: { table: Table; kind: OfferKind }): VNode {
  const agreedSeats = table.info.offers[kind] ?? [];
  const isOwnOffer = agreedSeats.some((seat) => seat === table.seat);
  const declineOffer = (): Promise<void> => table.decline(kind);
  useEffect(() => {
    const { step } = table;
    if (!isOwnOffer) return void playSound('notify');
    return () => {
      const wasDeclined = table.step === step && !table.info.offers[kind] && !table.info.next;
      if (wasDeclined) showToast(`There will be no ${kind}.`);
    };
  }, [isOwnOffer]);

  if (isOwnOffer) {
    return (
      <Banner text={OFFER_MESSAGES[kind].yours}>
        <Button onClick={declineOffer}>Withdraw</Button>
      </Banner>
    );
  }
  const text = (
    <>
      <bdi>{table.names[agreedSeats[0]]}</bdi> {OFFER_MESSAGES[kind].theirs}
    </>
  );
  return (
    <Banner text={text}>
      {kind !== 'rematch' && (
        <Button
          variant="primary"
          onClick={() => (kind === 'draw' ? table.offerDraw() : table.offerTakeback())}
        >
          Accept
        </Button>
      )}
      <Button onClick={declineOffer}>Decline</Button>
    </Banner>
  );
}
