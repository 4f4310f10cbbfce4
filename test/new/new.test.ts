import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createTempDirectory, runCli } from '../support/cli.ts';

test('a non-empty directory or a file is rejected and left unchanged', async () => {
  const cwd = createTempDirectory();
  writeFileSync(join(cwd, 'notes.txt'), 'mine');
  expect(await runCli(['new', '.'], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringMatching('is not empty'),
  });
  expect(await runCli(['new', 'notes.txt'], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringMatching('is a file'),
  });
  expect(readdirSync(cwd)).toEqual(['notes.txt']);
});

test.each([
  ["Zoë's $& game!", 'zoe-s-game'],
  ['Snake', 'my-snake'],
])('an empty repository called %s gets the game %s, and its own copy of Gridplay', async (name, id) => {
  const directory = join(createTempDirectory(), name);
  mkdirSync(join(directory, '.git'), { recursive: true });
  const { stdout } = await runCli(['new', directory, '--json']);
  expect(JSON.parse(stdout)).toMatchObject({ folder: directory, id });
  expect(readFileSync(join(directory, 'src/game.ts'), 'utf8')).toMatch(`id: '${id}'`);
  const { dependencies } = JSON.parse(readFileSync(join(directory, 'package.json'), 'utf8'));
  expect(dependencies.gridplay).toBe('file:vendor/gridplay.tgz');
  for (const file of ['vendor/gridplay.tgz', '.gitignore'])
    expect(existsSync(join(directory, file))).toBe(true);
});
