import './seat-mark.css';
import type { VNode } from 'preact';
import { seatStyle } from '../../boards/seats.ts';
import type { Seat } from '../../core/index.ts';
import { Icon } from '../ui/icon.tsx';

/** A seat's colour and shape, as on the boards. */
export function SeatMark({ seat }: { seat: Seat }): VNode {
  const { color, colorName, mark, markName } = seatStyle(seat);
  return (
    <svg class="seat-mark" viewBox="-2 -2 4 4" role="img" aria-label={`${colorName} ${markName}`}>
      <circle r="2" fill={color} />
      <path d={mark} fill="#fff" />
    </svg>
  );
}

export function BotBadge(): VNode {
  return (
    <span class="bot-badge muted" role="img" aria-label="bot" title="Bot">
      <Icon name="robot" />
    </span>
  );
}
