import { GridplayError, type Random, scripted } from '../../core/index.ts';
import { jumpsOf } from './jump-list.ts';
import { type Link, linkJumps } from './jumps.ts';
import type { LaddersOptions } from './types.ts';

/** Options compiled for play. Memory use is proportional to the number of jumps, not of cells. */
export interface Board {
  readonly options: LaddersOptions;
  readonly links: ReadonlyMap<number, Link>;
  readonly throws: readonly PossibleThrow[];
  /** The throws from cell 0, where the faces matter as well as their sum. */
  readonly entryThrows: readonly PossibleThrow[];
}

export function compileBoard(options: LaddersOptions): Board {
  const links = linkJumps(jumpsOf(options), options.cells, options.chain);
  const throws = listPossibleThrows(options.dice, null);
  return {
    options,
    links,
    throws,
    entryThrows: options.enterOn ? listPossibleThrows(options.dice, options.enterOn) : throws,
  };
}

export function getPossibleThrows(board: Board, cell: number): readonly PossibleThrow[] {
  return cell === 0 ? board.entryThrows : board.throws;
}

export const FACES = 6;

/** The properties of a throw that the rules read. */
export interface Throw {
  readonly sum: number;
  /** Whether it lets a piece leave cell 0. */
  readonly enters: boolean;
}

interface PossibleThrow extends Throw {
  readonly probability: number;
}

/** Returns a `random` that produces `faces` in order. A throw consumes one face per die. */
export function fixedDice(faces: readonly number[]): Random {
  for (const face of faces) {
    if (Number.isInteger(face) && face >= 1 && face <= FACES) continue;
    throw new GridplayError('bad-face', `A die shows a whole number from 1 to ${FACES}, not ${face}.`);
  }
  return scripted(faces.map((face) => face - 1));
}

export function toThrow(faces: readonly number[], enterOn: LaddersOptions['enterOn']): Throw {
  let sum = 0;
  for (const face of faces) sum += face;
  return { sum, enters: enterOn === null || faces.some((face) => enterOn.includes(face)) };
}

/** Returns every throw that the rules distinguish, by ascending sum. */
function listPossibleThrows(dice: number, enterOn: LaddersOptions['enterOn']): PossibleThrow[] {
  let throws = [{ sum: 0, enters: false, probability: 1 }];
  for (let die = 0; die < dice; die++) {
    const merged = new Map<number, (typeof throws)[number]>();
    for (const before of throws) {
      for (let face = 1; face <= FACES; face++) {
        const sum = before.sum + face;
        const enters = before.enters || toThrow([face], enterOn).enters;
        const key = 2 * sum + Number(enters);
        const probability = (merged.get(key)?.probability ?? 0) + before.probability / FACES;
        merged.set(key, { sum, enters, probability });
      }
    }
    throws = [...merged.values()];
  }
  return throws.sort((a, b) => a.sum - b.sum);
}
