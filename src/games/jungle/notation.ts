import * as z from 'zod/mini';
import { InvalidOptions } from '../../core/index.ts';
import { getFromSquare, getToSquare } from './kernel/encoding.ts';
import { Position, type Setup } from './kernel/position.ts';
import { STEP_LENGTH, type Tables } from './kernel/tables.ts';
import { type Board, getLetterSide, SIDE_NAMES, type Side, toSideLetter } from './variant/board.ts';
import type { LETTERS } from './variant/data.ts';

type Characters<Text> = Text extends `${infer First}${infer Rest}` ? First | Characters<Rest> : never;
type File = Characters<typeof LETTERS>;

/** The from-square and the to-square: `a3a4`, or `j9j10` on a large board. */
export type JungleAction = `${File}${number}${File}${number}`;

/** The serialized form of `JungleState`. */
export interface JungleSnapshot {
  readonly fen: string;
  readonly lastMove: JungleAction | null;
  /** In order of capture. */
  readonly captured: readonly { readonly animal: string; readonly side: Side }[];
  /** The position after the last capture and the moves since: all that the two draw rules need. */
  readonly sinceCapture: { readonly fen: string; readonly moves: readonly JungleAction[] };
}

const ACTION_PATTERN = /^[a-z][1-9]\d?[a-z][1-9]\d?$/;

export const actionSchema = z.custom<JungleAction>(
  (value) => typeof value === 'string' && ACTION_PATTERN.test(value),
  {
    error: 'a move is two squares, such as a3a4',
  },
);

/** Parses a move from user input, such as `A3-A4` or `a3 x a4`. */
export function parseAction(text: string): JungleAction | undefined {
  const [, from, to] = /^([a-z]\d+)[\s,>x-]*([a-z]\d+)$/.exec(text.trim().toLowerCase()) ?? [];
  return ACTION_PATTERN.test(from + to) ? ((from + to) as JungleAction) : undefined;
}

/** The names of a move's two squares. */
export function splitAction(action: JungleAction): [from: string, to: string] {
  const middle = action[2] > '9' ? 2 : 3;
  return [action.slice(0, middle), action.slice(middle)];
}

export function toAction({ squares }: Board, move: number): JungleAction {
  return (squares[getFromSquare(move)].name + squares[getToSquare(move)].name) as JungleAction;
}

/** Parses the pieces and the side to move. Does not check that the position is legal. */
export function parseFen(tables: Tables, fen: string): Setup {
  const { width, height } = tables.variant.board;
  const [placement, turn = '', ...rest] = fen.trim().split(/\s+/);
  if (!/^[wb]$/i.test(turn) || rest.length > 0) {
    throw new InvalidOptions('A FEN is the ranks, a space, and "w" or "b" for the side to move.');
  }
  const rows = placement.split('/').reverse();
  if (rows.length !== height) {
    throw new InvalidOptions(`The FEN has ${rows.length} ranks, but the board has ${height}.`);
  }
  const pieces = new Array<number | undefined>(tables.size).fill(undefined);
  rows.forEach((row, rank) => {
    let file = 0;
    for (const [token] of row.matchAll(/[1-9]\d*|./gu)) {
      if (/^[1-9]/.test(token)) file += Number(token);
      else if (file++ < width) pieces[rank * width + file - 1] = parsePieceLetter(tables, token);
    }
    if (file !== width) {
      throw new InvalidOptions(
        `Rank ${rank + 1} of the FEN has ${file} squares, but the board has ${width}.`,
      );
    }
  });
  return { pieces, turn: turn.toLowerCase() === 'w' ? 0 : 1 };
}

export function makeFen(position: Position): string {
  const { pieces, variant } = position.tables;
  const { width, height } = variant.board;
  let fen = '';
  for (let rank = height - 1; rank >= 0; rank--) {
    let gap = 0;
    for (let file = 0; file < width; file++) {
      const piece = position.getPiece(rank * width + file);
      if (piece !== undefined)
        fen += `${gap || ''}${toSideLetter(pieces[piece].animal.letter, pieces[piece].side)}`;
      gap = piece === undefined ? gap + 1 : 0;
    }
    fen += `${gap || ''}${rank > 0 ? '/' : ' '}`;
  }
  return fen + 'wb'[position.turn];
}

/** Parses an untrusted FEN. Throws `InvalidOptions` for a position that the rules do not allow. */
export function parseLegalFen(tables: Tables, fen: string): Setup {
  const setup = parseFen(tables, fen);
  const { board, findEntryViolation } = tables.variant;
  for (const square of board.squares) {
    const piece = setup.pieces[square.index];
    if (piece === undefined) continue;
    const { animal, side } = tables.pieces[piece];
    const rule = findEntryViolation({ animal, side, from: square, to: square });
    if (!rule || isSquareReachable(tables, piece, square.index)) continue;
    throw new InvalidOptions(
      `${SIDE_NAMES[side]}'s ${animal.name} cannot stand on ${square.name} (${square.terrain}).`,
    );
  }
  const position = new Position(tables, setup);
  if (position.isInEnemyDen(0) && position.isInEnemyDen(1))
    throw new InvalidOptions('Both dens cannot be taken.');
  return setup;
}

function parsePieceLetter({ variant: { animals } }: Tables, letter: string): number {
  const animal = animals.findIndex(
    (candidate) => toSideLetter(candidate.letter, getLetterSide(letter)) === letter,
  );
  if (animal >= 0) return 2 * animal + getLetterSide(letter);
  const validLetters = animals.map((candidate) => candidate.letter).join('');
  throw new InvalidOptions(`The FEN holds "${letter}", which is no animal. The letters are ${validLetters}.`);
}

/** Checks all steps, because a rule can allow entry to `square` from specific squares only. */
function isSquareReachable({ firstStep, steps, size }: Tables, piece: number, square: number): boolean {
  for (let step = firstStep[piece * size]; step < firstStep[(piece + 1) * size]; step += STEP_LENGTH) {
    if (getToSquare(steps[step]) === square) return true;
  }
  return false;
}
