import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { startServer } from '../support/server.ts';
import { hasPostgres, hasRedis, startPostgres, startRedis } from '../support/services.ts';

export const hasServices = hasPostgres && hasRedis;

/** One PostgreSQL and one Redis for a test file. Each test takes a database of its own, and so a cluster. */
export function useServices() {
  const services = {
    createCluster: async () => ({
      postgres: await services.postgres.newDatabase(),
      redis: services.redis.url,
    }),
    async startNodes(count, settings) {
      const cluster = await services.createCluster();
      return Promise.all(Array.from({ length: count }, () => startServer({ ...cluster, ...settings })));
    },
  };
  beforeAll(async () => {
    if (hasServices) [services.postgres, services.redis] = await Promise.all([startPostgres(), startRedis()]);
  });
  afterAll(() => Promise.all([services.postgres?.remove(), services.redis?.stop()]));
  return services;
}

/** A TCP proxy to PostgreSQL. With `cut` set, it disconnects before or after the next COMMIT that saves a step. */
export async function startCommitProxy(url) {
  const target = new URL(url);
  const control = { url: '', cut: undefined };
  const proxy = createServer((node) => {
    const database = connect(Number(target.port), target.hostname).on('error', () => {});
    let hasSteps = false;
    database.pipe(node.on('error', () => {}));
    node.on('close', () => database.end());
    node.on('data', (bytes) => {
      hasSteps ||= /\baction\b/.test(bytes);
      const cutPoint = hasSteps && /commit\0/.test(bytes) ? control.cut : undefined;
      if (cutPoint !== 'before') database.write(bytes);
      if (/commit\0/.test(bytes)) hasSteps = false;
      if (!cutPoint) return;
      control.cut = undefined;
      node.destroy();
    });
  }).listen(0, '127.0.0.1');
  await once(proxy, 'listening');
  onTestFinished(() => proxy.close());
  control.url = url.replace(target.port, proxy.address().port);
  return control;
}
