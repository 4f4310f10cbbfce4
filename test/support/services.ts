import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  chownSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { findProgram } from './programs.ts';

// Debian keeps PostgreSQL's server programs, and PgBouncer, off a normal user's PATH.
process.env.PATH += `${delimiter}/usr/sbin`;
const DEBIAN_POSTGRES = '/usr/lib/postgresql';
for (const version of existsSync(DEBIAN_POSTGRES) ? readdirSync(DEBIAN_POSTGRES) : []) {
  process.env.PATH += delimiter + join(DEBIAN_POSTGRES, version, 'bin');
}

const START_TIMEOUT_MS = 45_000;

export const hasPostgres = Boolean(findProgram('initdb'));
export const hasRedis = Boolean(findProgram('redis-server'));

export async function findFreePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** A server process that can be stopped, and started again on the same port. */
async function startService(program, args, settings, readyPattern, stopSignal) {
  let child = null;
  const service = {
    async start() {
      child = spawn(program, args, settings);
      let output = '';
      await new Promise((resolve, reject) => {
        for (const stream of [child.stdout, child.stderr]) {
          stream.on('data', (text) => {
            output = (output + text).slice(-4000);
            if (readyPattern.test(output)) resolve();
          });
        }
        child.once('exit', () => reject(new Error(`${program} exited: ${output}`)));
        const fail = () =>
          reject(new Error(`${program} did not start within ${START_TIMEOUT_MS} ms: ${output}`));
        setTimeout(fail, START_TIMEOUT_MS).unref();
      });
    },
    async stop() {
      if (child.exitCode !== null || child.signalCode !== null) return;
      child.kill(stopSignal);
      await once(child, 'exit');
    },
  };
  await service.start();
  return service;
}

/** A temporary directory, and the spawn options of the user that owns it. PostgreSQL and PgBouncer refuse root. */
function createServiceDirectory() {
  const directory = mkdtempSync(join(tmpdir(), 'gridplay-postgres-'));
  const getId = (flag) => Number(execFileSync('id', [flag, 'postgres']));
  const owner = process.getuid?.() === 0 ? { uid: getId('-u'), gid: getId('-g') } : undefined;
  const setOwner = (path) => owner && chownSync(path, owner.uid, owner.gid);
  setOwner(directory);
  return {
    directory,
    spawnOptions: { cwd: directory, ...owner },
    writeFile(name, content) {
      writeFileSync(join(directory, name), content, { mode: 0o600 });
      setOwner(join(directory, name));
    },
    removeDirectory: () => rmSync(directory, { recursive: true, force: true, maxRetries: 5 }),
  };
}

/** Runs SQL on a new connection, and resolves to the rows of a single statement. */
export async function runSql(url, text) {
  const client = new (await import('pg')).Client(url);
  await client.connect();
  try {
    return (await client.query(text)).rows;
  } finally {
    await client.end();
  }
}

/**
 * `stop` simulates a crash, so the next `start` recovers from the WAL. `newDatabase` takes the options of
 * CREATE DATABASE and resolves to a URL. With `primaryUrl`, the server is a streaming standby.
 */
export async function startPostgres({ detached = false, primaryUrl = undefined } = {}) {
  const { directory, spawnOptions, writeFile, removeDirectory } = createServiceDirectory();
  const [program, ...setupArgs] = primaryUrl
    ? ['pg_basebackup', '-d', primaryUrl, '--write-recovery-conf', '--checkpoint=fast']
    : ['initdb', '-A', 'trust', '-U', 'gridplay', '-E', 'UTF8', '--locale=C'];
  await once(
    spawn(program, [...setupArgs, '--no-sync', '-D', directory], { ...spawnOptions, stdio: 'ignore' }),
    'exit',
  );
  const port = await findFreePort();
  const args = ['-D', directory, '-p', `${port}`, '-h', '127.0.0.1', '-k', directory];
  const readyPattern = /ready to accept (read.only )?connections/;
  const service = await startService(
    'postgres',
    args,
    { ...spawnOptions, detached },
    readyPattern,
    'SIGQUIT',
  );
  const getUrl = (database) => `postgres://gridplay@127.0.0.1:${port}/${database}`;
  let databaseCount = 0;
  return {
    ...service,
    port,
    directory,
    writeFile,
    url: getUrl('postgres'),
    async newDatabase(options = '') {
      const name = `gridplay${++databaseCount}`;
      await runSql(getUrl('postgres'), `CREATE DATABASE ${name} ${options}`);
      return getUrl(name);
    },
    async remove() {
      await service.stop();
      removeDirectory();
    },
  };
}

/** Starts PgBouncer in front of the database at `databaseUrl`, with `settings` added to its default configuration. */
export async function startPgBouncer(databaseUrl, settings) {
  const { spawnOptions, writeFile, removeDirectory } = createServiceDirectory();
  const url = new URL(databaseUrl);
  const port = await findFreePort();
  const config = {
    listen_addr: '127.0.0.1',
    listen_port: port,
    unix_socket_dir: '',
    auth_type: 'any',
    ...settings,
  };
  const lines = Object.entries(config).map(([name, value]) => `${name} = ${value}`);
  const database = `${url.pathname.slice(1)} = host=${url.hostname} port=${url.port} user=${url.username}`;
  writeFile('pgbouncer.ini', ['[databases]', database, '[pgbouncer]', ...lines].join('\n'));
  const service = await startService('pgbouncer', ['pgbouncer.ini'], spawnOptions, /process up/, 'SIGKILL');
  url.port = `${port}`;
  return { url: url.href, remove: () => service.stop().then(removeDirectory) };
}

/** Persistence is off, so it is empty after each `start`. */
export async function startRedis({ detached = false, extraArgs = [] } = {}) {
  const port = await findFreePort();
  const args = ['--port', `${port}`, '--bind', '127.0.0.1', '--save', '', ...extraArgs];
  const service = await startService(
    'redis-server',
    args,
    { detached },
    /Ready to accept connections/,
    'SIGKILL',
  );
  return { ...service, port, url: `redis://127.0.0.1:${port}` };
}

/** A self-signed certificate, which is also its own CA. `commonName` is a host name or a role. */
export function createCertificate(directory, commonName) {
  const [certPath, keyPath] = ['crt', 'key'].map((extension) =>
    join(directory, `${commonName}.${extension}`),
  );
  const args = [
    'req',
    '-x509',
    '-newkey',
    'ec',
    '-pkeyopt',
    'ec_paramgen_curve:P-256',
    '-nodes',
    '-days',
    '2',
  ];
  args.push('-subj', `/CN=${commonName}`, '-addext', `subjectAltName=DNS:${commonName}`);
  execFileSync('openssl', [...args, '-out', certPath, '-keyout', keyPath], { stdio: 'ignore' });
  return { certPath, keyPath, cert: readFileSync(certPath, 'utf8'), key: readFileSync(keyPath, 'utf8') };
}
