import type { Seat } from '../../../core/index.ts';
import { FOOD_FLAG, SNAKE_MASK } from '../board.ts';
import type { Cell, Heading } from '../geometry.ts';
import type { SnakeState } from '../state.ts';
import { createCarefulPolicy, ESCAPE_SCORE, getOldestFoodAge, scoreEscape } from './careful.ts';
import { Field, findMinBy } from './field.ts';
import type { Node } from './graph.ts';
import type { Policy, Seating } from './policy.ts';
import { getRouteGraphs, hasEdge, type RouteGraph, RoutePlanner } from './route-graph.ts';
import { createSearchPolicy } from './search.ts';

/**
 * Fills the board when the snake is alone and the board has a cycle. Otherwise it falls back to the `search`
 * policy.
 */
export function createPerfectPolicy(seating: Seating): Policy {
  const { seat } = seating;
  const multiplayerPolicy = createSearchPolicy(seating);
  const fallbackPolicy = createCarefulPolicy(seating);
  let fillers: readonly BoardFiller[] | undefined;
  return (state, budget) => {
    if (state.living.length > 1) return multiplayerPolicy(state, budget);
    if (!canFillSafely(state)) return fallbackPolicy(state, budget);
    fillers ??= getRouteGraphs(state.config.board).map((routes) => new BoardFiller(routes, seat));
    const filler =
      fillers.find((candidate) => candidate.isPlanValid(state)) ??
      fillers.find((candidate) => candidate.countCellsOnGraph(state) === state.snakes[seat].body.size);
    return (
      filler?.chooseHeading(state) ?? steerOntoGraph(state, seating, fillers) ?? fallbackPolicy(state, budget)
    );
  };
}

/** The route graph ignores hazards, and its long paths would starve a snake under `hunger`. */
function canFillSafely({ config: { options }, hazards, safe }: SnakeState): boolean {
  return hazards.length === 0 && safe === null && (!options.hunger || options.growth === 'always');
}

/** For a snake that is not on a route graph: follows one wherever that is safe, until the whole body is on it. */
function steerOntoGraph(
  state: SnakeState,
  { seat }: Seating,
  fillers: readonly BoardFiller[],
): Heading | undefined {
  const [forwards, backwards] = fillers;
  if (!forwards) return undefined;
  const routes = getRouteGraphs(state.config.board)[
    backwards.countCellsOnGraph(state) > forwards.countCellsOnGraph(state) ? 1 : 0
  ];
  const field = new Field(state, seat);
  return field.getOpenMoves(seat).find((heading) => {
    const node = field.getNextNode(seat, heading);
    return (
      hasEdge(routes, field.heads[seat], node) && scoreEscape(state, field, seat, [node]) >= ESCAPE_SCORE
    );
  });
}

/** An enclosed region that the tail reopens within this fraction of the snake's length costs less than a detour. */
const GRACE_FRACTION = 0.2;
/** After this many times `size` ticks without eating, take the shortest path, which always reaches the food. */
const MAX_LAPS_WITHOUT_FOOD = 2;

/** Fills the board along one route graph. The graph guarantees survival, and planning only reduces the step count. */
class BoardFiller {
  readonly #routes: RouteGraph;
  readonly #seat: Seat;
  readonly #planner: RoutePlanner;
  /** The planned nodes in reverse order. Valid while the position equals `#expected`. */
  #plan: Node[] = [];
  #expected = { tick: -1, head: -1, served: -1, length: -1 };

  constructor(routes: RouteGraph, seat: Seat) {
    this.#routes = routes;
    this.#seat = seat;
    this.#planner = new RoutePlanner(routes);
  }

  /** The number of consecutive body cells, from the head, that follow the route graph. */
  countCellsOnGraph({ snakes }: SnakeState): number {
    const { body } = snakes[this.#seat];
    let count = 1;
    while (
      count < body.size &&
      hasEdge(this.#routes, this.#toNode(body.at(count)), this.#toNode(body.at(count - 1)))
    )
      count++;
    return count;
  }

  /** Whether the position is the one that the plan predicted, and the plan has moves left. */
  isPlanValid({ tick, served, snakes }: SnakeState): boolean {
    const { body, length } = snakes[this.#seat];
    const expected = this.#expected;
    const isExpected =
      tick === expected.tick &&
      body.head === expected.head &&
      served === expected.served &&
      length === expected.length;
    return isExpected && this.#plan.length > 0;
  }

  chooseHeading(state: SnakeState): Heading | undefined {
    const { body, length } = state.snakes[this.#seat];
    if (!this.isPlanValid(state)) this.#plan = this.#buildPlan(state).reverse();
    const node = this.#plan.pop();
    if (node === undefined) return undefined;
    const head = this.#toCell(node, state);
    this.#expected = { tick: state.tick + 1, head, served: state.served, length };
    for (let heading = 0; heading < 4; heading++) {
      if (state.config.board.getNeighbour(body.head, heading) === head) return heading;
    }
    return undefined;
  }

  #buildPlan(state: SnakeState): Node[] {
    const planner = this.#planner;
    const { options, foodKinds } = state.config;
    const { body, length } = state.snakes[this.#seat];
    planner.loadSnake({ body: body.toArray().map((cell) => this.#toNode(cell)), length });
    const moves = planner.getMoves();
    const path = this.#findPathToFood(state);
    const allowsDetour = getOldestFoodAge(state) <= MAX_LAPS_WITHOUT_FOOD * this.#routes.size;
    const growsLate =
      options.growth !== 'at-once' || state.food.some(({ kind }) => foodKinds[kind].growth > 1);
    if (path && length === body.size) {
      if (!growsLate)
        return allowsDetour ? planner.avoidEnclosedRegions(path, Math.floor(GRACE_FRACTION * length)) : path;
      if (!allowsDetour) return planner.avoidEnclosedRegions(path, 0);
    }
    // A growing snake cannot follow its stationary tail, so it must not disconnect any free cells.
    const candidates = [...moves.filter((node) => node === path?.[0]), ...moves];
    const best = findMinBy(candidates, (node) => -planner.countReachableAfter([node], 0));
    return best === undefined ? [] : [best];
  }

  #findPathToFood({ food, tick, config }: SnakeState): Node[] | undefined {
    const isGood = ({ kind }: { kind: string }): boolean => config.foodKinds[kind].points > 0;
    const avoided = food.filter((item) => !isGood(item)).map(({ cell }) => this.#toNode(cell));
    const findPath = (goals: typeof food): Node[] | undefined =>
      this.#planner.findShortestPath(
        goals.map(({ cell }) => this.#toNode(cell)),
        avoided,
      );
    const good = food.filter(isGood);
    const path = findPath(good);
    const goal = path && good.find(({ cell }) => this.#toNode(cell) === path[path.length - 1]);
    const isTooLate = goal && goal.expires !== null && goal.expires < tick + path.length;
    return isTooLate ? findPath(good.filter(({ expires }) => expires === null)) : path;
  }

  #toNode(cell: Cell): Node {
    return cell === this.#routes.skippedNode ? this.#routes.aliasNode : cell;
  }

  /** A snake occupies at most one of the skipped cell and its alias, until the meal that fills the board. */
  #toCell(node: Node, { occupancy, snakes }: SnakeState): Cell {
    const { skippedNode, aliasNode, size } = this.#routes;
    if (node !== aliasNode) return node;
    const candidateCells = [aliasNode, skippedNode];
    const underTail = candidateCells.find((cell) => occupancy.at(cell) & SNAKE_MASK);
    const withFood = candidateCells.find((cell) => occupancy.at(cell) & FOOD_FLAG);
    return (
      (snakes[this.#seat].body.size === size ? (withFood ?? underTail) : (underTail ?? withFood)) ?? aliasNode
    );
  }
}
