import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Match } from 'gridplay';
import { jungle } from 'gridplay/jungle';
import { expect, test } from 'vitest';
import { createTempDirectory, runCli } from '../support/cli.ts';
import { bids } from '../support/games.ts';
import { CONTROL_CODE, getGamePath, HOSTILE_NAME } from './fixtures.ts';

const match = Match.start(jungle, { names: [HOSTILE_NAME, 'Bob'] })
  .play('a3a4')
  .play('g7g6')
  .forfeit(0);
const record = match.toRecord();

function runReplay(content, ...args) {
  const path = join(createTempDirectory(), 'match.json');
  writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content));
  return runCli(['replay', path, ...args]);
}

test('--json gives the steps, the view and the outcome, at the end or at a step', async () => {
  const end = JSON.parse((await runReplay(record, '--json')).stdout);
  expect(end).toMatchObject({ steps: 3, step: 3, view: match.view(), outcome: match.outcome });
  const early = JSON.parse((await runReplay(record, '--json', '--step', '1')).stdout);
  expect(early).toMatchObject({ steps: 3, step: 1, view: match.at(1).view(), outcome: null });
});

test('--log prints every step, as plain text, from a file saved on Windows', async () => {
  const { code, stdout } = await runReplay(
    `\ufeff${JSON.stringify(record, null, 2).replaceAll('\n', '\r\n')}`,
    '--log',
  );
  expect(code).toBe(0);
  expect(stdout).toMatch(/3 steps, verified.*a3 to a4.*g7 to g6.*Step 3 of 3\. Bob wins \(resigned\)/s);
  expect(stdout).not.toMatch(CONTROL_CODE);
});

test("a hidden game's record shows a spectator's view, or one seat's", async () => {
  const hidden = Match.start(bids).play({ bid: 'low' }, 1);
  const game = ['--game', getGamePath('bids.ts')];
  expect((await runReplay(hidden.toRecord(), ...game, '--log')).stdout).not.toMatch(/low|\d{10}/);
  expect(
    JSON.parse((await runReplay(hidden.toRecord(), ...game, '--seat', '1', '--json')).stdout).view,
  ).toEqual(hidden.view(1));
});

test.each([
  [
    'an illegal move',
    { ...record, steps: record.steps.with(1, { seat: 1, action: 'g7g1' }) },
    [],
    /Step 2: \w/,
  ],
  ['a forged outcome', { ...record, steps: record.steps.slice(0, 2) }, ['--json'], /Step 2: .*unfinished/],
  ['a cut file', JSON.stringify(record).slice(0, 99), [], /not valid JSON/],
  ['other JSON', [], [], /not a Gridplay record/],
  [
    'a path for a game, which is never run',
    { ...record, game: getGamePath('pile.js') },
    [],
    /not built in.*--game/,
  ],
  ['a step past the end', record, ['--step', '4'], /no step 4/],
  ['a seat that is not there', record, ['--seat', '2'], /no seat 2/],
  ['--interactive in a pipe', record, ['-i'], /needs a terminal/],
])('%s exits 2 with the cause', async (_, content, args, cause) => {
  expect(await runReplay(content, ...args)).toEqual({
    code: 2,
    stdout: '',
    stderr: expect.stringMatching(cause),
  });
});
