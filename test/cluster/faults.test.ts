import { setTimeout as sleep } from 'node:timers/promises';
import { ladders } from 'gridplay/ladders';
import { expect, onTestFinished, test } from 'vitest';
import { startLoad } from '../server/load.ts';
import { createSharedTable } from '../server/support.ts';
import { collectTopicEvents, verifyStream } from '../stream/recount.ts';
import { hasKafka, startKafka } from '../support/kafka.ts';
import { connectClient, startServerProcess } from '../support/server.ts';
import { hasServices, useServices } from './support.ts';

const isLong = import.meta.env.MODE === 'long';
const [rounds, matches] = isLong ? [5, 100] : [1, 12];
const services = useServices();

test.skipIf(!hasServices || !hasKafka)(
  'three nodes under load lose, duplicate and fork no step',
  { timeout: rounds * 400_000 },
  async () => {
    const { postgres, redis } = await services.createCluster();
    const kafka = await startKafka();
    onTestFinished(kafka.stop);
    const topic = kafka.newTopic();
    const published = await collectTopicEvents(kafka.brokers, topic);
    const args = ['--no-rate-limits', '--postgres', postgres, '--redis', redis];
    args.push('--kafka', kafka.brokers, '--kafka-topic', topic);
    const nodes = await Promise.all([0, 1, 2].map(() => startServerProcess({ args })));
    const urls = nodes.map(({ url }) => url);
    const load = await startLoad(urls, matches, process.env.TEST_SEED ?? 1);
    const waitForProgress = async () => {
      const targetCount = load.acknowledged + 10 * matches;
      await expect
        .poll(() => load.acknowledged, { timeout: 90_000, message: 'acknowledged moves' })
        .toBeGreaterThan(targetCount);
    };
    const takeoverTimesMs = [];

    for (let round = 0; round < rounds; round++) {
      const [targetNode, other] = [nodes[round % 3], nodes[(round + 1) % 3]];
      const probes = await Promise.all([
        connectClient([targetNode.url, other.url]),
        connectClient(other.url),
      ]);
      /** A table that the victim owns, whose second player is on another node and has the move. */
      const createProbeTable = async () => {
        const host = await connectClient([targetNode.url, other.url], { token: probes[0].token });
        const tables = await createSharedTable([host, probes[1]], ladders, { rated: false });
        await tables[0].play('roll');
        return tables[1];
      };
      await waitForProgress();

      const orphaned = await createProbeTable();
      await targetNode.stop('SIGKILL');
      const killedAt = performance.now();
      await orphaned.play('roll');
      takeoverTimesMs.push(Math.round(performance.now() - killedAt));
      await targetNode.restart();
      await waitForProgress();

      const frozen = await createProbeTable();
      targetNode.child.kill('SIGSTOP');
      await frozen.play('roll');
      targetNode.child.kill('SIGCONT');
      await expect
        .poll(() => targetNode.log, { timeout: 30_000, message: 'log of the resumed node' })
        .toContain('lease was revoked');
      await waitForProgress();
      expect((await frozen.record()).steps).toHaveLength(2);

      kafka.pause();
      await Promise.all([waitForProgress(), sleep(2000)]);
      kafka.resume();

      await services.redis.stop();
      await sleep(1000);
      await services.redis.start();
      await waitForProgress();

      const orphanedTable = await createProbeTable();
      await services.postgres.stop();
      await expect(orphanedTable.play('roll')).rejects.toMatchObject({ code: 'storage-unavailable' });
      await sleep(1000);
      await services.postgres.start();
      await expect
        .poll(() => orphanedTable.play('roll').then(() => orphanedTable.step), {
          timeout: 60_000,
          message: 'step after the PostgreSQL restart',
        })
        .toBe(2);
      await waitForProgress();

      expect(await other.stop('SIGTERM')).toBe(0);
      await other.restart();
      await waitForProgress();
    }

    const played = await load.verify();
    await verifyStream({ postgres, url: urls[0], published });
    if (isLong)
      console.log(
        `${load.acknowledged} moves in ${played.length} matches. Takeovers in ms: ${takeoverTimesMs}`,
      );
  },
);
