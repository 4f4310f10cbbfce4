import {
  type Boundary,
  type Cell,
  type Heading,
  isInside,
  NO_CELL,
  type Point,
  STEP_X,
  STEP_Y,
  toCell,
  toPoint,
} from './geometry.ts';
import type { Layout } from './maze.ts';

const MAX_LOOKUP_TABLE_CELLS = 4096;

/** The immutable topology of a match. Matches with equal options share one instance. */
export class Board {
  readonly width: number;
  readonly height: number;
  readonly cellCount: number;
  /** The number of cells that a snake can occupy. */
  readonly openCellCount: number;
  /** Walls and portals. A snake passes through a portal and never occupies it. */
  readonly closedCells: ReadonlySet<Cell>;
  readonly #boundary: Boundary;
  readonly #portalExits = new Map<Cell, Point>();
  /** Lookup table with four entries per cell. Undefined on a large board, to save memory. */
  readonly #neighbours: Int32Array | undefined;

  constructor({ width, height, walls, portals }: Layout, boundary: Boundary) {
    this.width = width;
    this.height = height;
    this.cellCount = width * height;
    this.#boundary = boundary;
    for (const [first, second] of portals)
      this.#portalExits.set(this.toCell(first), second).set(this.toCell(second), first);
    this.closedCells = new Set([...walls.map((wall) => this.toCell(wall)), ...this.#portalExits.keys()]);
    this.openCellCount = this.cellCount - this.closedCells.size;
    if (this.cellCount <= MAX_LOOKUP_TABLE_CELLS) {
      this.#neighbours = new Int32Array(this.cellCount * 4).map((_, index) =>
        this.#computeNeighbour(index >> 2, index & 3),
      );
    }
  }

  toCell(point: Point): Cell {
    return toCell(point, this);
  }

  toPoint(cell: Cell): Point {
    return toPoint(cell, this);
  }

  /** The adjacent cell in the direction `heading`, following the boundary and portals, or `NO_CELL`. */
  getNeighbour(cell: Cell, heading: Heading): Cell {
    return this.#neighbours ? this.#neighbours[cell * 4 + heading] : this.#computeNeighbour(cell, heading);
  }

  #computeNeighbour(start: Cell, heading: Heading): Cell {
    let from = this.toPoint(start);
    // The hop limit ends the loop when a chain of portals leads back to itself.
    for (let hops = 0; hops <= this.#portalExits.size; hops++) {
      const ahead = { x: from.x + STEP_X[heading], y: from.y + STEP_Y[heading] };
      const to = isInside(ahead, this) ? ahead : this.#boundary(ahead, this);
      if (!to || !isInside(to, this)) break;
      const cell = this.toCell(to);
      if (!this.closedCells.has(cell)) return cell;
      const exit = this.#portalExits.get(cell);
      if (!exit) break;
      from = exit;
    }
    return NO_CELL;
  }
}

// A cell's content is one byte: the snake's seat + 1 in the low six bits, then one flag each for closed and food.
export const SNAKE_MASK = 63;
export const CLOSED_FLAG = 64;
export const FOOD_FLAG = 128;

const MAX_INITIALLY_DENSE_CELLS = 4096;
/** The approximate size of a Map entry in bytes. Above one occupied cell in this many, a byte array is smaller. */
const CELLS_PER_ENTRY = 32;
const BLOCK_BITS = 9;
const BLOCK_SIZE = 1 << BLOCK_BITS;
const MAX_SAMPLE_ATTEMPTS = 8;

/**
 * The content of each cell. A large board starts as a sparse Map, and switches to a dense byte array when that is
 * smaller.
 */
export class Occupancy {
  /** The number of empty cells. */
  freeCount: number;
  readonly #cellCount: number;
  #sparse: Map<Cell, number> | undefined;
  #dense: Uint8Array | undefined;
  /** Occupied cells per block of the dense array, so that `findNthFreeCell` can skip whole blocks. */
  #occupiedPerBlock: number[] = [];

  constructor(board: Board) {
    this.#cellCount = board.cellCount;
    this.freeCount = board.cellCount;
    if (board.cellCount <= MAX_INITIALLY_DENSE_CELLS) this.#convertToDense();
    else this.#sparse = new Map();
    for (const cell of board.closedCells) this.add(cell, CLOSED_FLAG);
  }

  at(cell: Cell): number {
    return this.#dense ? this.#dense[cell] : (this.#sparse?.get(cell) ?? 0);
  }

  add(cell: Cell, bits: number): void {
    const previous = this.at(cell);
    this.#write(cell, previous | bits, previous === 0 ? 1 : 0);
  }

  remove(cell: Cell, bits: number): void {
    const previous = this.at(cell);
    const content = previous & ~bits;
    this.#write(cell, content, previous !== 0 && content === 0 ? -1 : 0);
  }

  /**
   * Picks a free cell uniformly. The calls to `draw` depend only on the current position, never on its history, so
   * a restored snapshot replays identically.
   */
  pickFreeCell(draw: (bound: number) => number): Cell {
    if (this.freeCount === 0) return NO_CELL;
    for (let attempt = 0; attempt < MAX_SAMPLE_ATTEMPTS && this.freeCount * 2 >= this.#cellCount; attempt++) {
      const cell = draw(this.#cellCount);
      if (this.at(cell) === 0) return cell;
    }
    return this.findNthFreeCell(draw(this.freeCount));
  }

  /** `rank` is zero-based, in row-major order. */
  findNthFreeCell(rank: number): Cell {
    const dense = this.#dense;
    if (!dense) {
      const occupied = Int32Array.from(this.#sparse?.keys() ?? []).sort();
      return occupied.reduce((cell, other) => (other <= cell ? cell + 1 : cell), rank);
    }
    let remaining = rank;
    let block = 0;
    for (; remaining >= BLOCK_SIZE - this.#occupiedPerBlock[block]; block++)
      remaining -= BLOCK_SIZE - this.#occupiedPerBlock[block];
    for (let cell = block * BLOCK_SIZE; cell < dense.length; cell++) {
      if (dense[cell] === 0 && remaining-- === 0) return cell;
    }
    return NO_CELL;
  }

  #write(cell: Cell, content: number, occupiedDelta: number): void {
    this.freeCount -= occupiedDelta;
    if (this.#dense) {
      this.#dense[cell] = content;
      this.#occupiedPerBlock[cell >> BLOCK_BITS] += occupiedDelta;
    } else if (content === 0) {
      this.#sparse?.delete(cell);
    } else {
      this.#sparse?.set(cell, content);
      if ((this.#cellCount - this.freeCount) * CELLS_PER_ENTRY > this.#cellCount) this.#convertToDense();
    }
  }

  #convertToDense(): void {
    this.#dense = new Uint8Array(this.#cellCount);
    this.#occupiedPerBlock = new Array(Math.ceil(this.#cellCount / BLOCK_SIZE)).fill(0);
    for (const [cell, content] of this.#sparse ?? []) {
      this.#dense[cell] = content;
      this.#occupiedPerBlock[cell >> BLOCK_BITS]++;
    }
    this.#sparse = undefined;
  }
}
