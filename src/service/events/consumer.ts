import { GridplayError, type MatchRecord } from '../../core/index.ts';
import { quoteValue } from '../../core/json.ts';
import { refuse } from '../errors.ts';
import type { Store } from '../ports/store.ts';
import { buildRecord } from '../table/summary.ts';
import { EVENT_TYPES, type EventType, type MatchEvent } from './events.ts';

/** A user-defined consumer of the event stream. */
export interface Consumer {
  /** The key of its stored offset. A new name starts from the first match. */
  readonly name: string;
  /** Defaults to all types. */
  readonly types?: readonly EventType[];
  /** Receives one event at a time. If it throws, the same event is redelivered after a delay. */
  handle(event: MatchEvent, tools: ConsumerTools): unknown;
}

export interface ConsumerTools {
  /** The match's current record. The record of a hidden game is available once the match is over. */
  record(match: string): Promise<MatchRecord>;
}

/** The receiver of event batches from the feed or from Kafka. Delivery is at least once, so it must be idempotent. */
export interface Sink {
  readonly name: string;
  readonly types: readonly EventType[];
  handleEvents(events: readonly MatchEvent[], signal: AbortSignal): Promise<void>;
}

export const BUILT_IN_CONSUMERS = {
  analytics: 'analytics',
  detection: 'cheat-detection',
  kafka: 'kafka',
} as const;

export function validateConsumers(consumers: readonly Consumer[]): void {
  const usedNames = new Set<string>(Object.values(BUILT_IN_CONSUMERS));
  const reject = (message: string): never => {
    throw new GridplayError('bad-consumer', message);
  };
  if (!Array.isArray(consumers))
    reject(`"consumers" must be an array of objects with "name" and "handle", not ${quoteValue(consumers)}.`);
  for (const consumer of consumers) {
    const { name, types = [], handle } = consumer ?? {};
    if (typeof name !== 'string' || !/^[a-z0-9][a-z0-9-]{0,59}$/.test(name))
      reject(
        `A consumer's "name" must be 1 to 60 lower-case letters, digits and hyphens, not ${quoteValue(name)}.`,
      );
    if (usedNames.has(name)) reject(`There is already a consumer named "${name}".`);
    usedNames.add(name);
    if (typeof handle !== 'function') reject(`The consumer "${name}" has no "handle" function.`);
    if (!Array.isArray(types) || types.some((type) => !EVENT_TYPES.includes(type)))
      reject(
        `The "types" of "${name}" must be an array of ${EVENT_TYPES.join(', ')}, not ${quoteValue(types)}.`,
      );
  }
}

/** Wraps `consumer` in a sink that skips the events that it has already handled, from any source or node. */
export function createConsumerSink(consumer: Consumer, store: Store): Sink {
  const { name, types = EVENT_TYPES } = consumer;
  const tools: ConsumerTools = {
    async record(match) {
      const saved =
        (await store.loadTable(match)) ?? refuse('no-such-table', `No match ${quoteValue(match)}.`);
      return buildRecord(saved.entries, saved.players, saved.outcome);
    },
  };
  return {
    name,
    types,
    async handleEvents(events, signal) {
      const savedMarks = new Map(await store.listMarks(name, [...new Set(events.map(({ match }) => match))]));
      const newMarks = new Map<string, number>();
      try {
        for (const event of events) {
          const { match, seq } = event;
          if (seq <= (newMarks.get(match) ?? savedMarks.get(match) ?? -1)) continue;
          signal.throwIfAborted();
          await consumer.handle(event, tools);
          newMarks.set(match, seq);
        }
      } finally {
        if (newMarks.size > 0) await store.saveMarks(name, [...newMarks]);
      }
    },
  };
}
