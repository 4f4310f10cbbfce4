import { type Board, FACES, getPossibleThrows, type Throw } from './board.ts';
import type { Link } from './jumps.ts';
import type { Block, Leg } from './types.ts';

/** The state of a piece during its turn. */
export interface Piece {
  readonly cell: number;
  readonly turnStart: number;
  /** Sixes so far in this turn. Counted only where the third one matters. */
  readonly sixes: number;
}

export interface Move extends Piece {
  readonly blocked: Block | null;
  /** True if the same seat throws again. */
  readonly again: boolean;
}

export const MAX_SIXES = 3;

/** Applies one throw to one piece. Play, reachability and analysis all use this function. */
export function movePiece(board: Board, piece: Piece, { sum, enters }: Throw, path?: Leg[]): Move {
  const { cells, start, overshoot, six } = board.options;
  const { cell, turnStart } = piece;
  const isSix = sum === FACES && six !== 'none';
  const sixes = isSix && six !== 'again' ? piece.sixes + 1 : 0;
  let blocked: Block | null = null;
  let to = cell;
  if (sixes === MAX_SIXES) {
    blocked = 'third-six';
    to = six === 'three-cancel' ? turnStart : start;
    if (to !== cell) path?.push({ kind: 'return', from: cell, to });
  } else if (cell === 0 && !enters) {
    blocked = 'entry';
  } else if (cell + sum > cells && overshoot === 'stay') {
    blocked = 'overshoot';
  } else {
    to = followJumps(board, advancePiece(board, cell, sum, path), path);
  }
  const again = isSix && sixes < MAX_SIXES && to !== cells;
  return { cell: to, turnStart, sixes: again ? sixes : 0, blocked, again };
}

export function createPiece(cell: number): Piece {
  return { cell, turnStart: cell, sixes: 0 };
}

/**
 * Calls `visit` for each sequence of throws that ends in a state determined by the cell alone: the end of the
 * turn or, with `again` set, an extra throw with no pending count of sixes.
 */
export function forEachOutcome(
  board: Board,
  piece: Piece,
  visit: (cell: number, probability: number, again: boolean) => void,
  probability = 1,
): void {
  for (const possible of getPossibleThrows(board, piece.cell)) {
    const moved = movePiece(board, piece, possible);
    if (moved.sixes > 0) forEachOutcome(board, moved, visit, probability * possible.probability);
    else visit(moved.cell, probability * possible.probability, moved.again);
  }
}

function advancePiece(
  { options: { cells, overshoot } }: Board,
  from: number,
  sum: number,
  path?: Leg[],
): number {
  const target = from + sum;
  path?.push({ kind: 'walk', from, to: Math.min(target, cells) });
  if (target <= cells) return target;
  if (overshoot === 'pass') return cells;
  path?.push({ kind: 'bounce', from: cells, to: 2 * cells - target });
  return 2 * cells - target;
}

function followJumps({ links }: Board, cell: number, path?: Leg[]): number {
  const first = links.get(cell);
  if (!first) return cell;
  let from = cell;
  for (let link: Link | undefined = first; path && link; link = link.next) {
    path.push({ kind: link.jump.kind, from, to: link.to });
    from = link.to;
  }
  return first.end;
}
