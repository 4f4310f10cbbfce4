import { Field, findPathToFood } from './field.ts';
import type { Policy, Seating } from './policy.ts';

/** Takes the shortest path to food, with no lookahead. */
export function createGreedyPolicy({ seat, draw }: Seating): Policy {
  return (state) => {
    const field = new Field(state, seat);
    const moves = field.getOpenMoves(seat);
    if (moves.length === 0) return undefined;
    return findPathToFood(field, seat, moves)?.heading ?? moves[draw(moves.length)];
  };
}
