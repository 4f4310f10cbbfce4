import type { BotFactory, BotSeating, Budget, Simulation } from '../../../core/index.ts';
import { DIRECTIONS, type Heading } from '../geometry.ts';
import type { SnakeVariant } from '../rules.ts';
import type { SnakeState } from '../state.ts';

export type Seating = BotSeating<SnakeVariant>;

/** Chooses a heading, or returns undefined when every move loses. */
export type Policy = (state: SnakeState, budget: Budget) => Heading | undefined;

export function toBotFactory(createPolicy: (seating: Seating) => Policy): BotFactory<SnakeVariant> {
  return (seating) => {
    const policy = createPolicy(seating);
    return {
      choose({ simulation, budget }) {
        const { state } = simulation as Simulation<SnakeVariant>;
        return DIRECTIONS[policy(state, budget) ?? state.snakes[seating.seat].heading];
      },
    };
  };
}
