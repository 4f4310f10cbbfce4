import type { VNode } from 'preact';
import { seatStyle } from '../../boards/seats.ts';
import type { Seat } from '../../core/index.ts';
import { useRenderInterval } from '../shell/observable.ts';
import { formatClockTime } from '../ui/format.ts';
import { BotBadge, SeatMark } from './seat-mark.tsx';
import type { Session, SessionScene } from './session.ts';

const LOW_TIME_MS = 10_000;

export function PlayerList({ session, scene }: { session: Session; scene: SessionScene }): VNode {
  const { names, seats, active, view, tickMs, outcome } = scene;
  return (
    <ul class={names.length > 4 ? 'players many' : 'players'} aria-label="Players">
      {names.map((name, seat) => {
        const { bot, away, hasForfeited, timeLeftMs } = session.getPlayer(seat);
        const isActive = active.includes(seat);
        const isMoving = isActive && tickMs === undefined;
        const isOut = !outcome && (hasForfeited || (!isActive && tickMs !== undefined));
        const isOwnSeat = seats.length === 1 && seats[0] === seat && names.length > 1;
        const statusTag = (isOut && 'out') || (away && 'away') || (isOwnSeat && 'you');
        const standing = session.kit.formatStanding?.(view, seat);
        return (
          <li
            key={seat}
            class={isOut ? 'out' : undefined}
            aria-current={isMoving}
            style={{ '--seat': seatStyle(seat).color }}
          >
            <SeatMark seat={seat} />
            <span class="player-name">
              <bdi class="clipped">{name}</bdi>
              {bot && <BotBadge />}
              {statusTag && <span class="tag">{statusTag}</span>}
            </span>
            {standing !== undefined && <b class="standing">{standing}</b>}
            {timeLeftMs !== undefined && <Clock session={session} seat={seat} />}
          </li>
        );
      })}
    </ul>
  );
}

function Clock({ session, seat }: { session: Session; seat: Seat }): VNode {
  useRenderInterval(200, session.scene.active.includes(seat));
  const ms = session.getPlayer(seat).timeLeftMs ?? undefined;
  return (
    <span class={ms !== undefined && ms < LOW_TIME_MS ? 'clock low' : 'clock'} role="timer">
      {ms === undefined ? '–:––' : formatClockTime(ms)}
    </span>
  );
}
