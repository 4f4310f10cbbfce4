import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { ladders } from 'gridplay/ladders';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { parseBrokers } from '../../dist/adapters/kafka/brokers.js';
import { createGuestTable } from '../server/support.ts';
import { runCli, WAIT_OPTIONS } from '../support/cli.ts';
import { hasKafka, runKcat, startKafka } from '../support/kafka.ts';
import { API_KEYS } from '../support/kafka-proxy.ts';
import { findProgram } from '../support/programs.ts';
import { startServerProcess } from '../support/server.ts';
import { createEvent, openPublisher, startConsumer, startProxy } from './kafka-support.ts';

/** Every password and passphrase in this file contains it. */
const SECRET = 's3cret';
const CREDENTIALS = { username: 'game=server', password: `${SECRET}:/@,% é` };
const USER_INFO = Object.values(CREDENTIALS).map(encodeURIComponent).join(':');

function expectSafeError(error, pattern) {
  expect(error?.message).toMatch(pattern);
  expect(inspect(error, { depth: null })).not.toContain(SECRET);
}

function expectRefusal(brokers, pattern) {
  return Promise.try(parseBrokers, brokers.split(',')).then(
    () => expect.unreachable('The settings were accepted.'),
    (error) => expectSafeError(error, pattern),
  );
}

test('the settings of the first broker apply to all', () => {
  expect(parseBrokers(['a:1', '[::1]:2'])).toEqual({ bootstrapBrokers: ['a:1', '[::1]:2'] });
  const first = `kafkas://${USER_INFO}@a:1?mechanism=scram-sha-512`;
  expect(parseBrokers([first, 'b:2', 'kafkas://c:3', first.replace('a:1', 'd:4')])).toEqual({
    bootstrapBrokers: ['a:1', 'b:2', 'c:3', 'd:4'],
    tls: {},
    sasl: { mechanism: 'SCRAM-SHA-512', ...CREDENTIALS },
  });
});

test.each([
  [`https://user:${SECRET}@a:1`, /broker 1 is not host:port/],
  [`a:1,kafkas://user:${SECRET}@b`, /broker 2 is not host:port/],
  [`kafkas://user:1/${SECRET}@a:1`, /Percent-encode/],
  [`kafkas://user:1#${SECRET}@a:1`, /Percent-encode/],
  [`kafkas://user:1,${SECRET}@a:1`, /Percent-encode/],
  [`kafkas://user:1?${SECRET}@a:1`, /unknown parameter.*mechanism, ca, cert, key, passphrase/],
  ['kafkas://a:1?ca=', /one value for the parameter "ca"/],
  ['kafkas://a:1?ca=x&ca=y', /one value for the parameter "ca"/],
  ['a:1?ca=x', /"ca" needs TLS/],
  ['a:1,kafkas://b:2', /broker 2 has TLS or SASL settings that broker 1 lacks/],
  ['kafkas://a:1,kafkas://b:2?ca=x', /broker 2 has TLS or SASL settings/],
  [`kafkas://user:${SECRET}@a:1?mechanism=gssapi`, /plain, scram-sha-256, scram-sha-512/],
  ['kafkas://a:1?mechanism=plain', /user name and a password/],
  ['kafkas://user@a:1', /user name and a password/],
  [`kafkas://a:1?key=-----BEGIN${SECRET}`, /"key" takes a file path/],
])('the brokers %s are refused', expectRefusal);

test('the command line reports bad Kafka settings at start-up, without the password', async () => {
  const env = { GRIDPLAY_KAFKA: `kafkas://user:${SECRET}@127.0.0.1:1?ca=missing.pem` };
  const { code, stdout, stderr } = await runCli(['worker'], { env });
  expect(code).not.toBe(0);
  expect(stderr).toMatch(/"ca" file missing.pem cannot be read: ENOENT/);
  expect(stdout + stderr).not.toContain(SECRET);
});

describe.skipIf(!hasKafka || !findProgram('openssl'))('with certificates and a broker', () => {
  let [directory, broker] = [];
  const readPem = (name) => readFileSync(join(directory, name), 'utf8');
  /** Makes the file names in a query absolute. */
  const resolveFiles = (query) =>
    query.replace(/[\w-]+\.(pem|key)/g, (name) => encodeURIComponent(join(directory, name)));

  beforeAll(async () => {
    directory = mkdtempSync(join(tmpdir(), 'gridplay-certificates-'));
    const runOpenssl = (command) =>
      execFileSync('openssl', command.split(' '), { cwd: directory, stdio: 'pipe' });
    const createCertificate = (name, options = '') =>
      runOpenssl(
        `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -days 2 -subj /CN=${name} -keyout ${name}.key -out ${name}.pem${options}`,
      );
    const signedByCa = ' -CA ca.pem -CAkey ca.key -addext basicConstraints=CA:FALSE';
    createCertificate('ca');
    createCertificate('other');
    createCertificate('client', signedByCa);
    createCertificate('broker', `${signedByCa} -addext subjectAltName=IP:127.0.0.1,DNS:localhost`);
    runOpenssl(`pkey -in client.key -aes256 -passout pass:${SECRET} -out encrypted.key`);
    writeFileSync(join(directory, 'bundle.pem'), readPem('other.pem') + readPem('ca.pem'));
    writeFileSync(join(directory, 'truncated.pem'), readPem('other.pem') + readPem('ca.pem').slice(0, 200));
    broker = await startKafka();
  });
  afterAll(() => {
    rmSync(directory, { recursive: true });
    return broker.stop();
  });

  /** `certificate` turns on TLS, `requestCert` requires a client certificate, and `mechanism` turns on SASL. */
  function startListener(context, { certificate, requestCert, mechanism }) {
    const tls = certificate && {
      cert: readPem(`${certificate}.pem`),
      key: readPem(`${certificate}.key`),
      ca: readPem('ca.pem'),
      requestCert,
    };
    return startProxy(context, broker, { tls, sasl: mechanism && { mechanism, ...CREDENTIALS } });
  }
  const formatUrl = (template, { address }) => resolveFiles(template).replace('HOST', address);
  const TLS = { certificate: 'broker' };
  const MUTUAL_TLS = { ...TLS, requestCert: true };

  test.each([
    ['ca=missing.pem', /"ca" file .*missing.pem cannot be read: ENOENT/],
    ['ca=ca.key', /"ca" file .* contains no PEM certificate/],
    ['ca=truncated.pem', /"ca" file .* contains a malformed certificate/],
    ['cert=client.pem', /needs both .*"cert" and "key"/],
    ['key=client.key', /needs both .*"cert" and "key"/],
    ['cert=client.key&key=client.pem', /"cert" file .* contains no PEM certificate/],
    ['cert=client.pem&key=client.pem', /"key" file .* contains no valid PEM private key/],
    ['cert=client.pem&key=other.key', /"key" file .* does not match/],
    ['cert=client.pem&key=encrypted.key', /is encrypted.*"passphrase"/],
    [`cert=client.pem&key=encrypted.key&passphrase=${SECRET}2`, /is encrypted.*"passphrase"/],
  ])('the TLS parameters %s are refused', (query, pattern) =>
    expectRefusal(`kafkas://a:1?${resolveFiles(query)}`, pattern),
  );

  test.concurrent.for([
    ['a private CA', TLS, 'kafkas://HOST?ca=bundle.pem'],
    ['a client certificate', MUTUAL_TLS, 'kafkas://HOST?ca=ca.pem&cert=client.pem&key=client.key'],
    ['SASL PLAIN', { ...TLS, mechanism: 'PLAIN' }, `kafkas://${USER_INFO}@HOST?ca=ca.pem`],
    [
      'SCRAM-SHA-256 without TLS',
      { mechanism: 'SCRAM-SHA-256' },
      `${USER_INFO}@HOST?mechanism=scram-sha-256`,
    ],
    [
      'SCRAM-SHA-512 and an encrypted client key',
      { ...MUTUAL_TLS, mechanism: 'SCRAM-SHA-512' },
      `kafkas://${USER_INFO}@HOST?mechanism=scram-sha-512&ca=ca.pem&cert=client.pem&key=encrypted.key&passphrase=${SECRET}`,
    ],
  ])('events are published and consumed with %s', async ([, listener, template], context) => {
    const [topic, proxy] = [broker.newTopic(), await startListener(context, listener)];
    const url = formatUrl(template, proxy);
    await (await openPublisher(context, url, topic))([createEvent('m', 1)]);
    const consumer = await startConsumer(context, url, topic);
    await consumer.waitForEvents(1);
    expect(consumer.events).toEqual([createEvent('m', 1)]);
    // The client did not bypass the proxy for the address that the broker advertises.
    expect(proxy.requests).toEqual(
      expect.arrayContaining([API_KEYS.produce, API_KEYS.joinGroup, API_KEYS.fetch]),
    );
  });

  test.concurrent.for([
    ['no "ca"', TLS, 'kafkas://HOST', /self-signed certificate|unable to verify/],
    ['another CA', TLS, 'kafkas://HOST?ca=other.pem', /self-signed certificate|unable to verify/],
    [
      'a certificate for another host',
      { certificate: 'client' },
      'kafkas://HOST?ca=ca.pem',
      /does not match/,
    ],
    ['no client certificate', MUTUAL_TLS, 'kafkas://HOST?ca=ca.pem', /certificate required/],
    ['an untrusted client', MUTUAL_TLS, 'kafkas://HOST?ca=ca.pem&cert=other.pem&key=other.key', /TLS/],
    ['no TLS on the client', TLS, 'HOST', /TLS/],
    ['no TLS on the broker', {}, 'kafkas://HOST', /broker supports TLS/],
    ['no credentials', { mechanism: 'PLAIN' }, 'HOST', /SASL settings/],
    [
      'a wrong PLAIN password',
      { mechanism: 'PLAIN' },
      `game%3Dserver:${SECRET}@HOST`,
      /SASL authentication failed/,
    ],
    [
      'a wrong SCRAM password',
      { mechanism: 'SCRAM-SHA-256' },
      `game%3Dserver:${SECRET}@HOST?mechanism=scram-sha-256`,
      /SASL authentication failed/,
    ],
    ['another mechanism', { mechanism: 'SCRAM-SHA-512' }, `${USER_INFO}@HOST`, /SASL mechanism/],
  ])(
    'with %s, the publisher and the consumer report the cause',
    async ([, listener, template, pattern], context) => {
      const [topic, url] = [broker.newTopic(), formatUrl(template, await startListener(context, listener))];
      const consumer = await startConsumer(context, url, topic);
      const publish = await openPublisher(context, url, topic);
      expectSafeError(await publish([createEvent('m', 1)]).catch((error) => error), pattern);
      await vi.waitFor(() => expect(consumer.warnings).toHaveLength(1), WAIT_OPTIONS);
      expectSafeError(consumer.warnings[0].err, pattern);
    },
  );

  test.concurrent.for(['PLAIN', 'SCRAM-SHA-256', 'SCRAM-SHA-512'])(
    "the proxy's %s server also authenticates librdkafka",
    async (mechanism, context) => {
      const { address } = await startListener(context, { mechanism });
      const settings = Object.entries({ mechanism, ...CREDENTIALS }).map(
        ([name, value]) => `-Xsasl.${name}=${value}`,
      );
      const output = await runKcat(['-L', '-b', address, '-Xsecurity.protocol=sasl_plaintext', ...settings]);
      expect(output).toContain(`at ${address}`);
    },
  );

  test('a server logs a failed authentication without the password, even with DEBUG=*', async (context) => {
    const { address } = await startListener(context, { mechanism: 'PLAIN' });
    const env = { GRIDPLAY_KAFKA: `u:${SECRET}@${address}`, GRIDPLAY_LOG_LEVEL: 'debug', DEBUG: '*' };
    const server = await startServerProcess({ env });
    await createGuestTable(server.url, ladders);
    await vi.waitFor(
      () => expect(server.log).toMatch(/"consumer":"kafka".*SASL authentication failed/),
      WAIT_OPTIONS,
    );
    expect(server.log).not.toContain(SECRET);
    // Node prints a Buffer as hexadecimal bytes, between spaces and line breaks.
    expect(server.log.replace(/\s/g, '')).not.toContain(Buffer.from(SECRET).toString('hex'));
  });
});
