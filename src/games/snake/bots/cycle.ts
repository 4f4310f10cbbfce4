import { createDraw, type Draw, seeded } from '../../../core/index.ts';
import type { Board } from '../board.ts';
import type { Heading } from '../geometry.ts';
import { getFullGraph, type Node } from './graph.ts';

/**
 * A Hamiltonian cycle of the open cells. If parity rules one out, the cycle omits `skippedNode`, which a snake can
 * visit instead of `aliasNode`. Otherwise both are `NONE`.
 */
export interface Cycle {
  readonly cover: CycleCover;
  readonly skippedNode: Node;
  readonly aliasNode: Node;
}

/** Bounds the search, because the problem is NP-complete in a maze. An open board needs one iteration. */
const MAX_NODE_VISITS = 1_000_000;

/** Deterministic, so that a bot created in mid-match computes the cycle that the snake is already on. */
export function findCycle(board: Board): Cycle | undefined {
  const draw = createDraw(seeded('cycle'));
  let cover = new CycleCover(board, NONE);
  const [skippedNode = NONE, secondUncovered] = coverNodes(cover, draw);
  if (skippedNode !== NONE) cover = new CycleCover(board, skippedNode);
  if (secondUncovered !== undefined || coverNodes(cover, draw).length > 0 || !hasNoDeadEnd(cover))
    return undefined;
  do {
    const unmergedNodes = mergeCycles(cover);
    const aliasNode = skippedNode === NONE ? NONE : findAliasNode(skippedNode, cover, board);
    if (unmergedNodes.length === 0 && aliasNode !== undefined) return { cover, skippedNode, aliasNode };
    const candidates = unmergedNodes.length > 0 && draw(2) === 0 ? unmergedNodes : cover.nodes;
    perturbCover(cover, candidates[draw(candidates.length)], draw);
  } while (cover.visitCount < MAX_NODE_VISITS);
  return undefined;
}

/** Adds as many nodes as possible to the cover. Returns the nodes that it cannot add, and stops at the second. */
function coverNodes(cover: CycleCover, draw: Draw): Node[] {
  const uncoveredNodes: Node[] = [];
  for (const node of cover.nodes) {
    if (
      cover.next[node] !== NONE ||
      (cover.visitCount < MAX_NODE_VISITS && cover.augmentFrom(node, NONE, draw))
    )
      continue;
    if (uncoveredNodes.push(node) === 2) break;
  }
  return uncoveredNodes;
}

/** A node with only one neighbour rules out a Hamiltonian cycle. */
function hasNoDeadEnd(cover: CycleCover): boolean {
  const hasSecondNeighbour = (node: Node): boolean => {
    for (let heading = 0; heading < 4; heading++) {
      const other = cover.getNeighbour(node, heading);
      if (other !== NONE && other !== cover.next[node]) return true;
    }
    return false;
  };
  return cover.nodes.length > 2 && cover.nodes.every(hasSecondNeighbour);
}

/** Merges adjacent cycles, using union-find. Returns the nodes that are not on the longest cycle. */
function mergeCycles(cover: CycleCover): Node[] {
  const { next, nodes } = cover;
  const parent = next.map(() => NONE);
  const sizes = next.map(() => 0);
  let cycleCount = 0;
  for (const start of nodes) {
    if (parent[start] === NONE) cycleCount++;
    for (let node = start; parent[node] === NONE; node = next[node], sizes[start]++) parent[node] = start;
  }
  const findRoot = (node: Node): Node => {
    let root = node;
    for (; parent[root] !== root; root = parent[root]) parent[root] = parent[parent[root]];
    return root;
  };
  const mergePair = (first: Node, other: Node): void => {
    const [targetRoot, sourceRoot] = [findRoot(first), findRoot(other)];
    if (targetRoot === sourceRoot) return;
    parent[sourceRoot] = targetRoot;
    sizes[targetRoot] += sizes[sourceRoot];
    cycleCount--;
    const successor = next[first];
    cover.linkNodes(first, next[other]);
    cover.linkNodes(other, successor);
  };
  cover.forEachSwap(true, mergePair);
  for (let previousCount = Infinity; cycleCount > 1 && cycleCount < previousCount;) {
    previousCount = cycleCount;
    cover.forEachSwap(false, mergePair);
  }
  const longest = nodes.map(findRoot).reduce((best, root) => (sizes[root] > sizes[best] ? root : best));
  return nodes.filter((node) => findRoot(node) !== longest);
}

/**
 * Randomly changes the cover near `node`. Two adjacent cycles with the same direction can be merged only after one
 * is reversed.
 */
function perturbCover(cover: CycleCover, node: Node, draw: Draw): void {
  if (draw(4) === 0) cover.reverseCycle(node);
  const successor = cover.next[node];
  cover.next[node] = NONE;
  cover.previous[successor] = NONE;
  if (!cover.augmentFrom(node, successor, draw)) cover.linkNodes(node, successor);
}

function findAliasNode(
  skippedNode: Node,
  { nodes, next, previous }: CycleCover,
  board: Board,
): Node | undefined {
  const { links } = getFullGraph(board);
  const neighbours = links
    .subarray(skippedNode * 4, skippedNode * 4 + 4)
    .filter((node) => links.subarray(node * 4, node * 4 + 4).includes(skippedNode));
  return nodes.find((node) => neighbours.includes(previous[node]) && neighbours.includes(next[node]));
}

export const NONE = -1;

/** A set of vertex-disjoint directed cycles on a board. It starts with minimal cycles, which `findCycle` merges. */
class CycleCover {
  readonly next: Int32Array;
  readonly previous: Int32Array;
  readonly nodes: readonly Node[];
  /** The number of node visits: a measure of effort that is the same on every machine. */
  visitCount = 0;
  readonly #board: Board;
  readonly #links: Int32Array;

  /** Covers as many cells as possible with 2x2 squares and then with pairs, excluding `skippedNode`. */
  constructor(board: Board, skippedNode: Node) {
    this.#board = board;
    this.#links = buildBidirectionalLinks(board, skippedNode);
    this.next = new Int32Array(board.cellCount).fill(NONE);
    this.previous = this.next.slice();
    const isOpen = (cell: number): boolean => cell !== skippedNode && !board.closedCells.has(cell);
    this.nodes = Array.from(this.next.keys()).filter(isOpen);
    const { width, height } = board;
    for (let y = 0; y + 1 < height; y += 2) {
      for (let corner = y * width; corner + 1 < (y + 1) * width; corner += 2) {
        const square = [corner, corner + 1, corner + width + 1, corner + width];
        if (square.every(isOpen))
          for (let side = 0; side < 4; side++) this.linkNodes(square[side], square[(side + 1) % 4]);
      }
    }
    for (const node of this.nodes) {
      for (let heading = 3; heading >= 0 && this.next[node] === NONE; heading--) {
        const other = this.getNeighbour(node, heading);
        if (other === NONE || this.next[other] !== NONE) continue;
        this.linkNodes(node, other);
        this.linkNodes(other, node);
      }
    }
  }

  getNeighbour(node: Node, heading: Heading): Node {
    return this.#links[node * 4 + heading];
  }

  areAdjacent(first: Node, other: Node): boolean {
    const links = this.#links;
    const offset = first * 4;
    return (
      links[offset] === other ||
      links[offset + 1] === other ||
      links[offset + 2] === other ||
      links[offset + 3] === other
    );
  }

  /** Whether an edge follows the orientation in which rows, and columns, alternate in direction. */
  isAlternatingEdge(from: Node, to: Node): boolean {
    const { width } = this.#board;
    const alongRow = Math.floor(from / width) % 2 === 0 ? 3 : 2;
    return this.getNeighbour(from, alongRow) === to || this.getNeighbour(from, (from % width) % 2) === to;
  }

  linkNodes(from: Node, to: Node): void {
    this.next[from] = to;
    this.previous[to] = from;
  }

  /** Calls `visit` for each pair of nodes that could exchange their successors. */
  forEachSwap(alternatingOnly: boolean, visit: (first: Node, other: Node) => void): void {
    const { next, previous } = this;
    this.visitCount += this.nodes.length;
    for (const first of this.nodes) {
      for (let heading = 0; heading < 4; heading++) {
        const target = this.getNeighbour(first, heading);
        if (target === NONE || target === next[first]) continue;
        const other = previous[target];
        if (!this.areAdjacent(other, next[first])) continue;
        if (
          !alternatingOnly ||
          (this.isAlternatingEdge(first, target) && this.isAlternatingEdge(other, next[first]))
        )
          visit(first, other);
      }
    }
  }

  /** Assigns `start` a successor other than `excluded` along an augmenting path. Returns false if there is none. */
  augmentFrom(start: Node, excluded: Node, draw: Draw): boolean {
    const claimedBy = new Map<Node, Node>();
    const queue = [start];
    for (const node of queue) {
      this.visitCount += 4;
      const first = draw(4);
      for (let turn = 0; turn < 4; turn++) {
        let target = this.getNeighbour(node, (first + turn) % 4);
        if (target === NONE || claimedBy.has(target) || (node === start && target === excluded)) continue;
        claimedBy.set(target, node);
        if (this.previous[target] !== NONE) {
          queue.push(this.previous[target]);
          continue;
        }
        while (target !== NONE) {
          const claimant = claimedBy.get(target) as Node;
          const released = this.next[claimant];
          this.linkNodes(claimant, target);
          target = released;
        }
        return true;
      }
    }
    return false;
  }

  reverseCycle(start: Node): void {
    let node = start;
    do {
      const successor = this.next[node];
      this.next[node] = this.previous[node];
      this.previous[node] = successor;
      node = successor;
      this.visitCount++;
    } while (node !== start);
  }
}

/** Removes one-way edges, which a custom boundary can create, so that every cycle can be reversed. */
function buildBidirectionalLinks(board: Board, skippedNode: Node): Int32Array {
  const { links, size } = getFullGraph(board);
  return links.map((to, index) => {
    const from = index >> 2;
    if (to === size || to === from || to === skippedNode || from === skippedNode) return NONE;
    const back = to * 4;
    return links[back] === from ||
      links[back + 1] === from ||
      links[back + 2] === from ||
      links[back + 3] === from
      ? to
      : NONE;
  });
}
