import { ARROW_STEPS, consumeEvent, createHtml, createSvg, isShortcut, setAttributes } from '../dom.ts';
import { mountBoard } from '../mount.ts';
import { applyEdit, type Edit, type Jumps, moveEndpoint, removeEditedJump, startEdit } from './edit.ts';
import { getCellAt, getCellCenter } from './grid.ts';
import { CSS } from './style.ts';
import { type Layout, Surface } from './surface.ts';

export interface EditorScene {
  readonly options: Layout;
  /** A number for each cell, drawn as a heat map: `analyze(options).visits`. */
  readonly heat?: readonly number[];
}

export interface EditorSettings {
  /** `live` is true while an endpoint is being moved. The cells in `twoWay` are updated with their snakes. */
  onChange?(jumps: Jumps['jumps'], details: { live: boolean; twoWay: Jumps['twoWay'] }): void;
}

export interface LaddersEditor {
  show(scene: EditorScene): void;
  destroy(): void;
}

const HELP_TEXT = 'Drag an end to move it. Drag up from a free cell for a ladder, down for a snake.';
const KEYBOARD_HELP =
  'Board editor. Arrows move, Enter picks up and puts down, Delete removes, Escape cancels.';

export function createLaddersEditor(element: HTMLElement, { onChange }: EditorSettings = {}): LaddersEditor {
  const surface = new Surface(drawHandles);
  const { svgElement } = surface;
  const status = createHtml('p', { class: 'advice', role: 'status' }, HELP_TEXT);
  const removeButton = createHtml('button', { type: 'button', 'aria-disabled': true }, 'Remove');
  const panel = createHtml('div', { class: 'panel' }, status, removeButton);
  const host = mountBoard(element, 'ladders-editor', CSS, surface.element, panel);
  setAttributes(svgElement, {
    'aria-hidden': undefined,
    role: 'application',
    'aria-label': KEYBOARD_HELP,
    tabindex: 0,
  });
  let scene: EditorScene = { options: { cells: 2, jumps: {} } };
  let edit: Edit | undefined;
  /** The cursor's cell. It is 0 until the first interaction, so that Remove has no invisible target. */
  let cursor = 0;
  /** Whether `pointerup` commits the edit. After a tap without movement, the edit waits for a second tap. */
  let dropOnRelease = false;

  const getCurrentJumps = (): Jumps => ({
    jumps: scene.options.jumps,
    twoWay: scene.options.twoWay ?? false,
  });

  function draw(): void {
    surface.show(host, { ...scene.options, ...(edit && applyEdit(edit)), start: 1 }, scene.heat);
    cursor = Math.min(cursor, scene.options.cells);
    setAttributes(removeButton, {
      'aria-disabled': (edit ?? startEdit(getCurrentJumps(), cursor)).origin === undefined,
    });
    drawHandles();
  }

  function drawHandles(): void {
    const drawRing = (cell: number, name: string, r: number): SVGCircleElement => {
      const { x, y } = getCellCenter(surface.grid, cell);
      return createSvg('circle', { class: name, cx: x, cy: y - surface.viewport.top, r });
    };
    surface.overlay.replaceChildren(
      ...surface.visibleJumps.flatMap(({ from, to }) => [
        drawRing(from, 'handle', 0.3),
        drawRing(to, 'handle', 0.2),
      ]),
      ...(edit ? [drawRing(edit.from, 'held', 0.4), drawRing(edit.to, 'held', 0.4)] : []),
      ...(cursor > 0 ? [drawRing(cursor, 'cursor', 0.47)] : []),
    );
  }

  function emitChange(result: Jumps, live: boolean): void {
    if (!live) {
      edit = undefined;
      scene = { ...scene, options: { ...scene.options, ...result } };
    }
    draw();
    onChange?.(result.jumps, { live, twoWay: result.twoWay });
  }

  function moveCursor(cell: number): void {
    if (cell === cursor) return;
    cursor = cell;
    dropOnRelease = true;
    surface.scrollIntoView(getCellCenter(surface.grid, cell));
    if (edit) edit = moveEndpoint(edit, cell);
    status.textContent = `Cell ${cell}. ${describeEdit(edit ?? startEdit(getCurrentJumps(), cell))}`;
    if (edit) emitChange(applyEdit(edit), true);
    else draw();
  }

  function grabEndpoint(): void {
    edit = startEdit(getCurrentJumps(), cursor);
    dropOnRelease = false;
    status.textContent =
      edit.origin === undefined
        ? `From ${cursor}: choose a higher cell for a ladder, a lower one for a snake.`
        : `${describeEdit(edit)} Choose a new cell for this end.`;
    draw();
  }

  function finishEdit(result: Jumps, message: string): void {
    status.textContent = message || HELP_TEXT;
    emitChange(result, false);
  }

  const commitEdit = (): void => edit && finishEdit(applyEdit(edit), describeEdit(edit));
  const cancelEdit = (): void => edit && finishEdit(edit.before, HELP_TEXT);

  function removeJump(): void {
    const target = edit ?? startEdit(getCurrentJumps(), cursor);
    if (target.origin !== undefined) finishEdit(removeEditedJump(target), `Removed: ${describeEdit(target)}`);
  }

  svgElement.addEventListener('pointerdown', (event) => {
    if (event.button !== 0 || !event.isPrimary) return;
    svgElement.setPointerCapture(event.pointerId);
    moveCursor(getCellAt(surface.grid, surface.getPointerPosition(event)));
    if (edit) dropOnRelease = true;
    else grabEndpoint();
  });
  svgElement.addEventListener('pointermove', (event) => {
    if (edit && svgElement.hasPointerCapture(event.pointerId))
      moveCursor(getCellAt(surface.grid, surface.getPointerPosition(event)));
  });
  svgElement.addEventListener('focus', () => cursor === 0 && moveCursor(1));
  svgElement.addEventListener('pointerup', () => dropOnRelease && commitEdit());
  svgElement.addEventListener('pointercancel', cancelEdit);
  svgElement.addEventListener('keydown', (event) => {
    if (isShortcut(event)) return;
    const step = ARROW_STEPS[event.key];
    const { x, y } = getCellCenter(surface.grid, cursor);
    if (step) moveCursor(getCellAt(surface.grid, { x: x + step[0], y: y + step[1] }));
    else if (event.key === 'Enter' || event.key === ' ') (edit ? commitEdit : grabEndpoint)();
    else if (event.key === 'Delete' || event.key === 'Backspace') removeJump();
    else if (event.key === 'Escape' && edit) cancelEdit();
    else return;
    consumeEvent(event);
  });
  removeButton.addEventListener('click', removeJump);

  return {
    show(next) {
      // Cancel the edit if another board is loaded between the first and second tap.
      const replaced =
        !dropOnRelease && JSON.stringify(next.options.jumps) !== JSON.stringify(scene.options.jumps);
      if (replaced || next.options.cells !== scene.options.cells) edit = undefined;
      scene = next;
      draw();
    },
    destroy: () => host.remove(),
  };
}

function describeEdit({ from, to }: Edit): string {
  return from === to ? '' : `${to > from ? 'Ladder' : 'Snake'} from ${from} to ${to}.`;
}
