import { useLayoutEffect } from 'preact/hooks';
import { isShortcut } from '../../boards/dom.ts';
import { hasKeyboardFocus } from '../shell/input.ts';

const KEY_CAPTURING_SELECTOR = 'input:not([type=range]), textarea, dialog';

/** Registers `shortcuts` by `event.key`. A control handles its own keys only if it was focused by keyboard. */
export function useKeys(shortcuts: Readonly<Record<string, () => void>>): void {
  useLayoutEffect(() => {
    function handleKeyDown(event: KeyboardEvent): void {
      const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
      if (!Object.hasOwn(shortcuts, key) || event.defaultPrevented || isShortcut(event)) return;
      if (usesKey(event.composedPath()[0] as Element, key)) return;
      event.preventDefault();
      // Only arrow keys auto-repeat. The other shortcuts are toggles.
      if (!event.repeat || key.startsWith('Arrow')) shortcuts[key]();
    }
    addEventListener('keydown', handleKeyDown);
    return () => removeEventListener('keydown', handleKeyDown);
  });
}

function usesKey(target: Element, key: string): boolean {
  if (target.closest(KEY_CAPTURING_SELECTOR)) return true;
  const controls = key === ' ' ? 'button, summary, select' : 'input, select';
  return hasKeyboardFocus() && target.closest(controls) !== null;
}
