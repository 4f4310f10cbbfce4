import { createDraw, InvalidOptions, seeded } from '../../../core/index.ts';
import type { Piece } from '../variant/animals.ts';
import { getOpponent, isGoal, SIDES, type Square } from '../variant/board.ts';
import type { Departure, Entry, Route } from '../variant/rule.ts';
import { isTrapped } from '../variant/standard-rules.ts';
import type { Variant } from '../variant/variant.ts';
import { ANY_PIECE, ENTERS_DEN, EQUALS_BOTH_DIE, encodeMove, getAnimalBit, getSideBit } from './encoding.ts';

/** A variant, compiled. A piece on a square has the row `piece * size + square`. */
export interface Tables {
  readonly variant: Variant;
  /** The number of squares. */
  readonly size: number;
  readonly pieces: readonly Piece[];
  /** A row's steps run from `firstStep[row]` up to `firstStep[row + 1]`. */
  readonly firstStep: Int32Array;
  /**
   * Three values per step: the move, the mask of cell bits that block its target, and its index in `paths` or
   * 0.
   */
  readonly steps: Int32Array;
  /**
   * For each route of a step: the mask of blocking cell bits, a square count, and the squares. A 0 ends the
   * list.
   */
  readonly paths: Int32Array;
  /** By piece: its maximum move count from any square. */
  readonly maxMoves: readonly number[];
  /** By row: the two halves of the Zobrist keys. */
  readonly lowKeys: Int32Array;
  readonly highKeys: Int32Array;
}

export const STEP_LENGTH = 3;
/** With the 32 low bits, a whole key fits a JavaScript number exactly. */
export const HIGH_KEY_BITS = 21;

/** The unit of compile cost is one square on a route. Checking one capture takes about this many units. */
const COST_PER_RULE_CHECK = 4;
const ALL_BLOCKED = -1;

/** Throws `InvalidOptions` as soon as the compile cost exceeds `maxCost`. */
export function compileTables(variant: Variant, maxCost: number): Tables {
  const { board, animals } = variant;
  const pieces = animals.flatMap((animal) => SIDES.map((side) => ({ animal, side })));
  const writer = new StepWriter(variant, maxCost);
  const firstStep = [0];
  const maxMoves = pieces.map((piece) => {
    let maxCount = 0;
    for (const from of board.squares) {
      maxCount = Math.max(maxCount, writer.addRow({ animal: piece.animal, side: piece.side, from, board }));
      firstStep.push(writer.steps.length);
    }
    return maxCount;
  });
  const draw = createDraw(seeded('position keys'));
  const createKeys = (bits: number): Int32Array =>
    new Int32Array(firstStep.length).map(() => draw(2 ** bits));
  return {
    variant,
    size: board.squares.length,
    pieces,
    firstStep: new Int32Array(firstStep),
    steps: new Int32Array(writer.steps),
    paths: new Int32Array(writer.paths),
    maxMoves,
    lowKeys: createKeys(32),
    highKeys: createKeys(HIGH_KEY_BITS),
  };
}

export function listRouteSquares({ through = [], over = [] }: Route): Square[] {
  return [...through, ...over];
}

class StepWriter {
  readonly steps: number[] = [];
  readonly paths: number[] = [0];
  readonly #variant: Variant;
  /** By square: an equivalence class. The rules cannot distinguish squares of one class. */
  readonly #squareClasses: readonly number[];
  readonly #maskCache = new Map<number, number>();
  #piece: Piece | undefined;
  #remainingCost: number;

  constructor(variant: Variant, maxCost: number) {
    const { squares, terrains } = variant.board;
    this.#variant = variant;
    this.#remainingCost = maxCost;
    this.#squareClasses = squares.map(({ index, terrain, owner }) =>
      variant.dependsOnTerrainOnly
        ? 3 * terrains.findIndex(({ name }) => name === terrain) + (owner ?? 2)
        : index,
    );
  }

  /** Returns the number of steps written. */
  addRow(departure: Departure): number {
    const { animal, side, from } = departure;
    if (this.#piece?.animal !== animal || this.#piece.side !== side) this.#maskCache.clear();
    this.#piece = departure;
    const routesByTarget = new Map<Square, Route[]>();
    for (const route of this.#variant.listRoutes(departure)) {
      const { to, through = [], over = [] } = route;
      this.#chargeCost(1 + through.length + over.length);
      const isOpen = (square: Square): boolean =>
        this.#getBlockedMask({ animal, side, from, to: square }) !== ALL_BLOCKED;
      if (!to || to === from || !isOpen(to) || !through.every(isOpen)) continue;
      routesByTarget.set(to, [...(routesByTarget.get(to) ?? []), route]);
    }
    for (const [to, routes] of routesByTarget) {
      const entry = { animal, side, from, to };
      this.steps.push(this.#buildMove(entry), this.#getBlockedMask(entry), this.#addPath(entry, routes));
    }
    return routesByTarget.size;
  }

  #buildMove({ side, from, to }: Entry): number {
    const { flags } = this.#variant;
    const bothDie = flags.equalRanksBothDie && !isTrapped(flags, getOpponent(side), to);
    return (
      encodeMove(from.index, to.index) | (isGoal(to, side) ? ENTERS_DEN : 0) | (bothDie ? EQUALS_BOTH_DIE : 0)
    );
  }

  #getBlockedMask(entry: Entry): number {
    const key = encodeMove(this.#squareClasses[entry.from.index], this.#squareClasses[entry.to.index]);
    let blockedMask = this.#maskCache.get(key);
    if (blockedMask === undefined) {
      blockedMask = this.#computeBlockedMask(entry);
      this.#maskCache.set(key, blockedMask);
    }
    return blockedMask;
  }

  #computeBlockedMask(entry: Entry): number {
    const { animals, findEntryViolation, findCaptureViolation } = this.#variant;
    const { animal, side, from, to } = entry;
    this.#chargeCost(COST_PER_RULE_CHECK * animals.length);
    if (findEntryViolation(entry)) return ALL_BLOCKED;
    return animals.reduce(
      (blockedMask, victim, index) =>
        findCaptureViolation({ animal, side, from, to, victim })
          ? blockedMask | getAnimalBit(index)
          : blockedMask,
      getSideBit(side),
    );
  }

  #addPath({ side }: Entry, routes: readonly Route[]): number {
    const paths = routes.map(listRouteSquares);
    if (paths.some((path) => path.length === 0)) return 0;
    const start = this.paths.length;
    paths.forEach((path, index) => {
      const blockers = routes[index].passesFriends ? getSideBit(getOpponent(side)) : ANY_PIECE;
      this.paths.push(blockers, path.length, ...path.map((square) => square.index));
    });
    this.paths.push(0);
    return start;
  }

  #chargeCost(cost: number): void {
    this.#remainingCost -= cost;
    if (this.#remainingCost >= 0) return;
    throw new InvalidOptions(
      'This variant has too many possible moves. Use a smaller board, fewer animals or shorter ranges, or defineVariant.',
    );
  }
}
