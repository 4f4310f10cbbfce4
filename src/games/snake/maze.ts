import { InvalidOptions } from '../../core/index.ts';
import type { Direction, Point, Size } from './geometry.ts';

export interface Start extends Point {
  readonly heading: Direction;
}

export type Portal = readonly [Point, Point];

export interface Layout extends Size {
  readonly walls: readonly Point[];
  readonly portals: readonly Portal[];
  readonly hazards: readonly Point[];
  readonly starts: readonly Start[];
}

export const MAX_MAZE_SIDE = 256;
const MAX_MAZE_TEXT_LENGTH = 300_000;

const ARROWS: Readonly<Record<string, Direction>> = { '^': 'up', v: 'down', '<': 'left', '>': 'right' };
const LEGEND =
  '# is a wall, . is floor, ~ is a hazard, ^ v < > are starts, and two equal digits are a portal';
const WORD = /[^\P{L}xv]\p{L}|\p{L}[^\P{L}xv]/iu;

interface Row {
  readonly line: number;
  readonly symbols: string;
}

/** Normalizes a hand-typed maze into rows of equal length with one symbol per cell. */
export function parseMaze(maze: string | readonly string[]): string[] {
  const text = typeof maze === 'string' ? maze : maze.join('\n');
  if (text.length > MAX_MAZE_TEXT_LENGTH) throw createSizeError();
  const rows = splitRows(text);
  if (rows.length === 0) throw new InvalidOptions(`The maze has no rows: ${LEGEND}.`);
  const width = rows[0].symbols.length;
  if (width > MAX_MAZE_SIDE || rows.length > MAX_MAZE_SIDE) throw createSizeError();
  for (const { line, symbols } of rows) {
    const invalidSymbol = /[^#.~^v<>0-9]/u.exec(symbols);
    if (invalidSymbol)
      throw new InvalidOptions(`Line ${line} of the maze has "${invalidSymbol[0]}", but ${LEGEND}.`);
    if (symbols.length !== width) {
      throw new InvalidOptions(
        `Line ${line} of the maze has ${symbols.length} cells, but line ${rows[0].line} has ${width}.`,
      );
    }
  }
  return rows.map(({ symbols }) => symbols);
}

/** `rows` must be the output of `parseMaze`. */
export function buildMazeLayout(rows: readonly string[]): Layout {
  const walls: Point[] = [];
  const hazards: Point[] = [];
  const starts: Start[] = [];
  const portalEnds = new Map<string, Point[]>();
  rows.forEach((row, y) => {
    [...row].forEach((symbol, x) => {
      if (symbol === '#') walls.push({ x, y });
      else if (symbol === '~') hazards.push({ x, y });
      else if (symbol in ARROWS) starts.push({ x, y, heading: ARROWS[symbol] });
      else if (symbol !== '.')
        (portalEnds.get(symbol) ?? portalEnds.set(symbol, []).get(symbol))?.push({ x, y });
    });
  });
  const portals = [...portalEnds].map(([digit, points]): Portal => {
    if (points.length === 2) return [points[0], points[1]];
    throw new InvalidOptions(
      `A portal has two ends, but the maze shows ${points.length} for portal ${digit}.`,
    );
  });
  return { width: rows[0].length, height: rows.length, walls, portals, hazards, starts };
}

function splitRows(text: string): Row[] {
  const lines = text.replace(/^\uFEFF/, '').split(/\r\n|\r|\n/);
  const first = lines.findIndex((line) => line.trim() !== '' && !isTitle(line));
  if (first < 0) return [];
  const rows = lines
    .map((line, index) => ({ line: index + 1, symbols: line.trimEnd().toLowerCase().replace(/[x█]/g, '#') }))
    .slice(first, lines.findLastIndex((line) => line.trim() !== '') + 1);
  return rows.some(({ symbols }) => symbols.includes('.'))
    ? removeSeparators(rows)
    : convertSpacesToFloor(rows);
}

/**
 * A title line contains a word. A maze row with a typo may too, but it also contains a run of wall or floor
 * symbols.
 */
function isTitle(line: string): boolean {
  return WORD.test(line) && !/[#.~]{2}/.test(line.trim().replace(/^#+ /, ''));
}

function removeSeparators(rows: readonly Row[]): Row[] {
  return rows
    .map(({ line, symbols }) => ({ line, symbols: symbols.replace(/[\s,;|"]/g, '') }))
    .filter(({ symbols }) => symbols !== '');
}

/** Pads short rows with floor, because editors trim trailing spaces. */
function convertSpacesToFloor(rows: readonly Row[]): Row[] {
  const width = rows.reduce((maxWidth, { symbols }) => Math.max(maxWidth, symbols.length), 0);
  if (width > MAX_MAZE_SIDE || rows.length > MAX_MAZE_SIDE) throw createSizeError();
  return rows.map(({ line, symbols }) => ({ line, symbols: symbols.padEnd(width).replace(/[ \xa0]/g, '.') }));
}

function createSizeError(): InvalidOptions {
  return new InvalidOptions(`A maze is at most ${MAX_MAZE_SIDE} by ${MAX_MAZE_SIDE} cells.`);
}
