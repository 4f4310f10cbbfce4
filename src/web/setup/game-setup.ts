import type { GameInfo } from '../../client/index.ts';
import { getRuleset } from '../../core/index.ts';
import { type GameEntry, getGameEntry } from '../games/catalog.ts';
import { fetchHostedGame } from '../games/hosted.ts';
import type { GameKit } from '../games/kit.ts';
import { findRuleError } from './house-rules.tsx';

export type SeatRange = GameInfo['presets'][number]['seats'];

/** The set-up data of a game, from its rules if the browser has them, and otherwise from the server. */
export interface GameSetup {
  readonly entry: GameEntry;
  readonly kit: GameKit;
  readonly realTime: boolean;
  readonly presets: readonly SetupPreset[];
  /** Applies `changes` to the options of `preset`, and validates the result. */
  resolveOptions(preset: string, changes: object): ResolvedOptions;
}

export interface SetupPreset {
  readonly name: string;
  readonly title: string;
  /** Whether it is a single-player preset with a score leaderboard. */
  readonly isSolo: boolean;
}

export interface ResolvedOptions {
  /** The options to start a match with. Undefined if they are invalid, or if the browser lacks the rules. */
  readonly input?: object;
  /** Every option's value, for the controls. */
  readonly options: Readonly<Record<string, unknown>>;
  readonly seats: SeatRange;
  readonly errorMessage?: string;
}

export async function loadGameSetup(id: string): Promise<GameSetup> {
  const kit = await getGameEntry(id).load();
  const { game } = kit;
  if (!game) return createHostedSetup(kit, await fetchHostedGame(id));
  const presets = game.presets ?? {};
  return {
    entry: getGameEntry(id),
    kit,
    realTime: getRuleset(game).realTime,
    presets: Object.entries(presets).map(([name, { title, highScore }]) => ({
      name,
      title,
      isSolo: !!highScore,
    })),
    resolveOptions(preset, changes) {
      const input = { ...presets[preset].options, ...changes };
      const errorMessage = findRuleError(game, kit.houseRules, input);
      const { options, seatRange } = getRuleset(game, errorMessage ? presets[preset].options : input);
      if (!errorMessage) return { input, options, seats: seatRange };
      return { options: { ...options, ...changes }, seats: seatRange, errorMessage };
    },
  };
}

/** The server lists preset names but not their options, so tables of such a game use the default options. */
function createHostedSetup(kit: GameKit, { id, title, realTime, presets }: GameInfo): GameSetup {
  return {
    entry: getGameEntry(id, title),
    kit,
    realTime,
    presets: presets.map(({ name, title, leaderboards }) => ({
      name,
      title,
      isSolo: leaderboards.includes('score'),
    })),
    resolveOptions: (preset) => ({
      options: {},
      seats: (presets.find(({ name }) => name === preset) ?? presets[0]).seats,
    }),
  };
}
