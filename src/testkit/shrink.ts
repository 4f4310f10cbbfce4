import type { Match, Step } from '../core/index.ts';
import { type Draw, Simulation } from '../core/index.ts';
import { checkActiveSeats, Violation } from './invariants.ts';
import type { Trial, TrialRunner } from './trial.ts';
import { adaptStep, generateSteps, omitEmptyDraws, pickRandomStep } from './trial.ts';

/** The budget of each of the two searches, in units of `TrialRunner.operationCount`. */
const MAX_SEARCH_OPERATIONS = 60_000;

/** Returns the shortest playout found that violates the same invariant. */
export function shrinkTrial(runner: TrialRunner, failed: Trial): Trial {
  return searchFromStart(runner, removeSteps(runner, failed));
}

/** Removes ranges of steps, longest first, while the violation still occurs. */
function removeSteps(runner: TrialRunner, failed: Trial): Trial {
  const limit = runner.operationCount + MAX_SEARCH_OPERATIONS;
  let best = failed;
  for (let size = best.steps.length; size > 0; size = size > 8 ? size >> 1 : size - 1) {
    for (let from = 0; from + size <= best.steps.length && runner.operationCount < limit;) {
      const trial = replaySteps(runner, best, best.steps.toSpliced(from, size));
      if (trial.violation?.law === best.violation?.law) best = trial;
      else from += size > 8 ? size : 1;
    }
  }
  return best;
}

/** Breadth-first search from the start, so the first failing playout is the shortest. */
function searchFromStart(runner: TrialRunner, best: Trial): Trial {
  const limit = runner.operationCount + MAX_SEARCH_OPERATIONS;
  const queue = [replaySteps(runner, best, [])];
  for (const { match, steps, violation } of queue) {
    if (steps.length + 1 >= best.steps.length) break;
    for (const move of match && !violation && !match.outcome ? generateSteps(match) : []) {
      if (runner.operationCount > limit) return best;
      const trial = replaySteps(runner, best, [...steps, move]);
      if (trial.violation?.law === best.violation?.law) return trial;
      queue.push(trial);
    }
  }
  return best;
}

function replaySteps(runner: TrialRunner, { setupDraws }: Trial, steps: readonly Step[]): Trial {
  let stepIndex = 0;
  function getNextStep(match: Match): Step | undefined {
    while (stepIndex < steps.length) {
      const step = adaptStep(match, steps[stepIndex++]);
      if (step) return step;
    }
    return undefined;
  }
  return runner.run(() => 0, getNextStep, setupDraws);
}

const ATTEMPT_COUNT = 3;

/**
 * Continues a passing trial without invariant checks. Returns a failed trial if a rule throws or the match does
 * not end.
 */
export function findNonTermination(trial: Trial, endsWithin: number, draw: Draw): Trial | undefined {
  const continuation = continuePlayout(trial, trial.steps.length, endsWithin, draw);
  if (continuation.violation) return continuation;
  if (continuation.ended) return undefined;
  const canEnd = (from: number): boolean =>
    Array.from({ length: ATTEMPT_COUNT }).some(() => continuePlayout(trial, from, endsWithin, draw).ended);
  // Binary search for the first step after which random play does not end.
  let [low, high] = [0, canEnd(0) ? Math.min(trial.steps.length, endsWithin) : 0];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (canEnd(middle)) low = middle + 1;
    else high = middle;
  }
  const violation = new Violation(
    'never-ends',
    `random play from here has no outcome by step ${endsWithin}. Add a draw rule, or set "endsWithin".`,
  );
  return { ...trial, steps: trial.steps.slice(0, low), violation };
}

function continuePlayout(
  trial: Trial,
  from: number,
  endsWithin: number,
  draw: Draw,
): Trial & { ended?: boolean } {
  const steps = trial.steps.slice(0, from);
  let draws: number[] = [];
  const random = { draw: (bound: number): number => draws[draws.push(draw(bound)) - 1] };
  try {
    const { ruleset } = trial.match as NonNullable<Trial['match']>;
    const simulation = Simulation.start(ruleset, { random }, trial.setupDraws);
    for (const step of steps) simulation.apply(step);
    while (!simulation.outcome && simulation.step < endsWithin) {
      checkActiveSeats(simulation);
      const move: Step = pickRandomStep(simulation, draw);
      draws = [];
      steps.push({ ...move, draws });
      if ('action' in move) simulation.play(move.seat, move.action);
      else if ('inputs' in move) simulation.tick(move.inputs);
    }
    return { ...trial, ended: simulation.outcome !== undefined };
  } catch (error) {
    return { ...trial, steps: steps.map(omitEmptyDraws), violation: Violation.from(error) };
  }
}
