import { type Seat, shuffled } from '../../../core/index.ts';
import type { SnakeState } from '../state.ts';
import { Field, findPathToFood } from './field.ts';
import type { Node } from './graph.ts';
import type { Policy, Seating } from './policy.ts';

/**
 * The standard flood-fill baseline. It prefers moves with enough space for its body, then moves that cannot lose a
 * head-on collision, then the shortest path to food.
 */
export function createFloodPolicy({ seat, draw }: Seating): Policy {
  return (state) => {
    const field = new Field(state, seat);
    const open = shuffled(field.getOpenMoves(seat), draw);
    const areas = open.map((heading) =>
      countReachableCells(field, field.getNextNode(seat, heading), field.lengths[seat]),
    );
    const spaciousMoves = open.filter((_, index) => areas[index] === Math.max(...areas));
    const uncontestedMoves = spaciousMoves.filter(
      (heading) => !isContested(state, field, seat, field.getNextNode(seat, heading)),
    );
    const moves = uncontestedMoves.length > 0 ? uncontestedMoves : spaciousMoves;
    return findPathToFood(field, seat, moves)?.heading ?? moves[0];
  };
}

/** Counts the free cells connected to `start`, up to `limit`. */
function countReachableCells(field: Field, start: Node, limit: number): number {
  const visited = new Set([start]);
  for (const node of visited) {
    if (visited.size >= limit || node >= field.graph.frontierStart) return limit;
    for (let heading = 0; heading < 4; heading++) {
      const next = field.links[node * 4 + heading];
      if (field.isFree(next, 1)) visited.add(next);
    }
  }
  return visited.size;
}

function isContested({ living, snakes, config }: SnakeState, field: Field, seat: Seat, node: Node): boolean {
  const losesHeadOn = (length: number): boolean =>
    config.options.headOn === 'longer-wins' && length < snakes[seat].length;
  return living.some(
    (opponent) =>
      opponent.seat !== seat &&
      !losesHeadOn(opponent.length) &&
      [0, 1, 2, 3].some((heading) => field.getNextNode(opponent.seat, heading) === node),
  );
}
