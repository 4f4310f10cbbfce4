import { createHook } from 'node:async_hooks';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { WAIT_OPTIONS } from '../support/cli.ts';
import { hasKafka, runKcat, startKafka } from '../support/kafka.ts';
import { API_KEYS } from '../support/kafka-proxy.ts';
import { createEvent, openPublisher, startConsumer, startProxy } from './kafka-support.ts';

const MATCHES = Array.from({ length: 12 }, (_, index) => `2c8c724d30677e2f374fae${10 + index}`);
/** The partition of each of `MATCHES` among 3, from the partitioner of Gridplay 0.1. */
const RELEASED_PARTITIONS = [1, 0, 2, 2, 0, 0, 1, 0, 1, 0, 0, 0];

const createEvents = (seq) => MATCHES.map((match) => createEvent(match, seq));
const groupByMatch = (events) => Object.groupBy(events, ({ match }) => match);
const countRequests = (proxy, name) => proxy.requests.filter((key) => key === API_KEYS[name]).length;

function waitForRequests(proxy, name, count) {
  const check = () => expect(countRequests(proxy, name), `${name} requests`).toBeGreaterThanOrEqual(count);
  return vi.waitFor(check, { ...WAIT_OPTIONS, interval: 100 });
}

describe.skipIf(!hasKafka)('with a broker', () => {
  let broker = null;
  beforeAll(async () => {
    broker = await startKafka();
  });
  afterAll(() => broker.stop());

  test('an idle publisher and consumer rarely wake the event loop', async (context) => {
    const [topic, proxy] = [broker.newTopic(), await startProxy(context, broker)];
    await (await openPublisher(context, proxy.address, topic))([createEvent('m', 1)]);
    await (await startConsumer(context, proxy.address, topic)).waitForEvents(1);
    let wakeUpCount = 0;
    const hook = createHook({
      init(_id, type) {
        if (type === 'Timeout' || type === 'Immediate') wakeUpCount++;
      },
    });
    const startTime = performance.now();
    hook.enable();
    await waitForRequests(proxy, 'fetch', countRequests(proxy, 'fetch') + 3).finally(() => hook.disable());
    const elapsedSeconds = (performance.now() - startTime) / 1000;
    expect(elapsedSeconds).toBeGreaterThan(0.9);
    expect(wakeUpCount / elapsedSeconds).toBeLessThan(25);
  });

  // Concurrent, because most of their time is the mock's fixed wait in a join: 3 s for the first, then 9 s.
  describe.concurrent('a topic', { timeout: 90_000 }, () => {
    test('keeps the order of a match when a partition moves during a batch, and when it moves back', async (context) => {
      const topic = broker.newTopic();
      const [firstProxy, secondProxy] = [
        await startProxy(context, broker),
        await startProxy(context, broker),
      ];
      const publish = await openPublisher(context, broker.brokers, topic);
      const handled = [];
      const record = (batch) => void handled.push(...batch);
      const released = Promise.withResolvers();
      let batchSignal = null;
      await publish(createEvents(1));
      const first = await startConsumer(context, firstProxy.address, topic, async (batch, signal) => {
        batchSignal ??= signal;
        await released.promise;
        signal.throwIfAborted();
        record(batch);
      });
      context.onTestFinished(() => released.resolve());
      await vi.waitFor(() => expect(batchSignal, 'the first batch').not.toBeNull(), WAIT_OPTIONS);
      // The first member now holds fetched batches of every partition, which become stale.
      await publish(createEvents(2));
      const second = await startConsumer(context, secondProxy.address, topic, record);
      await vi.waitFor(() => expect(batchSignal.aborted, 'the revocation').toBe(true), WAIT_OPTIONS);
      // The round trip of this publish gives a premature JoinGroup the time to arrive.
      await publish(createEvents(3));
      expect(firstProxy.requests.lastIndexOf(API_KEYS.joinGroup), 'a join during the batch').toBeLessThan(
        firstProxy.requests.indexOf(API_KEYS.fetch),
      );
      released.resolve();

      await vi.waitFor(() => expect(handled).toHaveLength(3 * MATCHES.length), WAIT_OPTIONS);
      expect(first.events).not.toEqual([]);
      expect(second.events).not.toEqual([]);
      await second.stop();
      await publish(createEvents(4));
      await vi.waitFor(() => expect(handled).toHaveLength(4 * MATCHES.length), WAIT_OPTIONS);
      expect(groupByMatch(handled)).toEqual(groupByMatch([1, 2, 3, 4].flatMap(createEvents)));
      expect([...first.warnings, ...second.warnings]).toEqual([]);
    });

    test('is read from its added partitions too', async (context) => {
      const [topic, proxy] = [broker.newTopic(), await startProxy(context, broker, { partitionCount: 1 })];
      await (await openPublisher(context, broker.brokers, topic))(createEvents(1));
      const consumer = await startConsumer(context, proxy.address, topic);
      await consumer.waitForEvents(1);
      expect(consumer.events.length).toBeLessThan(MATCHES.length);
      proxy.partitionCount = undefined;
      await consumer.waitForEvents(MATCHES.length);
      expect(groupByMatch(consumer.events)).toEqual(groupByMatch(createEvents(1)));
    });

    test('is written and read again after every connection is reset', async (context) => {
      const [topic, proxy] = [broker.newTopic(), await startProxy(context, broker)];
      const publish = await openPublisher(context, proxy.address, topic);
      const consumer = await startConsumer(context, proxy.address, topic);
      await publish([createEvent('m', 1)]);
      await waitForRequests(proxy, 'offsetCommit', 1);
      proxy.dropConnections();
      await publish([createEvent('m', 2)]);
      await consumer.waitForEvents(2);
      expect(consumer.events).toEqual([createEvent('m', 1), createEvent('m', 2)]);
    });

    test('is read from the offset committed for the group TOPIC.NAME', async (context) => {
      const [topic, proxy] = [broker.newTopic(), await startProxy(context, broker)];
      const publish = await openPublisher(context, broker.brokers, topic);
      await publish([createEvent('m', 1)]);
      const group = ['-X', `group.id=${topic}.reader`, '-X', 'auto.offset.reset=earliest', '-o', 'stored'];
      await runKcat(['-C', '-e', '-b', broker.brokers, '-t', topic, ...group]);
      await publish([createEvent('m', 2)]);
      const consumer = await startConsumer(context, proxy.address, topic);
      await consumer.waitForEvents(1);
      expect(consumer.events).toEqual([createEvent('m', 2)]);
    });

    test('gets each match in the partition that Gridplay 0.1 chose', async (context) => {
      // With a power of two, partitioners that treat the hash's sign differently would agree.
      const [topic, proxy] = [broker.newTopic(), await startProxy(context, broker, { partitionCount: 3 })];
      await (await openPublisher(context, proxy.address, topic))(createEvents(1));
      const output = await runKcat(['-C', '-e', '-b', broker.brokers, '-t', topic, '-f', '%k %p\n']);
      expect(output.trim().split('\n').sort()).toEqual(
        MATCHES.map((match, index) => `${match} ${RELEASED_PARTITIONS[index]}`),
      );
    });

    test('is read in every compression, and a message that is not an event is skipped', async (context) => {
      const [topic, proxy] = [broker.newTopic(), await startProxy(context, broker)];
      const expected = [];
      const produce = ['-P', '-b', proxy.address, '-t', topic, '-p', '0', '-X', 'linger.ms=100'];
      await runKcat(produce, 'not an event\n');
      for (const codec of ['lz4', 'zstd', 'snappy', 'gzip']) {
        // More than one 64 kB block of LZ4, and more than one batch for the sink.
        const events = Array.from({ length: 250 }, (_, seq) =>
          createEvent(codec, seq, { step: 'x'.repeat(1000) }),
        );
        const byteCountBefore = proxy.requestByteCount;
        await runKcat(
          [...produce, '-z', codec],
          events.map((event) => `${JSON.stringify(event)}\n`).join(''),
        );
        expect(proxy.requestByteCount - byteCountBefore, `bytes sent with ${codec}`).toBeLessThan(100_000);
        expected.push(...events);
      }
      const consumer = await startConsumer(context, proxy.address, topic);
      await consumer.waitForEvents(expected.length);
      expect(consumer.events).toEqual(expected);
      expect(consumer.warnings).toMatchObject([
        { partition: 0, offset: '0', message: expect.stringContaining('not an event') },
      ]);
    });
  });
});
