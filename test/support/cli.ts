import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, vi } from 'vitest';

export const CLI = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
export const WAIT_OPTIONS = { timeout: 30_000, interval: 25 };

/** Runs the built CLI until it exits. */
export function runCli(args, { input = '', env = {}, cwd = undefined } = {}) {
  const { child, result } = spawnCli(args, env, cwd);
  child.stdin.end(input);
  return result;
}

/** Starts the CLI with its standard input open. It is killed after the test. */
export function startCli(args, { env = {}, cwd = undefined } = {}) {
  const { child, output, result } = spawnCli(args, env, cwd);
  onTestFinished(() => void child.kill('SIGKILL'));
  let outputOffset = 0;
  return {
    child,
    result,
    writeLine: (line) => child.stdin.write(`${line}\n`),
    /** Waits for `pattern` in the output after the previous match, and returns the match. */
    async waitForOutput(pattern) {
      await vi.waitFor(
        () => expect(output.stdout.slice(outputOffset), output.stderr).toMatch(pattern),
        WAIT_OPTIONS,
      );
      const match = pattern.exec(output.stdout.slice(outputOffset));
      outputOffset += match.index + match[0].length;
      return match;
    },
  };
}

/** An empty directory that is removed after the test. */
export function createTempDirectory() {
  const directory = makeDirectory();
  onTestFinished(() => removeDirectory(directory));
  return directory;
}

/** Each run has its own config directory, unless `env` names one, so the user's is never touched. */
function spawnCli(args, env, cwd) {
  const config = makeDirectory();
  const settings = { env: { ...process.env, FORCE_COLOR: undefined, XDG_CONFIG_HOME: config, ...env }, cwd };
  const child = spawn(process.execPath, [CLI, ...args], settings);
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  }
  child.stdin.on('error', () => {});
  const result = once(child, 'close').then(([code]) => {
    removeDirectory(config);
    return { code, ...output };
  });
  return { child, output, result };
}

function makeDirectory() {
  return mkdtempSync(join(tmpdir(), 'gridplay-'));
}

function removeDirectory(directory) {
  rmSync(directory, { recursive: true, force: true, maxRetries: 5 });
}
