import { type ChildProcess, execSync, fork, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const RUN_TIMEOUT_MS = 15 * 60_000;

/** Forks a TypeScript module, and passes `input` as JSON in its first argument. */
export function forkModule(module: URL, input: unknown, nodeOptions: readonly string[] = []): ChildProcess {
  return fork(module, [JSON.stringify(input)], {
    execArgv: ['--expose-gc', ...nodeOptions],
    env: { ...process.env, NODE_ENV: 'production' },
    stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
  });
}

export function waitForMessage<Message>(child: ChildProcess): Promise<Message> {
  return new Promise((resolve, reject) => {
    const fail = (): void => reject(new Error(`Process ${child.pid} exited without sending a message.`));
    child.once('close', fail);
    child.once('message', (message) => {
      child.off('close', fail);
      resolve(message as Message);
    });
  });
}

/** Forks a module that calls `respondToParent`, and returns its output once the process has exited. */
export async function runInChildProcess<Output>(module: URL, input: unknown): Promise<Output> {
  const child = forkModule(module, input);
  const [output] = await Promise.all([waitForMessage<Output>(child), once(child, 'exit')]);
  return output;
}

/** The child's side of `runInChildProcess`. It exits after responding, which stops any server that it started. */
export async function respondToParent<Input>(handler: (input: Input) => Promise<unknown>): Promise<void> {
  for (const event of ['disconnect', 'SIGINT', 'SIGTERM']) process.once(event, () => process.exit());
  setTimeout(() => {
    throw new Error(`The run exceeded ${RUN_TIMEOUT_MS} ms: ${process.argv[2]}`);
  }, RUN_TIMEOUT_MS);
  process.send?.(await handler(JSON.parse(process.argv[2])), () => process.exit());
}

/** Removed when this process exits. */
export function createTempDirectory(): string {
  const directory = mkdtempSync(join(tmpdir(), 'gridplay-bench-'));
  process.once('exit', () => rmSync(directory, { recursive: true, force: true, maxRetries: 5 }));
  return directory;
}

export const CLI = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

/** Preloaded with `--import`. On exit it writes the process's CPU time to file descriptor 3. */
const CPU_REPORTER = `data:text/javascript,import { writeSync } from 'node:fs';
  import { isMainThread } from 'node:worker_threads';
  if (isMainThread && !process.send) process.on('exit', () => writeSync(3, JSON.stringify(process.cpuUsage())));`;

/** Runs `gridplay` synchronously, and throws if it fails. */
export function runCommand(...args: string[]): { stdout: string; cpuMs: number } {
  const { status, output } = spawnSync(process.execPath, ['--import', CPU_REPORTER, CLI, ...args], {
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
    maxBuffer: 2 ** 30,
  });
  const [, stdout, stderr, usage] = output as string[];
  if (status !== 0) throw new Error(`gridplay ${args.join(' ')} failed: ${stderr}`);
  const { user, system } = JSON.parse(usage);
  return { stdout, cpuMs: (user + system) / 1000 };
}

const PEERS_DIRECTORY = new URL('../peers/', import.meta.url);

export function installPeers(): void {
  if (getModifiedTime('node_modules/.package-lock.json') >= getModifiedTime('package-lock.json')) return;
  console.error('Installing the peers…');
  execSync('npm ci --ignore-scripts --no-audit --no-fund --loglevel=error', {
    cwd: PEERS_DIRECTORY,
    stdio: ['ignore', 2, 2],
  });
}

function getModifiedTime(path: string): number {
  return statSync(new URL(path, PEERS_DIRECTORY), { throwIfNoEntry: false })?.mtimeMs ?? 0;
}
