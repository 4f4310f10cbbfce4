import type { Board } from '../board.ts';
import { type Cycle, findCycle, NONE } from './cycle.ts';
import { MAX_FULL_GRAPH_CELLS, type Node } from './graph.ts';

/**
 * A directed graph over the whole board: a Hamiltonian cycle plus shortcuts. If a cell has two successors, exactly
 * one other cell has the same two. Each junction therefore has equal in-degree and out-degree, so an arriving head
 * always has a successor that is free or holds its own tail. A snake that stays on the graph cannot be trapped.
 */
export interface RouteGraph {
  /** Two successors per cell. The second is `NONE` if the cell has only one. */
  readonly exits: Int32Array;
  /** The number of cells in the graph. */
  readonly size: number;
  /** If the cycle omits a cell: that cell, and the node that it can replace. */
  readonly skippedNode: Node;
  readonly aliasNode: Node;
}

const routeGraphCache = new WeakMap<Board, readonly RouteGraph[]>();

/** The board's route graph and its reverse, or an empty array if no cycle was found. */
export function getRouteGraphs(board: Board): readonly RouteGraph[] {
  let graphs = routeGraphCache.get(board);
  if (graphs) return graphs;
  const cycle = board.cellCount <= MAX_FULL_GRAPH_CELLS ? findCycle(board) : undefined;
  const routes = cycle && addShortcuts(cycle);
  graphs = routes ? [routes, reverseGraph(routes)] : [];
  routeGraphCache.set(board, graphs);
  return graphs;
}

export function hasEdge({ exits }: RouteGraph, from: Node, to: Node): boolean {
  return exits[from * 2] === to || exits[from * 2 + 1] === to;
}

function addShortcuts({ cover, skippedNode, aliasNode }: Cycle): RouteGraph {
  const { next, nodes } = cover;
  const exits = new Int32Array(next.length * 2).fill(NONE);
  const routes = { exits, size: nodes.length, skippedNode, aliasNode };
  for (const node of nodes) exits[node * 2] = next[node];
  // No shortcut may touch the alias node, because the skipped cell is adjacent only to its two neighbours on the cycle.
  // None may reverse an existing edge, which would lead a snake into its neck.
  const mayBranch = (from: Node, to: Node): boolean =>
    exits[from * 2 + 1] === NONE && from !== aliasNode && to !== aliasNode && !hasEdge(routes, to, from);
  for (const alternatingOnly of [true, false]) {
    cover.forEachSwap(alternatingOnly, (first, other) => {
      if (!mayBranch(first, next[other]) || !mayBranch(other, next[first])) return;
      exits[first * 2 + 1] = next[other];
      exits[other * 2 + 1] = next[first];
    });
  }
  return routes;
}

function reverseGraph(routes: RouteGraph): RouteGraph {
  const exits = routes.exits.map(() => NONE);
  routes.exits.forEach((to, index) => {
    if (to !== NONE) exits[to * 2 + (index & 1)] = index >> 1;
  });
  return { ...routes, exits };
}

/** A snake on a route graph. The skipped cell is represented by its alias node. */
interface SnakeOnGraph {
  /** Head first. */
  readonly body: readonly Node[];
  readonly length: number;
}

/** Plans paths on one route graph. It reuses its arrays, but no result carries over between plans. */
export class RoutePlanner {
  readonly routes: RouteGraph;
  /** By node: the first tick from now at which it can be entered. */
  readonly #freeAt: Int32Array;
  readonly #time: Int32Array;
  readonly #cost: Int32Array;
  readonly #cameFrom: Int32Array;
  readonly #queue: Int32Array;
  readonly #isBlocked: Uint8Array;
  #head: Node = NONE;
  #length = 0;

  constructor(routes: RouteGraph) {
    const nodeCount = routes.exits.length / 2;
    this.routes = routes;
    this.#freeAt = new Int32Array(nodeCount);
    this.#time = new Int32Array(nodeCount);
    this.#cost = new Int32Array(nodeCount);
    this.#cameFrom = new Int32Array(nodeCount);
    this.#queue = new Int32Array(nodeCount + 1);
    this.#isBlocked = new Uint8Array(nodeCount);
  }

  loadSnake({ body, length }: SnakeOnGraph): void {
    this.#freeAt.fill(0);
    for (let index = 0; index < body.length; index++) this.#freeAt[body[index]] = length - index;
    this.#head = body[0];
    this.#length = length;
  }

  /** The successors that the head can enter now, with the snake's own tail last. */
  getMoves(): Node[] {
    const exits = [...this.routes.exits.subarray(this.#head * 2, this.#head * 2 + 2)];
    const freeAt = this.#freeAt;
    return exits.filter((node) => node !== NONE && freeAt[node] <= 1).sort((a, b) => freeAt[a] - freeAt[b]);
  }

  /**
   * The shortest path to one of `goals`, through cells that are free on arrival. Ties go to the path that passes
   * the fewest free branches, which keeps the free cells in one compact region.
   */
  findShortestPath(goals: readonly Node[], avoided: readonly Node[]): Node[] | undefined {
    const { exits } = this.routes;
    const [freeAt, time, cost, queue] = [this.#freeAt, this.#time.fill(NONE), this.#cost, this.#queue];
    const isGoal = this.#isBlocked.fill(0);
    for (const goal of goals) isGoal[goal] = 1;
    const penalized = avoided.length > 0 ? new Set(avoided) : undefined;
    queue[0] = this.#head;
    time[this.#head] = 0;
    cost[this.#head] = 0;
    for (let index = 0, end = 1; index < end; index++) {
      const node = queue[index];
      // The tail does not move in the tick of eating, so a goal must be free one tick before the head arrives.
      if (isGoal[node] && time[node] > freeAt[node]) return this.#reconstructPath(node);
      const arrival = time[node] + 1;
      for (let side = 0; side < 2; side++) {
        const next = exits[node * 2 + side];
        if (next === NONE || freeAt[next] > arrival) continue;
        const other = exits[node * 2 + 1 - side];
        const nextCost =
          cost[node] +
          (other !== NONE && freeAt[other] <= arrival ? 1 : 0) +
          (penalized?.has(next) ? 100 : 0);
        if (time[next] === NONE) queue[end++] = next;
        else if (time[next] < arrival || cost[next] <= nextCost) continue;
        time[next] = arrival;
        cost[next] = nextCost;
        this.#cameFrom[next] = node;
      }
    }
    return undefined;
  }

  /**
   * Food that spawns in an enclosed region of free cells is unreachable until the tail opens it. If `path` encloses
   * a region for more than `graceTicks`, this returns the prefix of `path` that ends with the first turn into it.
   */
  avoidEnclosedRegions(path: Node[], graceTicks: number): Node[] {
    const { exits } = this.routes;
    this.countReachableAfter(path, graceTicks);
    for (let index = 0; index < path.length; index++) {
      const from = index === 0 ? this.#head : path[index - 1];
      const other = exits[from * 2] === path[index] ? exits[from * 2 + 1] : exits[from * 2];
      if (other === NONE || this.#isBlocked[other] || this.#freeAt[other] > index + 1) continue;
      if (!path.includes(other)) return [...path.slice(0, index), other];
    }
    return path;
  }

  /** The number of free nodes reachable after following `path` and eating, with the tail advanced by `graceTicks`. */
  countReachableAfter(path: readonly Node[], graceTicks: number): number {
    const { exits } = this.routes;
    const [freeAt, isBlocked, queue] = [this.#freeAt, this.#isBlocked, this.#queue];
    const cleared = path.length - 1 + graceTicks;
    for (let node = 0; node < freeAt.length; node++) isBlocked[node] = freeAt[node] > cleared ? 1 : 0;
    for (let index = Math.max(0, path.length - this.#length - 1); index < path.length; index++)
      isBlocked[path[index]] = 1;
    queue[0] = path[path.length - 1];
    let end = 1;
    for (let index = 0; index < end; index++) {
      for (let side = 0; side < 2; side++) {
        const next = exits[queue[index] * 2 + side];
        if (next === NONE || isBlocked[next]) continue;
        isBlocked[next] = 1;
        queue[end++] = next;
      }
    }
    return end - 1;
  }

  #reconstructPath(goal: Node): Node[] {
    const path: Node[] = [];
    for (let node = goal; node !== this.#head; node = this.#cameFrom[node]) path.push(node);
    return path.reverse();
  }
}
