import type { ActionOf, AnyGame, Seat } from '../../core/index.ts';
import type { BoardFactory, Scene } from '../board.ts';
import { ARROW_STEPS, consumeEvent, createHtml, isShortcut, setAttributes } from '../dom.ts';
import { mountBoard } from '../mount.ts';
import { getSeatColor } from '../seats.ts';

export interface GridButton<Action> {
  readonly text: string;
  readonly action: Action;
  /** The values of `KeyboardEvent.key` that activate it, such as `ArrowUp` or `w`. */
  readonly keys?: readonly string[];
}

type Part<Action> = Grid<Action> | GridButton<Action>;

/**
 * Creates a board for a game played on a grid. `render` maps a scene to a grid, or to an array of grids and
 * buttons.
 */
export function gridBoard<G extends AnyGame>(
  render: (scene: Scene<G>) => Grid<ActionOf<G>> | readonly Part<ActionOf<G>>[],
): BoardFactory<G> {
  return (element, { onAction, onSound } = {}) => {
    const gridContainer = createHtml('div', { class: 'grids' });
    const buttonRow = createHtml('div', { class: 'buttons' });
    const host = mountBoard(
      element,
      'grid',
      GRID_CSS,
      createHtml('div', { class: 'parts' }, gridContainer, buttonRow),
    );
    const grids: ReturnType<typeof createGrid>[] = [];
    let buttons: GridButton<ActionOf<G>>[] = [];
    let currentScene: Scene<G> | undefined;

    function reportAction(action: ActionOf<G>): void {
      const seat = currentScene?.seats.find((candidate) => currentScene?.active.includes(candidate));
      if (seat !== undefined && currentScene?.actions.length) onAction?.(action, seat);
    }

    function handleKeyDown(event: KeyboardEvent): void {
      const target = event.composedPath()[0] as Element;
      if (
        isShortcut(event) ||
        !currentScene?.actions.length ||
        target.closest?.('input, textarea, select, dialog')
      )
        return;
      const key = event.key.toLowerCase();
      const button = buttons.find(({ keys }) => keys?.some((candidate) => candidate.toLowerCase() === key));
      if (!button) return;
      consumeEvent(event);
      if (!event.repeat) reportAction(button.action);
    }

    function showButtons(isLegal: (action: unknown) => boolean): void {
      while (buttonRow.children.length > buttons.length) buttonRow.lastElementChild?.remove();
      buttons.forEach(({ text, action }, index) => {
        const button = (buttonRow.children[index] ??
          buttonRow.appendChild(createHtml('button'))) as HTMLElement;
        button.textContent = text;
        button.ariaDisabled = String(!isLegal(action));
        button.onclick = () => reportAction(action);
      });
    }

    document.addEventListener('keydown', handleKeyDown);
    return {
      show(scene) {
        const parts = [render(scene)].flat() as Part<ActionOf<G>>[];
        const gridParts = parts.filter((part) => 'cells' in part);
        const legal = new Set(scene.actions.map(toActionKey));
        const isLegal = (action: unknown): boolean => legal.has(toActionKey(action));
        if (scene.tickMs === undefined && currentScene && scene.step === currentScene.step + 1)
          onSound?.('move');
        currentScene = scene;
        buttons = parts.filter((part) => 'action' in part);
        for (const removed of grids.splice(gridParts.length)) removed.element.remove();
        gridParts.forEach((grid, index) => {
          grids[index] ??= createGrid(gridContainer, reportAction);
          grids[index].show(grid, isLegal, scene.names);
        });
        showButtons(isLegal);
      },
      settled: async () => {},
      destroy() {
        document.removeEventListener('keydown', handleKeyDown);
        host.remove();
      },
    };
  };
}

/** Serializes `action` with sorted keys, so that equal actions give equal strings. */
function toActionKey(action: unknown): string {
  return JSON.stringify(action, (_, value) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort()) : value,
  );
}

export interface Grid<Action> {
  readonly title?: string;
  readonly columns: number;
  /** In row-major order, from the top left. */
  readonly cells: readonly Cell<Action>[];
}

export interface Cell<Action> {
  /** One or two characters. */
  readonly text?: string;
  /** Fills the cell with this seat's colour. */
  readonly seat?: Seat | null;
  /** The screen reader text after the row and column. Defaults to `text` and the seat's name. */
  readonly label?: string;
  /** The action that a click reports. */
  readonly action?: Action;
}

interface GridView {
  readonly element: HTMLElement;
  show(grid: Grid<unknown>, isLegal: (action: unknown) => boolean, names: readonly string[]): void;
}

/** One grid of buttons with a roving tabindex: it is a single tab stop, and the arrow keys move the focus within it. */
function createGrid(parent: HTMLElement, onAction: (action: never) => void): GridView {
  const caption = createHtml('figcaption');
  const squares = createHtml('div', { class: 'cells', role: 'group' });
  const element = parent.appendChild(
    createHtml('figure', {}, caption, createHtml('div', { class: 'viewport' }, squares)),
  );
  const buttons: HTMLElement[] = [];
  let currentGrid: Grid<unknown> = { columns: 1, cells: [] };
  let focusedIndex = 0;

  function addButton(index: number): HTMLElement {
    const button = squares.appendChild(createHtml('button'));
    button.onclick = () =>
      currentGrid.cells[index].action !== undefined && onAction(currentGrid.cells[index].action as never);
    button.onfocus = () => {
      if (buttons[focusedIndex]) buttons[focusedIndex].tabIndex = -1;
      button.tabIndex = 0;
      focusedIndex = index;
    };
    button.onkeydown = (event) => {
      const step = ARROW_STEPS[event.key];
      if (!step || !isPlayable(currentGrid)) return;
      consumeEvent(event);
      buttons[index + step[0] + step[1] * currentGrid.columns]?.focus();
    };
    return button;
  }

  return {
    element,
    show(grid, isLegal, names) {
      const { title = '', columns, cells } = grid;
      currentGrid = grid;
      caption.textContent = title;
      squares.ariaLabel = title || 'Board';
      squares.style.setProperty('--columns', String(columns));
      squares.style.setProperty('--rows', String(Math.ceil(cells.length / columns)));
      for (const removed of buttons.splice(cells.length)) removed.remove();
      const tabStop = isPlayable(grid) ? Math.min(focusedIndex, cells.length - 1) : -1;
      cells.forEach(({ text = '', seat, label, action }, index) => {
        buttons[index] ??= addButton(index);
        const button = buttons[index];
        const isOwned = typeof seat === 'number';
        const content = label ?? (`${text} ${isOwned ? names[seat] : ''}`.trim() || 'empty');
        if (button.textContent !== text) button.textContent = text;
        button.style.backgroundColor = isOwned ? getSeatColor(seat) : '';
        setAttributes(button, {
          class: isOwned ? 'owned' : undefined,
          tabindex: index === tabStop ? 0 : -1,
          'aria-label': `Row ${Math.floor(index / columns) + 1}, column ${(index % columns) + 1}: ${content}`,
          'aria-disabled': action === undefined || !isLegal(action),
        });
      });
    },
  };
}

function isPlayable({ cells }: Grid<unknown>): boolean {
  return cells.some(({ action }) => action !== undefined);
}

const GRID_CSS = `
.parts { position: absolute; inset: 0; display: flex; flex-direction: column; gap: 10px; }
.grids { flex: 1; min-height: 0; display: flex; gap: 14px; }
@container (aspect-ratio < 1) { .grids { flex-direction: column; } }
figure { flex: 1; min-width: 0; min-height: 0; margin: 0; display: flex; flex-direction: column; }
figcaption { text-align: center; font-weight: 700; }
.viewport { flex: 1; container-type: size; display: grid; place-content: start center; }
.cells {
  --side: min(100cqw / var(--columns), 100cqh / var(--rows), 160px);
  display: grid; grid-template-columns: repeat(var(--columns), var(--side)); grid-auto-rows: var(--side);
}
button {
  border: 0; padding: 0; font: inherit; font-weight: 800; color: inherit; touch-action: manipulation;
  background: color-mix(in srgb, var(--ink) 12%, var(--panel));
}
button[aria-disabled='false'] { cursor: pointer; background: color-mix(in srgb, var(--focus) 22%, var(--panel)); }
button[aria-disabled='false']:hover { filter: brightness(1.12); }
.cells button {
  min-width: 0; margin: calc(var(--side) * .035); border-radius: 14%; overflow: hidden;
  font-size: calc(var(--side) * .55); line-height: 1;
}
.cells .owned { color: #fff; }
.buttons { display: flex; flex-wrap: wrap; gap: 8px; justify-content: center; }
.buttons:empty { display: none; }
.buttons button { min-width: 64px; min-height: 44px; padding: 0 16px; border-radius: var(--radius); }`;
