import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import tls from 'node:tls';
import { Redis } from 'ioredis';
import { describe, expect, onTestFinished, test } from 'vitest';
import { openRedisCoordination } from '../../dist/adapters/redis/coordination.js';
import { systemTime } from '../../dist/service/ports/time-source.js';
import { createTempDirectory, WAIT_OPTIONS } from '../support/cli.ts';
import { race } from '../support/games.ts';
import { findProgram } from '../support/programs.ts';
import { connectClient, startServer } from '../support/server.ts';
import { createCertificate, findFreePort, startRedis } from '../support/services.ts';
import { hasServices, useServices } from './support.ts';

const services = useServices();
const pollValue = (read, message) => expect.poll(read, { ...WAIT_OPTIONS, message });

async function startTestRedis(...extraArgs) {
  const server = await startRedis({ extraArgs });
  const admin = new Redis(server.url);
  onTestFinished(() => {
    admin.disconnect();
    return server.stop();
  });
  return { ...server, admin };
}

async function openCoordination(url) {
  const coordination = await openRedisCoordination(url, 'test', systemTime);
  onTestFinished(() => coordination.close());
  return coordination;
}

/** Forwards each new connection to the port that `getPort` returns. Resolves to the listening port. */
async function startProxy(createListener, getPort) {
  const server = createListener((client) => {
    const upstream = connect(getPort(), '127.0.0.1').on('error', () => client.destroy());
    client.on('error', () => upstream.destroy());
    client.pipe(upstream).pipe(client);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close());
  return server.address().port;
}

describe.skipIf(!hasServices)('Redis', () => {
  const demoteToReplica = async ({ admin }) => admin.replicaof('127.0.0.1', await findFreePort());

  test.for([
    { cause: 'READONLY', inject: demoteToReplica, repair: ({ admin }) => admin.replicaof('NO', 'ONE') },
    {
      cause: 'OOM',
      inject: ({ admin }) => admin.config('SET', 'maxmemory', 1),
      repair: ({ admin }) => admin.config('SET', 'maxmemory', 0),
    },
  ])(
    '$cause is reported, refuses new queue requests, and keeps waiting players',
    async ({ cause, inject, repair }) => {
      const redis = await startTestRedis();
      const node = await startServer({
        games: [race],
        ...(await services.createCluster()),
        redis: redis.url,
      });
      const getReadiness = async () => (await fetch(`${node.url}/readyz`)).status;
      const [first, second] = await Promise.all([connectClient(node.url), connectClient(node.url)]);
      const firstTable = first.queue(race);
      await pollValue(() => redis.admin.keys('*queue*'), 'the first ticket is stored').toHaveLength(1);

      await inject(redis);
      await expect(second.queue(race)).rejects.toMatchObject({ code: 'storage-unavailable' });
      expect(await getReadiness()).toBe(503);
      await expect(openCoordination(redis.url)).rejects.toThrow(`Cannot use Redis: ${cause}`);

      await repair(redis);
      await pollValue(getReadiness, 'the node recovers').toBe(200);
      expect((await second.queue(race)).id).toBe((await firstTable).id);
      expect(node.logs.filter(({ err }) => err?.includes(`Redis is unavailable: ${cause}`))).toHaveLength(1);
    },
  );

  test('an idle node detects a demotion, and moves both connections to the new primary', async () => {
    const [former, promoted] = await Promise.all([startTestRedis(), startTestRedis()]);
    let primary = former;
    const coordination = await openCoordination(
      `redis://127.0.0.1:${await startProxy(createServer, () => primary.port)}`,
    );
    const events = [];
    coordination.pubSub.subscribe({
      onMessage: (text) => events.push(text),
      onStatusChange: (cause) => events.push(cause?.message ?? 'up'),
    });
    await demoteToReplica(former);
    await pollValue(() => coordination.pubSub.isConnected, 'the demotion is detected').toBe(false);
    primary = promoted;
    await pollValue(() => coordination.pubSub.isConnected, 'the node reconnects').toBe(true);
    coordination.pubSub.publish(undefined, 'message');
    await pollValue(() => events, 'the message is delivered').toEqual([
      expect.stringContaining('READONLY'),
      'up',
      'message',
    ]);
  });

  test('a ticket with a lone surrogate can be claimed', async () => {
    const coordination = await openCoordination(services.redis.url);
    const ticket = { id: '1', node: 'n', player: { id: 'p', name: 'a\ud83d' }, rating: 1, since: 2 };
    await coordination.ticketQueue.enqueue('pool', ticket);
    expect(await coordination.ticketQueue.claim('pool', [ticket])).toBe(true);
  });

  test.skipIf(!findProgram('openssl'))(
    'rediss:// sends the host name as SNI, and verifies the certificate',
    async () => {
      const { cert, key } = createCertificate(createTempDirectory(), 'localhost');
      // There is no default certificate, so a handshake without SNI fails.
      const SNICallback = (name, callback) =>
        callback(null, name === 'localhost' ? tls.createSecureContext({ cert, key }) : undefined);
      const port = await startProxy(
        (handler) => tls.createServer({ SNICallback }, handler),
        () => services.redis.port,
      );
      await expect(openCoordination(`rediss://localhost:${port}`)).rejects.toThrow('self-signed certificate');
      const defaultCertificates = tls.getCACertificates();
      onTestFinished(() => tls.setDefaultCACertificates(defaultCertificates));
      tls.setDefaultCACertificates([cert]);
      const coordination = await openCoordination(`rediss://localhost:${port}`);
      coordination.cache.set('key', 'value', 60_000);
      expect(await coordination.cache.get('key')).toBe('value');
    },
  );

  test('Redis Cluster is refused at start-up', async () => {
    const configPath = join(createTempDirectory(), 'nodes.conf');
    const busPort = `${await findFreePort()}`;
    const redis = await startTestRedis(
      '--cluster-enabled',
      'yes',
      '--cluster-config-file',
      configPath,
      '--cluster-port',
      busPort,
    );
    await expect(
      startServer({ games: [race], ...(await services.createCluster()), redis: redis.url }),
    ).rejects.toMatchObject({
      code: 'cannot-reach-redis',
      message: expect.stringContaining('Redis Cluster is not supported'),
    });
  });
});
