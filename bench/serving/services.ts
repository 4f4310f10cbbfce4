// Temporary PostgreSQL and Redis servers, started by the test suite's helpers.
import { readdirSync, readFileSync } from 'node:fs';
import { Redis } from 'ioredis';
import pg from 'pg';

const support = await import(new URL('../../test/support/services.ts', import.meta.url).href);
const CLOCK_TICKS_PER_SECOND = 100;

/** PostgreSQL's CPU time is read from /proc. */
export const hasServices: boolean = support.hasPostgres && support.hasRedis && process.platform === 'linux';

export interface Services {
  readonly config: { readonly postgres: string; readonly redis: string };
  readCpuSeconds(): Promise<{ postgres: number; redis: number }>;
  stop(): Promise<void>;
}

export async function startServices(): Promise<Services> {
  const [postgres, redis] = await Promise.all([support.startPostgres(), support.startRedis()]);
  // Clean up after a failed run. Both `stop` functions send their signal synchronously.
  process.once('exit', () => void Promise.all([postgres.stop(), redis.stop()]));
  const config = { postgres: await postgres.newDatabase(), redis: redis.url };
  const postmaster = await getPostmasterPid(config.postgres);
  const client = new Redis(redis.url);
  return {
    config,
    async readCpuSeconds() {
      const times = (await client.info('cpu')).matchAll(/^used_cpu_(?:sys|user):(.+)$/gm);
      return {
        postgres: getProcessTreeCpuSeconds(postmaster),
        redis: [...times].reduce((sum, [, time]) => sum + Number(time), 0),
      };
    },
    async stop() {
      client.disconnect();
      await Promise.all([postgres.remove(), redis.stop()]);
    },
  };
}

async function getPostmasterPid(url: string): Promise<number> {
  const client = new pg.Client(url);
  await client.connect();
  const { rows } = await client.query('SELECT pg_backend_pid() AS pid');
  const { parent } = readProcessStat(rows[0].pid);
  await client.end();
  return parent;
}

/** The CPU time of a process and its children, running or exited. */
function getProcessTreeCpuSeconds(pid: number): number {
  const pids = readdirSync('/proc').map(Number).filter(Boolean);
  const children = pids.map(readProcessStat).filter(({ parent }) => parent === pid);
  return (
    [readProcessStat(pid), ...children].reduce((sum, { ticks }) => sum + ticks, 0) / CLOCK_TICKS_PER_SECOND
  );
}

function readProcessStat(pid: number): { parent: number; ticks: number } {
  try {
    // proc(5): after the name come the state, the parent, and from the twelfth on four CPU times.
    const fields = readFileSync(`/proc/${pid}/stat`, 'utf8')
      .replace(/^.*\) /s, '')
      .split(' ')
      .map(Number);
    return { parent: fields[1], ticks: fields.slice(11, 15).reduce((sum, ticks) => sum + ticks) };
  } catch {
    return { parent: 0, ticks: 0 };
  }
}
