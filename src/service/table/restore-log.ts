import { type AnyGame, getRuleset, type Refusal, type Ruleset } from '../../core/index.ts';
import { isJsonEqual } from '../../core/json.ts';
import type { SavedTable } from '../ports/store.ts';
import type { OpenEntry } from './entry.ts';
import { getSampleSimulation } from './frame-builder.ts';
import { TableLog } from './table-log.ts';

const DETACHED_MATCH_HINT =
  'It is kept as it is, its record can still be fetched, and its players can close it by resigning.';

/**
 * Replays a stored log under the present rules of `game`. If they do not give the stored position and outcome,
 * the log is restored without them, so that it can be read and ended but not played.
 */
export function restoreLog(game: AnyGame | undefined, saved: SavedTable, isDevelopment: boolean): TableLog {
  const { entries, outcome, checksum } = saved;
  const settings = entries[0] as OpenEntry;
  const detach = (refusal: Refusal, mustEnd = false): TableLog =>
    new TableLog(createPlaceholderRuleset(game, settings), entries, {
      detachment: { refusal, outcome, mustEnd },
    });
  if (!game)
    return detach({
      code: 'unknown-game',
      message: `This server has no game "${settings.game}" for this match. ${DETACHED_MATCH_HINT}`,
    });
  if (settings.gameVersion !== game.version) {
    const versions = `version ${settings.gameVersion} of ${game.title}, and this server has version ${game.version}`;
    return detach({
      code: 'unknown-game-version',
      message: `This match was played under ${versions}. ${DETACHED_MATCH_HINT}`,
    });
  }
  try {
    const ruleset = getRuleset(getAdmittingGame(game, saved), settings.options, settings.seats);
    const log = new TableLog(ruleset, entries, {
      checksum: isDevelopment && !outcome ? undefined : checksum,
    });
    if (isJsonEqual(log.simulation?.outcome, outcome)) return log;
  } catch {
    // The cause is not reported, since it may quote a hidden state.
  }
  const message = `The rules of ${game.title} have changed without a new version. ${DETACHED_MATCH_HINT}`;
  return detach({ code: 'unreplayable', message }, !isDevelopment);
}

const permissiveGames = new WeakMap<AnyGame, AnyGame>();

/** Release 0.1 let a schema and `check` admit unlisted actions, so a match that it started may hold some. */
function getAdmittingGame(game: AnyGame, { entries }: SavedTable): AnyGame {
  const start = entries.find((entry) => entry.type === 'start');
  const { options, seats } = entries[0] as OpenEntry;
  if (!start || start.counts || !game.action || !getRuleset(game, options, seats).rules.check) return game;
  return permissiveGames.getOrInsertComputed(game, () => ({ ...game, enforceActionList: false }));
}

/** Rules in which no seat is ever active. Their view is a sample, so that a client's code gets the type it expects. */
function createPlaceholderRuleset(game: AnyGame | undefined, settings: OpenEntry): Ruleset {
  const { options, seats, gameVersion: version } = settings;
  const view = game && (findSampleView(game, options, seats) ?? findSampleView(game));
  const rules = {
    setup: () => null,
    active: () => [],
    actions: () => [],
    play: () => undefined,
    outcome: () => undefined,
    view: () => view ?? null,
  };
  return {
    game: {
      id: settings.game,
      title: game?.title ?? settings.game,
      version,
      seats,
      rules,
      presets: game?.presets,
    },
    options,
    seats,
    seatRange: { min: seats, max: seats, default: seats },
    rules,
    open: false,
    realTime: false,
  };
}

function findSampleView(game: AnyGame, options?: unknown, seats?: number): unknown {
  try {
    return getSampleSimulation(getRuleset(game, options, seats)).view();
  } catch {
    return undefined;
  }
}
