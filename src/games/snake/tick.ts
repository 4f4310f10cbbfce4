import type { Inputs, Seat } from '../../core/index.ts';
import { FOOD_FLAG, SNAKE_MASK } from './board.ts';
import type { SnakeEffects } from './events.ts';
import { DIRECTIONS, type Direction, type Heading, NO_CELL, reverseHeading, toHeading } from './geometry.ts';
import { Pantry } from './pantry.ts';
import type { SpawnRule } from './spawn-rules.ts';
import { type Cause, countHazards, FULL_HEALTH, type Snake, type SnakeState } from './state.ts';

const NEVER = 2 ** 30;

/**
 * Runs one tick. Each phase completes for every living snake before the next begins. Eating before the tails move
 * makes a snake grow in this tick, and eating after makes it grow in the next.
 */
export function runTick(
  state: SnakeState,
  inputs: Inputs<Direction>,
  fx: SnakeEffects,
  spawnRule: SpawnRule,
): void {
  const { growth, shrinkEvery } = state.config.options;
  applyInputs(state, inputs);
  drainHealth(state);
  if (growth === 'at-once') eatFood(state, fx);
  vacateTails(state);
  if (growth !== 'at-once') eatFood(state, fx);
  resolveCollisions(state, fx);
  placeHeads(state, fx);
  if (growth === 'always') applyConstrictorGrowth(state);
  if (shrinkEvery !== null && state.tick % shrinkEvery === 0) shrinkSafeArea(state, fx);
  updateFood(state, fx, spawnRule);
}

/** The heading that results from the input `requested`, after ignoring a disallowed reversal. */
export function resolveHeading(state: SnakeState, snake: Snake, requested: Heading): Heading {
  const { options, board } = state.config;
  const { heading, body } = snake;
  if (requested !== reverseHeading(heading) || options.reversal === 'allowed' || body.size === 1)
    return requested;
  // Across a custom boundary, the opposite direction may not lead to the neck.
  return board.getNeighbour(body.head, requested) === body.at(1) ? heading : requested;
}

export function updateFood(state: SnakeState, fx: SnakeEffects, spawnRule: SpawnRule): void {
  if (state.tick >= state.nextExpiry) expireFood(state, fx);
  spawnRule(new Pantry(state, fx));
}

function applyInputs(state: SnakeState, inputs: Inputs<Direction>): void {
  for (const snake of state.living) {
    const input = inputs[snake.seat];
    if (input) snake.heading = resolveHeading(state, snake, toHeading(input));
    snake.target = state.config.board.getNeighbour(snake.body.head, snake.heading);
  }
}

function drainHealth(state: SnakeState): void {
  const { hunger, hazardDamage } = state.config.options;
  for (const snake of state.living) {
    if (hunger) snake.health = Math.max(0, snake.health - 1);
    const hazardCount = snake.target === NO_CELL ? 0 : countHazards(state, snake.target);
    if (hazardCount === 0 || state.occupancy.at(snake.target) & FOOD_FLAG) continue;
    snake.health = Math.max(0, snake.health - hazardCount * hazardDamage);
    if (snake.health === 0) killSnake(state, snake, 'hazard', null);
  }
}

function vacateTails({ living, occupancy }: SnakeState): void {
  for (const snake of living) {
    const { body, length } = snake;
    snake.vacatedCount = Math.max(0, body.size + 1 - length);
    for (let index = length - 1; index < body.size; index++) occupancy.remove(body.at(index), SNAKE_MASK);
  }
}

/** When several heads enter the same food cell, each of those snakes eats it. */
function eatFood(state: SnakeState, fx: SnakeEffects): void {
  const { living, occupancy, food, config } = state;
  for (const { target } of living) {
    if (target === NO_CELL || !(occupancy.at(target) & FOOD_FLAG)) continue;
    const [{ kind }] = food.splice(
      food.findIndex(({ cell }) => cell === target),
      1,
    );
    occupancy.remove(target, FOOD_FLAG);
    state.eaten++;
    const { points, growth } = config.foodKinds[kind];
    for (const snake of living) {
      if (snake.target !== target) continue;
      snake.length = Math.max(1, snake.length + growth);
      snake.score += points;
      snake.health = FULL_HEALTH;
      if (!fx.wantsEvents) continue;
      fx.emit({
        type: 'eat',
        seat: snake.seat,
        at: config.board.toPoint(target),
        kind,
        points,
        score: snake.score,
      });
    }
  }
}

function placeHeads({ living, occupancy, config: { board } }: SnakeState, fx: SnakeEffects): void {
  for (const { seat, body, target, vacatedCount, heading } of living) {
    if (fx.wantsEvents) {
      const from = board.toPoint(body.head);
      fx.emit({ type: 'move', seat, from, to: board.toPoint(target), heading: DIRECTIONS[heading] });
    }
    body.advance(target, vacatedCount);
    occupancy.add(target, seat + 1);
  }
}

function applyConstrictorGrowth(state: SnakeState): void {
  for (const { cell } of state.food) state.occupancy.remove(cell, FOOD_FLAG);
  state.food.length = 0;
  for (const snake of state.living) {
    snake.health = FULL_HEALTH;
    snake.length = Math.max(snake.length, snake.body.size + 1);
  }
}

function shrinkSafeArea(state: SnakeState, fx: SnakeEffects): void {
  if (!state.safe?.width || !state.safe.height) return;
  const { x, y, width, height } = state.safe;
  state.safe = [
    { x, y: y + 1, width, height: height - 1 },
    { x, y, width, height: height - 1 },
    { x: x + 1, y, width: width - 1, height },
    { x, y, width: width - 1, height },
  ][fx.draw(4)];
  if (fx.wantsEvents) fx.emit({ type: 'shrink', safe: state.safe });
}

function expireFood(state: SnakeState, fx: SnakeEffects): void {
  state.nextExpiry = NEVER;
  state.food = state.food.filter(({ cell, kind, expires }) => {
    if (expires === null || expires > state.tick) {
      state.nextExpiry = Math.min(state.nextExpiry, expires ?? NEVER);
      return true;
    }
    state.occupancy.remove(cell, FOOD_FLAG);
    if (fx.wantsEvents) fx.emit({ type: 'expire', at: state.config.board.toPoint(cell), kind });
    return false;
  });
}

/**
 * Snakes that starve or hit a wall are removed first, so they block no other snake. The remaining collisions are
 * resolved simultaneously.
 */
function resolveCollisions(state: SnakeState, fx: SnakeEffects): void {
  let anyDied = false;
  for (const snake of state.living) {
    if (!snake.death && snake.health === 0) killSnake(state, snake, 'out-of-health', null);
    else if (snake.target === NO_CELL) killSnake(state, snake, 'wall-collision', null);
    if (snake.death) anyDied = true;
  }
  if (anyDied) removeDeadSnakes(state, fx);
  anyDied = false;
  for (const snake of state.living) {
    const owner = (state.occupancy.at(snake.target) & SNAKE_MASK) - 1;
    if (owner === snake.seat) killSnake(state, snake, 'snake-self-collision', owner);
    else if (owner >= 0) killSnake(state, snake, 'snake-collision', owner);
    else if (state.living.length > 1) resolveHeadCollision(state, snake);
    if (snake.death) anyDied = true;
  }
  if (anyDied) removeDeadSnakes(state, fx);
}

export function killSnake(state: SnakeState, snake: Snake, cause: Cause, by: Seat | null): void {
  snake.death = { cause, by, tick: state.tick };
}

export function removeDeadSnakes(state: SnakeState, fx: SnakeEffects): void {
  for (const { death, body, seat, score } of state.living) {
    if (!death) continue;
    for (let index = 0; index < body.size; index++) state.occupancy.remove(body.at(index), SNAKE_MASK);
    if (fx.wantsEvents) fx.emit({ type: 'die', seat, cause: death.cause, by: death.by, score });
  }
  state.living = state.living.filter(({ death }) => !death);
  state.active = state.living.map(({ seat }) => seat);
}

function resolveHeadCollision(state: SnakeState, snake: Snake): void {
  const { target, vacatedCount, body } = snake;
  // A snake of one cell leaves no neck behind, so two of them that swap cells need an explicit check.
  const maySwap = vacatedCount === body.size;
  let longest: Snake | undefined;
  for (const other of state.living) {
    const collides =
      other.target === target || (maySwap && other.target === body.head && other.body.head === target);
    if (!collides || other === snake) continue;
    if (!longest || other.length > longest.length) longest = other;
  }
  if (!longest || (state.config.options.headOn === 'longer-wins' && snake.length > longest.length)) return;
  killSnake(state, snake, 'head-collision', longest.seat);
}
