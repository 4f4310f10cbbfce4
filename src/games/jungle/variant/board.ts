import { InvalidOptions } from '../../../core/index.ts';
import { LETTERS, MAX_SIDE_LENGTH, type TerrainData, type VariantData } from './data.ts';

/** 0 is White, who starts at the bottom, and 1 is Black. A side is also its seat. */
export type Side = 0 | 1;
export const SIDES: readonly Side[] = [0, 1];
export const SIDE_NAMES = ['White', 'Black'] as const;

export interface Terrain extends TerrainData {
  readonly name: string;
}

export interface Square {
  /** `rank * width + file`. */
  readonly index: number;
  /** Such as `a1`. */
  readonly name: string;
  /** Both count from 0, at a1. */
  readonly file: number;
  readonly rank: number;
  readonly terrain: string;
  /** The side that owns this den, trap or other owned terrain. */
  readonly owner: Side | null;
}

export interface Board {
  readonly width: number;
  readonly height: number;
  readonly terrains: readonly Terrain[];
  readonly squares: readonly Square[];
  /** Undefined off the board. */
  at(file: number, rank: number): Square | undefined;
  named(name: string): Square | undefined;
}

const STANDARD_LAYOUT = `
  . . t d t . .
  . . . t . . .
  . . . . . . .
  . ~ ~ . ~ ~ .
  . ~ ~ . ~ ~ .
  . ~ ~ . ~ ~ .
  . . . . . . .
  . . . T . . .
  . . T D T . .`;

const STANDARD_TERRAINS: readonly Terrain[] = [
  { name: 'land', symbol: '.' },
  { name: 'water', symbol: '~', description: 'Only swimmers may enter.' },
  { name: 'trap', symbol: 't', owned: true, description: 'Any animal may take an enemy that stands here.' },
  { name: 'den', symbol: 'd', owned: true, description: 'Enter the other side’s den to win.' },
];

export function buildBoard({ board: layout = STANDARD_LAYOUT, terrains: added = {} }: VariantData): Board {
  const terrains = [
    ...STANDARD_TERRAINS,
    ...Object.entries(added).map(([name, terrain]) => ({ name, ...terrain })),
  ];
  const bySymbol = indexTerrains(terrains);
  const rows = parseRows(layout).reverse();
  const width = rows[0].length;
  const squares = rows.flatMap((row, rank) =>
    row.map((symbol, file): Square => {
      const name = `${LETTERS[file]}${rank + 1}`;
      const terrain = bySymbol.get(symbol.toLowerCase());
      if (!terrain) {
        const validSymbols = terrains.map((each) => `${each.symbol} ${each.name}`).join(', ');
        throw new InvalidOptions(
          `The board has "${symbol}" on ${name}, which is no terrain (${validSymbols}).`,
        );
      }
      const owner = terrain.owned ? getLetterSide(symbol) : null;
      return Object.freeze({ index: rank * width + file, name, file, rank, terrain: terrain.name, owner });
    }),
  );
  const byName = new Map(squares.map((square) => [square.name, square]));
  return {
    width,
    height: rows.length,
    terrains,
    squares,
    at: (file, rank) => (file >= 0 && file < width && rank >= 0 ? squares[rank * width + file] : undefined),
    named: (name) => byName.get(name),
  };
}

export function getOpponent(side: Side): Side {
  return (side ^ 1) as Side;
}

export function getLetterSide(letter: string): Side {
  return letter === letter.toUpperCase() ? 0 : 1;
}

export function toSideLetter(letter: string, side: Side): string {
  return side === 0 ? letter.toUpperCase() : letter.toLowerCase();
}

/** Whether `side` wins by entering `square`. */
export function isGoal(square: Square, side: Side): boolean {
  return square.terrain === 'den' && square.owner !== side;
}

function indexTerrains(terrains: readonly Terrain[]): Map<string, Terrain> {
  const bySymbol = new Map<string, Terrain>();
  for (const terrain of terrains) {
    const { name, owned } = terrain;
    const symbol = terrain.symbol.toLowerCase();
    if (terrains.find((other) => other.name === name) !== terrain) {
      throw new InvalidOptions(`There is a terrain called ${name} already.`);
    }
    const duplicate = bySymbol.get(symbol);
    if (duplicate)
      throw new InvalidOptions(`The terrains ${duplicate.name} and ${name} share the symbol "${symbol}".`);
    if (owned && !LETTERS.includes(symbol)) {
      throw new InvalidOptions(`The terrain ${name} is owned, so its symbol must be a letter.`);
    }
    bySymbol.set(symbol, terrain);
  }
  return bySymbol;
}

function parseRows(layout: string | readonly string[]): string[][] {
  const rows = (typeof layout === 'string' ? layout.split(/[\r\n]/) : layout)
    .map((line) => [...line.replace(/\s/g, '')])
    .filter((row) => row.length > 0);
  const width = rows[0]?.length ?? 0;
  const unevenIndex = rows.findIndex((row) => row.length !== width);
  if (unevenIndex >= 0) {
    throw new InvalidOptions(
      `Row ${unevenIndex + 1} of the board has ${rows[unevenIndex].length} squares, but the first has ${width}.`,
    );
  }
  if (width === 0 || width > MAX_SIDE_LENGTH || rows.length > MAX_SIDE_LENGTH) {
    throw new InvalidOptions(
      `A board has 1 to ${MAX_SIDE_LENGTH} files and ranks. This one is ${width}×${rows.length}.`,
    );
  }
  return rows;
}
