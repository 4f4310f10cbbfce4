import './waiting-room.css';
import type { VNode } from 'preact';
import type { Seat } from '../../core/index.ts';
import { getGameEntry } from '../games/catalog.ts';
import { GameArt } from '../games/game-art.tsx';
import { fetchHostedGame } from '../games/hosted.ts';
import { getBotLabel, getPresetTitle } from '../games/kit.ts';
import { RenameButton } from '../people/account-buttons.tsx';
import { BotBadge, SeatMark } from '../play/seat-mark.tsx';
import { navigate } from '../shell/router.ts';
import { Await } from '../ui/await.tsx';
import { Banner } from '../ui/banner.tsx';
import { Button, IconButton } from '../ui/button.tsx';
import { DialogButton } from '../ui/dialog.tsx';
import { formatCount } from '../ui/format.ts';
import { QrCode, ShareLink } from '../ui/share.tsx';
import { Title } from '../ui/title.tsx';
import type { OnlineSession } from './online-session.ts';
import { ReconnectingBanner } from './table-banners.tsx';
import {
  describeScoring,
  formatTableSettings,
  PRIVATE_TABLE_NOTICE,
  PUBLIC_TABLE_NOTICE,
} from './table-terms.ts';

export function WaitingRoom({ session }: { session: OnlineSession }): VNode {
  const { table, client, kit, disconnection, hasLostSeat } = session;
  const { info, id, players } = table;
  const entry = getGameEntry(info.game);
  const isHost = info.host === client.player.id;
  const seatedCount = players.filter(Boolean).length;

  async function leaveTable(): Promise<void> {
    await table.resign();
    navigate('/', { replace: true });
  }

  return (
    <div class="page">
      <div class="game-heading">
        <GameArt entry={entry} small />
        <div>
          <Title>{`Waiting for ${formatCount(players.length - seatedCount, 'player')}`}</Title>
          <p class="muted">{`${entry.title} · ${formatTableSettings(info, getPresetTitle(kit.game, info.preset))}`}</p>
        </div>
      </div>
      <div role="status" hidden={!disconnection && !hasLostSeat}>
        {disconnection ? (
          <ReconnectingBanner session={session} />
        ) : (
          hasLostSeat && <Banner text="Your seat was freed, so you are now watching." />
        )}
      </div>
      <div class="columns">
        <section class="card stack">
          <h2>Invite a friend</h2>
          <p class="muted">{info.listed ? PUBLIC_TABLE_NOTICE : PRIVATE_TABLE_NOTICE}</p>
          <ShareLink label="Link to play" path={`/t/${id}`} />
          <QrCode path={`/t/${id}`} />
          {/^(localhost|127\.|\[::1\])/.test(location.hostname) && (
            <p class="muted hint">
              This address works on this computer only. To let others in, start the server with{' '}
              <code>--host 0.0.0.0</code> and open the address that it prints.
            </p>
          )}
          <details>
            <summary>Invite a spectator</summary>
            <ShareLink label="Link to watch" path={`/t/${id}/watch`} />
          </details>
        </section>
        <section class="card stack">
          <h2>At the table</h2>
          <ul class="seats">
            {players.map((_, seat) => (
              <SeatRow key={seat} session={session} seat={seat} isHost={isHost} />
            ))}
          </ul>
          <p class="muted">The match starts when every seat is taken. {describeScoring(info)}</p>
          <div class="row">
            {isHost && seatedCount >= info.minSeats && (
              <Button icon="play" disabled={!!disconnection} onClick={() => table.start()}>
                {seatedCount === 1 ? 'Start alone' : `Start with ${seatedCount}`}
              </Button>
            )}
            {table.seat === undefined ? (
              <Button variant="primary" href={`/t/${id}`}>
                Take a seat
              </Button>
            ) : (
              <Button disabled={!!disconnection} onClick={leaveTable}>
                {isHost ? 'Close the table' : 'Give up my seat'}
              </Button>
            )}
          </div>
        </section>
      </div>
    </div>
  );
}

function SeatRow({ session, seat, isHost }: { session: OnlineSession; seat: Seat; isHost: boolean }): VNode {
  const { table, client, kit, disconnection } = session;
  const player = table.players[seat];
  const isOwnSeat = seat === table.seat;
  return (
    <li class={player ? undefined : 'free'}>
      <SeatMark seat={seat} />
      <bdi class="clipped">{player?.name ?? 'Free seat'}</bdi>
      {player?.bot && <BotBadge />}
      {player && !player.present && <span class="tag">away</span>}
      {isOwnSeat && <span class="tag">you</span>}
      {isOwnSeat && <RenameButton client={client} />}
      {player && isHost && !isOwnSeat && !disconnection && (
        <IconButton icon="close" label={`Remove ${player.name}`} onClick={() => table.freeSeat(seat)} />
      )}
      {!player && isHost && (
        <DialogButton icon="robot" label="Add a bot" title="Which bot?" disabled={!!disconnection}>
          {() => (
            <Await inset load={() => fetchHostedGame(table.info.game)}>
              {({ bots }) => (
                <div class="row">
                  {table.info.leaderboards && (
                    <p class="muted">With a bot, the match does not count for the leaderboards.</p>
                  )}
                  {bots.map((bot) => (
                    <Button key={bot} onClick={() => table.addBot(bot, seat)}>
                      {getBotLabel(kit, bot)}
                    </Button>
                  ))}
                </div>
              )}
            </Await>
          )}
        </DialogButton>
      )}
    </li>
  );
}
