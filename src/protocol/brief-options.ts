import type { AnyGame, Ruleset } from '../core/index.ts';
import { isJsonEqual, isObject } from '../core/json.ts';
import { getRuleset } from '../core/ruleset.ts';

/** Options without their defaults, and the checksum of the full options. */
export type BriefOptions = readonly [options: unknown, checksum: number];

/** Longer options describe a custom board, which omitting defaults would barely shorten. */
const MAX_OPTIONS_LENGTH = 4000;

const briefOptionsCache = new WeakMap<Ruleset, BriefOptions | undefined>();

/**
 * Returns the preset's declared options, or else those that differ from the defaults. Undefined if they do not
 * round-trip.
 */
export function makeBriefOptions(ruleset: Ruleset, preset: string | undefined): BriefOptions | undefined {
  if (!briefOptionsCache.has(ruleset)) briefOptionsCache.set(ruleset, computeBriefOptions(ruleset, preset));
  return briefOptionsCache.get(ruleset);
}

/** Applies the game's defaults. Throws if the result does not match the server's checksum. */
export function parseBriefOptions(game: AnyGame, [brief, checksum]: BriefOptions, seats: number): unknown {
  const { options } = getRuleset(game, brief, seats);
  requireChecksum(options, checksum);
  return options;
}

function computeBriefOptions(
  { game, options, seats }: Ruleset,
  preset: string | undefined,
): BriefOptions | undefined {
  const text = JSON.stringify(options);
  if (!isObject(options) || text.length > MAX_OPTIONS_LENGTH) return undefined;
  try {
    const input =
      preset === undefined ? omitDefaults(getRuleset(game).options, options) : game.presets?.[preset].options;
    const brief = [JSON.parse(JSON.stringify(input)), getChecksum(options)] as const;
    return JSON.stringify(parseBriefOptions(game, brief, seats)) === text ? brief : undefined;
  } catch {
    // The game has no defaults, or they depend on one another.
    return undefined;
  }
}

function omitDefaults(defaults: Record<string, unknown>, options: Record<string, unknown>): object {
  return Object.fromEntries(
    Object.entries(options).filter(([key, value]) => !isJsonEqual(value, defaults[key])),
  );
}

/** Detects a difference between the client's and the server's results. It is not cryptographic. */
export function getChecksum(value: unknown): number {
  const text = JSON.stringify(value);
  let sum = 0;
  for (let index = 0; index < text.length; index++) sum = (sum * 131 + text.charCodeAt(index)) % 999_983;
  return sum;
}

export function requireChecksum(value: unknown, checksum: number): void {
  const actual = getChecksum(value);
  if (actual !== checksum) throw new Error(`The checksum is ${actual}, not ${checksum}.`);
}
