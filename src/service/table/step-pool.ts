import type { AnyGame, Step } from '../../core/index.ts';
import { deepCopy } from '../../core/json.ts';
import { getPrimitiveActions } from '../../protocol/compact-frames.ts';

const MAX_POOL_SIZE = 4096;
const DRAW_BOUND = 32;

const pools = new WeakMap<AnyGame, Map<number, Step>>();

/** Returns a shared object for a common step, so that a long log in memory is mostly a list of pointers. */
export function internStep(game: AnyGame, step: Step): Step {
  const key = getStepKey(game, step);
  if (key === undefined) return step;
  const pool = pools.getOrInsertComputed(game, () => new Map());
  const pooledStep = pool.get(key);
  if (!pooledStep && pool.size < MAX_POOL_SIZE) pool.set(key, deepCopy(step));
  return pooledStep ?? step;
}

/** A unique key for a step of listed actions with at most one small draw. Undefined for any other step. */
function getStepKey(game: AnyGame, step: Step): number | undefined {
  const list = getPrimitiveActions(game);
  const draw = step.draws?.[0] ?? DRAW_BOUND;
  if (!list || (step.draws && (step.draws.length > 1 || draw >= DRAW_BOUND))) return undefined;
  let key = 1;
  if ('inputs' in step)
    for (const input of step.inputs) key = key * (list.length + 1) + list.indexOf(input) + 1;
  else if ('action' in step) key = -1 - (step.seat * list.length + list.indexOf(step.action));
  else return undefined;
  key = key * (DRAW_BOUND + 1) + draw;
  return Number.isSafeInteger(key) ? key : undefined;
}
