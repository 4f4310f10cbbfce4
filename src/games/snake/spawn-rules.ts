import { spawnInitialBattlesnakeFood } from './battlesnake-start.ts';
import type { Pantry } from './pantry.ts';

/** Adds food. It is called once during setup and at the end of every tick. */
export type SpawnRule = (pantry: Pantry) => void;

export const spawnRules = {
  none: () => undefined,
  uniform: spawnUniform,
  weighted: spawnWeighted,
  extras: spawnWithExtras,
  queue: spawnFromQueue,
  battlesnake: spawnBattlesnake,
} satisfies Record<string, SpawnRule>;

function spawnUniform(pantry: Pantry): void {
  while (needsFood(pantry) && pantry.placeAtRandom('normal'));
}

function spawnWeighted(pantry: Pantry): void {
  while (needsFood(pantry) && pantry.placeAtRandom(drawKind(pantry)));
}

/** Maintains `foodCount` normal items. Each new one may add an item of another kind, drawn by `weights`. */
function spawnWithExtras(pantry: Pantry): void {
  const missingCount = pantry.options.foodCount - pantry.count('normal');
  let placedCount = 0;
  while (placedCount < missingCount && pantry.placeAtRandom('normal')) placedCount++;
  for (; placedCount > 0 && pantry.tick > 0; placedCount--) {
    const kind = drawKind(pantry);
    if (kind !== 'normal') pantry.placeAtRandom(kind);
  }
}

/** An entry whose cell is occupied blocks the queue until the cell is free. */
function spawnFromQueue(pantry: Pantry): void {
  const { queue: entries, afterQueue } = pantry.options;
  while (needsFood(pantry) && pantry.served < entries.length) {
    const entry = entries[pantry.served];
    if (!pantry.place(entry.kind ?? 'normal', entry)) return;
  }
  if (afterQueue === 'random') spawnUniform(pantry);
}

function spawnBattlesnake(pantry: Pantry): void {
  const { foodChance } = pantry.options;
  if (pantry.tick === 0) spawnInitialBattlesnakeFood(pantry);
  else if (needsFood(pantry)) while (needsFood(pantry) && pantry.placeAwayFromHeads('normal'));
  else if (foodChance > 0 && pantry.draw(100) < foodChance) pantry.placeAwayFromHeads('normal');
}

function needsFood(pantry: Pantry): boolean {
  return pantry.count() < pantry.options.foodCount;
}

function drawKind(pantry: Pantry): string {
  // Sorted, because a store may return an object's keys in a different order.
  const entries = Object.entries(pantry.options.weights).sort(([a], [b]) => (a < b ? -1 : 1));
  let remaining = pantry.draw(entries.reduce((sum, [, weight]) => sum + weight, 0));
  let index = 0;
  for (; remaining >= entries[index][1]; index++) remaining -= entries[index][1];
  return entries[index][0];
}
