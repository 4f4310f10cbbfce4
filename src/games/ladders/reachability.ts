import { type Board, FACES } from './board.ts';
import { createPiece, forEachOutcome, MAX_SIXES, type Piece } from './move.ts';

const UNKNOWN = 0;
const FINISHES = -1;
const STUCK = -2;

/** Determines whether a single piece can still finish. The search is lazy and visits each cell at most once. */
export class Reachability {
  readonly #board: Board;
  readonly #nodes: CellIndex;
  /** By node: `UNKNOWN`, `FINISHES`, `STUCK` or, during a search, its 1-based index in the stack of open nodes. */
  readonly #states: Int32Array;

  constructor(board: Board) {
    this.#board = board;
    this.#nodes = new CellIndex(board);
    this.#states = new Int32Array(this.#nodes.cells.length).fill(FINISHES, -1);
  }

  canFinish(piece: Piece): boolean {
    if (piece.sixes === 0) return this.canFinishFrom(piece.cell);
    let finishes = false;
    forEachOutcome(this.#board, piece, (cell) => {
      finishes ||= this.canFinishFrom(cell);
    });
    return finishes;
  }

  /** For a turn that begins on `cell`. */
  canFinishFrom(cell: number): boolean {
    const node = this.#nodes.getNode(cell);
    if (this.#states[node] === UNKNOWN) this.#searchFrom(node);
    return this.#states[node] === FINISHES;
  }

  /** The highest cell found so far from which a piece cannot finish. */
  get highestTrap(): number {
    return this.#nodes.cells[this.#states.lastIndexOf(STUCK)];
  }

  /**
   * Path-based strongly connected components search, highest throws first. A completed component cannot reach
   * the last cell. Once the search reaches that cell, every open node can reach it too.
   */
  #searchFrom(root: number): void {
    const states = this.#states;
    const open: number[] = [];
    const componentStarts: number[] = [];
    // An open node's negated index is pushed below its successors, and marks where to backtrack.
    const stack = [root];
    const addSuccessor = (cell: number): void => {
      const node = this.#nodes.getNode(cell);
      if (states[node] !== STUCK) stack.push(node);
    };
    for (let node = stack.pop(); node !== undefined; node = stack.pop()) {
      if (node < 0) {
        if (componentStarts[componentStarts.length - 1] !== -node) continue;
        componentStarts.pop();
        for (const closed of open.splice(-node - 1)) states[closed] = STUCK;
      } else if (states[node] === FINISHES) {
        for (const leading of open) states[leading] = FINISHES;
        return;
      } else if (states[node] === UNKNOWN) {
        states[node] = open.push(node);
        componentStarts.push(open.length);
        stack.push(-open.length);
        forEachOutcome(this.#board, createPiece(this.#nodes.cells[node]), addSuccessor);
      } else if (states[node] !== STUCK) {
        while (componentStarts[componentStarts.length - 1] > states[node]) componentStarts.pop();
      }
    }
  }
}

/**
 * Maps cells to the nodes of the reachability graph, so that ranges without jumps cost nothing. Far enough
 * before a jump or the last cell, a piece can still land on any cell within one turn of it. All such cells have
 * the same reachability, so the last of them represents the whole range.
 */
class CellIndex {
  /** The cell of each node, ascending. */
  readonly cells: Int32Array;
  /** The runs of consecutive nodes: each run's first cell, last cell and first node. */
  readonly #firstCells: number[] = [0];
  readonly #lastCells: number[] = [0];
  readonly #firstNodes: number[] = [0];
  #cachedRun = 0;

  constructor({ options: { cells, dice, six }, links }: Board) {
    const margin = FACES * (six.startsWith('three') ? MAX_SIXES : dice) + dice;
    let run = 0;
    for (const keyCell of Int32Array.from([...links.keys(), cells]).sort()) {
      if (keyCell - margin > this.#lastCells[run] + 1) {
        this.#firstNodes.push(this.#getNodeInRun(run, this.#lastCells[run]) + 1);
        run++;
        this.#firstCells.push(keyCell - margin);
      }
      this.#lastCells[run] = keyCell;
    }
    this.cells = new Int32Array(this.#getNodeInRun(run, cells) + 1);
    this.#firstCells.forEach((first, index) => {
      for (let cell = first; cell <= this.#lastCells[index]; cell++)
        this.cells[this.#getNodeInRun(index, cell)] = cell;
    });
  }

  /** Returns the node that represents `cell`. */
  getNode(cell: number): number {
    const lastCells = this.#lastCells;
    let run = this.#cachedRun;
    if (cell > lastCells[run] || (run > 0 && cell <= lastCells[run - 1])) {
      let high = lastCells.length - 1;
      for (run = 0; run < high;) {
        const middle = (run + high) >>> 1;
        if (lastCells[middle] >= cell) high = middle;
        else run = middle + 1;
      }
      this.#cachedRun = run;
    }
    return this.#getNodeInRun(run, cell);
  }

  #getNodeInRun(run: number, cell: number): number {
    return this.#firstNodes[run] + Math.max(0, cell - this.#firstCells[run]);
  }
}
