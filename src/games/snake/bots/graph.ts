import type { Board } from '../board.ts';
import { type Cell, NO_CELL } from '../geometry.ts';
import { MAX_MAZE_SIDE } from '../maze.ts';

/** A cell's index in a graph. */
export type Node = number;

/** The cells that a bot searches: the whole board, or on a very large board the region around its head. */
export interface Graph {
  /** The number of nodes. The extra node at index `size` represents every wall. */
  readonly size: number;
  /** Four entries per node: the neighbour for each heading. */
  readonly links: Int32Array;
  /** Nodes from this index on are the unexpanded frontier of a partial graph. Equals `size` in a full graph. */
  readonly frontierStart: Node;
  /** Returns `size` for a cell outside the graph. */
  toNode(cell: Cell): Node;
  toCell(node: Node): Cell;
}

export const MAX_FULL_GRAPH_CELLS = MAX_MAZE_SIDE ** 2;
const PARTIAL_GRAPH_NODES = 1000;

const fullGraphCache = new WeakMap<Board, Graph>();

export function getSearchGraph(board: Board, head: Cell): Graph {
  return board.cellCount <= MAX_FULL_GRAPH_CELLS ? getFullGraph(board) : buildPartialGraph(board, head);
}

/** In a full graph, a node's index equals its cell's. */
export function getFullGraph(board: Board): Graph {
  let graph = fullGraphCache.get(board);
  if (graph) return graph;
  const size = board.cellCount;
  const links = new Int32Array((size + 1) * 4).fill(size);
  for (let cell = 0; cell < size; cell++) {
    if (board.closedCells.has(cell)) continue;
    for (let heading = 0; heading < 4; heading++) {
      const next = board.getNeighbour(cell, heading);
      if (next !== NO_CELL) links[cell * 4 + heading] = next;
    }
  }
  graph = { size, links, frontierStart: size, toNode: (cell) => cell, toCell: (node) => node };
  fullGraphCache.set(board, graph);
  return graph;
}

function buildPartialGraph(board: Board, head: Cell): Graph {
  const cells = [head];
  const nodes = new Map([[head, 0]]);
  const neighbours: number[] = [];
  let frontierStart = 0;
  for (; frontierStart < cells.length && cells.length < PARTIAL_GRAPH_NODES; frontierStart++) {
    for (let heading = 0; heading < 4; heading++) {
      const next = board.getNeighbour(cells[frontierStart], heading);
      if (next !== NO_CELL && !nodes.has(next)) nodes.set(next, cells.push(next) - 1);
      neighbours.push(nodes.get(next) ?? NO_CELL);
    }
  }
  const size = cells.length;
  const links = new Int32Array((size + 1) * 4).fill(size);
  links.set(neighbours.map((node) => (node === NO_CELL ? size : node)));
  return {
    size,
    links,
    frontierStart,
    toNode: (cell) => nodes.get(cell) ?? size,
    toCell: (node) => cells[node],
  };
}
