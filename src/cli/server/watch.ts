import { type ChildProcess, fork } from 'node:child_process';
import { existsSync, type FSWatcher, readdirSync, watch } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { GridplayError } from '../../core/index.ts';
import { printError } from '../output.ts';
import { onShutdownSignal } from '../server/shutdown-signals.ts';

const WATCHED_VARIABLE = 'GRIDPLAY_IS_WATCHED';
const SOURCE_FILE_PATTERN = /^[^.].*\.([cm]?[jt]sx?|json|css|svg|png|jpe?g|gif|webp|avif)$/;
/** An editor often emits several file events for one save. */
const DEBOUNCE_MS = 100;
const MAX_DIRECTORY_COUNT = 500;

/** Whether this process is the child that `runWatcher` forked. */
export function isWatched(): boolean {
  return process.env[WATCHED_VARIABLE] !== undefined;
}

export function reportToWatcher(url: string, close: () => unknown): void {
  process.send?.(new URL(url).port);
  if (process.connected) process.once('disconnect', close).channel?.unref();
  else close();
}

/** Runs this command in a child process and restarts it on each change, because Node cannot unload modules. */
export function runWatcher(games: readonly string[]): void {
  const missing = games.find((file) => !existsSync(file));
  if (games.length === 0) throw new GridplayError('bad-usage', '--watch needs a --game to watch.');
  if (missing) throw new GridplayError('unknown-game', `There is no file ${missing}.`);
  let child: ChildProcess | undefined;
  let watchers: FSWatcher[] = [];
  let portArguments: string[] = [];
  let timer: NodeJS.Timeout | undefined;
  let exitAction: 'wait' | 'restart' | 'quit' = 'wait';

  function watchDirectories(directories: readonly string[]): void {
    for (const watcher of watchers) watcher.close();
    clearTimeout(timer);
    const handleChange = (_event: string, name: string | null): void => {
      if (!SOURCE_FILE_PATTERN.test(name ?? '')) return;
      clearTimeout(timer);
      timer = setTimeout(restartServer, DEBOUNCE_MS);
    };
    watchers = directories.map((directory) => watch(directory, handleChange));
  }

  function startServer(): void {
    exitAction = 'wait';
    watchDirectories(listDirectories(games.map((file) => dirname(resolve(file)))));
    const [, main, ...args] = process.argv;
    child = fork(main, [...args, ...portArguments], { env: { ...process.env, [WATCHED_VARIABLE]: '1' } });
    child.on('message', (port) => {
      portArguments = ['--port', String(port)];
    });
    child.on('exit', () => {
      child = undefined;
      if (exitAction === 'restart') startServer();
      else if (exitAction === 'wait') printError('The server has stopped. Save a file to start it again.');
    });
  }

  function restartServer(): void {
    exitAction = 'restart';
    if (child) child.kill();
    else startServer();
  }

  function stopWatcher(): void {
    exitAction = 'quit';
    watchDirectories([]);
    child?.kill();
  }

  onShutdownSignal(stopWatcher);
  startServer();
}

/** Breadth-first, without `node_modules`, which a recursive watch would include. */
function listDirectories(roots: readonly string[]): string[] {
  const directories = new Set(roots);
  for (const directory of directories) {
    try {
      for (const entry of readdirSync(directory, { withFileTypes: true })) {
        const isSourceDirectory = entry.isDirectory() && !/^(\.|node_modules$)/.test(entry.name);
        if (isSourceDirectory && directories.size < MAX_DIRECTORY_COUNT)
          directories.add(join(directory, entry.name));
      }
    } catch {
      // The directory was deleted or is unreadable.
      directories.delete(directory);
    }
  }
  return [...directories];
}
