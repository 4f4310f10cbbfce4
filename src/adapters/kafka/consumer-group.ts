import { once } from 'node:events';
import { addAbortSignal, type Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ClusterMetadata, Consumer, GroupOptions, MessagesBatch } from '@platformatic/kafka';
import type { Sink } from '../../service/events/consumer.ts';
import { EVENT_VERSION, type MatchEvent } from '../../service/events/events.ts';
import { Backoff } from '../../service/events/feed-reader.ts';
import type { Logger } from '../../service/monitoring.ts';
import { createErrorTranslator } from './errors.ts';
import { parseMessage } from './messages.ts';

export type ConsumerFactory = (options: GroupOptions & { groupId: string }) => Consumer;

interface Subscription {
  readonly createConsumer: ConsumerFactory;
  readonly topic: string;
  readonly sink: Sink;
  readonly log: Logger;
  readonly signal: AbortSignal;
}

/** The partitions of a worker that dies are reassigned after this time. */
const SESSION_TIMEOUT_MS = 10_000;
const MAX_BATCH_SIZE = 200;
const FETCH_WAIT_MS = 500;

const GROUP_OPTIONS = {
  sessionTimeout: SESSION_TIMEOUT_MS,
  heartbeatInterval: 2000,
  heartbeatStallTimeout: SESSION_TIMEOUT_MS,
  // JoinGroup can block for this long, so it must be below the client's `requestTimeout`.
  rebalanceTimeout: 25_000,
  leaveGroupTimeout: 1000,
  // A group admits only members with a common protocol name. Gridplay 0.1 workers use this one.
  protocols: [{ name: 'RoundRobinAssigner', version: 0 }],
};

/** Delivers events to a sink until the signal aborts. Workers with the same sink share the partitions as a group. */
export async function consumeTopic(subscription: Subscription): Promise<void> {
  const { sink, log, signal } = subscription;
  const connectionRetries = new Backoff(sink.name, log);
  const sinkRetries = new Backoff(sink.name, log);
  while (!signal.aborted) {
    await new GroupMember(subscription, sinkRetries)
      .run(() => connectionRetries.recordSuccess())
      .catch((error) => waitBeforeRetry(connectionRetries, error, signal));
  }
}

/** One membership of the consumer group, from joining to the first Kafka error. */
class GroupMember {
  readonly #subscription: Subscription;
  readonly #sinkRetries: Backoff;
  readonly #consumer: Consumer;
  readonly #ended = Promise.withResolvers<void>();
  /** Aborted when the current assignment of partitions is revoked. */
  #assignment = new AbortController();
  /** Settles when the sink has returned from the current batch. */
  #delivery: Promise<unknown> = Promise.resolve();
  #partitionCount: number | undefined;

  constructor(subscription: Subscription, sinkRetries: Backoff) {
    const { createConsumer, topic, sink } = subscription;
    this.#subscription = subscription;
    this.#sinkRetries = sinkRetries;
    this.#consumer = createConsumer({
      ...GROUP_OPTIONS,
      groupId: `${topic}.${sink.name}`,
      // The only callback that the client awaits before each JoinGroup. Without the wait, the next owner of a
      // partition would handle events while this sink is still handling them.
      protocolsMetadata: () => this.#revokeAssignment().then(() => Buffer.alloc(0)),
    });
  }

  /** Resolves when the subscription's signal aborts or the partition count changes. Rejects on a Kafka error. */
  async run(onHeartbeat: () => void): Promise<void> {
    const consumer = this.#consumer;
    const { signal } = this.#subscription;
    const { promise: ended, resolve, reject } = this.#ended;
    const translateError = createErrorTranslator(consumer);
    const left = new AbortController();
    signal.addEventListener('abort', () => resolve(), { signal: left.signal });
    consumer.on('error', reject);
    consumer.on('consumer:group:lost', ({ error }) => reject(error));
    // Two joins can overlap, and the second then replaces the assignment of the first.
    consumer.on('consumer:group:join', () => this.#assignment.abort());
    consumer.on('consumer:heartbeat:end', onHeartbeat);
    consumer.on('consumer:heartbeat:stalled', ({ lastError, stalledFor }) =>
      reject(new Error(`No heartbeat was acknowledged for ${stalledFor} ms.`, { cause: lastError })),
    );
    consumer.on('client:metadata', (metadata) => this.#checkPartitionCount(metadata));
    this.#consumeAssignments(left.signal).catch(reject);
    try {
      await ended;
    } catch (error) {
      throw translateError(error);
    } finally {
      left.abort();
      await this.#revokeAssignment();
      await consumer.close(true).catch(() => undefined);
    }
  }

  /** Each assignment has its own stream, which starts at the committed offsets and has no stale batches buffered. */
  async #consumeAssignments(memberSignal: AbortSignal): Promise<never> {
    const consumer = this.#consumer;
    // This reference keeps the topic subscribed between streams. Otherwise each new stream would cause a rebalance.
    consumer.topics.track(this.#subscription.topic);
    await consumer.joinGroup();
    while (true) {
      if (!consumer.isActive()) await once(consumer, 'consumer:group:join', { signal: memberSignal });
      memberSignal.throwIfAborted();
      this.#assignment = new AbortController();
      const { signal } = this.#assignment;
      await this.#consumeAssignment(signal).catch((error) => {
        if (!signal.aborted) throw error;
      });
    }
  }

  /** Commits an offset only after the sink has handled its event. Uncommitted events are redelivered. */
  async #consumeAssignment(signal: AbortSignal): Promise<void> {
    const consumer = this.#consumer;
    const { topic } = this.#subscription;
    // The group's leader may have assigned a partition that is missing from the cached metadata.
    await consumer.metadata({ topics: [topic], forceUpdate: true });
    signal.throwIfAborted();
    const stream = await consumer.consume({
      topics: [topic],
      mode: 'committed',
      fallbackMode: 'earliest',
      autocommit: false,
      batch: MAX_BATCH_SIZE,
      maxWaitTime: FETCH_WAIT_MS,
    });
    addAbortSignal(signal, stream as Readable);
    for await (const batch of stream) {
      const delivery = this.#deliverBatch(batch, signal);
      this.#delivery = delivery.catch(() => undefined);
      await delivery;
      const { partition, lastOffset, leaderEpoch } = batch;
      // During a rebalance a rejected commit would make the client join a second time.
      if (consumer.isActive())
        await consumer.commit({ offsets: [{ topic, partition, offset: lastOffset + 1n, leaderEpoch }] });
    }
  }

  /** Retries until the sink has handled the batch. Rejects only when `signal` aborts. */
  async #deliverBatch(batch: MessagesBatch, signal: AbortSignal): Promise<void> {
    while (true) {
      signal.throwIfAborted();
      try {
        await this.#subscription.sink.handleEvents(parseEvents(this.#subscription, batch), signal);
        return this.#sinkRetries.recordSuccess();
      } catch (error) {
        await waitBeforeRetry(this.#sinkRetries, error, signal);
      }
    }
  }

  #revokeAssignment(): Promise<unknown> {
    this.#assignment.abort();
    return this.#delivery;
  }

  /** Neither the broker nor the client starts a rebalance for added partitions, so the member leaves and rejoins. */
  #checkPartitionCount({ topics }: ClusterMetadata): void {
    const partitionCount = topics.get(this.#subscription.topic)?.partitionsCount;
    this.#partitionCount ??= partitionCount;
    if (partitionCount !== undefined && partitionCount !== this.#partitionCount) this.#ended.resolve();
  }
}

async function waitBeforeRetry(retries: Backoff, error: unknown, signal: AbortSignal): Promise<void> {
  if (!signal.aborted)
    await sleep(retries.recordFailure(error), undefined, { signal }).catch(() => undefined);
}

function parseEvents({ sink, log }: Subscription, { messages, partition }: MessagesBatch): MatchEvent[] {
  return messages.flatMap(({ value, offset }) => {
    const event = parseMessage(value);
    if (!event)
      log.warn(
        { consumer: sink.name, partition, offset: String(offset) },
        'Skipped a Kafka message that is not an event.',
      );
    else if (event.version !== EVENT_VERSION)
      throw new Error(
        `An event has version ${event.version}, and this worker reads version ${EVENT_VERSION}.`,
      );
    return event && sink.types.includes(event.type) ? event : [];
  });
}
