import { expect, vi } from 'vitest';
import { openKafka } from '../../dist/adapters/kafka/kafka.js';
import { EVENT_TYPES } from '../../dist/service/events/events.js';
import { WAIT_OPTIONS } from '../support/cli.ts';
import { startKafkaProxy } from '../support/kafka-proxy.ts';

// These take the test's context for clean-up, because the global `onTestFinished` does not work in concurrent tests.

export function createEvent(match, seq, fields = {}) {
  return { version: 1, type: 'step', match, seq, ...fields };
}

export async function startProxy({ onTestFinished }, broker, options) {
  const proxy = await startKafkaProxy(broker.directAddress, options);
  onTestFinished(proxy.close);
  return proxy;
}

/** Returns a function that publishes a list of events. */
export async function openPublisher({ onTestFinished }, brokerUrl, topic) {
  const kafka = await openKafka([brokerUrl], topic);
  onTestFinished(kafka.close);
  return (events) => kafka.publisher.handleEvents(events, new AbortController().signal);
}

/** A member of the group `TOPIC.reader`. It adds a batch to `events` once `onBatch` has returned. */
export async function startConsumer({ onTestFinished }, brokerUrl, topic, onBatch = () => {}) {
  const [events, warnings] = [[], []];
  const handleEvents = async (batch, signal) => {
    await onBatch(batch, signal);
    events.push(...batch);
  };
  const log = { info() {}, warn: (fields, message) => warnings.push({ ...fields, message }) };
  const kafka = await openKafka([brokerUrl], topic);
  const stop = kafka.subscribe([{ name: 'reader', types: EVENT_TYPES, handleEvents }], log);
  onTestFinished(stop);
  const waitForEvents = (count) =>
    vi.waitFor(() => {
      const message = `events consumed; warnings: ${warnings.map(({ err }) => err)}`;
      expect(events.length, message).toBeGreaterThanOrEqual(count);
    }, WAIT_OPTIONS);
  return { events, warnings, stop, waitForEvents };
}
