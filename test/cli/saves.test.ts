import { lstatSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Match } from 'gridplay';
import { jungle } from 'gridplay/jungle';
import { expect, test, vi } from 'vitest';
import { createTempDirectory, runCli, startCli, WAIT_OPTIONS } from '../support/cli.ts';
import { playLines, readJson } from './fixtures.ts';

test('a match resumes with its players, and saves to the same file', async () => {
  const cwd = createTempDirectory();
  const first = await playLines(
    ['jungle', '--seat', '1', '--bot', 'random', '--save', 'a b.json'],
    ['g7g6'],
    {
      cwd,
    },
  );
  expect(first.stderr).toContain("gridplay play jungle --resume 'a b.json'");
  const second = await playLines(['--resume', 'a b.json'], ['g6g7', 'resign'], { cwd });
  expect(second).toMatchObject({ names: first.names, outcome: { winners: [0] } });
  const saved = Match.fromRecord(jungle, readJson(join(cwd, 'a b.json')));
  expect(saved.at(3).view(1)).toEqual(first.view);
  expect(saved.outcome).toEqual(second.outcome);
  expect(readdirSync(cwd)).toEqual(['a b.json']);
});

test('a file that exists is replaced only by --force, and a link to it stays a link', async () => {
  const cwd = createTempDirectory();
  writeFileSync(join(cwd, 'notes'), 'mine');
  symlinkSync('notes', join(cwd, 'link'));
  const refused = await runCli(['play', 'ladders', '--save', 'notes'], { cwd });
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining('notes already exists') });
  expect((await playLines(['ladders'], ['save link'], { cwd })).stderr).toContain('link already exists');
  expect(readFileSync(join(cwd, 'notes'), 'utf8')).toBe('mine');
  await playLines(['ladders', '--save', 'link', '--force'], [''], { cwd });
  expect(readJson(join(cwd, 'notes')).steps).toHaveLength(2);
  expect(lstatSync(join(cwd, 'link')).isSymbolicLink()).toBe(true);
});

test.each(['no/such/directory.json', '.'])('saving to %s is refused before the match', async (path) => {
  const result = await runCli(['play', 'ladders', '--save', path, '--force'], {
    cwd: createTempDirectory(),
  });
  expect(result).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(`Cannot write ${path}`) });
});

test('a save file that something else has changed is left alone, and the match is kept elsewhere', async () => {
  const cwd = createTempDirectory();
  const env = { XDG_CONFIG_HOME: createTempDirectory() };
  const { waitForOutput, writeLine, result } = startCli(['play', 'ladders', '--save', 'match.json'], {
    cwd,
    env,
  });
  await waitForOutput(/Your turn/);
  writeFileSync(join(cwd, 'match.json'), 'theirs');
  writeLine('\nquit');
  expect(await result).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('Something else has changed'),
  });
  expect(readFileSync(join(cwd, 'match.json'), 'utf8')).toBe('theirs');
  expect((await playLines(['ladders', '--resume'], [], { env })).steps).toBe(2);
});

test('the file follows the match, so even SIGKILL leaves a record', async () => {
  const path = join(createTempDirectory(), 'match.json');
  const { child, writeLine } = startCli(['play', 'ladders', '--save', path]);
  writeLine('\n');
  await vi.waitFor(() => expect(readJson(path).steps).toHaveLength(4), WAIT_OPTIONS);
  child.kill('SIGKILL');
  expect((await playLines(['--resume', path])).steps).toBe(4);
});

test('a script leaves nothing in the config directory', async () => {
  const config = createTempDirectory();
  await playLines(['ladders'], [''], { env: { XDG_CONFIG_HOME: config } });
  expect(readdirSync(config)).toEqual([]);
});

test('a resumed match continues with its remaining times, and ends at a timeout', async () => {
  const path = join(createTempDirectory(), 'match.json');
  await playLines(['jungle', '--humans', '2', '--clock', '5+100', '--save', path], ['a3a4']);
  const save = readJson(path);
  expect(save.clock).toEqual({ initialMs: 300_000, incrementMs: 100_000 });
  expect(save.clockState.remainingMs[0]).toBeGreaterThan(300_000);
  const clockState = { ...save.clockState, remainingMs: [83_000, 200] };
  writeFileSync(path, JSON.stringify({ ...save, clockState }));
  const { code, stdout } = await startCli(['play', '--resume', path]).result;
  expect(stdout).toMatch(/Player 1 1:23 · Player 2 0:0[01].*Player 1 wins \(timeout\)/s);
  expect(code).toBe(0);
});
