import type { Seat } from '../../../core/index.ts';
import type { Cell, Heading } from '../geometry.ts';
import { countHazards, FULL_HEALTH, type Snake, type SnakeState } from '../state.ts';
import { type Graph, getSearchGraph, type Node } from './graph.ts';

export const NO_FOOD = 0;
export const GOOD_FOOD = 1;
export const BAD_FOOD = 2;

const NEVER_ENTERED = -(2 ** 28);
const INFINITE_TICKS = 2 ** 24;

/**
 * A bot's mutable copy of a position. Time is in ticks from now. Each node stores which snake last entered it and
 * when. It is occupied until that snake's length in ticks has passed, so tails never need to be updated.
 */
export class Field {
  readonly graph: Graph;
  readonly links: Int32Array;
  readonly enteredAt: Int32Array;
  readonly owner: Uint8Array;
  readonly food: Uint8Array;
  readonly growth: Int16Array;
  /** By node: the hazard damage. */
  readonly damage: Uint8Array;
  /** By seat. A dead snake has length 0. A head outside the graph is on the wall node. */
  readonly heads: number[];
  readonly lengths: number[];
  readonly health: number[];
  readonly #mayReverse: boolean;

  constructor(state: SnakeState, seat: Seat) {
    const { board, options, foodKinds } = state.config;
    const graph = getSearchGraph(board, state.snakes[seat].body.head);
    const nodeCount = graph.size + 1;
    this.#mayReverse = options.reversal === 'allowed';
    this.graph = graph;
    this.links = graph.links;
    this.enteredAt = new Int32Array(nodeCount).fill(NEVER_ENTERED);
    this.owner = new Uint8Array(nodeCount);
    this.food = new Uint8Array(nodeCount);
    this.growth = new Int16Array(nodeCount);
    this.damage = new Uint8Array(nodeCount);
    this.heads = state.snakes.map(({ body }) => graph.toNode(body.head));
    const extraLength = options.growth === 'always' ? INFINITE_TICKS : 0;
    this.lengths = state.snakes.map(({ length, death }) => (death ? 0 : length + extraLength));
    this.health = state.snakes.map(({ health }) => health);
    for (const { seat: owner, body } of state.living) {
      for (let index = 0; index < body.size; index++)
        this.occupyNode(graph.toNode(body.at(index)), owner, -index);
    }
    this.enteredAt[graph.size] = INFINITE_TICKS;
    for (const { cell, kind, expires } of state.food) {
      const { points, growth } = foodKinds[kind];
      const canReach = ({ body }: Snake): boolean =>
        expires === null ||
        board.closedCells.size > 0 ||
        expires - state.tick >= getManhattanDistance(state, body.head, cell);
      // Food that only an opponent can reach in time is not a target, but it still delays that opponent's tail.
      if (state.living.some(canReach))
        this.food[graph.toNode(cell)] = points > 0 && canReach(state.snakes[seat]) ? GOOD_FOOD : BAD_FOOD;
      this.growth[graph.toNode(cell)] = Math.max(0, growth);
    }
    if (graph.frontierStart < graph.size) this.#markFrontierTarget(state, seat);
    if (state.safe === null && state.hazards.length === 0) return;
    for (let node = 0; node < graph.size; node++) {
      this.damage[node] = Math.min(255, countHazards(state, graph.toCell(node)) * options.hazardDamage);
    }
  }

  isFree(node: Node, time: number): boolean {
    return time - this.enteredAt[node] >= this.lengths[this.owner[node]];
  }

  occupyNode(node: Node, seat: Seat, time: number): void {
    this.enteredAt[node] = time;
    this.owner[node] = seat;
  }

  /** The health after entering `node`, ignoring hunger. */
  getHealthAfter(node: Node, health: number): number {
    return this.food[node] ? FULL_HEALTH : health - this.damage[node];
  }

  getNextNode(seat: Seat, heading: Heading): Node {
    return this.links[this.heads[seat] * 4 + heading];
  }

  /** Whether bodies and walls allow `heading` as the move of tick `time`, where 1 is the next tick. */
  canMove(seat: Seat, heading: Heading, time: number): boolean {
    const node = this.getNextNode(seat, heading);
    // A snake that has just shrunk to one cell keeps its neck for a tick.
    const hasNeck = time === 1 || this.lengths[seat] > 1;
    const isNeck = this.enteredAt[node] === time - 2 && this.owner[node] === seat && hasNeck;
    return (!isNeck || this.#mayReverse) && this.isFree(node, time);
  }

  /** The headings that avoid bodies, walls and lethal hazards in the next tick. */
  getOpenMoves(seat: Seat): Heading[] {
    return [0, 1, 2, 3].filter((heading) => {
      const node = this.getNextNode(seat, heading);
      const isLethal =
        this.damage[node] > 0 && this.damage[node] + 1 >= this.health[seat] && !this.food[node];
      return this.canMove(seat, heading, 1) && !isLethal;
    });
  }

  /** If the graph contains no food, marks the free frontier node closest to the nearest food as a target. */
  #markFrontierTarget(state: SnakeState, seat: Seat): void {
    const { graph } = this;
    if (this.food.subarray(0, graph.size).includes(GOOD_FOOD)) return;
    const { head } = state.snakes[seat].body;
    const reachableFood = state.food.filter(
      ({ cell, kind, expires }) =>
        state.config.foodKinds[kind].points > 0 &&
        (expires ?? Infinity) - state.tick >= getManhattanDistance(state, head, cell),
    );
    const goal = findMinBy(reachableFood, ({ cell }) => getManhattanDistance(state, head, cell));
    if (!goal) return;
    const frontier = Array.from(
      { length: graph.size - graph.frontierStart },
      (_, index) => graph.frontierStart + index,
    );
    const free = frontier.filter((node) => this.isFree(node, 0));
    this.food[
      findMinBy(free, (node) => getManhattanDistance(state, graph.toCell(node), goal.cell)) ?? graph.size
    ] = GOOD_FOOD;
  }
}

/** The first item with the lowest cost. */
export function findMinBy<T>(items: readonly T[], getCost: (item: T) => number): T | undefined {
  const costs = items.map(getCost);
  return items[costs.reduce((minIndex, value, index) => (value < costs[minIndex] ? index : minIndex), 0)];
}

/** The distance allows for wrapping, and ignores walls and portals. */
export function getManhattanDistance(
  { config: { board, options } }: SnakeState,
  from: Cell,
  to: Cell,
): number {
  const [a, b] = [board.toPoint(from), board.toPoint(to)];
  const getAxisDistance = (gap: number, side: number): number =>
    options.boundary === 'wrap' ? Math.min(gap, side - gap) : gap;
  return (
    getAxisDistance(Math.abs(a.x - b.x), board.width) + getAxisDistance(Math.abs(a.y - b.y), board.height)
  );
}

interface FoodPath {
  readonly heading: Heading;
  /** The nodes from the first step to the food. */
  readonly nodes: readonly Node[];
}

/**
 * The shortest path to good food that starts with one of `moves`. It avoids poison and hazards if possible, and
 * otherwise only has to be survivable.
 */
export function findPathToFood(field: Field, seat: Seat, moves: readonly Heading[]): FoodPath | undefined {
  return findShortestPath(field, seat, moves, true) ?? findShortestPath(field, seat, moves, false);
}

function findShortestPath(
  field: Field,
  seat: Seat,
  moves: readonly Heading[],
  avoidsHarm: boolean,
): FoodPath | undefined {
  const { links, food, damage } = field;
  const head = field.heads[seat];
  const cameFrom = new Int32Array(field.graph.size + 1).fill(-1);
  cameFrom[head] = head;
  const queue = [head];
  const healths = [field.health[seat]];
  for (let index = 0, time = 1; index < queue.length; time++) {
    for (const end = queue.length; index < end; index++) {
      const node = queue[index];
      for (let heading = 0; heading < 4; heading++) {
        const next = links[node * 4 + heading];
        if (cameFrom[next] >= 0 || !field.isFree(next, time) || (time === 1 && !moves.includes(heading)))
          continue;
        const health = field.getHealthAfter(next, healths[index]);
        if (health <= 0) continue;
        cameFrom[next] = node;
        if (food[next] === GOOD_FOOD) return reconstructPath(next, cameFrom, field, seat, moves);
        if (avoidsHarm && (food[next] === BAD_FOOD || damage[next] > 0)) continue;
        queue.push(next);
        healths.push(health);
      }
    }
  }
  return undefined;
}

function reconstructPath(
  goal: Node,
  cameFrom: Int32Array,
  field: Field,
  seat: Seat,
  moves: readonly Heading[],
): FoodPath {
  const nodes: Node[] = [];
  for (let node = goal; node !== field.heads[seat]; node = cameFrom[node]) nodes.push(node);
  nodes.reverse();
  return {
    heading: moves.find((heading) => field.getNextNode(seat, heading) === nodes[0]) ?? moves[0],
    nodes,
  };
}
