import { type BotExecutor, requireBotName } from '../bots/index.ts';
import {
  type AnyGame,
  type Budget,
  getRuleset,
  InvalidOptions,
  Match,
  type StartSettings,
} from '../core/index.ts';
import { isObject, quoteValue } from '../core/json.ts';
import type { ClockSettings } from '../protocol/requests.ts';
import type { ClockState } from './match-clock.ts';

/** docs/local.md describes each setting. */
export interface MatchControllerSettings<G extends AnyGame = AnyGame> extends StartSettings<G> {
  /** A match to continue, instead of a new one from the settings of `Match.start`. */
  readonly match?: Match<G>;
  /** For a turn-based game. */
  readonly clock?: ClockSettings;
  /** The result of `getClockState`, to continue with. */
  readonly clockState?: ClockState;
  /** By seat: a bot's name, or `null` for a human. */
  readonly bots?: readonly (string | null)[];
  /** By default bots run in this thread. */
  readonly botExecutor?: BotExecutor;
  /** By default 1 s for a turn, or half a tick among all bots. */
  readonly botBudget?: Budget;
  readonly botSeed?: number | string;
  /** The minimum duration of a bot's turn. */
  readonly botDelayMs?: number;
  /** Awaited before a bot's turn, so that an animation of the previous step can finish. */
  readonly beforeBotTurn?: () => Promise<void>;
  /** Divides the tick interval, `botDelayMs` and the default budget. Clocks and the countdown ignore it. */
  readonly speed?: number;
  /** The delay before a real-time match with an active human starts or resumes. */
  readonly countdownMs?: number;
  /** While a human is active, a real-time match advances only on `tick`. */
  readonly manualTicks?: boolean;
  /** Whether to wait for `resume`. */
  readonly paused?: boolean;
}

const START_SETTING_NAMES = ['options', 'seats', 'names', 'random', 'observers', 'events'] as const;

/** Returns `settings.match`, or starts a match. A `bots` list of a valid length is the default seat count. */
export function resolveMatch<G extends AnyGame>(game: G, settings: MatchControllerSettings<G>): Match<G> {
  const { match, options, seats, names, bots } = settings;
  if (match === undefined) {
    if (seats !== undefined || names?.length || !Array.isArray(bots)) return Match.start(game, settings);
    const { min, max } = getRuleset(game, options).seatRange;
    const isSeatCount = bots.length >= min && bots.length <= max;
    return Match.start(game, { ...settings, seats: isSeatCount ? bots.length : undefined });
  }
  const isMatch = match instanceof Match;
  const description = isMatch ? match.game.id : match;
  requireSetting('match', description, isMatch && match.game.id === game.id, `a Match of "${game.id}"`);
  for (const name of START_SETTING_NAMES) {
    requireSetting(name, settings[name], settings[name] === undefined, 'omitted when "match" is set');
  }
  return match;
}

/** Throws `InvalidOptions` with the parameter and its value, or `unknown-bot`. */
export function validateSettings<G extends AnyGame>(
  match: Match<G>,
  settings: MatchControllerSettings<G>,
): void {
  const { bots, botExecutor, botBudget = {}, beforeBotTurn, clock, clockState } = settings;
  if (bots !== undefined) {
    const isValid = isSeatList(bots, match.seats, (bot) => bot === null || typeof bot === 'string');
    requireSetting(
      'bots',
      bots,
      isValid,
      `a list with a bot's name or null for each of ${match.seats} seats`,
    );
    for (const bot of bots) if (bot !== null) requireBotName(match.game, bot);
  }
  const isExecutor = botExecutor === undefined || typeof botExecutor?.choose === 'function';
  requireSetting('botExecutor', botExecutor, isExecutor, 'an object with a choose method');
  const isCallback = beforeBotTurn === undefined || typeof beforeBotTurn === 'function';
  requireSetting('beforeBotTurn', beforeBotTurn, isCallback, 'a function');
  requireSetting('botBudget', botBudget, isObject(botBudget), '{ ms, nodes }');
  requirePositive('botBudget.ms', botBudget.ms);
  requirePositive('botBudget.nodes', botBudget.nodes);
  requirePositive('speed', settings.speed);
  requireNonNegative('botDelayMs', settings.botDelayMs);
  requireNonNegative('countdownMs', settings.countdownMs);
  for (const name of ['manualTicks', 'paused'] as const) {
    requireSetting(name, settings[name], typeof (settings[name] ?? false) === 'boolean', 'true or false');
  }
  validateClock(match, clock, clockState);
}

/** Does not use the protocol's schema, which would add the whole protocol to a page's bundle. */
export function validateClock<G extends AnyGame>(
  match: Match<G>,
  clock?: ClockSettings,
  state?: ClockState,
): void {
  if (clock === undefined) {
    requireSetting('clockState', state, state === undefined, 'omitted without "clock"');
    return;
  }
  requireSetting('clock', clock, !match.ruleset.realTime, 'omitted in a real-time game');
  const fields = Object.entries(isObject(clock) ? clock : {}).filter(([, value]) => value !== undefined);
  const fieldNames = fields.map(([name]) => name).sort();
  const hasShape = ['initialMs', 'incrementMs,initialMs', 'perMoveMs'].includes(fieldNames.join());
  requireSetting('clock', clock, hasShape, '{ initialMs, incrementMs } or { perMoveMs }');
  for (const [name, value] of fields) {
    (name === 'incrementMs' ? requireNonNegative : requirePositive)(`clock.${name}`, value);
  }
  if (state === undefined) return;
  requireSetting('clockState', state, isObject(state), 'the result of getClockState()');
  const { remainingMs, remainingMsByStep = [] } = state;
  const requireTimes = (name: string, times: unknown): void =>
    requireSetting(
      name,
      times,
      isSeatList(times, match.seats, isNonNegative),
      `a list of ${match.seats} times in ms`,
    );
  requireTimes('clockState.remainingMs', remainingMs);
  requireSetting(
    'clockState.remainingMsByStep',
    remainingMsByStep,
    Array.isArray(remainingMsByStep),
    'a list',
  );
  for (const [step, times] of remainingMsByStep.entries()) {
    requireTimes(`clockState.remainingMsByStep[${step}]`, times);
  }
}

function requirePositive(name: string, value: unknown): void {
  requireSetting(
    name,
    value,
    value === undefined || (isNonNegative(value) && value !== 0),
    'a number above 0',
  );
}

function requireNonNegative(name: string, value: unknown): void {
  requireSetting(name, value, value === undefined || isNonNegative(value), 'a number of at least 0');
}

function requireSetting(name: string, value: unknown, isValid: boolean, expected: string): void {
  if (isValid) return;
  const actual = typeof value === 'number' ? value : quoteValue(value);
  throw new InvalidOptions(`"${name}" must be ${expected}, not ${actual}.`);
}

function isNonNegative(value: unknown): boolean {
  return Number.isFinite(value) && (value as number) >= 0;
}

function isSeatList(value: unknown, seatCount: number, isValidItem: (item: unknown) => boolean): boolean {
  return Array.isArray(value) && value.length === seatCount && [...value].every(isValidItem);
}
