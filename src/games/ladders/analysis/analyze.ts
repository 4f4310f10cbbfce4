import { InvalidOptions, requireEffectiveOptions } from '../../../core/index.ts';
import type { Board } from '../board.ts';
import { ladders, SEATS } from '../game.ts';
import { buildBoard } from '../options.ts';
import { Reachability } from '../reachability.ts';
import type { LaddersInput } from '../types.ts';
import { buildChain, computeVisits, findReachableCells, type ReachableCells } from './chain.ts';
import { type SimulationError, simulateMatches } from './simulate.ts';
import { solveChain } from './solve.ts';
import { type HistogramBar, NO_TAIL, TurnDistribution } from './turn-distribution.ts';

export interface AnalysisSettings {
  readonly seats?: number;
  /** For a simulation: how many matches to play, and from which seed. */
  readonly games?: number;
  readonly seed?: number | string;
}

/** T is the number of turns that one player needs. A value above 1e280 is reported as `Infinity`. */
export interface Analysis {
  readonly method: 'exact' | 'approximate' | 'simulated';
  readonly finishProbability: number;
  /** Null if the player may never finish. */
  readonly expectedTurns: number | null;
  readonly variance: number | null;
  readonly minTurns: number | null;
  /** Over all games, including those that never end. */
  readonly median: number | null;
  readonly mode: number | null;
  readonly winBySeat: readonly number[];
  /** Cells on which a turn can begin, and from which a lone piece cannot finish. */
  readonly stuckCells: readonly number[];
  /** By index t, the chance that T = t. */
  readonly distribution: readonly number[];
  readonly histogram: readonly HistogramBar[];
  /** By cell, how many turns a player ends there on average, until finishing or getting stuck. */
  readonly visits: readonly number[];
  /** Only for a simulation. */
  readonly error?: SimulationError;
}

type MethodResult = Pick<Analysis, 'method' | 'winBySeat' | 'visits' | 'error'> & {
  readonly lengths: TurnDistribution;
  /** Absent if a player may never finish. */
  readonly meanAndVariance?: readonly [number, number];
};

const MAX_TRANSITIONS = 24e6;
/** Above this value, the underlying probabilities have underflowed. */
const MAX_FINITE_VALUE = 1e280;

/** Computes the statistics of a board. Unlike `Match.start`, it accepts a board whose last cell is unreachable. */
export function analyze(options: LaddersInput = {}, settings: AnalysisSettings = {}): Analysis {
  const { seats = SEATS.default, games } = settings;
  const board = buildBoard(options);
  requireEffectiveOptions(ladders, board.options);
  requireWithinLimits(board, seats, games);
  const reach = new Reachability(board);
  const reachable = findReachableCells(board, reach);
  const { minTurns, stuckCells } = reachable;
  const interacts = board.options.bump && seats > 1 && minTurns !== null;
  const { method, lengths, meanAndVariance, winBySeat, visits, error } = interacts
    ? analyzeBySimulation(board, reach, seats, settings)
    : analyzeByChain(board, reachable, seats);
  const mode = lengths.getMode();
  return {
    method,
    finishProbability: meanAndVariance ? 1 : lengths.total,
    expectedTurns: clampToInfinity(meanAndVariance?.[0] ?? null),
    variance: clampToInfinity(meanAndVariance?.[1] ?? null),
    minTurns,
    median: clampToInfinity(lengths.getQuantile(0.5)),
    // A fitted curve may peak before any game can end.
    mode: mode && Math.max(mode, minTurns ?? 0),
    winBySeat,
    stuckCells,
    distribution: lengths.listProbabilities(),
    histogram: lengths.buildHistogram().filter(({ to }) => to < MAX_FINITE_VALUE),
    visits,
    ...(error && { error }),
  };
}

function analyzeByChain(board: Board, reachable: ReachableCells, seats: number): MethodResult {
  if (reachable.minTurns === null) {
    const visits = new Array(board.options.cells + 1).fill(0);
    return {
      method: 'exact',
      lengths: new TurnDistribution([0], NO_TAIL),
      winBySeat: new Array(seats).fill(0),
      visits,
    };
  }
  const { lengths, mean, variance, departures, exact } = solveChain(buildChain(board, reachable));
  return {
    method: exact ? 'exact' : 'approximate',
    lengths,
    meanAndVariance: reachable.hasTraps ? undefined : [mean, variance],
    winBySeat: lengths.getWinChances(seats),
    visits: computeVisits(board, reachable, departures),
  };
}

function analyzeBySimulation(
  board: Board,
  reach: Reachability,
  seats: number,
  settings: AnalysisSettings,
): MethodResult {
  const { everyoneFinished, ...sample } = simulateMatches(board, reach, seats, settings);
  const meanAndVariance = everyoneFinished ? sample.lengths.getMeanAndVariance() : undefined;
  return { method: 'simulated', meanAndVariance, ...sample };
}

function requireWithinLimits({ options, throws }: Board, seats: number, games: number | undefined): void {
  if (!Number.isInteger(seats) || seats < SEATS.min || seats > SEATS.max) {
    throw new InvalidOptions(`Snakes & Ladders takes ${SEATS.min} to ${SEATS.max} seats, not ${seats}.`);
  }
  if (games !== undefined && !(Number.isInteger(games) && games > 1)) {
    throw new InvalidOptions(`A simulation needs a whole number of games, at least 2, not ${games}.`);
  }
  const maxCells = Math.floor(MAX_TRANSITIONS / throws.length);
  if (options.cells > maxCells) {
    throw new InvalidOptions(
      `With ${options.dice} dice, analysis takes up to ${maxCells} cells, not ${options.cells}.`,
    );
  }
}

function clampToInfinity(value: number | null): number | null {
  return value !== null && value > MAX_FINITE_VALUE ? Number.POSITIVE_INFINITY : value;
}
