import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { ladders } from 'gridplay/ladders';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { openKafka } from '../../dist/adapters/kafka/kafka.js';
import { buildRequests, parseMessage } from '../../dist/adapters/kafka/messages.js';
import { EVENT_TYPES } from '../../dist/service/events/events.js';
import { createGuestTable, createSharedTable, startServerWithTable } from '../server/support.ts';
import { startCli, WAIT_OPTIONS } from '../support/cli.ts';
import { race } from '../support/games.ts';
import { hasKafka, startKafka } from '../support/kafka.ts';
import { startServerProcess } from '../support/server.ts';
import { findFreePort } from '../support/services.ts';
import { SILENT_LOGGER } from './stores.ts';
import { createRecorder, EXAMPLE_CONSUMER_PATH, waitForStats } from './support.ts';

test('requests stay under the size limit, and an oversized event omits its step', () => {
  const events = [10, 400_000, 400_000, 400_000, 2_000_000].map((size, seq) => ({
    version: 1,
    match: 'm',
    seq,
    step: 'x'.repeat(size),
  }));
  const requests = buildRequests(events);
  for (const messages of requests)
    expect(Buffer.concat(messages.map(({ value }) => value)).length).toBeLessThan(1_000_000);
  const sent = requests.flat().map(({ value }) => parseMessage(value));
  expect(sent).toEqual([...events.slice(0, 4), { version: 1, match: 'm', seq: 4, truncated: true }]);
  expect([null, Buffer.from('{'), Buffer.from('{"match":1}')].map(parseMessage)).toEqual(
    Array(3).fill(undefined),
  );
});

describe.skipIf(!hasKafka)('with a broker', () => {
  let broker = null;
  beforeAll(async () => {
    broker = await startKafka();
  });
  afterAll(() => broker.stop());

  async function consume(topic, handleEvents) {
    const kafka = await openKafka(broker.brokers.split(','), topic);
    const stop = kafka.subscribe([{ name: 'reader', types: EVENT_TYPES, handleEvents }], SILENT_LOGGER);
    onTestFinished(stop);
    return stop;
  }

  test('while Kafka is unreachable play continues, and then every event arrives in order', async () => {
    const [kafkaTopic, port, fromLog] = [broker.newTopic(), await findFreePort(), createRecorder()];
    const { clients, tables, logs } = await startServerWithTable(
      race,
      {},
      { kafka: `127.0.0.1:${port}`, kafkaTopic, consumers: [fromLog] },
    );
    await tables[0].play('one');
    await vi.waitFor(
      () => expect(logs).toContainEqual(expect.objectContaining({ consumer: 'kafka' })),
      WAIT_OPTIONS,
    );
    await tables[1].resign();
    await (await createSharedTable(clients, race))[0].resign();
    await fromLog.waitForFinished(2);

    const [host, brokerPort] = broker.brokers.split(',')[0].split(':');
    const forwarder = createServer((socket) => {
      const upstream = connect(Number(brokerPort), host).on('error', () => {});
      socket
        .on('error', () => {})
        .pipe(upstream)
        .pipe(socket);
    }).listen(port, '127.0.0.1');
    onTestFinished(() => forwarder.close());
    await once(forwarder, 'listening');
    const arrived = [];
    await consume(kafkaTopic, async (events) => void arrived.push(...events));
    const byMatch = (events) => events.toSorted((a, b) => a.match.localeCompare(b.match));
    await vi.waitFor(() => expect(byMatch(arrived)).toEqual(byMatch(fromLog.events)), WAIT_OPTIONS);
  });

  test('a consumer that fails loses nothing, and the next in its group resumes at the committed offset', async () => {
    const topic = broker.newTopic();
    const kafka = await openKafka(broker.brokers.split(','), topic);
    onTestFinished(kafka.close);
    const publish = (seq) =>
      kafka.publisher.handleEvents(
        [{ version: 1, type: 'step', match: 'm', seq }],
        new AbortController().signal,
      );
    const taken = [];
    let failureCount = 0;
    await publish(1);
    const stop = await consume(topic, async (events) => {
      if (events[0].seq > 1 && ++failureCount) throw new Error('Down.');
      taken.push(...events.map(({ seq }) => seq));
    });
    await vi.waitFor(() => expect(taken).toEqual([1]), WAIT_OPTIONS);
    await publish(2);
    await vi.waitFor(() => expect(failureCount).toBeGreaterThan(1), WAIT_OPTIONS);
    await stop();
    await consume(topic, async (events) => void taken.push(...events.map(({ seq }) => seq)));
    await vi.waitFor(() => expect(taken).toEqual([1, 2]), WAIT_OPTIONS);
  });

  test('an unresponsive broker does not keep a server from stopping', async ({ skip }) => {
    skip(!broker.isMock);
    const [topic, arrived] = [broker.newTopic(), []];
    const server = await startServerProcess({ args: ['--kafka', broker.brokers, '--kafka-topic', topic] });
    const { tables } = await createGuestTable(server.url, ladders);
    const stop = await consume(topic, async (events) => void arrived.push(...events));
    await vi.waitFor(() => expect(arrived).toHaveLength(1), WAIT_OPTIONS);
    await stop();
    broker.pause();
    onTestFinished(broker.resume);
    await tables[0].resign();
    await waitForStats(server.url, 'ladders');
    expect(await server.stop('SIGTERM')).toBe(0);
  });

  test('a worker runs the analytics and a module of its own from Kafka', async () => {
    const kafkaTopic = broker.newTopic();
    const { url, data, tables } = await startServerWithTable(
      ladders,
      {},
      { kafka: broker.brokers, kafkaTopic, analysis: 'elsewhere' },
    );
    await tables[0].resign();
    const source = ['--data', data, '--kafka', broker.brokers, '--kafka-topic', kafkaTopic];
    const worker = startCli(['worker', ...source, '--consumer', EXAMPLE_CONSUMER_PATH]);
    await worker.waitForOutput(/"winners":\["Blue"\]/);
    const stats = async () => (await fetch(`${url}/api/stats/ladders`)).json();
    await expect
      .poll(stats, WAIT_OPTIONS)
      .toMatchObject({ matches: { started: 1, finished: 1 }, caughtUp: null });
    worker.child.kill('SIGTERM');
    expect((await worker.result).code).toBe(0);
  });
});
