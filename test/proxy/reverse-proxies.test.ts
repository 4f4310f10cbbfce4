// Runs the proxy configurations of docs/hosting.md and compose.yaml. Only addresses and file paths are replaced.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { setDefaultCACertificates } from 'node:tls';
import { connect } from 'gridplay/client';
import pg from 'pg';
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { parse as parseYaml } from 'yaml';
import { hasServices, useServices } from '../cluster/support.ts';
import { createGuestTable, openSocket } from '../server/support.ts';
import { createTempDirectory, WAIT_OPTIONS } from '../support/cli.ts';
import { getCodeBlocks } from '../support/docs.ts';
import { race } from '../support/games.ts';
import { findProgram } from '../support/programs.ts';
import { startServer, waitUntil } from '../support/server.ts';
import { findFreePort } from '../support/services.ts';
import { createCertificate, OPENSSL } from './support.ts';

// Debian installs nginx outside a normal user's PATH.
process.env.PATH += `${delimiter}/usr/sbin`;
const [NGINX, CADDY] = [findProgram('nginx'), findProgram('caddy')];
const COMPOSE = parseYaml(readFileSync(new URL('../../compose.yaml', import.meta.url), 'utf8'));
/** The proxy connects from 127.0.0.1, so the other loopback addresses stand for clients. */
const NODE_SETTINGS = {
  games: [race],
  trustProxy: ['127.0.0.1'],
  limits: { connectionsPerAddress: 4 },
  metricsToken: undefined,
};

const services = useServices();
const certificate = OPENSSL && createCertificate();
beforeAll(() => certificate && setDefaultCACertificates([certificate]));

function getDocumentedConfig(language) {
  return getCodeBlocks('hosting.md').find((block) => block.language === language).code;
}

/** Replaces the upstream addresses of `config`, in order, with those of `nodes`. */
function replaceUpstreams(config, nodes) {
  const ports = nodes.map(({ port }) => port);
  const replaced = config.replace(/[\w.]+:808\d/g, () => `127.0.0.1:${ports.shift()}`);
  expect(ports, 'each node is an upstream').toEqual([]);
  return replaced;
}

/** Runs `program` with the arguments and the configuration that `configure` returns. Resolves to its URL. */
async function startProxy(program, configure) {
  const directory = createTempDirectory();
  const [configFile, pemFile] = ['config', 'site.pem'].map((name) => join(directory, name));
  const address = `127.0.0.1:${await findFreePort()}`;
  const { args, config } = configure({ address, directory, configFile, pemFile });
  writeFileSync(pemFile, certificate);
  writeFileSync(configFile, config);
  const env = { HOME: directory, XDG_CONFIG_HOME: directory, XDG_DATA_HOME: directory };
  const child = spawn(program, args, { env, stdio: ['ignore', 'ignore', 'pipe'] });
  const closed = once(child, 'close');
  onTestFinished(() => {
    child.kill('SIGKILL');
    return closed;
  });
  let log = '';
  child.stderr.on('data', (text) => {
    log += text;
  });
  const url = `https://${address}`;
  const getStatus = () => fetch(`${url}/readyz`).then(({ status }) => status, String);
  await vi.waitFor(async () => expect(await getStatus(), log).toBe(200), WAIT_OPTIONS);
  return url;
}

function startNginx(site) {
  const tempPaths = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (name) => `${name}_temp_path .;`,
  );
  return startProxy(NGINX, ({ address, directory, configFile, pemFile }) => ({
    args: ['-p', directory, '-c', configFile, '-e', 'stderr'],
    config: `daemon off; master_process off; pid nginx.pid; error_log stderr; events {}
      http {
        access_log off; ${tempPaths.join(' ')}
        ${site.replace('listen 443', `listen ${address}`).replace(/\/etc\/ssl\/[\w.]+/g, pemFile)}
      }`,
  }));
}

/** `site` starts with the line of its domain name. ACME, OCSP and the admin endpoint are off. */
function startCaddy(site) {
  return startProxy(CADDY, ({ address, configFile, pemFile }) => ({
    args: ['run', '--adapter', 'caddyfile', '--config', configFile],
    config: `{
        admin off
        auto_https off
        ocsp_stapling off
      }
      ${site.replace(/^\S+ \{/, `https://${address} {\nbind 127.0.0.1\ntls ${pemFile} ${pemFile}`)}`,
  }));
}

/** Two nodes whose PostgreSQL connection is set up as compose.yaml does, with a password that breaks a URL. */
async function startComposeNodes() {
  const password = `p@ss/w:o#r?d %41$ "'é\\`;
  const interpolate = (value) => value.replace(/\$\{POSTGRES_PASSWORD:\?}/, () => password);
  const { POSTGRES_USER, POSTGRES_PASSWORD } = COMPOSE.services.postgres.environment;
  const { GRIDPLAY_POSTGRES, PGPASSWORD } = COMPOSE.services.node1.environment;
  const cluster = await services.createCluster();
  const { host, pathname } = new URL(cluster.postgres);
  const admin = await new pg.Client(cluster.postgres).connect();
  await admin.query(
    `ALTER ROLE ${POSTGRES_USER} PASSWORD ${pg.escapeLiteral(interpolate(POSTGRES_PASSWORD))}`,
  );
  const { hba_file } = (await admin.query('SHOW hba_file')).rows[0];
  writeFileSync(hba_file, `host ${pathname.slice(1)} all all scram-sha-256\nhost all all all trust\n`);
  await admin.query('SELECT pg_reload_conf()');
  await admin.end();
  const postgres = interpolate(GRIDPLAY_POSTGRES).replace(/@postgres\/\w+/, `@${host}${pathname}`);
  const connectWithWrongPassword = async () => {
    const client = await new pg.Client(postgres.replace('@', ':wrong@')).connect();
    await client.end();
  };
  await vi.waitFor(() => expect(connectWithWrongPassword()).rejects.toThrow('password'), WAIT_OPTIONS);
  vi.stubEnv('PGPASSWORD', interpolate(PGPASSWORD));
  onTestFinished(() => vi.unstubAllEnvs());
  return Promise.all([0, 1].map(() => startServer({ ...NODE_SETTINGS, ...cluster, postgres })));
}

/** Checks what holds for every proxy, and returns the two sides of a match after its first step. */
async function checkProxy(url, nodeCount) {
  expect((await fetch(`${url}/metrics`)).status).toBe(403);
  const openSocketFrom = (localAddress, index) =>
    openSocket(url, { localAddress, origin: url, headers: { 'x-forwarded-for': `192.0.2.${index}` } });
  // The limit holds for each node, and the proxy alternates between the nodes.
  const limit = NODE_SETTINGS.limits.connectionsPerAddress * nodeCount;
  for (let index = 0; index < limit; index++) await openSocketFrom('127.0.0.2', index);
  await expect(openSocketFrom('127.0.0.2', limit)).rejects.toThrow('429');
  await openSocketFrom('127.0.0.3', 0);
  const { tables } = await createGuestTable(url, race);
  await tables[0].play('two');
  await waitUntil(tables[1], ({ view }) => view.total === 2);
  return tables;
}

async function checkFailover(url, nodes) {
  const tables = await checkProxy(url, nodes.length);
  await nodes[0].close();
  const responses = await Promise.all(Array.from({ length: 10 }, () => fetch(`${url}/api/games`)));
  expect(responses.map(({ status }) => status)).toEqual(Array(10).fill(200));
  await tables[1].play('one');
  await waitUntil(tables[0], ({ view }) => view.total === 3);
  await createGuestTable(url, race);
}

describe.skipIf(!OPENSSL)('play, client addresses and a stopped node', () => {
  test.skipIf(!CADDY)('behind the documented Caddy', async () => {
    const node = await startServer(NODE_SETTINGS);
    const url = await startCaddy(replaceUpstreams(getDocumentedConfig('caddyfile'), [node]));
    await checkProxy(url, 1);
    await node.close();
    await expect(connect(url)).rejects.toThrow('HTTP 502');
  });

  test.skipIf(!NGINX || !hasServices)('behind the documented nginx', async () => {
    const nodes = await services.startNodes(2, NODE_SETTINGS);
    const site = getDocumentedConfig('nginx').replace('# server', 'server');
    await checkFailover(await startNginx(replaceUpstreams(site, nodes)), nodes);
  });

  test.skipIf(!CADDY || !hasServices)("behind Compose's Caddy, with any PostgreSQL password", async () => {
    const nodes = await startComposeNodes();
    const { content } = COMPOSE.configs[COMPOSE.services.proxy.configs[0].source];
    await checkFailover(await startCaddy(replaceUpstreams(content, nodes)), nodes);
  });
});
