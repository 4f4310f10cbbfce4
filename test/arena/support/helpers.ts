import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { createTempDirectory, runCli } from '../../support/cli.ts';

export function writeTempFile(source, name = 'bot.mjs') {
  const path = join(createTempDirectory(), name);
  writeFileSync(path, source);
  return path;
}

export function readRecords(directory) {
  return readdirSync(directory)
    .sort()
    .map((name) => JSON.parse(readFileSync(join(directory, name), 'utf8')));
}

/** Runs `gridplay arena` on one thread, and returns its JSON. */
export async function runArenaCommand(game, bots, ...flags) {
  const botFlags = bots.flatMap((bot) => ['--bot', bot]);
  const run = await runCli(['arena', game, ...botFlags, '--threads=1', '--seed=1', '--json', ...flags]);
  expect(run, run.stderr).toMatchObject({ code: 0 });
  return JSON.parse(run.stdout);
}

/** Waits until every process whose id is listed in the file has ended. */
export async function waitForProcessExit(pidFile) {
  const pids = readFileSync(pidFile, 'utf8').trim().split('\n').map(Number);
  await expect
    .poll(() => pids.filter(isRunning), { timeout: 20_000, message: `processes ${pids} to exit` })
    .toEqual([]);
}

function isRunning(pid) {
  try {
    process.kill(pid, 0);
    // Count a zombie as exited: a container may have no init process to reap it.
    return process.platform !== 'linux' || !/\) Z/.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}
