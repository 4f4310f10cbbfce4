import type { Jump, LaddersOptions } from '../../games/ladders/index.ts';
import { jumpsOf } from '../../games/ladders/jump-list.ts';
import { createHtml, createSvg, setAttributes } from '../dom.ts';
import { clamp } from '../motion.ts';
import {
  buildJumpCurve,
  createGrid,
  type Grid,
  getCellCenter,
  type JumpCurve,
  listVisibleCells,
  type Point,
  type Viewport,
} from './grid.ts';

/** The options that affect rendering. */
export type Layout = Pick<LaddersOptions, 'cells' | 'jumps'> &
  Partial<Pick<LaddersOptions, 'twoWay' | 'start'>>;

/** If more jumps than this intersect the viewport, only those with an endpoint in it are drawn. */
const MAX_CROSSING_JUMPS = 40;
const MAX_DRAWN_JUMPS = 400;

/** Renders cells, snakes and ladders for both the game board and the editor. A large board scrolls. */
export class Surface {
  /** The layer for tokens and editor handles. Its y coordinates are relative to `viewport.top`. */
  readonly overlay = createSvg('g');
  readonly element: HTMLElement;
  readonly svgElement: SVGSVGElement;
  grid: Grid = createGrid(2, false);
  viewport: Viewport = { top: 0, bottom: 0 };
  /** The jumps that are currently drawn. */
  visibleJumps: Jump[] = [];
  readonly #cells = createSvg('g');
  readonly #heatLayer = createSvg('g', { class: 'heat' });
  readonly #heatLabels = createSvg('g', { class: 'figures' });
  readonly #jumpLayer = createSvg('g');
  readonly #numbers = createSvg('g', { class: 'numbers' });
  readonly #scroller = createHtml('input', {
    type: 'range',
    min: 0,
    'aria-label': 'Scroll the board',
    hidden: '',
  });
  readonly #onScroll: () => void;
  #layout: Layout | undefined;
  #jumps: Jump[] = [];
  #jumpElements = new Map<string, SVGGElement>();
  #heat: readonly number[] | undefined;
  #maxHeat = 0;

  constructor(onScroll: () => void) {
    this.#onScroll = onScroll;
    const layers = [
      this.#cells,
      this.#heatLayer,
      this.#jumpLayer,
      this.#numbers,
      this.#heatLabels,
      this.overlay,
    ];
    this.svgElement = createSvg('svg', { 'aria-hidden': true }, ...layers);
    this.element = createHtml('div', { class: 'surface' }, this.svgElement, this.#scroller);
    this.#scroller.addEventListener('input', () =>
      this.#scrollTo(this.#maxScrollTop - this.#scroller.valueAsNumber),
    );
    this.svgElement.addEventListener('wheel', (event) => this.#onWheel(event), { passive: false });
  }

  /** Renders `layout` and `heat`, and returns whether `layout` differs from the previous one. */
  show(host: HTMLElement, layout: Layout, heat: readonly number[] | undefined): boolean {
    const old = this.#layout;
    const resized = layout.cells !== old?.cells || layout.start !== old.start;
    const changed =
      resized || !isJsonEqual(layout.jumps, old.jumps) || !isJsonEqual(layout.twoWay, old.twoWay);
    const heatChanged = heat !== this.#heat;
    this.#layout = layout;
    this.#heat = heat;
    if (heatChanged) this.#maxHeat = heat?.slice(1, -1).reduce((a, b) => Math.max(a, b), 0) ?? 0;
    if (changed) this.#jumps = jumpsOf({ jumps: layout.jumps, twoWay: layout.twoWay ?? false });
    if (resized) this.#resize(host, layout);
    else if (changed) this.#drawJumps();
    if (heatChanged && !resized) this.#drawHeat();
    return changed;
  }

  /** Scrolls if the point is outside the viewport or in its first or last row. */
  scrollIntoView({ y }: Point): void {
    const { top, bottom } = this.viewport;
    if (y < top + 1 || y > bottom - 1) this.#scrollTo(Math.round(y - this.grid.visibleRows / 2));
  }

  getPointerPosition({ clientX, clientY }: MouseEvent): Point {
    const { left, top, width } = this.svgElement.getBoundingClientRect();
    const size = width / this.grid.columns;
    return { x: (clientX - left) / size, y: (clientY - top) / size + this.viewport.top };
  }

  get #maxScrollTop(): number {
    return this.grid.height - this.grid.visibleRows;
  }

  #resize(host: HTMLElement, { cells, start }: Layout): void {
    this.grid = createGrid(cells, start === 0);
    const { columns, visibleRows } = this.grid;
    host.style.setProperty('--ratio', String(columns / visibleRows));
    host.style.setProperty('--scroller', this.#maxScrollTop > 0 ? '1.75rem' : '0rem');
    setAttributes(this.svgElement, { viewBox: `0 0 ${columns} ${visibleRows}` });
    setAttributes(this.#scroller, {
      max: this.#maxScrollTop,
      hidden: this.#maxScrollTop > 0 ? undefined : '',
    });
    this.#draw(this.#maxScrollTop);
  }

  #onWheel(event: WheelEvent): void {
    const { top } = this.viewport;
    this.#scrollTo(top + Math.sign(event.deltaY));
    if (this.viewport.top !== top) event.preventDefault();
  }

  #scrollTo(requestedTop: number): void {
    const top = clamp(requestedTop, 0, this.#maxScrollTop);
    if (top === this.viewport.top) return;
    this.#draw(top);
    this.#onScroll();
  }

  #draw(top: number): void {
    const { grid } = this;
    this.viewport = { top, bottom: top + grid.visibleRows };
    const cells = listVisibleCells(grid, this.viewport);
    this.#scroller.valueAsNumber = this.#maxScrollTop - top;
    setAttributes(this.#scroller, { 'aria-valuetext': `Cells ${cells[0]} to ${cells.at(-1)}` });
    const getCellClass = (cell: number): string =>
      cell === grid.cells ? 'goal' : cell % 2 === 0 ? 'even' : 'odd';
    this.#cells.replaceChildren(...cells.map((cell) => this.#drawTile(cell, { class: getCellClass(cell) })));
    const size = Math.min(0.2 + grid.columns * 0.01, 1.35 / String(cells.at(-1)).length);
    setAttributes(this.#numbers, { 'font-size': size });
    this.#numbers.replaceChildren(
      ...cells.map((cell) => this.#drawText(cell, -0.43, size - 0.47, String(cell))),
    );
    if (top === 0) this.#numbers.append(this.#drawFlag());
    if (this.viewport.bottom > grid.rows) {
      const pad = {
        class: 'odd',
        x: 0.02,
        y: grid.rows - top + 0.08,
        width: grid.columns - 0.04,
        height: 0.84,
      };
      this.#cells.append(createSvg('rect', { ...pad, rx: 0.42 }));
      this.#numbers.append(this.#drawText(0, grid.columns - 1.55, 0.1, 'Start'));
    }
    this.#jumpElements.clear();
    this.#drawJumps();
    this.#drawHeat();
  }

  #drawJumps(): void {
    const { grid, viewport } = this;
    const cells = listVisibleCells(grid, viewport);
    const [first, last] = [cells[0], cells[cells.length - 1]];
    const hasVisibleEnd = ({ from, to }: Jump): boolean =>
      (from >= first && from <= last) || (to >= first && to <= last);
    const crossing = this.#jumps.filter(({ from, to }) => {
      const [low, high] = [Math.min(from, to), Math.max(from, to)];
      return low >= 1 && high <= grid.cells && low <= last && high >= first;
    });
    this.visibleJumps =
      crossing.length > MAX_CROSSING_JUMPS
        ? crossing.filter(hasVisibleEnd).slice(0, MAX_DRAWN_JUMPS)
        : crossing;
    const previousElements = this.#jumpElements;
    this.#jumpElements = new Map();
    for (const jump of this.visibleJumps.toSorted((a, b) => a.kind.localeCompare(b.kind))) {
      const key = `${jump.from} ${jump.to} ${jump.twoWay}`;
      this.#jumpElements.set(key, previousElements.get(key) ?? drawJump(grid, viewport, jump));
    }
    this.#jumpLayer.replaceChildren(...this.#jumpElements.values());
  }

  /** The last cell is excluded: every piece ends there, so its value would dominate the color scale. */
  #drawHeat(): void {
    const heat = this.#heat ?? [];
    const cells = listVisibleCells(this.grid, this.viewport).filter(
      (cell) => heat[cell] > 0 && cell < this.grid.cells,
    );
    this.svgElement.classList.toggle('heated', this.#heat !== undefined);
    const drawTint = (cell: number): SVGElement =>
      this.#drawTile(cell, { opacity: (heat[cell] / this.#maxHeat) ** 0.8 });
    const drawLabel = (cell: number): SVGElement =>
      this.#drawText(cell, 0.44, 0.42, heat[cell].toFixed(heat[cell] < 10 ? 2 : 0));
    this.#heatLayer.replaceChildren(...cells.map(drawTint));
    this.#heatLabels.replaceChildren(...cells.map(drawLabel));
  }

  #drawTile(cell: number, attributes: Record<string, string | number>): SVGRectElement {
    const { x, y } = getCellCenter(this.grid, cell);
    const corner = { x: x - 0.48, y: y - this.viewport.top - 0.48 };
    return createSvg('rect', { ...corner, width: 0.96, height: 0.96, rx: 0.12, ...attributes });
  }

  #drawText(cell: number, dx: number, dy: number, text: string): SVGTextElement {
    const { x, y } = getCellCenter(this.grid, cell);
    return createSvg('text', { x: x + dx, y: y - this.viewport.top + dy }, text);
  }

  #drawFlag(): SVGPathElement {
    const { x, y } = getCellCenter(this.grid, this.grid.cells);
    const d = 'M.12.38V-.06h.3l-.08.11.08.11H.12';
    return createSvg('path', { class: 'flag', d, transform: `translate(${x} ${y})` });
  }
}

function isJsonEqual(a: unknown, b: unknown): boolean {
  return a === b || JSON.stringify(a) === JSON.stringify(b);
}

/** Snake color schemes: body, markings and outline. */
const SKINS = [
  ['#58ad4b', '#e4f2a0', '#285e26'],
  ['#ee8a3c', '#ffe9b8', '#8a4210'],
  ['#9d7bd8', '#f1e3ff', '#4f3487'],
  ['#38a9b5', '#d4f7ef', '#165c66'],
  ['#e56f86', '#ffe3dc', '#8a2b42'],
];
const RUNG_GAP = 0.3;
const RAIL_OFFSET = 0.15;
const SAMPLE_GAP = 0.08;
const SPOT_GAP = 0.34;

function drawJump(grid: Grid, viewport: Viewport, jump: Jump): SVGGElement {
  const curve = buildJumpCurve(grid, jump);
  const parts = jump.kind === 'ladder' ? drawLadder(curve, viewport) : drawSnake(curve, viewport, jump);
  return createSvg('g', { class: jump.kind, 'data-from': jump.from, 'data-to': jump.to }, ...parts);
}

function drawLadder(curve: JumpCurve, viewport: Viewport): SVGElement[] {
  const [first, last] = curve.getVisibleRange(viewport);
  const formatLine = (a: Point, b: Point): string =>
    `M${formatPoint(a, viewport)}L${formatPoint(b, viewport)}`;
  const rails = [-RAIL_OFFSET, RAIL_OFFSET].map((side) =>
    formatLine(curve.getPoint(first - 0.1, side), curve.getPoint(last + 0.1, side)),
  );
  const gap = curve.length / Math.round(curve.length / RUNG_GAP);
  const rungs = listMultiples(gap, first, last, gap / 2).map((distance) =>
    formatLine(curve.getPoint(distance, -RAIL_OFFSET), curve.getPoint(distance, RAIL_OFFSET)),
  );
  return [
    createSvg('path', { class: 'shadow', d: rails.join('') + rungs.join('') }),
    ...[rungs, rails].flatMap((lines) => [
      createSvg('path', { class: 'edge', d: lines.join('') }),
      createSvg('path', { class: 'wood', d: lines.join('') }),
    ]),
  ];
}

function drawSnake(curve: JumpCurve, viewport: Viewport, { from, twoWay }: Jump): SVGElement[] {
  const [skin, markings, outline] = SKINS[from % SKINS.length];
  const { length } = curve;
  const [first, last] = curve.getVisibleRange(viewport);
  const taper = Math.min(1.8, length * 0.7);
  const getHalfWidth = (distance: number): number =>
    twoWay ? 0.105 : 0.012 + 0.103 * Math.sin((Math.min(1, (length - distance) / taper) * Math.PI) / 2);
  const samples = [first, ...listMultiples(SAMPLE_GAP, first, last), last];
  const traceSide = (side: number): string[] =>
    samples.map((distance) => formatPoint(curve.getPoint(distance, side * getHalfWidth(distance)), viewport));
  const body = `M${[...traceSide(1), ...traceSide(-1).reverse()].join('L')}z`;
  const diamonds = listMultiples(SPOT_GAP, Math.max(first, 0.3), Math.min(last, length - 0.2)).map(
    (distance) => {
      const size = getHalfWidth(distance) * 0.68;
      const corners = [
        curve.getPoint(distance - size * 1.3),
        curve.getPoint(distance, size),
        curve.getPoint(distance + size * 1.3),
        curve.getPoint(distance, -size),
      ];
      return `M${corners.map((corner) => formatPoint(corner, viewport)).join('L')}z`;
    },
  );
  const drawHeadAt = (distance: number, neck: number): SVGGElement => {
    const [tip, behind] = [curve.getPoint(distance), curve.getPoint(neck)];
    const degrees = (Math.atan2(tip.y - behind.y, tip.x - behind.x) * 180) / Math.PI;
    return createSvg(
      'g',
      { transform: `translate(${formatPoint(tip, viewport)}) rotate(${degrees})` },
      ...drawHead(skin, outline),
    );
  };
  return [
    createSvg('path', { class: 'shadow', d: body }),
    createSvg('path', { d: body, fill: skin, stroke: outline }),
    createSvg('path', { d: diamonds.join(''), fill: markings }),
    ...(first === 0 ? [drawHeadAt(0, 0.2)] : []),
    ...(twoWay && last === length ? [drawHeadAt(length, length - 0.2)] : []),
  ];
}

/** Draws a snake's head that faces the positive x axis. */
function drawHead(skin: string, outline: string): SVGElement[] {
  return [
    createSvg('path', { d: 'M.2 0H.33l.06-.045M.33 0l.06.045', fill: 'none', stroke: '#d92638' }),
    createSvg('path', {
      d: 'M-.19-.11C-.12-.25.24-.2.25 0C.24.2-.12.25-.19.11',
      fill: skin,
      stroke: outline,
    }),
    ...[-1, 1].flatMap((side) => [
      createSvg('circle', {
        cx: 0,
        cy: side * 0.1,
        r: 0.075,
        fill: '#fff',
        stroke: outline,
        'stroke-width': 0.015,
      }),
      createSvg('circle', { cx: 0.02, cy: side * 0.095, r: 0.04, fill: '#221c14' }),
      createSvg('circle', { cx: 0.18, cy: side * 0.04, r: 0.012, fill: outline }),
    ]),
  ];
}

/** The multiples of `gap`, plus `offset`, from `first` to `last`. */
function listMultiples(gap: number, first: number, last: number, offset = 0): number[] {
  const distances: number[] = [];
  for (let n = Math.ceil((first - offset) / gap); n * gap + offset <= last; n++)
    distances.push(n * gap + offset);
  return distances;
}

function formatPoint({ x, y }: Point, { top }: Viewport): string {
  return `${x.toFixed(3)} ${(y - top).toFixed(3)}`;
}
