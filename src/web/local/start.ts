import { seatStyle } from '../../boards/seats.ts';
import { getDefaultBotName } from '../../bots/roster.ts';
import { Match } from '../../core/index.ts';
import type { ClockSettings, MatchController } from '../../local/index.ts';
import type { LocalKit } from '../games/kit.ts';
import { navigate } from '../shell/router.ts';
import { readStored, writeStored } from '../shell/storage.ts';
import { humanizeName } from '../ui/format.ts';
import { addSave, type Bots } from './saves.ts';

interface LocalSetup {
  readonly options?: unknown;
  readonly bots: Bots;
  readonly clock?: ClockSettings;
  /** By seat. An empty one takes the seat's default name. */
  readonly names?: readonly string[];
}

export function startLocalMatch({ game }: LocalKit, setup: LocalSetup, replace = false): void {
  const { options, bots, names, clock } = setup;
  const seatNames = bots.map((_, seat) => names?.[seat]?.trim() || getDefaultName(bots, seat));
  const record = Match.start(game, { options, names: seatNames }).toRecord();
  navigate(`/local/${addSave({ record, bots, clock })}`, { replace });
}

/** Replaces the page with a new match like the controller's. An old save may hold options that a new match refuses. */
export function restartLocalMatch(kit: LocalKit, { match, bots, clock }: MatchController): void {
  const { options, names } = match;
  const effectiveOptions = { ...options };
  for (const { option } of kit.game.findIneffectiveOptions?.(options) ?? []) delete effectiveOptions[option];
  startLocalMatch(kit, { options: effectiveOptions, bots, names, clock }, true);
}

export function getDefaultName(bots: Bots, seat: number): string {
  const isOnlyBot = bots[seat] && bots.filter(Boolean).length === 1;
  return isOnlyBot ? 'Computer' : humanizeName(seatStyle(seat).colorName);
}

/** One human in `humanSeat`, and `bot` in every other seat. */
export function createSingleHumanSeating(seats: number, humanSeat: number, bot: string): Bots {
  return Array.from({ length: seats }, (_, seat) => (seat === humanSeat ? null : bot));
}

/** Returns the bot that the player last chose for the game, or the default one. */
export function getPreferredBot({ game, initialBot }: LocalKit): string {
  const stored = readStored(`bot.${game.id}`) ?? '';
  return game.bots?.names.includes(stored) ? stored : (initialBot ?? getDefaultBotName(game));
}

export function setPreferredBot({ game }: LocalKit, bot: string): void {
  writeStored(`bot.${game.id}`, bot);
}
