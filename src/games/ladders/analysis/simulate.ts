import { createDraw, type Effects, seeded } from '../../../core/index.ts';
import type { Board } from '../board.ts';
import type { Reachability } from '../reachability.ts';
import { countPlayersInPlay, createInitialState, findStalemate, rollDice } from '../state.ts';
import type { LaddersEvent } from '../types.ts';
import { NO_TAIL, TurnDistribution } from './turn-distribution.ts';

/** The half-width of each statistic's 95% confidence interval. */
export interface SimulationError {
  readonly games: number;
  readonly finishProbability: number;
  readonly expectedTurns: number | null;
  readonly winBySeat: readonly number[];
}

export interface Sample {
  readonly lengths: TurnDistribution;
  readonly everyoneFinished: boolean;
  readonly winBySeat: number[];
  readonly visits: number[];
  readonly error: SimulationError;
}

const DEFAULT_GAMES = 20_000;
const MIN_GAMES = 2;
const THROW_BUDGET = 5e6;
const Z_95 = 1.96;

/** Simulates matches with the game's rules, each until every piece has finished or none can. */
export function simulateMatches(
  board: Board,
  reach: Reachability,
  seats: number,
  settings: { games?: number; seed?: number | string },
): Sample {
  const { options } = board;
  const draw = createDraw(seeded(settings.seed ?? 0));
  const fx: Effects<LaddersEvent> = { draw, emit: () => undefined, wantsEvents: false };
  const visits = new Float64Array(options.cells + 1);
  const counts = [0];
  const wins = new Array<number>(seats).fill(0);
  const meanTurns: number[] = [];
  const finishedFractions: number[] = [];
  let throws = 0;
  let games = 0;
  const needsMoreGames = (): boolean =>
    settings.games
      ? games < settings.games
      : games < DEFAULT_GAMES && (throws < THROW_BUDGET || games < MIN_GAMES);
  for (; needsMoreGames(); games++) {
    const state = createInitialState(board, seats);
    let turns = 0;
    for (; countPlayersInPlay(state) > 0 && !state.stalemate; throws++) {
      const { turn: seat, round } = state;
      const wasStuck = state.stuck[seat];
      const rolled = rollDice(board, reach, state, fx);
      const cell = state.positions[seat];
      state.stalemate = findStalemate(board, state, rolled);
      if (!wasStuck && (!rolled.again || state.stuck[seat])) visits[cell]++;
      if (cell !== options.cells) continue;
      while (counts.length <= round) counts.push(0);
      counts[round]++;
      turns += round;
    }
    if (state.finished.length > 0) wins[state.finished[0]]++;
    meanTurns.push(turns / seats);
    finishedFractions.push(state.finished.length / seats);
  }
  const averagePerPiece = (count: number): number => count / (games * seats);
  const everyoneFinished = finishedFractions.every((proportion) => proportion === 1);
  return {
    lengths: new TurnDistribution(counts.map(averagePerPiece), NO_TAIL),
    everyoneFinished,
    winBySeat: wins.map((count) => count / games),
    visits: Array.from(visits, averagePerPiece),
    error: {
      games,
      // If the sample has no variance, the rule of three bounds the probability of an unobserved result.
      finishProbability: computeMeanMargin(finishedFractions) || Math.min(1, 3 / games),
      expectedTurns: everyoneFinished ? computeMeanMargin(meanTurns) : null,
      winBySeat: wins.map((count) => computeProportionMargin(count, games)),
    },
  };
}

function computeMeanMargin(values: readonly number[]): number {
  const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
  const squares = values.reduce((sum, value) => sum + (value - mean) ** 2, 0);
  return Z_95 * Math.sqrt(squares / (values.length - 1) / values.length);
}

/** The Agresti-Coull interval adds two wins and two losses, so that a small sample never has a margin of 0. */
function computeProportionMargin(count: number, games: number): number {
  const proportion = (count + 2) / (games + 4);
  return Z_95 * Math.sqrt((proportion * (1 - proportion)) / (games + 4));
}
