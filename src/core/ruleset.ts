import QuickLRU from 'quick-lru';
import { InvalidOptions } from './errors.ts';
import type { AnyGame, InputOf, Ruleset, SeatRange } from './game.ts';
import { isObject, quoteValue, toFrozenCopy } from './json.ts';
import { parseWithSchema } from './schema.ts';

const MAX_CACHED_RULESETS = 64;
const MAX_CACHE_KEY_LENGTH = 100_000;
const MAX_CACHE_KEY_DEPTH = 8;

const caches = new WeakMap<AnyGame, QuickLRU<string, Ruleset>>();

/** Returns the cached or newly compiled ruleset. Throws `InvalidOptions` if `input` or `seats` is invalid. */
export function getRuleset<G extends AnyGame>(game: G, input?: InputOf<G>, seats?: number): Ruleset<G> {
  let cache = caches.get(game);
  if (!cache) {
    cache = new QuickLRU({ maxSize: MAX_CACHED_RULESETS });
    caches.set(game, cache);
  }
  if (seats !== undefined && !Number.isInteger(seats)) {
    throw new InvalidOptions(`The number of seats must be a whole number, not ${quoteValue(seats)}.`);
  }
  // Validation can cost more than a whole match, so the cache is also keyed by the unvalidated input.
  const inputKey = buildInputKey(input ?? {}, seats);
  let ruleset = inputKey === undefined ? undefined : cache.get(inputKey);
  if (ruleset) return ruleset as Ruleset<G>;

  const options = parseOptions(game, input ?? {});
  const seatRange = getSeatRange(game, options);
  const key = `${seats ?? seatRange.default} ${JSON.stringify(options)}`;
  ruleset =
    cache.get(key) ?? compileRuleset(game, toFrozenCopy(options), seats ?? seatRange.default, seatRange);
  if (key.length > MAX_CACHE_KEY_LENGTH) return ruleset as Ruleset<G>;
  cache.set(key, ruleset);
  if (inputKey !== undefined && inputKey.length <= MAX_CACHE_KEY_LENGTH) cache.set(inputKey, ruleset);
  return ruleset as Ruleset<G>;
}

/** Returns undefined if JSON cannot represent `input` losslessly, as with NaN or a Map. */
function buildInputKey(input: unknown, seats: number | undefined): string | undefined {
  return isPlainJson(input, MAX_CACHE_KEY_DEPTH) ? `given ${seats} ${JSON.stringify(input)}` : undefined;
}

function isPlainJson(value: unknown, depth: number): boolean {
  if (typeof value !== 'object')
    return typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value);
  if (value === null) return true;
  const items = Array.isArray(value)
    ? Array.from(value)
    : value.constructor === Object && Object.values(value);
  return depth > 0 && items && items.every((item) => isPlainJson(item, depth - 1));
}

function isEmpty(input: unknown): boolean {
  return (
    input === undefined ||
    (isObject(input) && input.constructor === Object && Object.keys(input).length === 0)
  );
}

function parseOptions(game: AnyGame, input: unknown): unknown {
  if (!game.options) {
    if (isEmpty(input)) return {};
    throw new InvalidOptions(`${game.title} has no options.`);
  }
  const parsed = parseWithSchema(game.options, input);
  if (parsed.problem === undefined) return parsed.value;
  throw new InvalidOptions(`Bad options for ${game.title}: ${parsed.problem}`);
}

function getSeatRange({ seats }: AnyGame, options: unknown): Required<SeatRange> {
  if (typeof seats === 'number') return { min: seats, max: seats, default: seats };
  const range = typeof seats === 'function' ? seats(options) : seats;
  return { min: range.min, max: range.max, default: range.default ?? range.min };
}

function compileRuleset(
  game: AnyGame,
  options: unknown,
  seats: number,
  seatRange: Required<SeatRange>,
): Ruleset {
  const { min, max } = seatRange;
  if (seats < min || seats > max) {
    const allowed = min === max ? `${min}` : `${min} to ${max}`;
    throw new InvalidOptions(
      `${game.title} takes ${allowed} ${max === 1 ? 'seat' : 'seats'} here, not ${seats}.`,
    );
  }
  const rules = typeof game.rules === 'function' ? game.rules(options, seats) : game.rules;
  const open = game.open ?? rules.view === undefined;
  return Object.freeze({ game, options, seats, seatRange, rules, open, realTime: rules.tick !== undefined });
}

/** For new matches only: a stored match must replay with its original options. */
export function requireEffectiveOptions(game: AnyGame, options: object): void {
  const [first] = game.findIneffectiveOptions?.(options) ?? [];
  if (!first) return;
  const { option, cause } = first;
  const value = Reflect.get(options, cause);
  const condition = value === undefined ? `under this ${cause}` : `while ${cause} is ${quoteValue(value)}`;
  throw new InvalidOptions(`Bad options for ${game.title}: ${option} has no effect ${condition}.`);
}
