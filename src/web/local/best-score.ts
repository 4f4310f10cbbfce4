import type { Match } from '../../core/index.ts';
import { readStored, writeStored } from '../shell/storage.ts';

/** This device's best score under a preset with `highScore`. It is never cached: another tab may raise it. */
export class BestScore {
  readonly #key: string;

  private constructor(key: string) {
    this.#key = key;
  }

  static create({ game, seats }: Match, preset: string | undefined): BestScore | undefined {
    const hasHighScore = preset !== undefined && game.presets?.[preset].highScore && seats === 1;
    return hasHighScore ? new BestScore(`best.${game.id}.${preset}`) : undefined;
  }

  get value(): number | undefined {
    const stored = Number.parseFloat(readStored(this.#key) ?? '');
    return Number.isFinite(stored) ? stored : undefined;
  }

  /** Stores `score` if it is the best, and returns a message for the player. */
  submitScore(score: number): string | undefined {
    const { value } = this;
    if (score <= (value ?? 0)) return value === undefined ? undefined : `Your best is ${value}`;
    writeStored(this.#key, String(score));
    return 'A new best!';
  }
}
