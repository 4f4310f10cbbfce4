import pg from 'pg';
import { expect, onTestFinished, vi } from 'vitest';
import { openKafka } from '../../dist/adapters/kafka/kafka.js';
import { EVENT_TYPES } from '../../dist/service/events/events.js';
import { SILENT_LOGGER } from './stores.ts';
import { waitForStats } from './support.ts';

/** By match and then by `seq`: the events of a topic, in the order in which each first came. */
export async function collectTopicEvents(brokers, topic) {
  const matches = new Map();
  const handleEvents = async (events) => {
    for (const event of events)
      matches.set(event.match, (matches.get(event.match) ?? new Map()).set(event.seq, event));
  };
  const kafka = await openKafka(brokers.split(','), topic);
  const stop = kafka.subscribe([{ name: 'checker', types: EVENT_TYPES, handleEvents }], SILENT_LOGGER);
  onTestFinished(() => Promise.all([stop(), kafka.close()]));
  return matches;
}

/** Compares the statistics and the published events with the record of every match in the database. */
export async function verifyStream({ postgres, url, published }) {
  const database = new pg.Client(postgres);
  await database.connect();
  onTestFinished(() => database.end());
  const verify = async () => {
    const { rows } = await database.query("select id from matches where status in ('playing', 'over')");
    const records = [];
    for (const { id } of rows) {
      const record = await (await fetch(`${url}/api/matches/${id}/record`)).json();
      records.push(record);
      expect([...(published.get(id)?.values() ?? [])]).toMatchObject([
        { type: 'match-started' },
        ...record.steps.map((step) => ({ step })),
        ...(record.outcome ? [{ outcome: record.outcome }] : []),
      ]);
    }
    for (const game of new Set(records.map(({ game }) => game)))
      expect(await waitForStats(url, game)).toMatchObject(
        computeExpectedStats(records.filter((record) => record.game === game)),
      );
  };
  await vi.waitFor(verify, { timeout: 90_000, interval: 2000 });
}

function computeExpectedStats(records) {
  const finished = records.filter(({ outcome }) => outcome);
  const steps = finished.reduce((sum, { steps }) => sum + steps.length, 0);
  const wins = [0, 1].map((seat) => finished.filter(({ outcome }) => outcome.winners.includes(seat)).length);
  return {
    matches: { started: records.length, finished: finished.length, abandoned: 0 },
    length: { steps: { count: finished.length, mean: steps / finished.length } },
    winsBySeat: [{ seats: 2, wins }],
  };
}
