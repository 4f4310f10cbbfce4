import type { Simulation } from '../../core/index.ts';

/**
 * A hash of a match's position after `step` steps. It is stored with the log, and a replay that gives another
 * hash shows that the rules have changed. The algorithm is a stored format: changing it voids live matches.
 */
export type StateChecksum = readonly [step: number, hash: number];

/** The number of values hashed by the last `hashPosition`, as a measure of its cost. */
let valueCount = 0;

export function hashPosition(simulation: Simulation): { hash: number; valueCount: number } {
  valueCount = 0;
  const hash = mix(hashValue(simulation.readSnapshot()), hashValue(simulation.active));
  return { hash: hash >>> 0, valueCount };
}

/** Equal for values that `isJsonEqual` takes as equal: key order and undefined fields do not matter. */
function hashValue(value: unknown): number {
  valueCount++;
  if (typeof value === 'number' && (value | 0) === value) return mix(1, value);
  if (typeof value !== 'object' || value === null)
    return hashText(String(value), typeof value === 'string' ? 2 : 3);
  if (Array.isArray(value)) {
    let hash = 4;
    for (let index = 0; index < value.length; index++) hash = mix(hash, hashValue(value[index]));
    return hash;
  }
  let sum = 5;
  for (const key in value) {
    const item = (value as Record<string, unknown>)[key];
    if (item !== undefined) sum = (sum + hashText(key, hashValue(item))) | 0;
  }
  return sum;
}

function hashText(text: string, seed: number): number {
  let hash = seed;
  for (let index = 0; index < text.length; index++) hash = mix(hash, text.charCodeAt(index));
  return mix(hash, text.length);
}

function mix(hash: number, value: number): number {
  const product = Math.imul((Math.imul(hash, 0x9e3779b1) + value) | 0, 0x85ebca6b);
  return product ^ (product >>> 15);
}
