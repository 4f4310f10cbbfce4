import { getBotNames } from '../bots/index.ts';
import { type AnyGame, getRuleset, type Ruleset } from '../core/index.ts';
import { isJsonEqual, quoteValue } from '../core/json.ts';
import type { GameInfo, LeaderboardKind, PresetInfo } from '../protocol/reports.ts';
import { refuse } from './errors.ts';

/** The games that a server hosts, and their presets. */
export class GameCatalog {
  readonly #games = new Map<string, AnyGame>();
  readonly #presetNames = new WeakMap<Ruleset, string | undefined>();
  #gameInfos: GameInfo[] | undefined;

  constructor(games: readonly AnyGame[]) {
    for (const game of games) {
      if (this.#games.has(game.id)) refuse('duplicate-game', `Two games have the id "${game.id}".`);
      // A game without presets is still matchmade and ranked, under its default options.
      this.#games.set(game.id, game.presets ? game : { ...game, presets: createDefaultPresets(game) });
    }
  }

  findGame(id: string): AnyGame | undefined {
    return this.#games.get(id);
  }

  getGame(id: string): AnyGame {
    const listIds = (): string => [...this.#games.keys()].join(', ');
    return (
      this.#games.get(id) ??
      refuse('unknown-game', `This server has no game ${quoteValue(id)}. It has ${listIds()}.`)
    );
  }

  listGames(): GameInfo[] {
    this.#gameInfos ??= [...this.#games.values()].map((game) => ({
      id: game.id,
      title: game.title,
      version: game.version,
      realTime: getRuleset(game, Object.values(game.presets ?? {})[0]?.options).realTime,
      bots: getBotNames(game),
      presets: Object.keys(game.presets ?? {}).map((name) => describePreset(game, name)),
    }));
    return this.#gameInfos;
  }

  /** Without `name`, returns the first preset for which `isPreferred` is true, or else the first. */
  getPreset(
    game: AnyGame,
    name: string | undefined,
    isPreferred: (preset: PresetInfo) => boolean,
  ): PresetInfo {
    const presets = this.listGames().find(({ id }) => id === game.id)?.presets ?? [];
    const found =
      name === undefined ? (presets.find(isPreferred) ?? presets[0]) : presets.find((p) => p.name === name);
    const names = presets.map((preset) => preset.name).join(', ');
    return (
      found ?? refuse('unknown-preset', `${game.title} has no preset ${quoteValue(name)}. It has ${names}.`)
    );
  }

  /** The name of the preset whose parsed options equal those of `ruleset`. */
  findPresetName(ruleset: Ruleset): string | undefined {
    if (!this.#presetNames.has(ruleset)) {
      const { game, options } = ruleset;
      const found = Object.entries(game.presets ?? {}).find(([, preset]) =>
        isJsonEqual(getRuleset(game, preset.options).options, options),
      );
      this.#presetNames.set(ruleset, found?.[0]);
    }
    return this.#presetNames.get(ruleset);
  }
}

function createDefaultPresets({ title }: AnyGame): AnyGame['presets'] {
  return { standard: { title, options: {}, rated: true } };
}

function describePreset(game: AnyGame, name: string): PresetInfo {
  const { title = name, options, rated, highScore } = game.presets?.[name] ?? {};
  const seats = getRuleset(game, options).seatRange;
  const leaderboards: LeaderboardKind[] = [];
  if (highScore && seats.min === 1) leaderboards.push('score');
  if (rated && seats.max > 1) leaderboards.push('rating');
  if (seats.max > 1) leaderboards.push('wins');
  return { name, title, seats, leaderboards };
}
