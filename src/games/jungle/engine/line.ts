import * as encoding from '../kernel/encoding.ts';
import { getHighHalf, getLowHalf, getTurnRow, type Position } from '../kernel/position.ts';
import type { DrawRules } from '../options.ts';
import { type JungleState, REPETITION_LIMIT } from '../state.ts';
import { type Evaluation, SideSummary } from './evaluation.ts';
import * as history from './history.ts';
import type { Patterns } from './learned/patterns.ts';
import { MAX_PLIES } from './score.ts';

// Module-local copies of imports are faster in V8. See kernel/encoding.ts.
const { didBothDie, EMPTY, getFromSquare, getToSquare } = encoding;
const { getContinuationOffset, getStepIndex } = history;

const VISITS_MASK = 1023;

export const NEW_POSITION = 0;
/**
 * The position occurred earlier in the line. It scores as a draw: a side with a better option would not repeat.
 */
export const CYCLE = 1;
/** The position has occurred `REPETITION_LIMIT` times, so the repetition rule applies. */
export const REPEATED = 2;

/** The search's data for one ply. Frames are preallocated and reused. */
export class Frame {
  /** The halves of the position's key. */
  low = 0;
  high = 0;
  quietPlies = 0;
  /** The number of previous plies to check for a repetition. */
  reversiblePlies = 0;
  /** For the side to move. */
  matchups = 0;
  /** The packed sum of the learned weights. */
  patternSum = 0;
  /** The continuation history offset of the previous move. See history.ts. */
  continuationOffset = 0;
  /** The summary of the side that just moved. */
  readonly mover = new SideSummary();
  /** The summary of the side to move: the previous frame's `mover`, or `ownAfterCapture` after a capture. */
  own = this.mover;
  readonly ownAfterCapture = new SideSummary();
  /** Plies from the root, and negative before it. */
  readonly ply: number;
  readonly previous: Frame;
  next: Frame = this;

  constructor(ply: number, previous: Frame | undefined) {
    this.ply = ply;
    this.previous = previous ?? this;
    if (previous) previous.next = this;
  }
}

/** The stack of positions from the last capture, through the root, to the current search node. */
export class Line {
  readonly position: Position;
  readonly drawRules: DrawRules;
  current: Frame;
  readonly #evaluation: Evaluation;
  readonly #patterns: Patterns | undefined;
  /** Counts the positions in the line by the low bits of their key. A count of 1 rules out a repetition. */
  readonly #visits = new Uint16Array(VISITS_MASK + 1);
  readonly #avoidsRepetition: boolean;
  readonly #turnLow: number;
  readonly #turnHigh: number;

  constructor(
    position: Position,
    { keys, drawRules }: JungleState,
    evaluation: Evaluation,
    patterns: Patterns | undefined,
    avoidsRepetition: boolean,
  ) {
    const { tables } = position;
    this.position = position;
    this.drawRules = drawRules;
    this.#evaluation = evaluation;
    this.#patterns = patterns;
    this.#avoidsRepetition = avoidsRepetition;
    this.#turnLow = tables.lowKeys[getTurnRow(tables)];
    this.#turnHigh = tables.highKeys[getTurnRow(tables)];
    const rootIndex = keys.length - 1;
    const frames: Frame[] = [];
    for (let ply = 0 - rootIndex; ply <= MAX_PLIES + 1; ply++) frames.push(new Frame(ply, frames.at(-1)));
    keys.forEach((key, index) => {
      frames[index].low = getLowHalf(key);
      frames[index].high = getHighHalf(key) | 0;
      this.#visits[getLowHalf(key) & VISITS_MASK]++;
    });
    const root = frames[rootIndex];
    // An external match runner can continue past the move limit. The count then restarts.
    root.quietPlies = rootIndex % drawRules.moveLimit;
    root.reversiblePlies = rootIndex;
    evaluation.summarizeSide(position, position.turn ^ 1, root.mover);
    this.#updateMaterial(root);
    root.patternSum = patterns?.computeSum(position) ?? 0;
    this.current = root;
  }

  makeMove(move: number): number {
    const { position } = this;
    const { lowKeys, highKeys } = position.tables;
    const from = getFromSquare(move);
    const to = getToSquare(move);
    const fromRow = position.getRow(from);
    const toRow = fromRow + to - from;
    const frame = this.#pushFrame();
    frame.low ^= lowKeys[fromRow] ^ lowKeys[toRow];
    frame.high ^= highKeys[fromRow] ^ highKeys[toRow];
    const undoData = position.cells[to] === EMPTY ? position.makeMove(move) : this.#makeCapture(move, toRow);
    this.#visits[frame.low & VISITS_MASK]++;
    frame.continuationOffset = getContinuationOffset(getStepIndex(fromRow, toRow));
    const patterns = this.#patterns;
    if (patterns !== undefined)
      frame.patternSum = (frame.patternSum + patterns.getMoveDelta(position, fromRow, toRow)) | 0;
    this.#evaluation.summarizeSide(position, position.turn ^ 1, frame.mover);
    return undoData;
  }

  unmakeMove(move: number, undoData: number): void {
    this.position.unmakeMove(move, undoData);
    this.#popFrame();
  }

  /** Passes the turn to the opponent, for null-move pruning. */
  makeNullMove(): void {
    const frame = this.#pushFrame();
    frame.reversiblePlies = 0;
    frame.continuationOffset = 0;
    this.#visits[frame.low & VISITS_MASK]++;
    this.#evaluation.summarizeSide(this.position, this.position.turn, frame.mover);
    this.position.turn ^= 1;
  }

  unmakeNullMove(): void {
    this.position.turn ^= 1;
    this.#popFrame();
  }

  detectRepetition(): number {
    const { current } = this;
    if (this.#visits[current.low & VISITS_MASK] === 1) return NEW_POSITION;
    let appearances = 1;
    let earlier = current.previous.previous;
    for (let distance = 4; distance <= current.reversiblePlies; distance += 2) {
      earlier = earlier.previous.previous;
      if (earlier.low !== current.low || earlier.high !== current.high) continue;
      if (earlier.ply >= 0) return CYCLE;
      if (++appearances === REPETITION_LIMIT) return REPEATED;
    }
    return appearances > 1 && this.#avoidsRepetition ? CYCLE : NEW_POSITION;
  }

  /** Advances to the next frame, and initializes it for a quiet move. */
  #pushFrame(): Frame {
    const last = this.current;
    const frame = last.next;
    frame.low = last.low ^ this.#turnLow;
    frame.high = last.high ^ this.#turnHigh;
    frame.quietPlies = last.quietPlies + 1;
    frame.reversiblePlies = last.reversiblePlies + 1;
    frame.matchups = 0 - last.matchups;
    frame.patternSum = last.patternSum;
    frame.own = last.mover;
    this.current = frame;
    return frame;
  }

  #popFrame(): void {
    this.#visits[this.current.low & VISITS_MASK]--;
    this.current = this.current.previous;
  }

  #makeCapture(move: number, toRow: number): number {
    const { position, current } = this;
    const victim = position.getRow(getToSquare(move));
    this.#toggleKeyRow(victim);
    current.patternSum = (current.patternSum - (this.#patterns?.getContribution(position, victim) ?? 0)) | 0;
    const undoData = position.makeMove(move);
    if (didBothDie(undoData)) this.#toggleKeyRow(toRow);
    current.quietPlies = 0;
    current.reversiblePlies = 0;
    this.#updateMaterial(current);
    return undoData;
  }

  #updateMaterial(frame: Frame): void {
    const { position } = this;
    frame.own = frame.ownAfterCapture;
    this.#evaluation.summarizeSide(position, position.turn, frame.own);
    frame.matchups = this.#evaluation.evaluateMatchups(position);
  }

  #toggleKeyRow(row: number): void {
    const { lowKeys, highKeys } = this.position.tables;
    this.current.low ^= lowKeys[row];
    this.current.high ^= highKeys[row];
  }
}
