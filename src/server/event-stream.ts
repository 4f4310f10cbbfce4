import { setTimeout as sleep } from 'node:timers/promises';
import type { KafkaStream } from '../adapters/kafka/kafka.ts';
import type { AnyGame } from '../core/index.ts';
import { createAnalyticsSink } from '../service/analytics/analytics-sink.ts';
import { createPresenceMonitor, type PresenceSources } from '../service/analytics/presence-monitor.ts';
import { createCheatDetectionSink } from '../service/anti-cheat/cheat-detection.ts';
import {
  type Consumer,
  createConsumerSink,
  type Sink,
  validateConsumers,
} from '../service/events/consumer.ts';
import { needsSteps } from '../service/events/events.ts';
import { FeedReader } from '../service/events/feed-reader.ts';
import type { Counters, Logger } from '../service/monitoring.ts';
import type { Store } from '../service/ports/store.ts';
import { runPeriodically, systemTime } from '../service/ports/time-source.ts';
import { InspectorThread } from './workers/inspector-thread.ts';

export interface StreamSettings {
  readonly games: readonly AnyGame[];
  readonly consumers?: readonly Consumer[];
  /** Where analytics and cheat detection run. */
  readonly analysis: 'here' | 'elsewhere';
  /** Brokers. A server publishes to them, and a worker reads from them. */
  readonly kafka?: readonly string[];
  readonly kafkaTopic?: string;
}

interface StreamDependencies {
  readonly store: Store;
  readonly logger: Logger;
  /** Absent in a worker. */
  readonly server?: PresenceSources & { readonly counters: Counters };
}

export interface EventStream {
  readonly consumers: readonly string[];
  close(): Promise<void>;
}

const POLL_INTERVAL_MS = 1000;
/** With no new events of its own, a server polls once in this many intervals, for those of other processes. */
const IDLE_POLL_RATIO = 10;
const PRESENCE_INTERVAL_MS = 3000;
/** A user's consumer that hangs must not keep the process alive. */
const CLOSE_TIMEOUT_MS = 3000;

/** Validates `settings` before any resource is opened. Resolves to the function that starts the consumers. */
export async function prepareEventStream(
  settings: StreamSettings,
): Promise<(dependencies: StreamDependencies) => EventStream> {
  validateConsumers(settings.consumers ?? []);
  const kafka = settings.kafka?.length
    ? await (await import('../adapters/kafka/kafka.ts')).openKafka(settings.kafka, settings.kafkaTopic)
    : undefined;
  return (dependencies) => startStream(settings, dependencies, kafka);
}

function startStream(
  settings: StreamSettings,
  dependencies: StreamDependencies,
  kafka: KafkaStream | undefined,
): EventStream {
  const { consumers = [], analysis } = settings;
  const { store, logger, server } = dependencies;
  const games = new Map(settings.games.filter(({ module }) => module).map((game) => [game.id, game]));
  // Separate threads, so that analytics never waits for a detector's engine search.
  const analyticsThread = new InspectorThread({ nice: server ? 5 : 0, pauseRatio: 0 });
  const detectionThread = new InspectorThread({ nice: 19, pauseRatio: server ? 3 : 0 });
  const sinks: Sink[] = consumers.map((consumer) => createConsumerSink(consumer, store));
  if (analysis === 'here') {
    sinks.push(createAnalyticsSink({ store, logger, games, inspector: analyticsThread }));
    sinks.push(createCheatDetectionSink({ store, logger, games, inspector: detectionThread }));
  }
  const stopFunctions = [
    kafka && !server
      ? kafka.subscribe(sinks, logger)
      : startFeedReaders(dependencies, kafka ? [...sinks, kafka.publisher] : sinks),
  ];
  if (server) {
    const checkPresence = createPresenceMonitor(store, server);
    const stop = runPeriodically(systemTime, PRESENCE_INTERVAL_MS, checkPresence, () => undefined);
    stopFunctions.push(async () => stop());
  }
  return {
    consumers: sinks.map(({ name }) => name),
    async close() {
      const stopped = Promise.all([
        ...stopFunctions.map((stop) => stop()),
        analyticsThread.close(),
        detectionThread.close(),
      ]);
      const timeout = new AbortController();
      await Promise.race([stopped, sleep(CLOSE_TIMEOUT_MS, undefined, timeout)]);
      timeout.abort();
      kafka?.close();
    },
  };
}

/** Returns the function that stops it. */
function startFeedReaders(
  { store, logger, server }: StreamDependencies,
  sinks: readonly Sink[],
): () => Promise<unknown> {
  const readers = sinks.map((sink) => new FeedReader(store, sink, logger));
  const readsSteps = sinks.some(({ types }) => needsSteps(types));
  let lastChangeCount: number | undefined;
  let skippedPollCount = 0;
  let lastPage = 0;
  let isFailing = false;
  const pollFeed = async (): Promise<void> => {
    const counts = server?.counters;
    const changeCount =
      counts && (readsSteps ? counts.commits : counts.matchesStarted + counts.matchesFinished);
    if (
      changeCount === undefined ||
      changeCount !== lastChangeCount ||
      ++skippedPollCount === IDLE_POLL_RATIO
    ) {
      skippedPollCount = 0;
      lastPage = await store.extendFeed();
      lastChangeCount = changeCount;
    }
    isFailing = false;
    for (const reader of readers) reader.advanceTo(lastPage);
  };
  const stop = runPeriodically(systemTime, POLL_INTERVAL_MS, pollFeed, (error) => {
    if (!isFailing) logger.warn({ err: error }, 'The event stream is waiting for the store.');
    isFailing = true;
  });
  return () => {
    stop();
    return Promise.all(readers.map((reader) => reader.stop()));
  };
}
