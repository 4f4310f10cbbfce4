import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { analyze, parseBoard } from 'gridplay/ladders';
import { expect, test } from 'vitest';
import { createTempDirectory, runCli } from '../support/cli.ts';
import { isPlayable } from './play.ts';
import { getDataPath, readCases, readData } from './reference.ts';

const examples = fileURLToPath(new URL('../../examples', import.meta.url));

test('analyze --json prints what the library returns', async () => {
  const { stdout } = await runCli([
    'analyze',
    'ladders',
    '--options',
    '{"dice":2}',
    '--seats',
    '4',
    '--json',
  ]);
  expect(JSON.parse(stdout)).toEqual(analyze({ dice: 2 }, { seats: 4 }));
});

test("analyze draws a histogram, and names a board file's players", async () => {
  const { stdout } = await runCli(['analyze', 'ladders', '--board', getDataPath('interview-chained.txt')]);
  expect(stdout).toMatch(/Red +\d+\.\d+%\n +Blue .*\n +Green /);
  expect(stdout).toMatch(/\d+–\d+ +\d+\.\d\d% █{50}\n/);
});

test('a bad board exits with 2 and its line, unless --options overrides the invalid value', async () => {
  const file = join(createTempDirectory(), 'board.csv');
  writeFileSync(file, 'from,to\n4,140\n');
  const args = ['analyze', 'ladders', '--board', file];
  expect(await runCli(args)).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining('line 2'),
  });
  expect((await runCli([...args, '--options', '{"cells":150}'])).code).toBe(0);
});

test('interview prints the exact lines for a board on standard input', async () => {
  const [{ file, rolls, lines }] = readCases('interview-games.json');
  const { stdout } = await runCli(['interview', '--rolls', rolls.join()], { input: readData(file) });
  expect(stdout).toBe(`${lines.join('\n')}\n`);
});

test.each(readdirSync(examples).filter((name) => name.startsWith('ladders-')))(
  '%s can be played',
  async (name) => {
    const { options } = await parseBoard(readFileSync(join(examples, name), 'utf8'), name);
    expect(isPlayable(options, 2)).toBe(true);
  },
);
