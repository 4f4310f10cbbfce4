import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { promisify } from 'node:util';
import { startKafkaProxy } from './kafka-proxy.ts';
import { findProgram } from './programs.ts';

/**
 * Set it to `host:port` to run the same tests against a real broker. That broker must be a single plaintext node that
 * advertises this address, with `localhost` or `127.0.0.1` as the host, and creates topics on demand with 4 partitions.
 */
const REAL_BROKERS = process.env.TEST_KAFKA_BROKERS;
const KCAT_TIMEOUT_MS = 30_000;

export const hasKafka = Boolean(findProgram('kcat'));

/**
 * librdkafka's mock cluster, behind a proxy that avoids its protocol bugs. It keeps its messages in memory, so an
 * outage is `pause` and `resume`: its connections stay open and unresponsive. A real broker is never paused.
 */
export async function startKafka() {
  let topicCount = 0;
  const newTopic = () => `gridplay-test-${process.pid}-${Date.now()}-${++topicCount}`;
  if (REAL_BROKERS) {
    const addresses = { brokers: REAL_BROKERS, directAddress: REAL_BROKERS };
    return { ...addresses, isMock: false, newTopic, pause() {}, resume() {}, stop() {} };
  }
  // With the mock enabled, kcat replaces the broker that it is given and never connects to it.
  const child = spawn('kcat', [
    '-P',
    '-b',
    '127.0.0.1:1',
    '-X',
    'test.mock.num.brokers=1',
    '-t',
    'keepalive',
  ]);
  const directAddress = await new Promise((resolve, reject) => {
    let output = '';
    child.stderr.on('data', (text) => {
      output += text;
      const address = /replaced with (127\.0\.0\.1:\d+)\s/.exec(output)?.[1];
      if (address) resolve(address);
    });
    child.once('exit', () => reject(new Error(`kcat exited: ${output}`)));
    const fail = () => reject(new Error(`kcat did not start within ${KCAT_TIMEOUT_MS} ms: ${output}`));
    setTimeout(fail, KCAT_TIMEOUT_MS).unref();
  });
  const proxy = await startKafkaProxy(directAddress);
  return {
    brokers: proxy.address,
    /** The broker without the proxy: the target of a test's own proxy. */
    directAddress,
    isMock: true,
    newTopic,
    pause: () => child.kill('SIGSTOP'),
    resume: () => child.kill('SIGCONT'),
    async stop() {
      proxy.close();
      if (child.kill('SIGKILL')) await once(child, 'exit');
    },
  };
}

/** Runs kcat, as a client independent of Gridplay's, and returns its standard output. */
export async function runKcat(args, input = '') {
  const result = promisify(execFile)('kcat', args, { timeout: KCAT_TIMEOUT_MS, killSignal: 'SIGKILL' });
  result.child.stdin.on('error', () => {}).end(input);
  return (await result).stdout;
}
