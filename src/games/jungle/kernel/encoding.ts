/*
 * The kernel's integer encodings.
 *
 * A piece is `2 * animal + side`, where `animal` is an index into the variant's animals.
 *
 * A cell is the content of a square as a bit set: EMPTY, or one side bit and one animal bit. A rule about the
 * target square is then a mask of blocking bits, tested with one AND.
 *
 * A move is its from-square in the low bits, then its to-square, then the flags below.
 *
 * V8 constant-folds a module's own constants, but loads and checks an import at every use. Hot modules
 * therefore copy their imports into constants, which makes the search an eighth faster.
 */

export const EMPTY = 1;
export const ANY_PIECE = 2 | 4;

const FIRST_ANIMAL_BIT = 3;
const SQUARE_BITS = 10;
const SQUARE_MASK = (1 << SQUARE_BITS) - 1;

export const NO_MOVE = 0;
/** The move enters the enemy's den. */
export const ENTERS_DEN = 1 << (2 * SQUARE_BITS);
/** If the move takes an animal of equal rank, both leave the board. */
export const EQUALS_BOTH_DIE = ENTERS_DEN << 1;

/**
 * Flags in the low bits of the undo data that `Position.makeMove` returns. `QUIET` is the value for a
 * non-capture.
 */
export const QUIET = 0;
export const CAPTURED = 1;
export const BOTH_DIED = 2;

/** Whether the move with this `undoData` also removed the attacker. */
export function didBothDie(undoData: number): boolean {
  return (undoData & BOTH_DIED) !== 0;
}

export function getSideBit(side: number): number {
  return 2 << side;
}

export function getAnimalBit(animal: number): number {
  return 1 << (FIRST_ANIMAL_BIT + animal);
}

export function encodeCell(piece: number): number {
  return getSideBit(piece & 1) | getAnimalBit(piece >> 1);
}

/** Returns the piece in `cell`, which must not be `EMPTY`. */
export function decodePiece(cell: number): number {
  return ((31 - FIRST_ANIMAL_BIT - Math.clz32(cell)) << 1) | ((cell >> 2) & 1);
}

export function encodeMove(from: number, to: number): number {
  return from | (to << SQUARE_BITS);
}

export function getFromSquare(move: number): number {
  return move & SQUARE_MASK;
}

export function getToSquare(move: number): number {
  return (move >> SQUARE_BITS) & SQUARE_MASK;
}
