import type { BaseOptions, Producer } from '@platformatic/kafka';
import { GridplayError, getErrorMessage } from '../../core/index.ts';
import { BUILT_IN_CONSUMERS, type Sink } from '../../service/events/consumer.ts';
import { EVENT_TYPES, type MatchEvent } from '../../service/events/events.ts';
import type { Logger } from '../../service/monitoring.ts';
import { parseBrokers } from './brokers.ts';
import { type ConsumerFactory, consumeTopic } from './consumer-group.ts';
import { createErrorTranslator, type ErrorTranslator } from './errors.ts';
import { buildRequests } from './messages.ts';

export interface KafkaStream {
  /** The sink that copies the log's events into the topic. */
  readonly publisher: Sink;
  /** Delivers the topic's events to each sink. Returns the function that unsubscribes. */
  subscribe(sinks: readonly Sink[], log: Logger): () => Promise<unknown>;
  /** Closes the publisher's connections, without waiting for the broker. */
  close(): void;
}

const DEFAULT_TOPIC = 'gridplay-events';

const CLIENT_OPTIONS = {
  clientId: 'gridplay',
  autocreateTopics: true,
  connectTimeout: 5000,
  requestTimeout: 30_000,
  // How long the broker waits for the replicas to acknowledge a write.
  timeout: 10_000,
  keepAlive: { initialDelay: 60_000 },
  // The callers retry without limit, and log an outage once.
  retries: 2,
  retryDelay: 300,
} satisfies Partial<BaseOptions>;

/** Connects on first use, so an unreachable broker does not prevent start-up. */
export async function openKafka(brokers: readonly string[], topic = DEFAULT_TOPIC): Promise<KafkaStream> {
  const clientOptions = { ...CLIENT_OPTIONS, ...parseBrokers(brokers) };
  const { Consumer, Producer, compatibilityPartitioner, loggers } = await import('@platformatic/kafka').catch(
    (error) => {
      throw new GridplayError(
        'missing-package',
        `Kafka needs an optional package: npm install @platformatic/kafka (${getErrorMessage(error)})`,
      );
    },
  );
  // Under DEBUG=* this logger prints the bytes of each request, including a SASL password.
  loggers.protocol.enabled = false;
  // The Java client's murmur2 partitioning. Any other would move the matches in an existing topic to other partitions.
  const createProducer = () => new Producer({ ...clientOptions, partitioner: compatibilityPartitioner });
  const createConsumer: ConsumerFactory = (options) => new Consumer({ ...clientOptions, ...options });
  const publisher = new Publisher(createProducer, topic);
  return {
    publisher,
    subscribe(sinks, log) {
      const stopped = new AbortController();
      const { signal } = stopped;
      const groups = sinks.map((sink) => consumeTopic({ createConsumer, topic, sink, log, signal }));
      return () => {
        stopped.abort();
        return Promise.all(groups);
      };
    },
    close: () => publisher.disconnect(),
  };
}

const ACKS_ALL_REPLICAS = -1;

/** Copies events into the topic. It connects on the first event, and again after a failure. */
class Publisher implements Sink {
  readonly name = BUILT_IN_CONSUMERS.kafka;
  readonly types = EVENT_TYPES;
  readonly #createProducer: () => Producer;
  readonly #topic: string;
  #client: { readonly producer: Producer; readonly translateError: ErrorTranslator } | undefined;

  constructor(createProducer: () => Producer, topic: string) {
    this.#createProducer = createProducer;
    this.#topic = topic;
  }

  async handleEvents(events: readonly MatchEvent[], signal: AbortSignal): Promise<void> {
    // One request at a time: a retry then repeats events, but never puts one ahead of an earlier one.
    for (const messages of buildRequests(events)) {
      signal.throwIfAborted();
      if (!this.#client) {
        const producer = this.#createProducer();
        this.#client = { producer, translateError: createErrorTranslator(producer) };
      }
      const { producer, translateError } = this.#client;
      try {
        const addressed = messages.map((message) => ({ ...message, topic: this.#topic }));
        await producer.send({ messages: addressed, acks: ACKS_ALL_REPLICAS });
      } catch (error) {
        this.disconnect();
        throw translateError(error);
      }
    }
  }

  disconnect(): void {
    if (!this.#client) return;
    const { producer } = this.#client;
    this.#client = undefined;
    const sockets = Array.from(producer.connections, ([, { socket }]) => socket);
    producer.close().catch(() => undefined);
    // `close` waits for pending writes, which an unresponsive broker never reads.
    for (const socket of sockets) socket.destroy();
  }
}
