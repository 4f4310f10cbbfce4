import { defineGame, defineRules } from 'gridplay';
import {
  advanceSnakes,
  applyRoll,
  createLaddersState,
  createSnakeRoomState,
  HEADINGS,
  SNAKE_SEATS,
  type SnakeRoomState,
  setHeading,
  TICK_MS,
} from '../serving/rules.ts';

const ROLL = ['roll'] as const;

export const endless = defineGame({
  id: 'endless',
  seats: 2,
  action: ROLL,
  rules: () =>
    defineRules({
      setup: createLaddersState,
      active: (race) => race.turn,
      actions: () => ROLL,
      play: (race, _seat, _action, fx) => applyRoll(race, 1 + fx.draw(6), true),
      outcome: () => undefined,
    }),
});

/** The server sets `onTick`, to time its ticks. */
export const hooks: { onTick?: (state: SnakeRoomState) => void } = {};

export const snakeRoom = defineGame({
  id: 'snake-room',
  seats: SNAKE_SEATS.length,
  action: HEADINGS,
  rules: () =>
    defineRules({
      setup: createSnakeRoomState,
      active: () => SNAKE_SEATS,
      actions: () => HEADINGS,
      tickMs: () => TICK_MS,
      tick(state, inputs, fx) {
        hooks.onTick?.(state);
        inputs.forEach((input, seat) => {
          if (input) setHeading(state.snakes[seat], HEADINGS.indexOf(input));
        });
        advanceSnakes(state, (bound) => fx.draw(bound));
      },
      outcome: () => undefined,
    }),
});
