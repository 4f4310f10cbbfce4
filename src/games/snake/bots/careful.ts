import { type Seat, shuffled } from '../../../core/index.ts';
import type { Heading } from '../geometry.ts';
import type { SnakeState } from '../state.ts';
import { BAD_FOOD, Field, findMinBy, findPathToFood } from './field.ts';
import type { Node } from './graph.ts';
import type { Policy, Seating } from './policy.ts';

/** After this many times `openCellCount` ticks without eating, take an unsafe path instead of looping forever. */
const MAX_LAPS_WITHOUT_FOOD = 8;
export const ESCAPE_SCORE = 2 ** 20;

/** A single-snake policy for any board. It follows a path to food only if it can reach its own tail afterwards. */
export function createCarefulPolicy({ seat, draw }: Seating): Policy {
  return (state) => {
    const field = new Field(state, seat);
    const moves = shuffled(field.getOpenMoves(seat), draw);
    const foodAge = getOldestFoodAge(state);
    const { options, board } = state.config;
    const scoreMove = (heading: Heading): number =>
      scoreEscape(state, field, seat, [field.getNextNode(seat, heading)]);
    const isStranded =
      field.damage[field.heads[seat]] > 0 && moves.every((move) => scoreMove(move) < ESCAPE_SCORE);
    for (const firstMoves of [moves, ...moves.map((heading) => [heading])]) {
      const path = findPathToFood(field, seat, firstMoves);
      if (!path) continue;
      const isStarving = options.hunger && field.health[seat] <= path.nodes.length + 1;
      const acceptsRisk = isStarving || isStranded || foodAge > MAX_LAPS_WITHOUT_FOOD * board.openCellCount;
      if (acceptsRisk || scoreEscape(state, field, seat, path.nodes) >= ESCAPE_SCORE) return path.heading;
    }
    // Prefer the longest path to the tail, which keeps the body compact. Randomize after a long wait, to break loops.
    const scoreCap = foodAge > field.lengths[seat] && draw(4) === 0 ? ESCAPE_SCORE : Infinity;
    return findMinBy(moves, (heading) => {
      const node = field.getNextNode(seat, heading);
      const score = scoreMove(heading);
      const isHarmful = field.damage[node] > 0 || field.food[node] === BAD_FOOD;
      // An escape over a hazard or poison ranks below a clean escape and above none. Among those, prefer the shortest.
      return isHarmful && score >= ESCAPE_SCORE ? score - 1.5 * ESCAPE_SCORE : -Math.min(score, scoreCap);
    });
  };
}

/** The age in ticks of the oldest food that does not expire. */
export function getOldestFoodAge({ food, tick }: SnakeState): number {
  return tick - (food.find(({ expires }) => expires === null)?.spawned ?? tick);
}

/**
 * Scores the position after following `path`. If the snake can then reach a cell of its own trail alive and outside
 * hazards, the score is `ESCAPE_SCORE` plus the distance. Otherwise it increases with the number of reachable
 * cells.
 */
export function scoreEscape(state: SnakeState, field: Field, seat: Seat, path: readonly Node[]): number {
  const { links, growth, damage, graph } = field;
  const entered = field.enteredAt.slice();
  let length = field.lengths[seat];
  let health = field.health[seat];
  path.forEach((node, index) => {
    entered[node] = index + 1;
    length += growth[node];
    health = field.getHealthAfter(node, health);
  });
  const size = Math.min(length, state.snakes[seat].body.size + path.length);
  if (length <= 2 || size >= state.config.board.openCellCount) return ESCAPE_SCORE;
  const start = path[path.length - 1];
  // Eating delays the tail, so each visited node stores 1 plus the growth along the path to it.
  const growthByNode = new Int32Array(graph.size + 1);
  growthByNode[start] = 1;
  const queue = [start];
  const healths = [health];
  for (let index = 0, time = path.length + 1; index < queue.length; time++) {
    for (const end = queue.length; index < end; index++) {
      const node = queue[index];
      if (node >= graph.frontierStart) return ESCAPE_SCORE;
      for (let heading = 0; heading < 4; heading++) {
        const next = links[node * 4 + heading];
        if (growthByNode[next] > 0 || time - entered[next] < length + growthByNode[node] - 1) continue;
        const nextHealth = field.getHealthAfter(next, healths[index]);
        if (nextHealth <= 0) continue;
        if (path.length - entered[next] < length && damage[next] === 0)
          return ESCAPE_SCORE + time - path.length;
        growthByNode[next] = growthByNode[node] + growth[next];
        queue.push(next);
        healths.push(nextHealth);
      }
    }
  }
  // A snake that has not reached its full length has no trail to follow yet, so enough free space counts as an escape.
  if (size < length && queue.length > 2 * length) return ESCAPE_SCORE;
  // When enclosed, prefer cells next to walls, which wastes the least space.
  const openSides = [0, 1, 2, 3].filter((heading) => growthByNode[links[start * 4 + heading]] > 0).length;
  return queue.length * 4 - openSides;
}
