import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { WAIT_OPTIONS } from '../support/cli.ts';
import { openTerminal, tmux } from '../support/terminal.ts';
import { getGamePath, readJson } from './fixtures.ts';

const ENDLESS_SNAKE = `play snake --options '{"boundary":"wrap","width":20,"height":12}' --save match.json`;

const readSave = (terminal) => readJson(join(terminal.directory, 'match.json'));

async function playFirstJungleMove(settings, flags = '') {
  const terminal = openTerminal(settings);
  terminal.run(`play jungle --name Ann --name Bob ${flags}`);
  await terminal.waitForScreen('Ann to play');
  terminal.type('a3a4');
  await terminal.waitForScreen('Bob to play');
  return terminal;
}

describe.skipIf(!tmux)('turns on the screen', () => {
  test('moves are edited, refused with a reason, typed ahead of the bot, and undone', async () => {
    const terminal = openTerminal();
    terminal.run('play jungle --bot random --speed 5');
    await terminal.waitForScreen('Your turn');
    expect(terminal.getScreen({ colors: true })).toContain('\x1b[');
    terminal.type('a3b3\ra1a5');
    await terminal.waitForScreen(/step 2.*The tiger cannot/s);
    terminal.press('b3xa3', 'Left', 'Left', 'BSpace', 'Enter');
    await terminal.waitForScreen('step 4');
    terminal.type('undo');
    await terminal.waitForScreen('Back at step 2');
    terminal.type('help');
    await terminal.waitForScreen(/hint +ask the strongest bot/);
  });

  test('quitting loses nothing, and a finished match leaves no file', async () => {
    const terminal = await playFirstJungleMove();
    terminal.press('C-d');
    await terminal.waitForScreen('Go on with: gridplay play jungle --resume');
    expect(await terminal.waitForExit()).toBe(0);
    terminal.run('play jungle --resume');
    await terminal.waitForScreen(/from a3.*Bob to play/s);
    terminal.type('resign\rquit');
    expect(await terminal.waitForExit()).toBe(0);
    await terminal.waitForScreen('Ann wins (resigned)');
    expect(readdirSync(join(terminal.directory, '.config/gridplay/unfinished'))).toEqual([]);
  });

  test('NO_COLOR, a narrow window and a resize', async () => {
    const terminal = await playFirstJungleMove({ columns: 34, rows: 20, env: { NO_COLOR: '1' } });
    expect(terminal.getScreen({ colors: true })).not.toContain('\x1b[');
    await terminal.waitForScreen(/^ ?9 .*l7.*t6[\s\S]*^>/m);
    terminal.resize(120, 24);
    await terminal.waitForScreen(/t6.*Ann's elephant moves from a3 to a4/);
    terminal.resize(8, 3);
    terminal.type('g7g6');
    terminal.resize(80, 24);
    await terminal.waitForScreen(/step 2.*Ann to play/s);
  });

  test('--plain prints lines, and keeps the match on Ctrl-C too', async () => {
    const terminal = await playFirstJungleMove({ rows: 50 }, '--plain');
    await terminal.waitForScreen(/Ann to play.*Bob to play/s);
    terminal.press('C-c');
    await terminal.waitForScreen('Go on with: gridplay play jungle --resume');
    expect(await terminal.waitForExit()).toBe(130);
  });

  test('with secrets, the keyboard is passed before a view is shown', async () => {
    const terminal = openTerminal();
    terminal.run(`play ${getGamePath('bids.ts')} --name Ann --name Bob`);
    await terminal.waitForScreen('Pass the keyboard to Ann');
    terminal.press('Enter');
    const [secret] = /\d{10}/.exec(await terminal.waitForScreen('Ann to play'));
    terminal.type('2');
    expect(await terminal.waitForScreen('Pass the keyboard to Bob')).not.toMatch(/\d{10}/);
    terminal.press('Enter');
    expect(await terminal.waitForScreen('Bob to play')).not.toMatch(new RegExp(`${secret}|sealed|played`));
  });

  test('the menu leads to a match, and Esc leaves it', async () => {
    const terminal = openTerminal();
    terminal.run();
    await terminal.waitForScreen('Play Jungle');
    terminal.press('Escape');
    expect(await terminal.waitForExit()).toBe(0);
    terminal.type('clear');
    terminal.run();
    await terminal.waitForScreen('● Play Snake');
    terminal.press('Down', 'Enter');
    await terminal.waitForScreen('Which rules?');
    terminal.press('Enter');
    await terminal.waitForScreen('Who plays?');
    terminal.press('Enter');
    await terminal.waitForScreen('Press Enter to roll');
    terminal.press('Enter');
    await terminal.waitForScreen(/Player 1 rolled.*Bot rolled/s);
  });

  test('a record is stepped through with the keys', async () => {
    const terminal = await playFirstJungleMove({}, '--save match.json');
    terminal.type('g7g6\rquit');
    await terminal.waitForExit();
    terminal.run('replay match.json -i');
    await terminal.waitForScreen('step 0 of 2');
    terminal.press('End', 'Left');
    expect(await terminal.waitForScreen(/step 1 of 2.*from a3/s)).not.toContain('from g7');
    terminal.press('Space');
    await terminal.waitForScreen('step 2 of 2');
    terminal.press('q');
    expect(await terminal.waitForExit()).toBe(0);
  });
});

describe.skipIf(!tmux)('ticks on the screen', () => {
  test('quick presses each get a tick, only changed lines are written, and a pause holds', async () => {
    const terminal = openTerminal();
    terminal.run(ENDLESS_SNAKE);
    await terminal.waitForScreen('Get ready');
    const getWrittenBytes = terminal.captureOutput();
    terminal.press('Up', 'Left');
    await terminal.waitForScreen('<:');
    terminal.press('Space');
    const paused = await terminal.waitForScreen('Paused');
    await new Promise((resolve) => setTimeout(resolve, 400));
    expect(terminal.getScreen()).toBe(paused);
    expect(getWrittenBytes()).toContain('<:');
    for (const unchanged of ['\x1b[2J', '┌']) expect(getWrittenBytes()).not.toContain(unchanged);
    terminal.press('q');
    expect(await terminal.waitForExit()).toBe(0);
    expect(readSave(terminal).steps.flatMap(({ inputs }) => inputs[0] ?? [])).toEqual(['up', 'left']);
  });

  test('two people steer with the arrows and WASD, and play again', async () => {
    const terminal = openTerminal();
    terminal.run('play snake --humans 2 --speed 4 --save match.json');
    await terminal.waitForScreen('Get ready');
    terminal.press('Up', 's');
    await terminal.waitForScreen('r again');
    terminal.press('r');
    await terminal.waitForScreen('Get ready');
    const bySeat = [0, 1].map((seat) => readSave(terminal).steps.flatMap(({ inputs }) => inputs[seat] ?? []));
    expect(bySeat).toEqual([['up'], ['down']]);
  });
});

describe.skipIf(!tmux)('the terminal is restored, and the match saved', () => {
  test.each([
    ['Ctrl-C', (terminal) => terminal.press('C-c'), 130],
    ['SIGTERM', (terminal) => terminal.signal('SIGTERM'), 143],
    ['SIGHUP', (terminal) => terminal.signal('SIGHUP'), 129],
  ])('on %s', async (_, end, code) => {
    const terminal = await playFirstJungleMove({}, '--save match.json');
    end(terminal);
    expect(await terminal.waitForExit()).toBe(code);
    expect(readSave(terminal).steps).toHaveLength(1);
  });

  test.each([
    ['crash', 'a bug in the rules', 1],
    ['smudge', 'a bug in the picture', 2],
  ])('on an error: %s', async (move, cause, steps) => {
    const terminal = openTerminal();
    terminal.run(`play ${getGamePath('pile.js')} --humans 2 --save match.json`);
    await terminal.waitForScreen('9 left');
    terminal.type(`2\r${move}`);
    expect(await terminal.waitForExit()).toBe(1);
    await terminal.waitForScreen(`gridplay: ${cause}`);
    expect(readSave(terminal).steps).toHaveLength(steps);
  });

  test('on Ctrl-Z, and fg comes back to a paused match', async () => {
    const terminal = openTerminal();
    terminal.run(ENDLESS_SNAKE);
    await terminal.waitForScreen('Get ready');
    terminal.press('C-z');
    await terminal.waitForExit();
    terminal.type('fg');
    await terminal.waitForScreen(/┌.*Paused/s);
    terminal.press('q');
    expect(await terminal.waitForExit()).toBe(0);
  });

  test('when the window is closed', async () => {
    const terminal = openTerminal();
    terminal.run(`${ENDLESS_SNAKE} --watch --bot random`);
    const start = await terminal.waitForScreen('length');
    await vi.waitFor(() => expect(terminal.getScreen()).not.toBe(start), WAIT_OPTIONS);
    terminal.close();
    await vi.waitFor(() => expect(readSave(terminal).steps.length).toBeGreaterThan(0), WAIT_OPTIONS);
    await vi.waitFor(() => expect(() => terminal.signal(0)).toThrow('ESRCH'), WAIT_OPTIONS);
  });
});
