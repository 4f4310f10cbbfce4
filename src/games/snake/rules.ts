import type { Game } from '../../core/index.ts';
import { type Rules, ranksBy, type Seat } from '../../core/index.ts';
import { Board } from './board.ts';
import type { SnakeEffects, SnakeEvent } from './events.ts';
import { DIRECTIONS, type Direction, toHeading } from './geometry.ts';
import type { SnakeInput } from './options.ts';
import { getLayout, type SnakeOptions } from './options.ts';
import type { Strategies } from './options-schema.ts';
import { createInitialSnapshot } from './start.ts';
import {
  createSnapshot,
  type MatchConfig,
  restoreState,
  type Snake,
  type SnakeSnapshot,
  type SnakeState,
} from './state.ts';
import { killSnake, removeDeadSnakes, resolveHeading, runTick, updateFood } from './tick.ts';
import { buildView, getTickMs, type SnakeView } from './view.ts';

/** The type of `snake` and of every game that `defineSnake` returns. */
export type SnakeVariant = Game<
  SnakeInput,
  SnakeOptions,
  SnakeState,
  Direction,
  SnakeEvent,
  SnakeView,
  SnakeSnapshot
>;

type SnakeRules = Rules<SnakeState, Direction, SnakeEvent, SnakeView, SnakeSnapshot>;

export function createSnakeRules(
  options: SnakeOptions,
  seatCount: number,
  strategies: Strategies,
): SnakeRules {
  const layout = getLayout(options);
  const board = new Board(layout, strategies.boundaries[options.boundary]);
  const config: MatchConfig = { options, layout, board, foodKinds: strategies.foodKinds };
  const spawnRule = strategies.spawnRules[options.spawn];
  return {
    setup(fx) {
      const state = restoreState(config, createInitialSnapshot(config, seatCount, fx.draw));
      updateFood(state, fx, spawnRule);
      emitOutcome(state, fx);
      return state;
    },
    tick(state, inputs, fx) {
      state.tick++;
      runTick(state, inputs, fx, spawnRule);
      emitOutcome(state, fx);
    },
    forfeit(state, seat, fx) {
      if (state.snakes[seat].death) return;
      killSnake(state, state.snakes[seat], 'forfeit', null);
      removeDeadSnakes(state, fx);
      emitOutcome(state, fx);
    },
    isIdle: (state, seat, action) =>
      resolveHeading(state, state.snakes[seat], toHeading(action)) === state.snakes[seat].heading,
    active: (state) => state.active,
    actions: () => DIRECTIONS,
    tickMs: getTickMs,
    outcome: getOutcome,
    scores: getScores,
    view: buildView,
    snapshot: createSnapshot,
    restore: (snapshot) => restoreState(config, snapshot),
  };
}

function emitOutcome(state: SnakeState, fx: SnakeEffects): void {
  const outcome = fx.wantsEvents && getOutcome(state);
  if (outcome)
    fx.emit({ type: 'over', reason: outcome.reason, winners: outcome.winners, scores: getScores(state) });
}

function getScores({ snakes }: SnakeState): number[] {
  return snakes.map(({ score }) => score);
}

interface SnakeOutcome {
  readonly reason: string;
  readonly ranks: readonly number[];
  readonly winners: readonly Seat[];
}

function getOutcome(state: SnakeState): SnakeOutcome | undefined {
  const reason = getEndReason(state);
  if (reason === undefined) return undefined;
  const { snakes } = state;
  if (snakes.length === 1) return { reason, ranks: [1], winners: reason === 'board-full' ? [0] : [] };
  // Rank by survival time. The score only breaks ties between snakes that are still alive.
  const ranksByTime = ranksBy(snakes.map(getSurvivalTime));
  const ranks = snakes.map(({ seat, death, score }) =>
    death ? ranksByTime[seat] : 1 + state.living.filter((other) => other.score > score).length,
  );
  const leaders = snakes.filter(({ seat }) => ranks[seat] === 1).map(({ seat }) => seat);
  const isDraw = leaders.length === snakes.length || (leaders.length > 1 && state.living.length === 0);
  return { reason, ranks, winners: isDraw ? [] : leaders };
}

function getEndReason(state: SnakeState): string | undefined {
  const { snakes, living, config } = state;
  const { playOn, fillWins, maxTicks } = config.options;
  if (living.length === 0) return snakes.length === 1 ? snakes[0].death?.cause : 'no-survivor';
  if (living.length === 1 && snakes.length > 1 && !playOn) return 'last-survivor';
  if (fillWins && state.occupancy.freeCount === 0 && state.food.length === 0) return 'board-full';
  return maxTicks !== null && state.tick >= maxTicks ? 'time-up' : undefined;
}

/** A forfeit happens between two ticks, so it ranks above a death in the earlier one. */
function getSurvivalTime({ death }: Snake): number {
  if (!death) return Number.POSITIVE_INFINITY;
  return death.tick + (death.cause === 'forfeit' ? 0.5 : 0);
}
