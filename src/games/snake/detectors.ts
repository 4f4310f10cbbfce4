import { type Detector, getRuleset, provenShare, type Seat, Simulation } from '../../core/index.ts';
import { Field, findPathToFood } from './bots/field.ts';
import type { Heading } from './geometry.ts';
import type { SnakeVariant } from './rules.ts';
import type { SnakeState } from './state.ts';

/** Stored per match, so the field names are part of the stored data. */
interface TimingMeasure {
  readonly inputs: number;
  /** The largest number of inputs whose offsets fall in one window of `WINDOW_MS`. */
  readonly bunched: number;
}

const WINDOW_MS = 16;
const MIN_INPUTS_PER_MATCH = 20;
/** A human who taps in time with the ticks, with 15 ms of jitter, has a share of about 0.4. */
const TIMING_THRESHOLD = 0.6;
const MIN_TIMING_MATCHES = 3;
const MIN_TOTAL_INPUTS = 120;

/**
 * Flags inputs with a nearly constant offset from the tick, as from a program that responds to each tick on
 * arrival.
 */
const inputTiming: Detector<SnakeVariant, TimingMeasure> = {
  name: 'input-timing',
  measure({ inputOffsetsMs }) {
    const offsets = inputOffsetsMs.toSorted((a, b) => a - b);
    if (offsets.length < MIN_INPUTS_PER_MATCH) return undefined;
    let maxInWindow = 0;
    for (let first = 0, last = 0; last < offsets.length; last++) {
      while (offsets[last] - offsets[first] >= WINDOW_MS) first++;
      maxInWindow = Math.max(maxInWindow, last - first + 1);
    }
    return { inputs: offsets.length, bunched: maxInWindow };
  },
  judge(measures) {
    const shownBy = measures.flatMap(({ bunched, inputs }, index) =>
      provenShare(bunched, inputs) >= TIMING_THRESHOLD ? index : [],
    );
    const flagged = shownBy.map((index) => measures[index]);
    const inputs = flagged.reduce((sum, measure) => sum + measure.inputs, 0);
    if (flagged.length < MIN_TIMING_MATCHES || inputs < MIN_TOTAL_INPUTS) return undefined;
    const percent = Math.round((100 * flagged.reduce((sum, measure) => sum + measure.bunched, 0)) / inputs);
    return {
      summary: `In ${flagged.length} matches, ${percent}% of inputs came within one ${WINDOW_MS} ms stretch of the tick.`,
      evidence: { matches: flagged.length, inputs, bunchedPercent: percent, windowMs: WINDOW_MS },
      shownBy,
    };
  },
};

/** Stored per match, so the field names are part of the stored data. */
interface PathMeasure {
  meals: number;
  /** Food reached within the length of the shortest path, as computed at the previous meal. */
  direct: number;
  /**
   * `surprises` counts spawns after which the shortest path began with a turn. `instant` counts those turns made in
   * the next tick.
   */
  surprises: number;
  instant: number;
}

/** A lower bound on the time that a human needs to see food, choose a path and press a key. */
const REACTION_MS = 200;
/** Later meals are not measured, because a long snake must make detours whoever controls it. */
const MAX_MEALS = 60;
const MAX_PATH_MATCHES = 10;
const MIN_PATH_MATCHES = 2;
/** The shares above which play is flagged. A human who guesses the turn is right about half the time. */
const PATH_THRESHOLDS = { instant: 0.6, direct: 0.6 };

/** Flags a player who takes shortest paths to new food faster than human reaction time allows. */
const pathEfficiency: Detector<SnakeVariant, PathMeasure> = {
  name: 'path-efficiency',
  measure({ game, record, seat }) {
    const simulation = Simulation.start(
      getRuleset(game, record.options, record.seats),
      {},
      record.setupDraws,
    );
    const { state } = simulation;
    const snake = state.snakes[seat];
    const paths = { meals: 0, direct: 0, surprises: 0, instant: 0 };
    let deadlineTick: number | undefined;
    for (const step of record.steps) {
      if (snake.death || paths.meals === MAX_MEALS) break;
      const { score, heading } = snake;
      const isFast = (simulation.tickMs ?? 0) < REACTION_MS;
      const shortest = isFast && 'inputs' in step ? findTurnsToNewFood(state, seat, heading) : [];
      simulation.apply(step);
      if (shortest.length > 0) paths.surprises++;
      if (shortest.includes(snake.heading)) paths.instant++;
      if (snake.score <= score || snake.death) continue;
      if (deadlineTick !== undefined) paths.meals++;
      if (deadlineTick !== undefined && state.tick <= deadlineTick) paths.direct++;
      const ticks = Math.min(...getTicksToFood(state, seat));
      deadlineTick = Number.isFinite(ticks) ? state.tick + ticks : undefined;
    }
    return paths.surprises > 0 ? paths : undefined;
  },
  judge(allMeasures) {
    const measures = allMeasures.slice(-MAX_PATH_MATCHES);
    const sumField = (key: keyof PathMeasure): number => measures.reduce((sum, paths) => sum + paths[key], 0);
    const [meals, surprises] = [sumField('meals'), sumField('surprises')];
    const [instant, direct] = [sumField('instant'), sumField('direct')];
    const exceedsThresholds =
      provenShare(instant, surprises) >= PATH_THRESHOLDS.instant &&
      provenShare(direct, meals) >= PATH_THRESHOLDS.direct;
    if (measures.length < MIN_PATH_MATCHES || !exceedsThresholds) return undefined;
    const instantPercent = Math.round((100 * instant) / surprises);
    const directPercent = Math.round((100 * direct) / meals);
    return {
      summary: `The snake turned towards new food in the very next tick ${instantPercent}% of the time, and took the shortest way to ${directPercent}% of its meals.`,
      evidence: { surprises, instantPercent, meals, directPercent },
      shownBy: measures.map((_, index) => allMeasures.length - measures.length + index),
    };
  },
};

/** The turns that begin a shortest path to food that spawned in this tick. Empty if going straight is as short. */
function findTurnsToNewFood(state: SnakeState, seat: Seat, straight: Heading): Heading[] {
  const olderFood = state.food.filter(({ spawned }) => spawned < state.tick);
  if (olderFood.length === state.food.length || state.tick === 0) return [];
  const ticks = getTicksToFood(state, seat);
  const minTicks = Math.min(...ticks);
  // Ignore a turn forced by a wall or explained by older food: the player may have planned it.
  if (ticks[straight] === minTicks || ticks[straight] === Number.POSITIVE_INFINITY) return [];
  if (Math.min(...getTicksToFood({ ...state, food: olderFood }, seat)) <= minTicks) return [];
  return ticks.flatMap((tickCount, heading) => (tickCount === minTicks ? heading : []));
}

/** The length of the shortest path to food, indexed by the first heading. */
function getTicksToFood(state: SnakeState, seat: Seat): number[] {
  const field = new Field(state, seat);
  const ticks = new Array(4).fill(Number.POSITIVE_INFINITY);
  for (const heading of field.getOpenMoves(seat))
    ticks[heading] = findPathToFood(field, seat, [heading])?.nodes.length ?? Number.POSITIVE_INFINITY;
  return ticks;
}

export const detectors: readonly Detector[] = [inputTiming, pathEfficiency];
