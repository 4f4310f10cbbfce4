import {
  type AnyGame,
  type Detector,
  GridplayError,
  getErrorMessage,
  Runner,
  type Suspicion,
} from '../../core/index.ts';
import { deepCopy, isJsonEqual } from '../../core/json.ts';
import type { Logger } from '../monitoring.ts';
import type { Store } from '../ports/store.ts';
import type { MeasureHistory } from '../ports/stream-store.ts';
import { type Entry, getStepIndexes, parseChunks, type StepEntry } from '../table/entry.ts';
import { buildRecord } from '../table/summary.ts';
import type { MatchFinished } from './events.ts';

/** The dependencies of a built-in sink. */
export interface InspectionDependencies {
  readonly store: Store;
  readonly logger: Logger;
  /** The games that another thread can load. */
  readonly games: ReadonlyMap<string, AnyGame>;
  readonly inspector: Inspector;
}

/** The game's code timed out or terminated the thread. A retry would fail again. */
export class InspectionError extends GridplayError {}

const REPLAY_BATCH_SIZE = 25;

/** Replays finished matches off the main thread, in small batches. */
export async function* inspectMatches(
  { store, games, inspector }: InspectionDependencies,
  job: 'tally' | 'measure',
  events: readonly MatchFinished[],
  signal: AbortSignal,
): AsyncGenerator<[MatchFinished, InspectionResult]> {
  for (const game of games.values()) {
    const pending = events.filter((event) => event.game === game.id);
    while (pending.length > 0) {
      signal.throwIfAborted();
      const batch = pending.splice(0, job === 'measure' && game.detectors ? 1 : REPLAY_BATCH_SIZE);
      const logs = await store.loadLogs(batch.map(({ match }) => match));
      const inputs = batch.map(({ outcome }, index) => ({ chunks: logs[index], outcome }));
      const results = await inspector.run(job, game, inputs).catch((error): InspectionResult[] => {
        if (error instanceof InspectionError) return batch.map(() => ({ errors: [error.message] }));
        throw error;
      });
      for (const [index, event] of batch.entries()) yield [event, results[index]];
    }
  }
}

// The jobs that run a game's code. They run in a worker thread, so their inputs and results are plain data.

/** Runs `inspections[job]` off the main thread. It rejects if the thread hangs or dies. */
export interface Inspector {
  run<Job extends keyof Inspections>(
    job: Job,
    game: AnyGame,
    inputs: readonly Parameters<Inspections[Job]>[1][],
  ): Promise<Awaited<ReturnType<Inspections[Job]>>[]>;
}

export type Inspections = typeof inspections;

export interface FinishedLog {
  /** The log, as `loadLogs` returns it. */
  readonly chunks: readonly string[];
  readonly outcome: MatchFinished['outcome'];
}

export interface InspectionResult {
  /** Why the record does not replay. */
  replayError?: string;
  tally?: Readonly<Record<string, readonly string[]>>;
  measures?: { readonly detector: string; readonly seat: number; readonly measure: unknown }[];
  /** The messages of errors that the game's code threw. */
  readonly errors: string[];
}

export const inspections = {
  tally: (game: AnyGame, finishedLog: FinishedLog): Promise<InspectionResult> =>
    replayAndInspect(game, finishedLog, (runner, result) => {
      const tally = Object.entries(game.tally?.(runner.simulation.state) ?? {});
      result.tally = Object.fromEntries(tally.map(([name, labels]) => [name, labels.map(String)]));
    }),

  measure: (game: AnyGame, finishedLog: FinishedLog): Promise<InspectionResult> =>
    replayAndInspect(game, finishedLog, async (runner, result, log) => {
      const conduct = log.findLast((entry) => entry.type === 'conduct');
      const shared = { game, record: runner.toRecord(), stepMs: getStepDurations(log) };
      result.measures = [];
      for (const detector of await loadDetectors(game)) {
        for (let seat = 0; seat < shared.record.seats; seat++) {
          const inputOffsetsMs =
            conduct?.seats.find((seatConduct) => seatConduct.seat === seat)?.inputOffsetsMs ?? [];
          try {
            const measure = detector.measure({ ...shared, seat, inputOffsetsMs });
            if (measure === undefined) continue;
            result.measures.push({ detector: detector.name, seat, measure: deepCopy(measure) });
          } catch (error) {
            result.errors.push(`${detector.name}: ${getErrorMessage(error)}`);
          }
        }
      }
    }),

  async judge(game: AnyGame, history: MeasureHistory): Promise<{ suspicion?: Suspicion; fault?: string }> {
    try {
      const detector = (await loadDetectors(game)).find(({ name }) => name === history.detector);
      const suspicion = detector?.judge(history.measures);
      return suspicion ? { suspicion: deepCopy(suspicion) } : {};
    } catch (error) {
      return { fault: `${history.detector}: ${getErrorMessage(error)}` };
    }
  },
};

async function replayAndInspect(
  game: AnyGame,
  { chunks, outcome }: FinishedLog,
  inspect: (runner: Runner, result: InspectionResult, log: readonly Entry[]) => unknown,
): Promise<InspectionResult> {
  const result: InspectionResult = { errors: [] };
  const log = parseChunks(chunks);
  let runner: Runner;
  try {
    const record = buildRecord(log, [], outcome);
    // A valid record may not replay under another version of the rules.
    if (record.gameVersion !== game.version) return result;
    runner = Runner.fromRecord(game, record);
    if (!isJsonEqual(runner.outcome, outcome)) throw new Error('The replay ends with another outcome.');
  } catch (error) {
    return { ...result, replayError: getErrorMessage(error) };
  }
  try {
    await inspect(runner, result, log);
  } catch (error) {
    result.errors.push(getErrorMessage(error));
  }
  return result;
}

async function loadDetectors(game: AnyGame): Promise<readonly Detector[]> {
  return (await game.detectors?.()) ?? [];
}

function getStepDurations(log: readonly Entry[]): (number | null)[] {
  let previousAt: number | undefined;
  const times = log.map((entry) => {
    if (entry.type !== undefined && entry.type !== 'start' && entry.type !== 'takeback') return null;
    const { at } = entry as StepEntry;
    const ms = at === undefined || previousAt === undefined ? null : Math.max(0, at - previousAt);
    previousAt = at;
    return ms;
  });
  return getStepIndexes(log).map((index) => times[index]);
}
