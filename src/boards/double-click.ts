import { consumeEvent } from './dom.ts';

/** The default double-click interval of desktop systems. */
const DOUBLE_CLICK_MS = 500;
const CONTROLS = 'a, button, input, select, summary, [role=button], [role=gridcell]';

interface AcceptedClick {
  readonly event: MouseEvent;
  readonly control: Element;
  readonly label: string | null;
  isRepeatable: boolean;
}

/**
 * Discards the second click of a double click or double tap if its control has replaced the first click's, has
 * another label by now, or is a button outside any element with `data-repeatable`. Also discards the auto-repeat of
 * a held Enter key.
 */
export class DoubleClickGuard {
  #lastClick: AcceptedClick | undefined;
  #isTouch = false;

  constructor(root: GlobalEventHandlers) {
    root.addEventListener('pointerdown', (event) => (this.#isTouch = event.pointerType !== 'mouse'), true);
    // A select opens and a slider moves on `mousedown`.
    root.addEventListener('mousedown', (event) => this.#isUnintended(event) && consumeEvent(event), true);
    root.addEventListener('click', (event) => this.#handleClick(event), true);
    root.addEventListener(
      'keydown',
      (event) => event.repeat && event.key === 'Enter' && consumeEvent(event),
      true,
    );
  }

  /**
   * Discards a second click even on the unchanged control, because it would now have another effect, such as
   * playing the next turn.
   */
  preventRepeat(): void {
    if (this.#lastClick) this.#lastClick.isRepeatable = false;
  }

  #handleClick(event: MouseEvent): void {
    if (this.#isUnintended(event)) consumeEvent(event);
    // Clicks from the keyboard or a script have a `detail` of 0.
    else if (event.detail > 0) {
      const control = getControl(event);
      this.#lastClick = {
        event,
        control,
        label: getLabel(control),
        isRepeatable: isRepeatable(control, event),
      };
    }
  }

  #isUnintended(event: MouseEvent): boolean {
    const first = this.#lastClick;
    // `detail` is the click count for a mouse. Not every browser counts taps.
    const isSecond = event.detail > (this.#isTouch ? 0 : 1);
    if (!first || !isSecond || event.timeStamp - first.event.timeStamp > DOUBLE_CLICK_MS) return false;
    const control = getControl(event);
    if (control === first.control) return !first.isRepeatable || getLabel(control) !== first.label;
    const { left, right, top, bottom } = control.getBoundingClientRect();
    const { clientX: x, clientY: y } = first.event;
    return left < x && x < right && top < y && y < bottom;
  }
}

/** A label forwards its click to its input, so the two count as one control. */
function getControl(event: Event): Element {
  const target = event.composedPath()[0] as Element;
  return target.closest('label') ?? target.closest(CONTROLS) ?? target;
}

function getLabel(control: Element): string | null {
  return control.ariaLabel ?? control.textContent;
}

function isRepeatable(control: Element, event: Event): boolean {
  const isMarked = (target: EventTarget): boolean =>
    target instanceof Element && target.hasAttribute('data-repeatable');
  return !control.matches('button') || event.composedPath().some(isMarked);
}
