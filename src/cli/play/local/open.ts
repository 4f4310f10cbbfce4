import { requireBotName } from '../../../bots/index.ts';
import {
  type AnyGame,
  getRuleset,
  Match,
  type MatchRecord,
  type Random,
  seeded,
} from '../../../core/index.ts';
import type { ClockSettings, ClockState } from '../../../local/index.ts';
import { loadGame } from '../../games.ts';
import { loadRecordGame, readRecord } from '../../terminal/record-file.ts';
import { SaveFile } from '../files.ts';
import {
  assignSeats,
  countSeats,
  createMissingGameError,
  createUsageError,
  nameSeats,
  type PlayFlags,
  readRules,
  rejectFlags,
  type Seating,
} from '../flags.ts';
import { findLatestAutosave, SaveManager } from './saves.ts';
import { LocalSession, type SaveFields } from './session.ts';

interface MatchSetup {
  readonly match: Match;
  readonly clock?: ClockSettings;
  readonly clockState?: ClockState;
  readonly seating: Seating;
  /** The file that the match was read from. */
  readonly source?: SaveFile;
}

export async function openLocalSession(
  gameArgument: string | undefined,
  flags: PlayFlags,
  isFullScreen: boolean,
): Promise<LocalSession> {
  rejectFlags(flags, ['listed', 'unrated', 'resign'], 'without --server');
  const game = gameArgument === undefined ? undefined : await loadGame(gameArgument);
  const random = flags.seed === undefined ? undefined : seeded(flags.seed);
  const { match, seating, source, clock, clockState } = await (flags.resume ? resumeMatch : startMatch)(
    game,
    flags,
    random,
  );
  if (match.ruleset.realTime) rejectFlags(flags, ['clock'], 'in a real-time game');
  const board = await match.game.textBoard?.();
  const keySetCount = board?.keys?.length ?? 1;
  if (isFullScreen && match.ruleset.realTime && seating.filter((bot) => bot === null).length > keySetCount) {
    throw createUsageError(`${match.game.title} has keys for only ${keySetCount} at one keyboard.`);
  }
  const isAutosave = flags.resume === true;
  // The record of a finished match is never overwritten by play that continues from it.
  const file = getSaveFile(flags, source) ?? (isAutosave || match.outcome ? undefined : source);
  const session = new LocalSession(match, {
    gameArgument: gameArgument ?? match.game.id,
    board,
    seating,
    random,
    flags,
    clock,
    clockState,
    saves: new SaveManager({
      file,
      autosave: isAutosave ? source : undefined,
      autosavesUnfinished: process.stdin.isTTY,
    }),
    isFullScreen,
  });
  // A path that cannot be written is refused before the match starts.
  if (flags.save !== undefined) file?.write(session.buildSave());
  return session;
}

async function startMatch(game: AnyGame | undefined, flags: PlayFlags, random?: Random): Promise<MatchSetup> {
  if (!game) throw createMissingGameError();
  const { options, names: boardNames } = await readRules(game, flags);
  const { seats } = getRuleset(game, options, countSeats(game, options, flags, boardNames?.length));
  const seating = assignSeats(game, seats, flags);
  return {
    clock: flags.clock,
    match: Match.start(game, { options, names: nameSeats(seating, flags, boardNames), random }),
    seating,
  };
}

async function resumeMatch(
  selectedGame: AnyGame | undefined,
  flags: PlayFlags,
  random?: Random,
): Promise<MatchSetup> {
  rejectFlags(
    flags,
    ['preset', 'options', 'board', 'seats', 'name'],
    'with --resume: the record has its own',
  );
  const path = typeof flags.resume === 'string' ? flags.resume : findLatestAutosave(selectedGame?.id);
  if (path === undefined)
    throw createUsageError(`There is no unfinished match${selectedGame ? ` of ${selectedGame.title}` : ''}.`);
  const source = new SaveFile(path, true);
  const record: MatchRecord & Partial<SaveFields> = readRecord(path);
  const game =
    selectedGame ?? (await loadRecordGame(record, 'Name its module: gridplay play FILE --resume.'));
  const match = Match.fromRecord(game, record, { random });
  // `--clock` replaces the saved clock, and starts with full times.
  const { clock, clockState }: Partial<SaveFields> = flags.clock ? flags : record;
  return { match, source, clock, clockState, seating: getResumedSeating(game, record, flags) };
}

/** The saved seating, unless `flags` override it. */
function getResumedSeating(
  game: AnyGame,
  record: MatchRecord & { bots?: unknown },
  flags: PlayFlags,
): Seating {
  const { bots, seats } = record;
  if (!Array.isArray(bots) || bots.length !== seats) return assignSeats(game, seats, flags);
  if (flags.bot || flags.watch || flags.humans !== undefined || flags.seat !== undefined) {
    return assignSeats(game, seats, { seat: Math.max(0, bots.indexOf(null)), ...flags });
  }
  for (const bot of bots) if (bot !== null) requireBotName(game, bot);
  return bots;
}

function getSaveFile({ save, force = false }: PlayFlags, source?: SaveFile): SaveFile | undefined {
  if (save === undefined) return undefined;
  if (source?.isAt(save)) return source;
  return new SaveFile(save, force, 'Go on with it by --resume, or replace it by --force.');
}
