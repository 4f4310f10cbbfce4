import { GridplayError } from './errors.ts';

/**
 * A stateless source of random numbers. Each match passes `drawIndex`, the number of draws that it has made, so
 * branches of a match do not affect each other.
 */
export interface Random {
  /** Returns an integer from 0 to `bound - 1`. */
  draw(bound: number, drawIndex: number): number;
}

export const MAX_DRAW_BOUND = 2 ** 32;

/** Deterministic, and therefore predictable: for tests and arenas, never for live matches. */
export function seeded(seed: number | string): Random {
  let low = 0x243f6a88;
  let high = 0x13198a2e;
  for (const character of String(seed)) {
    low = mixBits(low ^ (character.codePointAt(0) ?? 0));
    high = mixBits(high + low);
  }
  return {
    draw(bound, drawIndex) {
      let word = mixBits(mixBits(drawIndex ^ low) + high);
      for (let attempt = 1; isBiased(word, bound); attempt++) word = mixBits(word + attempt);
      return word % bound;
    },
  };
}

/** Returns exactly `results`, in order. */
export function scripted(results: readonly number[]): Random {
  const script = [...results];
  return {
    draw(_bound, drawIndex) {
      if (drawIndex < script.length) return script[drawIndex];
      throw new GridplayError('out-of-draws', `All ${script.length} scripted random results are used up.`);
    },
  };
}

const entropyPool = new Uint32Array(1024);
let remainingWordCount = 0;

/** Unpredictable. The default for every match. */
export const cryptographic: Random = {
  draw(bound) {
    for (;;) {
      if (remainingWordCount === 0) remainingWordCount = crypto.getRandomValues(entropyPool).length;
      const word = entropyPool[--remainingWordCount];
      if (!isBiased(word, bound)) return word % bound;
    }
  },
};

/** Returns a `draw(bound)` function that tracks its own draw index, for code outside a match, such as a bot. */
export function createDraw(random: Random): (bound: number) => number {
  let drawIndex = 0;
  return (bound) => random.draw(bound, drawIndex++);
}

/** Rejection sampling: a word in the last, incomplete block of `bound` values would cause modulo bias. */
function isBiased(word: number, bound: number): boolean {
  return word - (word % bound) + bound > MAX_DRAW_BOUND;
}

/** The 32-bit finalizer of MurmurHash3. */
function mixBits(input: number): number {
  let word = Math.imul(input ^ (input >>> 16), 0x85ebca6b);
  word = Math.imul(word ^ (word >>> 13), 0xc2b2ae35);
  return (word ^ (word >>> 16)) >>> 0;
}
