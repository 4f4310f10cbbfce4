import type { Span, TextBoard, TextColor, TextScene } from '../../core/index.ts';
import { jumpsOf } from './jump-list.ts';
import type { LaddersGame } from './rules.ts';
import type { LaddersOptions } from './types.ts';

type Scene = TextScene<LaddersGame>;

/** The cell layout. A two-line cell shows its jump on the second line; a narrow cell shows only the arrow. */
interface Grid {
  readonly columnCount: number;
  readonly width: number;
  readonly digits: number;
  readonly isTwoLine: boolean;
  readonly visibleRows: number;
}

const SEAT_COLORS: readonly TextColor[] = [
  'red',
  'cyan',
  'green',
  'yellow',
  'magenta',
  'blue',
  'white',
  'gray',
];
const MAX_COLUMNS = 20;

const exitsByBoard = new WeakMap<LaddersOptions, Map<number, Span>>();

export const textBoard: TextBoard<LaddersGame> = {
  help: 'Press Enter to roll.',
  parse: (text) => (/^(r|roll)?$/i.test(text.trim()) ? 'roll' : undefined),
  draw(scene) {
    const legend = drawLegend(scene);
    const grid = fitGrid(scene, scene.rows - legend.length);
    const { positions, turn } = scene.view;
    const rowCount = Math.ceil(scene.options.cells / grid.columnCount);
    // A board taller than the window scrolls with the viewer's piece, or else the one that just moved.
    const mover = scene.events.find((event) => event.type === 'throw')?.seat ?? turn;
    const focus = Math.floor((positions[scene.seat ?? mover] - 1) / grid.columnCount);
    const lowest = Math.max(
      0,
      Math.min(focus - Math.floor(grid.visibleRows / 3), rowCount - grid.visibleRows),
    );
    const lines: Span[][] = [];
    for (let row = lowest + grid.visibleRows - 1; row >= lowest; row--)
      lines.push(...drawRow(scene, grid, row));
    return [...lines, ...legend];
  },
};

function fitGrid({ options: { cells }, columns }: Scene, lines: number): Grid {
  const digits = String(cells).length;
  const square = Math.min(MAX_COLUMNS, Math.ceil(Math.sqrt(cells)));
  const buildGrid = (width: number, isTwoLine: boolean): Grid => {
    const columnCount = Math.max(1, Math.min(square, Math.floor(columns / width)));
    const visibleRows = Math.max(
      1,
      Math.min(Math.ceil(cells / columnCount), Math.floor(lines / (isTwoLine ? 2 : 1))),
    );
    return { columnCount, width, digits, isTwoLine, visibleRows };
  };
  const isTwoLine = buildGrid(digits + 4, true);
  if (isTwoLine.columnCount === square && isTwoLine.columnCount * isTwoLine.visibleRows >= cells)
    return isTwoLine;
  const withTargets = buildGrid(2 * digits + 2, false);
  return withTargets.columnCount >= Math.min(square, 10) || digits > 3
    ? withTargets
    : buildGrid(digits + 1, false);
}

function drawRow(scene: Scene, grid: Grid, row: number): Span[][] {
  const { columnCount, width, digits, isTwoLine } = grid;
  const exits = getExits(scene.options);
  const top: Span[] = [];
  const bottom: Span[] = [];
  for (let column = 0; column < columnCount; column++) {
    const cell = row * columnCount + (row % 2 === 0 ? column + 1 : columnCount - column);
    const onBoard = cell <= scene.options.cells;
    const number: Span = { text: (onBoard ? String(cell) : '').padStart(digits), color: 'gray' };
    const exit = exits.get(cell);
    const isNarrow = width === digits + 1;
    const pieces = drawPieces(scene, cell, isNarrow ? digits : width - digits - 1);
    if (isTwoLine) {
      top.push(...padSpans([number, { text: ' ' }, ...pieces], width));
      bottom.push(...padSpans(exit ? [{ ...exit, text: exit.text.padStart(digits) }] : [], width));
    } else if (isNarrow) {
      const arrow = exit ? [{ ...exit, text: exit.text[0] }] : [];
      const indent = { text: ' '.repeat(digits - pieces.length) };
      top.push(...padSpans(pieces.length > 0 ? [indent, ...pieces] : [number, ...arrow], width));
    } else {
      top.push(...padSpans([number, ...(pieces.length > 0 || !exit ? pieces : [exit])], width));
    }
  }
  return isTwoLine ? [top, bottom] : [top];
}

function drawPieces({ view: { positions, left } }: Scene, cell: number, maxCount: number): Span[] {
  const seats = [...positions.keys()].filter((seat) => positions[seat] === cell && !left.includes(seat));
  return seats.length <= maxCount
    ? seats.map(drawPiece)
    : [...seats.slice(0, maxCount - 1).map(drawPiece), { text: '+' }];
}

function drawLegend({ view, names, columns }: Scene): Span[][] {
  const lines: Span[][] = [[]];
  let used = Number.POSITIVE_INFINITY;
  view.positions.forEach((position, seat) => {
    let status = position === 0 ? 'off the board' : `on ${position}`;
    if (view.stuck[seat]) status = `stuck ${status}`;
    if (view.left.includes(seat)) status = 'left';
    if (view.finished.includes(seat)) status = 'finished';
    const name = [...names[seat]].slice(0, Math.max(1, columns - status.length - 3)).join('');
    const text = ` ${name} ${status}`;
    if (used + text.length + 4 > columns) {
      lines.push([drawPiece(seat), { text }]);
      used = text.length + 1;
    } else {
      lines[lines.length - 1].push({ text: '   ' }, drawPiece(seat), { text });
      used += text.length + 4;
    }
  });
  return lines;
}

function drawPiece(seat: number): Span {
  return { text: String.fromCharCode(65 + seat), color: 'black', background: SEAT_COLORS[seat], bold: true };
}

function padSpans(spans: Span[], width: number): Span[] {
  const used = spans.reduce((sum, { text }) => sum + text.length, 0);
  return [...spans, { text: ' '.repeat(width - used) }];
}

/** Returns each jump's label by cell: an arrow and the target cell. */
function getExits(options: LaddersOptions): Map<number, Span> {
  let exits = exitsByBoard.get(options);
  if (exits) return exits;
  exits = new Map();
  for (const { kind, from, to, twoWay } of jumpsOf(options)) {
    if (twoWay)
      exits.set(from, { text: `↕${to}`, color: 'yellow' }).set(to, { text: `↕${from}`, color: 'yellow' });
    else
      exits.set(
        from,
        kind === 'ladder' ? { text: `↑${to}`, color: 'green' } : { text: `↓${to}`, color: 'red' },
      );
  }
  exitsByBoard.set(options, exits);
  return exits;
}
