import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { CLI, createTempDirectory, WAIT_OPTIONS } from './cli.ts';
import { findProgram } from './programs.ts';

export const tmux = findProgram('tmux');

/** A real pseudo-terminal with a shell in it, in a temporary directory, on its own tmux server. */
export function openTerminal({ columns = 80, rows = 24, env = {} } = {}) {
  const directory = createTempDirectory();
  const readFile = (name) => readFileSync(join(directory, name), 'utf8');
  const settings = {
    cwd: directory,
    encoding: 'utf8',
    env: { PATH: process.env.PATH, HOME: directory, SHELL: '/bin/sh', LANG: 'C.UTF-8', ...env },
  };
  const runTmux = (...args) =>
    execFileSync(tmux, ['-u', '-S', 'socket', '-f', '/dev/null', ...args], settings);
  writeFileSync(join(directory, 'gridplay'), `echo $$ >pid; exec '${process.execPath}' '${CLI}' "$@"\n`);
  runTmux('new-session', '-d', '-x', `${columns}`, '-y', `${rows}`, 'sh -i');
  const server = Number(runTmux('display-message', '-p', '#{pid}'));
  let isOpen = true;
  let exitCheckCount = 0;
  onTestFinished(async () => {
    terminal.close();
    // The CLI saves its match on exit, which must finish before the directory is removed.
    await vi.waitFor(() => expect(() => terminal.signal(0)).toThrow(), 5000).catch(() => {});
  });

  const terminal = {
    directory,
    getScreen: ({ colors = false } = {}) => runTmux('capture-pane', colors ? '-pe' : '-p'),
    press: (...keys) => void runTmux('send-keys', ...keys),
    type: (line) => void runTmux('send-keys', '-l', `${line}\r`),
    /** `args` is shell text. */
    run: (args = '') => terminal.type(`sh gridplay ${args}`),
    resize: (width, height) => void runTmux('resize-window', '-x', `${width}`, '-y', `${height}`),
    signal: (name) => process.kill(Number(readFile('pid')), name),

    /** Waits until the screen matches `pattern`, and returns the screen. */
    waitForScreen: (pattern) =>
      vi.waitFor(() => {
        const screen = terminal.getScreen();
        expect(screen).toMatch(pattern);
        return screen;
      }, WAIT_OPTIONS),

    /** Returns a function that gives all bytes written to the terminal from now on. */
    captureOutput() {
      writeFileSync(join(directory, 'tap'), '');
      runTmux('pipe-pane', `cat >'${join(directory, 'tap')}'`);
      return () => readFile('tap');
    },

    /** Waits for the shell prompt, checks that the terminal modes are restored, and returns the exit code. */
    async waitForExit() {
      const flags = '#{alternate_on} #{cursor_flag} #{wrap_flag}';
      await vi.waitFor(() => {
        expect(runTmux('display-message', '-p', `${flags} #{pane_current_command}`)).toMatch(
          /^0 1 1 (ba|da)?sh$/m,
        );
      }, WAIT_OPTIONS);
      const file = `modes${exitCheckCount++}`;
      terminal.type(`echo "code $? $(stty -a)" >${file}`);
      const modes = await vi.waitFor(
        () => /^code (\d+) .+/s.exec(readFile(file)) ?? expect.fail(),
        WAIT_OPTIONS,
      );
      for (const mode of ['icanon', 'echo', 'isig']) expect(modes[0].split(/\s/)).toContain(mode);
      return Number(modes[1]);
    },

    /** Closes the terminal, which sends SIGHUP to the program in it. */
    close() {
      if (isOpen) process.kill(server);
      isOpen = false;
    },
  };
  return terminal;
}
