import { DoubleClickGuard } from '../../boards/double-click.ts';

export const doubleClickGuard = new DoubleClickGuard(window);

let isKeyboardFocus = true;
addEventListener('pointerdown', () => (isKeyboardFocus = false), true);
addEventListener('keydown', ({ key }) => (isKeyboardFocus ||= key === 'Tab'), true);

/** False from a click until the next Tab. `:focus-visible` is unsuitable, since any key activates it. */
export function hasKeyboardFocus(): boolean {
  return isKeyboardFocus;
}
