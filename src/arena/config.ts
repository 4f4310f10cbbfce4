import { randomInt, randomUUID } from 'node:crypto';
import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { requireBotName } from '../bots/index.ts';
import {
  type AnyGame,
  type Budget,
  GridplayError,
  getRuleset,
  type InputOf,
  requireEffectiveOptions,
} from '../core/index.ts';
import { quoteValue } from '../core/json.ts';

export interface Entrant {
  /** Without `module`, the name of a built-in bot. */
  readonly name: string;
  /** The URL or path of a module whose default export is a bot factory or a bot. */
  readonly module?: string | URL;
  /** If set, `module` is a driver, and its `connect` function receives this string. */
  readonly argument?: string;
}

export interface ArenaSettings<G extends AnyGame = AnyGame> {
  readonly bots: readonly (string | Entrant)[];
  readonly options?: InputOf<G>;
  /** Defaults to the number of bots, clamped to the game's seat range. */
  readonly seats?: number;
  readonly games?: number;
  readonly seed?: number | string;
  readonly budget?: Budget;
  readonly threads?: number;
  /** The number of random steps that start each game. Games of one round get the same steps. */
  readonly opening?: number;
  /** A game that reaches this many steps is a draw. */
  readonly maxSteps?: number;
  /** A bot that takes this long over one move forfeits. */
  readonly hangMs?: number;
  /** The directory to which each game's record is written. */
  readonly records?: string;
  /** Ends the run early. The result then covers the games finished. */
  readonly signal?: AbortSignal;
  onProgress?(finished: number, games: number): void;
}

/** Validated `ArenaSettings` with defaults applied. It is plain data, since it is sent to worker processes. */
export interface ArenaConfig {
  readonly id: string;
  readonly game: { readonly module: string; readonly id: string };
  readonly options: unknown;
  readonly seats: number;
  readonly entrants: readonly ResolvedEntrant[];
  readonly games: number;
  readonly seed: string;
  readonly budget: Budget;
  readonly threads: number;
  readonly opening: number;
  readonly maxSteps: number;
  readonly hangMs: number;
  readonly records: string | undefined;
}

export interface ResolvedEntrant extends Entrant {
  readonly module?: string;
  /** `name`, with a numeric suffix if an earlier entrant has the same name. */
  readonly label: string;
}

const MAX_BOTS = 64;
const MAX_THREADS = 256;
const MAX_SEED_LENGTH = 20;
const MAX_TIMEOUT_MS = 1e9;
/** A single-player game can be very long: a snake takes about a million steps to fill 64×64. */
const DEFAULT_MAX_STEPS = { singlePlayer: 2_000_000, multiplayer: 20_000 };

export function resolveConfig<G extends AnyGame>(game: G, settings: ArenaSettings<G>): ArenaConfig {
  if (!game.module) {
    throw createUsageError(
      `${game.title} needs "module: import.meta.url", so that other threads can load it.`,
    );
  }
  const entrants = resolveEntrants(game, settings.bots);
  const { min, max } = getRuleset(game, settings.options).seatRange;
  const requestedSeats = settings.seats ?? Math.min(max, Math.max(min, entrants.length));
  const { options, seats } = getRuleset(game, settings.options, requestedSeats);
  requireEffectiveOptions(game, options);
  const { ms, nodes } = settings.budget ?? {};
  const budget = {
    ...(ms !== undefined && { ms: requireInteger('ms', ms, 1, MAX_TIMEOUT_MS / 4) }),
    ...(nodes !== undefined && { nodes: requireInteger('nodes', nodes, 1) }),
  };
  const seed = String(settings.seed ?? randomInt(1e9));
  if (seed.length > MAX_SEED_LENGTH)
    throw createUsageError(
      `"seed" must have at most ${MAX_SEED_LENGTH} characters, not ${quoteValue(seed)}.`,
    );
  const {
    games = 100,
    threads = Math.min(MAX_THREADS, availableParallelism()),
    opening = 0,
    maxSteps = seats === 1 ? DEFAULT_MAX_STEPS.singlePlayer : DEFAULT_MAX_STEPS.multiplayer,
    hangMs = getDefaultHangMs(budget),
  } = settings;
  return {
    id: randomUUID(),
    game: { module: game.module, id: game.id },
    options,
    seats,
    entrants,
    games: requireInteger('games', games, 1, 1e9),
    seed,
    budget,
    threads: requireInteger('threads', threads, 1, MAX_THREADS),
    opening: requireInteger('opening', opening, 0, 10_000),
    maxSteps: requireInteger('maxSteps', maxSteps, 1),
    hangMs: requireInteger('hangMs', hangMs, 1, MAX_TIMEOUT_MS),
    records: settings.records === undefined ? undefined : resolve(settings.records),
  };
}

/** The default is well above the move budget, so that machine load does not cause forfeits. */
function getDefaultHangMs({ ms, nodes = 0 }: Budget): number {
  return Math.min(MAX_TIMEOUT_MS, 5000 + (ms === undefined ? Math.min(nodes, 600_000) : 2 * ms));
}

export function resolveEntrants(game: AnyGame, bots: ArenaSettings['bots']): ResolvedEntrant[] {
  if (!Array.isArray(bots) || bots.length < 1 || bots.length > MAX_BOTS) {
    const actual = Array.isArray(bots) ? bots.length : quoteValue(bots);
    throw createUsageError(`"bots" must be an array of 1 to ${MAX_BOTS} bots, not ${actual}.`);
  }
  const entrants = bots.map((bot): Entrant => (typeof bot === 'string' ? { name: bot } : (bot ?? {})));
  return entrants.map(({ name, module, argument }, index) => {
    if (typeof name !== 'string' || name === '' || typeof bots[index] === 'function') {
      throw createUsageError(
        `Bot ${index} must be a built-in name or { name, module }, since other threads load it by its URL.`,
      );
    }
    if (module === undefined) requireBotName(game, name);
    const duplicateCount = entrants.slice(0, index).filter((other) => other.name === name).length;
    const label = duplicateCount === 0 ? name : `${name} (${duplicateCount + 1})`;
    return { name, label, module: module === undefined ? undefined : toFileUrl(module), argument };
  });
}

function toFileUrl(module: string | URL): string {
  return String(module).startsWith('file:') ? String(module) : pathToFileURL(String(module)).href;
}

export function requireInteger(
  name: string,
  value: number,
  min: number,
  max = Number.MAX_SAFE_INTEGER,
): number {
  if (Number.isInteger(value) && value >= min && value <= max) return value;
  throw createUsageError(`"${name}" must be a whole number from ${min} to ${max}, not ${quoteValue(value)}.`);
}

function createUsageError(message: string): GridplayError {
  return new GridplayError('bad-usage', message);
}
