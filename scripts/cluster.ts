// Runs a temporary local cluster: PostgreSQL, Redis, a mock Kafka broker and two nodes. Its data is deleted on
// exit.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { hasKafka, startKafka } from '../test/support/kafka.ts';
import { hasPostgres, hasRedis, startPostgres, startRedis } from '../test/support/services.ts';

const PORTS = ['8080', '8081'];

if (!hasPostgres || !hasRedis) {
  console.error(
    'This needs PostgreSQL and Redis. On Debian or Ubuntu: apt install postgresql redis-server kcat',
  );
  process.exit(1);
}
const interrupted = new Promise((resolve) =>
  process.on('SIGINT', resolve).on('SIGTERM', resolve).on('SIGHUP', resolve),
);
// Detached processes do not receive the terminal's SIGINT, so the nodes can still commit during shutdown.
const spawnOptions = { detached: true };
const [postgres, redis, kafka] = await Promise.all([
  startPostgres(spawnOptions),
  startRedis(spawnOptions),
  hasKafka ? startKafka() : undefined,
]);
const flags = ['--postgres', await postgres.newDatabase(), '--redis', redis.url];
if (kafka) flags.push('--kafka', kafka.brokers);
console.log(`For another node: npx gridplay serve --port 0 ${flags.join(' ')}`);

const nodes = PORTS.map((port) =>
  spawn(process.execPath, ['dist/cli/main.js', 'serve', '--port', port, ...flags], { stdio: 'inherit' }),
);
console.log(`The nodes are processes ${nodes.map(({ pid }) => pid).join(' and ')}. Ctrl-C ends everything.`);
const ended = Promise.all(nodes.map((node) => once(node, 'exit')));
await Promise.race([interrupted, ended]);
for (const node of nodes) node.kill();
await ended;
await Promise.all([postgres.remove(), redis.stop(), kafka?.stop()]);
