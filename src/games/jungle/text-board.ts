import type { Span, TextBoard, TextColor } from '../../core/index.ts';
import { parseAction } from './notation.ts';
import type { JungleGame } from './rules.ts';
import { SIDE_NAMES, SIDES, type Side, type Square, toSideLetter } from './variant/board.ts';
import { LETTERS } from './variant/data.ts';
import type { JungleView } from './view.ts';

const SIDE_COLORS: readonly TextColor[] = ['yellow', 'red'];
const TERRAIN_STYLES = new Map<string, Span>([
  ['land', { text: '.', color: 'gray' }],
  ['water', { text: '~', color: 'cyan', background: 'blue' }],
  ['trap', { text: '#', color: 'magenta' }],
  ['den', { text: '@', color: 'white', bold: true }],
]);
const MARGIN = 3;
const LEGEND_WIDTH = 24;

export const textBoard: TextBoard<JungleGame> = {
  help: 'Type the square to leave and the square to enter, such as a3a4.',
  parse: parseAction,
  draw({ view, names, seat, columns }) {
    const cellWidth = MARGIN + 4 * view.width <= columns ? 4 : 2;
    const board = drawBoard(view, seat === 1, cellWidth);
    const legend = buildLegend(view);
    const boardWidth = MARGIN + cellWidth * view.width;
    const lines =
      boardWidth + LEGEND_WIDTH <= columns
        ? appendLegend(board, boardWidth, legend)
        : [...board, ...wrapItems(legend, columns)];
    return [...lines, ...SIDES.flatMap((side) => wrapItems(describeSide(view, side, names[side]), columns))];
  },
};

function drawBoard(view: JungleView, flipped: boolean, cellWidth: number): Span[][] {
  const ranks = Array.from({ length: view.height }, (_, rank) => {
    const squares = view.squares.slice(rank * view.width, (rank + 1) * view.width);
    const cells = squares.map((square) => drawCell(view, square, cellWidth));
    return [createLabel(`${rank + 1} `.padStart(MARGIN)), ...(flipped ? cells.reverse() : cells)];
  });
  const files = [...LETTERS.slice(0, view.width)].map((file) => createLabel(padCell(file, cellWidth)));
  const footer = [createLabel(' '.repeat(MARGIN)), ...(flipped ? files.reverse() : files)];
  return [...(flipped ? ranks : ranks.reverse()), footer];
}

/** A wide cell shows a piece's rank too, and brackets mark the last move. */
function drawCell(view: JungleView, square: Square, width: number): Span {
  const style = getTerrainStyle(view, square.terrain);
  const piece = view.pieces.find((candidate) => candidate.square === square.name);
  const animal = view.animals.find(({ name }) => name === piece?.animal);
  const moved = square.name === view.lastMove?.from || square.name === view.lastMove?.to;
  const formatCell = (text: string): string =>
    moved && width > 2 ? `[${text.padEnd(2)}]` : padCell(text, width);
  if (!piece || !animal) return { ...style, text: formatCell(style.text.repeat(width / 2)) };
  const letter = toSideLetter(animal.letter, piece.side);
  const text = formatCell(width > 2 && animal.rank < 10 ? `${letter}${animal.rank}` : letter);
  return { text, color: SIDE_COLORS[piece.side], background: style.background, bold: true };
}

function getTerrainStyle({ terrains }: JungleView, terrain: string): Span {
  const symbol = terrains.find(({ name }) => name === terrain)?.symbol ?? '?';
  return TERRAIN_STYLES.get(terrain) ?? { text: symbol, color: 'green' };
}

function buildLegend(view: JungleView): string[] {
  const inPlay = new Set([...view.pieces, ...view.captured].map(({ animal }) => animal));
  const onBoard = new Set(view.squares.map(({ terrain }) => terrain));
  return [
    ...view.animals
      .filter(({ name }) => inPlay.has(name))
      .reverse()
      .map(({ letter, rank, name }) => `${letter}${rank} ${name}`),
    ...view.terrains
      .filter(({ name }) => name !== 'land' && onBoard.has(name))
      .map(({ name }) => `${getTerrainStyle(view, name).text.repeat(2)} ${name}`),
  ];
}

function describeSide({ captured }: JungleView, side: Side, name: string): string[] {
  const lost = captured.filter((piece) => piece.side === side).map(({ animal }) => animal);
  const title = `${name} is ${SIDE_NAMES[side]} (${side === 0 ? 'CAPITALS' : 'small letters'})`;
  return lost.length > 0 ? [title, 'lost:', ...lost] : [title];
}

function appendLegend(board: Span[][], boardWidth: number, legend: readonly string[]): Span[][] {
  return Array.from({ length: Math.max(board.length, legend.length) }, (_, row) => [
    ...(board[row] ?? [createLabel(' '.repeat(boardWidth))]),
    ...(legend[row] ? [createLabel(`   ${legend[row]}`)] : []),
  ]);
}

function wrapItems(items: readonly string[], columns: number): Span[][] {
  const lines: string[] = [];
  for (const item of items) {
    const joined = `${lines.at(-1)}  ${item}`;
    if (lines.length > 0 && joined.length <= columns) lines[lines.length - 1] = joined;
    else lines.push(item.slice(0, columns));
  }
  return lines.map((line) => [createLabel(line)]);
}

function padCell(text: string, width: number): string {
  return (width > 2 ? ` ${text}` : text).padEnd(width);
}

function createLabel(text: string): Span {
  return { text, color: 'gray' };
}
