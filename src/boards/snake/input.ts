import type { Seat } from '../../core/index.ts';
import type { Direction } from '../../games/snake/index.ts';
import { isShortcut } from '../dom.ts';

/**
 * Maps `KeyboardEvent.code` to a direction and a player index. Using `code` makes WASD independent of the keyboard
 * layout.
 */
const KEYS = new Map<string, readonly [Direction, number]>([
  ['KeyW', ['up', 0]],
  ['KeyS', ['down', 0]],
  ['KeyA', ['left', 0]],
  ['KeyD', ['right', 0]],
  ['ArrowUp', ['up', 1]],
  ['ArrowDown', ['down', 1]],
  ['ArrowLeft', ['left', 1]],
  ['ArrowRight', ['right', 1]],
]);
const KEYBOARD_CONTROLS =
  'input, textarea, select, dialog, [contenteditable], [role=dialog], [role=grid], [role=application]';
const SWIPE_PX = 18;

export interface SteeringHandler {
  /** The seats that can be steered now. */
  getSeats(): readonly Seat[];
  onDirection(direction: Direction, seat: Seat): void;
}

/** Listens on the document, so that the board does not need the focus. */
export function listenForKeys({ getSeats, onDirection }: SteeringHandler, signal: AbortSignal): void {
  const handleKeyDown = (event: KeyboardEvent): void => {
    const key = KEYS.get(event.code);
    const [target] = event.composedPath();
    const isHandledElsewhere =
      event.defaultPrevented || (target instanceof Element && target.closest(KEYBOARD_CONTROLS));
    if (!key || getSeats().length === 0 || isHandledElsewhere || isShortcut(event)) return;
    event.preventDefault();
    if (!event.repeat) onDirection(key[0], getSeats()[key[1]] ?? getSeats()[0]);
  };
  document.addEventListener('keydown', handleKeyDown, { signal });
}

/**
 * Reports a swipe as soon as it reaches `SWIPE_PX`, so one stroke can make several turns. Two players each use half
 * of the board.
 */
export function listenForSwipes(host: HTMLElement, { getSeats, onDirection }: SteeringHandler): void {
  const pointers = new Map<number, { x: number; y: number; player: number; lastDirection?: Direction }>();
  host.addEventListener('pointerdown', ({ pointerId, clientX: x, clientY: y }) => {
    const { left, width } = host.getBoundingClientRect();
    host.setPointerCapture(pointerId);
    pointers.set(pointerId, { x, y, player: x < left + width / 2 ? 0 : 1 });
  });
  host.addEventListener('pointermove', ({ pointerId, clientX: x, clientY: y }) => {
    const pointer = pointers.get(pointerId);
    if (!pointer || getSeats().length === 0) return;
    const [dx, dy] = [x - pointer.x, y - pointer.y];
    const [major, minor] = [Math.max(Math.abs(dx), Math.abs(dy)), Math.min(Math.abs(dx), Math.abs(dy))];
    // Require a dominant axis, or a diagonal stroke would alternate between two directions.
    if (major < SWIPE_PX || (pointer.lastDirection && major < minor * 1.5)) return;
    const direction = Math.abs(dx) > Math.abs(dy) ? (dx > 0 ? 'right' : 'left') : dy > 0 ? 'down' : 'up';
    pointers.set(pointerId, { ...pointer, x, y, lastDirection: direction });
    if (direction !== pointer.lastDirection)
      onDirection(direction, getSeats()[pointer.player] ?? getSeats()[0]);
  });
  for (const type of ['pointerup', 'pointercancel'] as const) {
    host.addEventListener(type, ({ pointerId }) => pointers.delete(pointerId));
  }
}
