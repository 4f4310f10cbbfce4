import type { Seat, Suspicion } from '../../core/index.ts';
import { BUILT_IN_CONSUMERS, type Sink } from '../events/consumer.ts';
import type { MatchFinished } from '../events/events.ts';
import { type InspectionDependencies, InspectionError, inspectMatches } from '../events/inspection.ts';
import type { MatchMeasure, MeasureHistory, NewFlag } from '../ports/stream-store.ts';

/** How many of a player's latest measures a detector judges. */
export const HISTORY_WINDOW_SIZE = 30;
const MEASURE_BATCH_SIZE = 20;

/** The sink that measures finished matches and raises flags. The measures of a redelivered match are saved once. */
export function createCheatDetectionSink(dependencies: InspectionDependencies): Sink {
  return {
    name: BUILT_IN_CONSUMERS.detection,
    types: ['match-finished'],
    async handleEvents(events, signal) {
      const finishedEvents = events.filter((event) => event.type === 'match-finished');
      await saveAndEvaluateMeasures(dependencies, finishedEvents.flatMap(measureConduct));
      const ranked = finishedEvents.filter(({ leaderboards }) => leaderboards.length > 0);
      const measures: MatchMeasure[] = [];
      for await (const [event, result] of inspectMatches(dependencies, 'measure', ranked, signal)) {
        const { match, game, date, seats } = event;
        for (const fault of result.errors)
          dependencies.logger.warn({ game, fault }, 'A cheat detector failed.');
        if (result.replayError !== undefined)
          await dependencies.store.raiseFlags([buildReplayFailureFlag(event, result.replayError)]);
        for (const { detector, seat, measure } of result.measures ?? [])
          measures.push({
            player: seats[seat].player ?? '',
            game,
            detector,
            match,
            date,
            measure,
            shouldJudge: true,
          });
        if (measures.length >= MEASURE_BATCH_SIZE)
          await saveAndEvaluateMeasures(dependencies, measures.splice(0));
      }
      await saveAndEvaluateMeasures(dependencies, measures);
    },
  };
}

function measureConduct(event: MatchFinished): MatchMeasure[] {
  const { match, game, date, seats } = event;
  return seats.flatMap(({ player, program }, seat) =>
    CONDUCT_DETECTORS.flatMap((detector) => {
      if (player === undefined || program) return [];
      const measure = detector.measure(event, seat);
      if (measure === undefined) return [];
      return {
        player,
        game,
        detector: detector.name,
        match,
        date,
        measure,
        shouldJudge: detector.isSuspicious(measure),
      };
    }),
  );
}

async function saveAndEvaluateMeasures(
  dependencies: InspectionDependencies,
  measures: readonly MatchMeasure[],
): Promise<void> {
  if (measures.length === 0) return;
  const date = measures.reduce((latest, measure) => Math.max(latest, measure.date), 0);
  const flags: NewFlag[] = [];
  for (const history of await dependencies.store.addMeasures(measures, HISTORY_WINDOW_SIZE)) {
    const suspicion = await evaluateHistory(dependencies, history);
    if (!suspicion) continue;
    const { player, game, detector } = history;
    const { summary, evidence, shownBy } = suspicion;
    const matches = history.matches.filter((_, index) => shownBy?.includes(index) ?? true);
    flags.push({
      player,
      game,
      detector,
      summary: String(summary),
      evidence: { ...evidence },
      matches,
      date,
    });
  }
  if (flags.length > 0) await dependencies.store.raiseFlags(flags);
}

async function evaluateHistory(
  { games, inspector, logger }: InspectionDependencies,
  history: MeasureHistory,
): Promise<Suspicion | undefined> {
  const conductDetector = CONDUCT_DETECTORS.find(({ name }) => name === history.detector);
  const game = games.get(history.game);
  if (conductDetector || !game) return conductDetector?.judge(history.measures);
  const [{ suspicion, fault }] = await inspector.run('judge', game, [history]).catch((error) => {
    if (error instanceof InspectionError) return [{ suspicion: undefined, fault: error.message }];
    throw error;
  });
  if (fault !== undefined) logger.warn({ game: game.id, fault }, 'A cheat detector failed.');
  return suspicion;
}

/** The server wrote the log, so the flag names no player: the data was modified, or the rules are nondeterministic. */
function buildReplayFailureFlag({ match, game, date, seats }: MatchFinished, reason: string): NewFlag {
  return {
    player: null,
    game,
    detector: 'unsound-record',
    summary: 'A match that counted for a leaderboard does not replay.',
    evidence: { reason, players: seats.map(({ player }) => player).join(' ') },
    matches: [match],
    date,
  };
}

/** A game-independent detector. It reads only the `match-finished` event, so it needs no replay. */
export interface ConductDetector<Measure = unknown> {
  readonly name: string;
  measure(event: MatchFinished, seat: Seat): Measure | undefined;
  /** Whether `measure` could raise a flag. If not, the player's earlier measures are not loaded. */
  isSuspicious(measure: Measure): boolean;
  judge(measures: readonly Measure[]): Suspicion | undefined;
}

const SINGLE_MATCH_REFUSAL_THRESHOLD = 200;
const REPEATED_REFUSAL_THRESHOLD = 40;
const MIN_REPEAT_COUNT = 3;

/** The official clients send only legal actions, so an honest player is refused rarely, after a race or a typo. */
const illegalActions: ConductDetector<{ refused: number }> = {
  name: 'illegal-actions',
  measure({ seats }, seat) {
    const { refused, actions } = seats[seat];
    return refused >= REPEATED_REFUSAL_THRESHOLD && refused > actions ? { refused } : undefined;
  },
  isSuspicious: () => true,
  judge(measures) {
    const counts = measures.map(({ refused }) => refused);
    const maxRefused = Math.max(...counts);
    if (maxRefused < SINGLE_MATCH_REFUSAL_THRESHOLD && counts.length < MIN_REPEAT_COUNT) return undefined;
    const refused = counts.reduce((sum, count) => sum + count);
    return {
      summary: `The rules refused ${refused} of this player's actions, ${maxRefused} of them in one match.`,
      evidence: { refused, mostInOneMatch: maxRefused, matches: counts.length },
    };
  },
};

interface WinMeasure {
  /** The opponents who lost, and those who lost without contesting the match. These keys are stored. */
  readonly beaten: readonly string[];
  readonly givers: readonly string[];
  readonly matchmade: boolean;
}

/** A loss is uncontested if the loser forfeited, or lost by the rules, after at most this many actions. */
const MAX_ACTIONS_BEFORE_FORFEIT = 8;
const MAX_ACTIONS_BEFORE_LOSS = 1;
const MIN_FED_WINS_FROM_ONE_PLAYER = 6;
const MIN_FED_WINS_FROM_ANY_PLAYERS = 10;
const MIN_FED_WIN_RATIO = 0.6;

/** Only uncontested wins are suspicious. Frequent opponents and high win rates are not. */
const winFeeding: ConductDetector<WinMeasure> = {
  name: 'win-feeding',
  measure({ seats, outcome, leaderboards }, seat) {
    const { winners } = outcome;
    if (!leaderboards.includes('wins') || !winners.includes(seat)) return undefined;
    const losers = seats.filter((_, other) => !winners.includes(other));
    const beaten = losers.flatMap(({ player }) => player ?? []);
    // A win is uncontested only if every loser's loss is.
    const isUncontested = losers.every(
      ({ actions, forfeited }) =>
        actions <= (forfeited ? MAX_ACTIONS_BEFORE_FORFEIT : MAX_ACTIONS_BEFORE_LOSS),
    );
    return {
      beaten,
      givers: isUncontested ? beaten : [],
      matchmade: seats[seat].queuedMs !== undefined,
    };
  },
  isSuspicious: ({ givers }) => givers.length > 0,
  judge(wins): Suspicion | undefined {
    const findIndexes = (predicate: (win: WinMeasure) => boolean): number[] =>
      wins.flatMap((win, index) => (predicate(win) ? index : []));
    for (const opponent of new Set(wins.flatMap(({ givers }) => givers))) {
      const shownBy = findIndexes(({ givers }) => givers.includes(opponent));
      const total = findIndexes(({ beaten }) => beaten.includes(opponent)).length;
      if (shownBy.length < MIN_FED_WINS_FROM_ONE_PLAYER || shownBy.length < MIN_FED_WIN_RATIO * total)
        continue;
      const summary = `Player ${opponent} lost ${total} matches to this player, ${shownBy.length} of them with hardly a move.`;
      return {
        summary,
        evidence: { giver: opponent, givenWins: shownBy.length, winsOverGiver: total },
        shownBy,
      };
    }
    const shownBy = findIndexes(({ givers, matchmade }) => !matchmade && givers.length > 0);
    const arranged = findIndexes(({ matchmade }) => !matchmade).length;
    if (shownBy.length < MIN_FED_WINS_FROM_ANY_PLAYERS || shownBy.length < MIN_FED_WIN_RATIO * arranged)
      return undefined;
    const givers = new Set(shownBy.flatMap((index) => wins[index].givers)).size;
    const summary = `${givers} accounts gave this player ${shownBy.length} of ${arranged} wins at arranged tables with hardly a move.`;
    return { summary, evidence: { givers, givenWins: shownBy.length, arranged }, shownBy };
  },
};

export const CONDUCT_DETECTORS: readonly ConductDetector[] = [illegalActions, winFeeding];
