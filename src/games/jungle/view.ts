import { createReader } from './kernel/position.ts';
import { type JungleSnapshot, splitAction } from './notation.ts';
import type { JungleState } from './state.ts';
import type { Animal } from './variant/animals.ts';
import { SIDES, type Side, type Square, type Terrain } from './variant/board.ts';
import { describeMovement, isTrapped } from './variant/standard-rules.ts';
import type { Variant } from './variant/variant.ts';

/** The data needed to render any variant. */
export interface JungleView {
  readonly width: number;
  readonly height: number;
  /** From a1, rank by rank. White starts at rank 0. */
  readonly squares: readonly Square[];
  /** `land`, `water`, `trap`, `den`, and a variant's own. */
  readonly terrains: readonly Terrain[];
  /** Weakest first. */
  readonly animals: readonly AnimalView[];
  readonly pieces: readonly PieceView[];
  readonly captured: JungleSnapshot['captured'];
  readonly lastMove: { readonly from: string; readonly to: string } | null;
  readonly turn: Side;
  readonly fen: string;
  /** Plies since the last capture, which count toward the move limit. */
  readonly quietPlies: number;
  /** The number of appearances of this position, including the current one. */
  readonly appearances: number;
}

export interface AnimalView extends Animal {
  /** A short description of the animal's abilities, for players. */
  readonly description: string;
}

export interface PieceView {
  /** The names of its square and its animal. */
  readonly square: string;
  readonly animal: string;
  readonly side: Side;
  readonly trapped: boolean;
}

export function buildView(state: JungleState): JungleView {
  const { variant } = state.position.tables;
  const { width, height, squares, terrains } = variant.board;
  const { fen, captured, lastMove } = state.toSnapshot();
  const [from, to] = lastMove ? splitAction(lastMove) : [];
  return {
    width,
    height,
    squares,
    terrains,
    animals: variant.animals.map((animal) => ({
      ...animal,
      description: animal.description ?? describeAnimal(animal, variant),
    })),
    pieces: SIDES.flatMap(createReader(state.position).pieces).map(({ square, animal, side }) => ({
      square: square.name,
      animal: animal.name,
      side,
      trapped: isTrapped(variant.flags, side, square),
    })),
    captured,
    lastMove: from && to ? { from, to } : null,
    turn: state.turn,
    fen,
    quietPlies: state.quietPlies,
    appearances: state.appearances,
  };
}

function describeAnimal(animal: Animal, { flags, animals }: Variant): string {
  const { name, swims, jumps } = animal;
  const hasAnimal = (other: string): boolean => animals.some((candidate) => candidate.name === other);
  const direction = jumps.horizontal ? ' sideways' : ' up and down the board';
  return [
    `Moves ${describeMovement(animal) ?? 'in a way of its own'}.`,
    swims && 'Swims.',
    (jumps.horizontal || jumps.vertical) &&
      `Jumps over the water${jumps.horizontal && jumps.vertical ? '' : direction}.`,
    name === 'rat' && hasAnimal('elephant') && 'Takes the elephant.',
    name === 'elephant' && hasAnimal('rat') && !flags.elephantTakesRat && 'Is afraid of the rat.',
  ]
    .filter(Boolean)
    .join(' ');
}
