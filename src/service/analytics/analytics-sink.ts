import { BUILT_IN_CONSUMERS, type Sink } from '../events/consumer.ts';
import type { MatchFinished, MatchStarted } from '../events/events.ts';
import { type InspectionDependencies, inspectMatches } from '../events/inspection.ts';
import { incrementMetric, type Metrics, observeValue } from './metrics.ts';

const FIRST_STEP_BUCKET = 5;
const FIRST_MS_BUCKET = 1000;
/** A game can return any string as a reason or a tally label, and database keys have a size limit. */
const MAX_LABEL_LENGTH = 80;

/** The sink that adds each started and finished match to the statistics. */
export function createAnalyticsSink(dependencies: InspectionDependencies): Sink {
  const { store, logger } = dependencies;
  return {
    name: BUILT_IN_CONSUMERS.analytics,
    types: ['match-started', 'match-finished'],
    async handleEvents(events, signal) {
      const finishedEvents = events.filter((event) => event.type === 'match-finished');
      const talliesByMatch = new Map<string, Readonly<Record<string, readonly string[]>>>();
      const eventsToTally = finishedEvents.filter(
        ({ game, abandoned }) => !abandoned && dependencies.games.get(game)?.tally,
      );
      for await (const [{ match, game }, result] of inspectMatches(
        dependencies,
        'tally',
        eventsToTally,
        signal,
      )) {
        if (result.tally) talliesByMatch.set(match, result.tally);
        for (const fault of result.errors) logger.warn({ game, fault }, "A game's tally failed.");
      }
      const counts = events.map((event) => {
        const { type, match, seq, game, preset, date } = event;
        const metrics =
          event.type === 'match-finished'
            ? getFinishMetrics(event, talliesByMatch.get(match))
            : getStartMetrics(event as MatchStarted);
        return { type, match, seq, game, preset, date, metrics };
      });
      await store.addCounts(counts);
    },
  };
}

function getStartMetrics({ seats, waitedMs }: MatchStarted): Metrics {
  const metrics: Metrics = { started: 1 };
  const queueTimesMs = seats.flatMap(({ queuedMs }) => queuedMs ?? []);
  for (const ms of queueTimesMs) observeValue(metrics, 'queue', ms, FIRST_MS_BUCKET);
  const hasSeveralPlayers = seats.filter(({ player }) => player !== undefined).length > 1;
  if (queueTimesMs.length === 0 && hasSeveralPlayers)
    observeValue(metrics, 'table', waitedMs, FIRST_MS_BUCKET);
  return metrics;
}

function getFinishMetrics(
  { abandoned, steps, durationMs, outcome, seats }: MatchFinished,
  tally: Readonly<Record<string, readonly string[]>> = {},
): Metrics {
  const metrics: Metrics = { [`ending ${sanitizeLabel(outcome.reason)}`]: 1 };
  incrementMetric(metrics, abandoned ? 'abandoned' : 'finished');
  if (abandoned) return metrics;
  observeValue(metrics, 'steps', steps, FIRST_STEP_BUCKET);
  observeValue(metrics, 'ms', durationMs, FIRST_MS_BUCKET);
  incrementMetric(metrics, `seats ${seats.length}`);
  for (const winner of outcome.winners) incrementMetric(metrics, `wins ${seats.length} ${winner}`);
  if (outcome.winners.length === 0) incrementMetric(metrics, `wins ${seats.length} none`);
  for (const [name, labels] of Object.entries(tally)) {
    for (const label of labels)
      incrementMetric(metrics, `tally ${sanitizeLabel(name).replaceAll(' ', '-')} ${sanitizeLabel(label)}`);
  }
  return metrics;
}

function sanitizeLabel(text: string): string {
  return String(text)
    .slice(0, MAX_LABEL_LENGTH)
    .replace(/[\p{Cc}\p{Cs}]/gu, '?');
}
