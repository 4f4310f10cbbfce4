// Snake with a new food and a new spawn rule: gridplay play examples/snake-orchard.ts
import { defineSnake, foodKind, type SpawnRule } from 'gridplay/snake';

/** Keeps one apple on the board, and drops a pepper every 40 ticks. */
const orchard: SpawnRule = (pantry) => {
  if (pantry.count('normal') === 0) pantry.placeAtRandom('normal');
  if (pantry.tick % 40 === 39) pantry.placeAwayFromHeads('pepper');
};

export default defineSnake({
  id: 'orchard',
  title: 'Orchard',
  module: import.meta.url,
  foodKinds: { pepper: foodKind({ points: 2, growth: -2, lifetime: 25 }) },
  spawnRules: { orchard },
  presets: { classic: { title: 'Orchard', options: { spawn: 'orchard' } } },
});
