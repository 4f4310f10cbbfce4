import type { JungleGame, JungleView, Square, Terrain } from '../../games/jungle/index.ts';
import type { Scene } from '../board.ts';
import { ARROW_STEPS, consumeEvent, createHtml, isShortcut, setAttributes } from '../dom.ts';
import { hashToHue } from '../hue.ts';
import { clamp } from '../motion.ts';
import { drawTerrain } from './art.ts';
import { formatPieceName, formatTerrainName } from './guide.ts';

/** Column from the left and row from the top, in the current board orientation. */
export interface Point {
  readonly x: number;
  readonly y: number;
}

interface Marks {
  readonly selected: string | undefined;
  readonly targets: readonly string[];
  /** Squares whose piece can be selected. */
  readonly movable: ReadonlySet<string>;
}

/** The terrain layer: a focusable ARIA grid that a screen reader can navigate. */
export class Squares {
  readonly element = createHtml('div', { class: 'squares', role: 'grid', 'aria-label': 'Jungle board' });
  #rows: Square[][] = [];
  #cells = new Map<string, { square: Square; element: HTMLElement; point: Point }>();
  #key = '';
  #tabStop: HTMLElement | undefined;

  /** Rebuilds the grid if its size, orientation or terrain changed, and returns whether it did. */
  updateLayout({ width, height, squares, terrains }: JungleView, flipped: boolean): boolean {
    const key = JSON.stringify([
      width,
      flipped,
      terrains,
      squares.map(({ terrain, owner }) => terrain + owner),
    ]);
    if (key === this.#key) return false;
    const focused = this.element.matches(':focus-within') ? this.#tabStop?.dataset.square : undefined;
    this.#key = key;
    this.#cells.clear();
    this.#rows = Array.from({ length: height }, (_, y) => {
      const rank = flipped ? y : height - 1 - y;
      const row = squares.slice(rank * width, (rank + 1) * width);
      return flipped ? row.reverse() : row;
    });
    const drawRow = (row: Square[], y: number): HTMLElement =>
      createHtml(
        'div',
        { role: 'row' },
        ...row.map((square, x) => this.#drawSquare(square, { x, y }, terrains)),
      );
    this.element.replaceChildren(...this.#rows.map(drawRow));
    if (focused && this.#cells.has(focused)) this.focus(focused);
    else this.makeTabStop(this.#rows[height - 1][0].name);
    return true;
  }

  updateMarks(scene: Scene<JungleGame>, { selected, targets, movable }: Marks): void {
    const { pieces, lastMove } = scene.view;
    const pieceBySquare = new Map(pieces.map((piece) => [piece.square, piece]));
    for (const [name, { square, element }] of this.#cells) {
      const piece = pieceBySquare.get(name);
      const isTarget = targets.includes(name);
      const label = [
        name,
        piece && formatPieceName(scene, piece),
        square.terrain !== 'land' && formatTerrainName(scene, square),
        isTarget && (piece ? 'can be taken' : 'possible move'),
      ];
      setAttributes(element, {
        'aria-label': label.filter(Boolean).join(', '),
        'aria-selected': name === selected,
        'data-target': isTarget ? (piece ? 'capture' : 'move') : undefined,
        'data-last': name === lastMove?.from ? 'from' : name === lastMove?.to ? 'to' : undefined,
        'data-movable': movable.has(name) ? '' : undefined,
      });
    }
  }

  getSquare(name: string): Square | undefined {
    return this.#cells.get(name)?.square;
  }

  getPosition(name: string): Point {
    return this.#cells.get(name)?.point ?? { x: 0, y: 0 };
  }

  /** Returns the pointer position in fractional squares. */
  getPointerPosition({ clientX, clientY }: MouseEvent): Point {
    const { left, top, width } = this.element.getBoundingClientRect();
    const size = width / this.#rows[0].length;
    return { x: (clientX - left) / size, y: (clientY - top) / size };
  }

  getSquareName({ x, y }: Point): string | undefined {
    return this.#rows[Math.floor(y)]?.[Math.floor(x)]?.name;
  }

  /** Returns the name of the square at offset `[dx, dy]` from `name`, clamped to the board. */
  getNeighbor(name: string, [dx, dy]: readonly [number, number]): string {
    const { x, y } = this.getPosition(name);
    const row = this.#rows[clamp(y + dy, 0, this.#rows.length - 1)];
    return row[clamp(x + dx, 0, row.length - 1)].name;
  }

  focus(name: string): void {
    this.makeTabStop(name);
    this.#tabStop?.focus();
  }

  makeTabStop(name: string): void {
    if (this.#tabStop) setAttributes(this.#tabStop, { tabindex: -1, 'aria-describedby': undefined });
    this.#tabStop = this.#cells.get(name)?.element;
    if (this.#tabStop) setAttributes(this.#tabStop, { tabindex: 0, 'aria-describedby': 'explanation' });
  }

  #drawSquare(square: Square, point: Point, terrains: readonly Terrain[]): HTMLElement {
    const { name, file, rank, terrain } = square;
    const element = createHtml(
      'div',
      {
        role: 'gridcell',
        tabindex: -1,
        class: (file + rank) % 2 === 0 ? 'even' : 'odd',
        'data-square': name,
        'data-terrain': terrain,
      },
      drawTerrain(square, terrains.find((candidate) => candidate.name === terrain) as Terrain),
      point.x === 0 &&
        createHtml('span', { class: 'rank-label', 'aria-hidden': true, 'data-text': rank + 1 }),
      point.y === this.#rows.length - 1 &&
        createHtml('span', { class: 'file-label', 'aria-hidden': true, 'data-text': name[0] }),
    );
    element.style.setProperty('--hue', String(hashToHue(terrain)));
    this.#cells.set(name, { square, element, point });
    return element;
  }
}

/** Handlers for pointer and keyboard input. A square is identified by its name, such as `a1`. */
interface GestureHandlers {
  /** A tap, a click, or Enter. */
  onActivate(square: string): void;
  /** The hovered or focused square changed. `square` is undefined when the pointer leaves the board. */
  onInspect(square: string | undefined): void;
  /** Returns whether the square has a piece to drag. */
  onDragStart(square: string): boolean;
  onDrag(from: string, point: Point): void;
  onDrop(from: string, to: string | undefined): void;
  /** Returns whether there was anything to cancel. */
  onCancel(): boolean;
  /** Returns the squares of the local player's animals that have `rank`. */
  findByRank(rank: number): string[];
}

/** Minimum drag distance, in squares. A shorter pointer movement counts as a tap. */
const DRAG_THRESHOLD = 0.2;

export function bindGestures(squares: Squares, handlers: GestureHandlers): void {
  const grid = squares.element;
  let press: { from: string; start: Point; dragging: boolean } | undefined;

  grid.addEventListener('pointerdown', (event) => {
    if (!event.isPrimary) return;
    const from = getEventSquare(event);
    if (press?.dragging) handlers.onDrop(press.from, undefined);
    press =
      from && event.button === 0
        ? { from, start: squares.getPointerPosition(event), dragging: false }
        : undefined;
  });
  grid.addEventListener('pointermove', (event) => {
    if (!event.isPrimary) return;
    if (event.buttons === 0 && !press?.dragging) press = undefined;
    if (!press) {
      if (event.pointerType === 'mouse') handlers.onInspect(getEventSquare(event));
      return;
    }
    const point = squares.getPointerPosition(event);
    const distance = Math.hypot(point.x - press.start.x, point.y - press.start.y);
    if (!press.dragging && distance > DRAG_THRESHOLD && handlers.onDragStart(press.from)) {
      press.dragging = true;
      // With pointer capture, the click that ends the drag targets the grid and so activates no square.
      grid.setPointerCapture(event.pointerId);
    }
    if (press.dragging) handlers.onDrag(press.from, point);
  });
  const onPointerEnd = (event: PointerEvent): void => {
    if (!event.isPrimary) return;
    const ended = press;
    press = undefined;
    const to =
      event.type === 'pointerup' ? squares.getSquareName(squares.getPointerPosition(event)) : undefined;
    if (ended?.dragging) handlers.onDrop(ended.from, to);
  };
  grid.addEventListener('pointerup', onPointerEnd);
  grid.addEventListener('pointercancel', onPointerEnd);
  grid.addEventListener(
    'pointerleave',
    ({ pointerType }) => pointerType === 'mouse' && handlers.onInspect(undefined),
  );
  grid.addEventListener('click', (event) => {
    const square = getEventSquare(event);
    if (square) handlers.onActivate(square);
  });
  grid.addEventListener('focusin', (event) => {
    const square = getEventSquare(event);
    if (square) squares.makeTabStop(square);
    handlers.onInspect(square);
  });
  grid.addEventListener('keydown', (event) => {
    const square = getEventSquare(event);
    if (square && !isShortcut(event) && handleKey(event.key, square)) consumeEvent(event);
  });

  function handleKey(key: string, square: string): boolean {
    const step =
      key === 'Home'
        ? ([-Infinity, 0] as const)
        : key === 'End'
          ? ([Infinity, 0] as const)
          : ARROW_STEPS[key];
    const ranked = /^\d$/.test(key) ? handlers.findByRank(Number(key)) : [];
    if (step) squares.focus(squares.getNeighbor(square, step));
    else if (ranked.length > 0) squares.focus(ranked[(ranked.indexOf(square) + 1) % ranked.length]);
    else if (key === 'Enter' || key === ' ') handlers.onActivate(square);
    else return key === 'Escape' && handlers.onCancel();
    return true;
  }
}

function getEventSquare({ target }: Event): string | undefined {
  return (target as Element).closest<HTMLElement>('[data-square]')?.dataset.square;
}
