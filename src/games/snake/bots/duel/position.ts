import type { Seat } from '../../../../core/index.ts';
import type { Heading, Size } from '../../geometry.ts';
import { FULL_HEALTH, type SnakeState } from '../../state.ts';
import {
  BITBOARD_WORDS,
  createBitboard,
  GRID_SIDE,
  getBitMask,
  getWordIndex,
  NEIGHBOURS,
  type Square,
  toSquare,
} from './bitboard.ts';

/** `OWN` for the searching snake, or `OPPONENT`. */
export type Side = number;
export const OWN = 0;
export const OPPONENT = 1;

export const MAX_PLIES = 64;

// Offsets within a frame. A frame is one position: two bitboards, three integers per side, and a hash of the moves.
/** The squares that a head can enter in the next tick, including tails that are about to move. */
export const FREE = 0;
export const FOOD = FREE + BITBOARD_WORDS;
export const LENGTH = FOOD + BITBOARD_WORDS;
export const HEALTH = LENGTH + 2;
/** The index of the snake's tail in its trail. */
export const TAIL = HEALTH + 2;
export const HASH = TAIL + 2;
const FRAME_SIZE = HASH + 1;

/**
 * The index of the root position's head in a trail. The body is at lower indexes, and searched moves at higher
 * ones.
 */
const ROOT_INDEX = GRID_SIDE * GRID_SIDE;
/** A shorter snake can reverse or swap cells with another head, which this model does not handle. */
export const MIN_SNAKE_LENGTH = 3;
const MIDDLE_MARGIN = 3;

/** A duel position that applies and undoes ticks. It simplifies the rules for speed: no food spawns. */
export class Position {
  /** The number of ticks applied. */
  time = 0;
  /** The offset of the current frame in `frames`. */
  frameOffset = 0;
  readonly frames = new Int32Array((MAX_PLIES + 1) * FRAME_SIZE);
  /** The squares that each head has visited, with the two sides interleaved. */
  readonly trails = new Uint8Array((ROOT_INDEX + MAX_PLIES + 1) * 2);
  /** Bitboards of the edge squares, and of the squares at least `MIDDLE_MARGIN` from every edge. */
  readonly edge: Int32Array;
  readonly middle: Int32Array;
  /** By square: the horizontal plus the vertical distance to the nearest edges. */
  readonly edgeDistances = new Uint8Array(GRID_SIDE * GRID_SIDE);
  readonly #board: Int32Array;

  constructor({ width, height }: Size) {
    const getMargins = (x: number, y: number): number[] => [
      Math.min(x, width - 1 - x),
      Math.min(y, height - 1 - y),
    ];
    this.#board = createBitboard((x, y) => x < width && y < height);
    this.edge = createBitboard((x, y) => Math.min(...getMargins(x, y)) === 0);
    this.middle = createBitboard((x, y) => Math.min(...getMargins(x, y)) >= MIDDLE_MARGIN);
    for (let square = 0; square < GRID_SIDE * GRID_SIDE; square++) {
      const [marginX, marginY] = getMargins(square % GRID_SIDE, Math.floor(square / GRID_SIDE));
      this.edgeDistances[square] = marginX + marginY;
    }
  }

  loadState({ living, food, config: { board } }: SnakeState, seat: Seat): this {
    const { frames, trails } = this;
    this.time = 0;
    this.frameOffset = 0;
    frames.fill(0, 0, FRAME_SIZE).set(this.#board, FREE);
    for (const snake of living) {
      const side = snake.seat === seat ? OWN : OPPONENT;
      for (let index = 0; index < snake.body.size; index++) {
        const square = toSquare(snake.body.at(index), board);
        trails[(ROOT_INDEX - index) * 2 + side] = square;
        frames[FREE + getWordIndex(square)] &= ~getBitMask(square);
      }
      frames[LENGTH + side] = snake.length;
      frames[HEALTH + side] = snake.health;
      frames[TAIL + side] = ROOT_INDEX + 1 - snake.body.size;
      this.#vacateTail(side);
    }
    for (const { cell } of food)
      frames[FOOD + getWordIndex(toSquare(cell, board))] |= getBitMask(toSquare(cell, board));
    return this;
  }

  /** The index of the heads in their trails. */
  get headIndex(): number {
    return ROOT_INDEX + this.time;
  }

  getHead(side: Side): Square {
    return this.trails[(ROOT_INDEX + this.time) * 2 + side];
  }

  getTail(side: Side): Square {
    return this.trails[this.frames[this.frameOffset + TAIL + side] * 2 + side];
  }

  /** The searching snake's length minus the opponent's. */
  get lengthLead(): number {
    return this.frames[this.frameOffset + LENGTH + OWN] - this.frames[this.frameOffset + LENGTH + OPPONENT];
  }

  /** A bit mask of the headings on which `side` neither collides nor starves. */
  getExits(side: Side): number {
    const { frames, frameOffset } = this;
    const set = frameOffset + (frames[frameOffset + HEALTH + side] > 1 ? FREE : FOOD);
    const links = this.getHead(side) * 4;
    let exits = 0;
    for (let heading = 0; heading < 4; heading++) {
      const square = NEIGHBOURS[links + heading];
      exits |= ((frames[set + getWordIndex(square)] >>> (square >> 1)) & 1) << heading;
    }
    return exits;
  }

  getNextSquare(side: Side, heading: Heading): Square {
    return NEIGHBOURS[this.getHead(side) * 4 + heading];
  }

  /** The bit of the heading that leads `side` to `square`, or 0. */
  getHeadingMask(side: Side, square: Square): number {
    const links = this.getHead(side) * 4;
    for (let heading = 0; heading < 4; heading++)
      if (NEIGHBOURS[links + heading] === square) return 1 << heading;
    return 0;
  }

  /** `own` and `opponent` must be different squares, each reached by a heading in `getExits`. */
  applyTick(own: Square, opponent: Square): void {
    const { frames, frameOffset } = this;
    for (let index = frameOffset; index < frameOffset + HASH; index++)
      frames[index + FRAME_SIZE] = frames[index];
    const mixed = Math.imul(frames[frameOffset + HASH] ^ ((own << 7) | opponent), 0x9e3779b1);
    frames[frameOffset + FRAME_SIZE + HASH] = mixed ^ (mixed >>> 15);
    this.frameOffset += FRAME_SIZE;
    this.time++;
    this.#moveHead(OWN, own);
    this.#moveHead(OPPONENT, opponent);
  }

  undoTick(): void {
    this.frameOffset -= FRAME_SIZE;
    this.time--;
  }

  #moveHead(side: Side, square: Square): void {
    const { frames, frameOffset } = this;
    const word = frameOffset + getWordIndex(square);
    const bit = getBitMask(square);
    this.trails[this.headIndex * 2 + side] = square;
    frames[word + FREE] &= ~bit;
    if (frames[word + FOOD] & bit) {
      frames[word + FOOD] &= ~bit;
      frames[frameOffset + LENGTH + side]++;
      frames[frameOffset + HEALTH + side] = FULL_HEALTH;
    } else {
      frames[frameOffset + HEALTH + side]--;
    }
    this.#vacateTail(side);
  }

  #vacateTail(side: Side): void {
    const { frames, frameOffset } = this;
    const tailIndex = frames[frameOffset + TAIL + side];
    if (this.headIndex - tailIndex + 1 < frames[frameOffset + LENGTH + side]) return;
    const square = this.trails[tailIndex * 2 + side];
    frames[frameOffset + FREE + getWordIndex(square)] |= getBitMask(square);
    frames[frameOffset + TAIL + side] = tailIndex + 1;
  }
}
