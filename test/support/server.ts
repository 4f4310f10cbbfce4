import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connect } from 'gridplay/client';
import { createServer } from 'gridplay/server';
import { onTestFinished } from 'vitest';
import { CLI, createTempDirectory, WAIT_OPTIONS } from './cli.ts';

/** The `metricsToken` of the servers that this file starts. */
export const METRICS_TOKEN = 'metrics-token-of-the-tests';

/** A real `gridplay serve` process, ended after the test. `restart` uses the same port and data. */
export async function startServerProcess({
  data = createTempDirectory(),
  args = ['--no-rate-limits'],
  env = {},
  config = undefined,
  nodeArgs = [],
} = {}) {
  const server = {
    data,
    url: '',
    child: undefined,
    log: '',
    async stop(signal = 'SIGKILL') {
      const { child } = server;
      if (child.exitCode !== null || child.signalCode !== null) return child.exitCode;
      child.kill(signal);
      return (await once(child, 'exit'))[0];
    },
    async restart() {
      const port = server.url ? new URL(server.url).port : '0';
      const command = [...nodeArgs, CLI, 'serve', '--port', port, '--data', data, ...args];
      if (config) command.push('--config', writeConfigFile(config));
      const child = spawn(process.execPath, command, {
        env: { ...process.env, GRIDPLAY_METRICS_TOKEN: METRICS_TOKEN, ...env },
      });
      server.child = child;
      child.stderr.on('data', (text) => {
        server.log += text;
      });
      server.url = await new Promise((resolve, reject) => {
        const fail = () =>
          reject(new Error(`The server did not listen within ${WAIT_OPTIONS.timeout} ms: ${server.log}`));
        setTimeout(fail, WAIT_OPTIONS.timeout).unref();
        child.stdout.on('data', (text) => resolve(/http:\/\/[\d.:]+/.exec(text)?.[0]));
        child.once('exit', () => reject(new Error(`The server exited: ${server.log}`)));
      });
    },
  };
  onTestFinished(() => server.stop());
  await server.restart();
  return server;
}

function writeConfigFile(config) {
  const path = join(createTempDirectory(), 'config.json');
  writeFileSync(path, JSON.stringify(config));
  return path;
}

/** A server in this process, closed after the test. `logs` holds its log entries. */
export async function startServer({ data = createTempDirectory(), port = 0, ...settings }) {
  const logs = [];
  const write = (fields, message) => logs.push({ ...fields, err: fields.err?.stack, message });
  const log = { info: write, warn: write, error: write };
  const server = await createServer({ data, log, metricsToken: METRICS_TOKEN, ...settings });
  onTestFinished(() => server.close());
  const url = await server.listen({ port });
  return { url, data, logs, port: Number(new URL(url).port), close: () => server.close() };
}

/** A client, closed after the test. */
export async function connectClient(url, settings = {}) {
  const client = await connect(url, settings);
  onTestFinished(() => client.close());
  return client;
}

/** Resolves once `predicate` is true of a table. On timeout the error quotes the predicate and the table's state. */
export function waitUntil(table, predicate, { timeout } = WAIT_OPTIONS) {
  const error = new Error();
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => {
      table.off('change', check);
      error.message = `Timed out after ${timeout} ms waiting until ${predicate}. status=${table.status} step=${table.step}`;
      reject(error);
    }, timeout).unref();
    const check = () => {
      if (!predicate(table)) return;
      clearTimeout(timer);
      table.off('change', check);
      resolve(table);
    };
    table.on('change', check);
    check();
  });
}
