import { getDefaultBotName, requireBotName } from '../../bots/roster.ts';
import type { ClockSettings } from '../../client/index.ts';
import { type AnyGame, allSeats, GridplayError, getRuleset } from '../../core/index.ts';
import { quoteValue } from '../../core/json.ts';
import { builtInGames, readSetup } from '../games.ts';
import { formatCount, formatList } from '../terminal/format.ts';

export interface PlayFlags {
  readonly preset?: string;
  readonly options?: string;
  readonly board?: string;
  readonly bot?: readonly string[];
  readonly name?: readonly string[];
  readonly seats?: number;
  readonly humans?: number;
  readonly seat?: number;
  readonly watch?: string | true;
  readonly seed?: string;
  readonly think?: number;
  readonly nodes?: number;
  readonly speed?: number;
  readonly resume?: string | true;
  readonly save?: string;
  readonly force?: boolean;
  readonly server?: string;
  readonly join?: string;
  readonly quick?: boolean;
  readonly clock?: ClockSettings;
  readonly listed?: boolean;
  readonly unrated?: boolean;
  readonly resign?: boolean;
  readonly plain?: boolean;
  readonly json?: boolean;
}

/** The options from `--preset`, `--board` and `--options`. A later one overrides an earlier one. */
export async function readRules(
  game: AnyGame,
  flags: PlayFlags,
): Promise<{ options: object; names?: readonly string[] }> {
  const preset =
    flags.preset === undefined ? {} : game.presets?.[resolvePresetName(game, flags.preset)].options;
  const setup = await readSetup(game, flags);
  return { ...setup, options: { ...preset, ...setup.options } };
}

export function resolvePresetName(game: AnyGame, input: string): string {
  const names = Object.keys(game.presets ?? {});
  const name = names.includes(input) ? input : names.find((it) => it.toLowerCase() === input.toLowerCase());
  if (name !== undefined) return name;
  throw createUsageError(
    `${game.title} has no preset ${quoteValue(input)}. It has ${names.join(', ') || 'none'}.`,
  );
}

/** Throws for flags that would otherwise be ignored. */
export function rejectFlags(flags: PlayFlags, names: readonly (keyof PlayFlags)[], context: string): void {
  const input = names.filter((name) => flags[name] !== undefined).map((name) => `--${name}`);
  if (input.length > 0) throw createUsageError(`${formatList(input)} cannot be used ${context}.`);
}

export function createMissingGameError(): GridplayError {
  return createUsageError(`Name a game: ${Object.keys(builtInGames).join(', ')}, or the path of a module.`);
}

export function createUsageError(message: string): GridplayError {
  return new GridplayError('bad-usage', message);
}

/** By seat: the name of the bot that plays it, or `null` for a human. */
export type Seating = readonly (string | null)[];

export function countHumans({ watch, humans, name }: PlayFlags): number {
  return watch ? 0 : (humans ?? name?.length ?? 1);
}

/** Without `--seats`: the game's default seat count, or more if the humans and bots need more. */
export function countSeats(game: AnyGame, options: object, flags: PlayFlags, boardSeatCount = 0): number {
  const { seats, bot = [], name = [], seat = 0 } = flags;
  if (seats !== undefined) return seats;
  const defaultValue = boardSeatCount || getRuleset(game, options).seats;
  return Math.max(defaultValue, countHumans(flags) + bot.length, name.length, seat + 1);
}

/** Humans take consecutive seats from `--seat`. Bots take the others in order, and the last `--bot` is repeated. */
export function assignSeats(game: AnyGame, seats: number, flags: PlayFlags): Seating {
  const { bot = [], seat: firstHumanSeat = 0 } = flags;
  const humanCount = countHumans(flags);
  for (const name of bot) requireBotName(game, name);
  if (firstHumanSeat >= seats)
    throw createUsageError(`There is no seat ${firstHumanSeat}: they run from 0 to ${seats - 1}.`);
  if (humanCount + bot.length > seats) {
    const people = humanCount === 1 ? '1 person' : `${humanCount} people`;
    throw createUsageError(
      `${people} and ${formatCount(bot.length, 'bot')} do not fit in ${formatCount(seats, 'seat')}.`,
    );
  }
  const remainingBots = [...bot];
  return allSeats(seats).map((seat) =>
    (seat - firstHumanSeat + seats) % seats < humanCount
      ? null
      : (remainingBots.shift() ?? bot.at(-1) ?? getDefaultBotName(game)),
  );
}

/** `--name` values are assigned to the humans first, then to the bots. `boardNames` is indexed by seat. */
export function nameSeats(seating: Seating, flags: PlayFlags, boardNames: readonly string[] = []): string[] {
  const { name: names = [], seat: firstHumanSeat = 0 } = flags;
  const seats = seating.length;
  if (names.length > seats)
    throw createUsageError(`There are ${names.length} names for ${formatCount(seats, 'seat')}.`);
  if (names.some((name) => name.trim() === '')) throw createUsageError('A name cannot be empty.');
  return seating.map((bot, seat) => {
    const number = seating.filter(Boolean).length > 1 ? ` ${seat + 1}` : '';
    const defaultValue = bot === null ? `Player ${seat + 1}` : `Bot${number}${flags.bot ? ` (${bot})` : ''}`;
    return names[(seat - firstHumanSeat + seats) % seats] ?? boardNames[seat] ?? defaultValue;
  });
}
