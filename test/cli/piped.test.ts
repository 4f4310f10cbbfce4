import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Match, seeded } from 'gridplay';
import { jungle } from 'gridplay/jungle';
import { ladders } from 'gridplay/ladders';
import { describe, expect, test } from 'vitest';
import { createTempDirectory, runCli, startCli } from '../support/cli.ts';
import { CONTROL_CODE, getGamePath, HOSTILE_NAME, playLines } from './fixtures.ts';

const PILE = [getGamePath('pile.js'), '--humans', '2'];

describe('turns', () => {
  test('a bot answers, a refusal says why, and the end of input is a clean end', async () => {
    const input = 'a1a5\nnonsense\nmoves\na3a4\nhint\n';
    const { code, stdout } = await runCli(['play', 'jungle', '--think', '20'], { input });
    const start = Match.start(jungle);
    expect(code).toBe(0);
    expect(() => start.play('a1a5')).toThrow(/^The tiger.*$/m.exec(stdout)[0]);
    expect(stdout).toContain('"nonsense" is neither a move nor a command');
    expect(stdout).toContain(`Moves: ${start.actions().join('  ')}\n`);
    expect(stdout).toMatch(/Bot's \w+ .*Hint: [a-g]\d[a-g]\d\n$/s);
  });

  test("undo goes back past the bot's reply, and redo brings the same reply back", async () => {
    const args = ['jungle', '--bot', 'random', '--seed', '1'];
    const once = await playLines(args, ['a3a4']);
    expect(once.steps).toBe(2);
    expect((await playLines(args, ['a3a4', 'a4a5', 'undo'])).view).toEqual(once.view);
    const redone = await playLines(args, ['a3a4', 'undo', 'undo', 'redo', 'redo']);
    expect(redone.view).toEqual(once.view);
    expect(redone.stderr).toMatch(/nothing to undo.*nothing to redo/s);
  });

  test('a seed gives the match that the library gives, and play ends with it', async () => {
    let match = Match.start(ladders, { random: seeded('7') });
    while (!match.outcome) match = match.play('roll');
    const result = await playLines(['ladders', '--seed', '7'], Array(2000).fill(''));
    expect(result).toMatchObject({ steps: match.step, view: match.view(), outcome: match.outcome });
  });

  test('input may have a BOM, CRLF, capitals, spaces and empty lines', async () => {
    const lines = ['\ufeff A3A4 \r', '\r', 'g7g6\r', 'QUIT\r', 'a4a5'];
    const result = await playLines(['jungle', '--humans', '2'], lines);
    expect(result).toMatchObject({ steps: 2, stderr: '' });
  });

  test('a bot before your seat moves first, and resigning gives it the match', async () => {
    const result = await playLines(['jungle', '--seat', '1', '--name', 'Ann', '--bot', 'random'], ['resign']);
    expect(result).toMatchObject({ names: ['Bot (random)', 'Ann'], steps: 2, outcome: { winners: [0] } });
  });

  test('a board file gives the names', async () => {
    const board = join(createTempDirectory(), 'board.txt');
    writeFileSync(board, '1\n62 5\n1\n2 37\n3\nAnn\nBob\nCy\n');
    expect(await playLines(['ladders', '--board', board], [''])).toMatchObject({
      names: ['Ann', 'Bob', 'Cy'],
      steps: 3,
    });
  });
});

describe('ticks', () => {
  test('each line is a tick, with a word for each person', async () => {
    const lines = ['left right', '', '- left', 'left left left', 'up', 'right,right'];
    const result = await playLines([getGamePath('drift.ts'), '--humans', '2'], lines);
    expect(result).toMatchObject({ steps: 4, view: { places: [-2, 2] } });
    expect(result.stderr).toMatch(/takes 2 inputs, not 3.*"up" is not an action/s);
  });

  test('Snake is solo, and carries on into the wall', async () => {
    const result = await playLines(['snake'], ['up', ...Array(100).fill('')]);
    expect(result).toMatchObject({ names: ['Player 1'], outcome: { winners: [] } });
    expect(result.view.snakes[0].heading).toBe('up');
  });

  test('a bot plays solo Snake to the end with no input', async () => {
    const options = '{"width":6,"height":6}';
    const result = await playLines([
      'snake',
      '--watch',
      '--bot',
      'perfect',
      '--options',
      options,
      '--nodes',
      '999',
    ]);
    expect(result.view.snakes[0].length).toBe(36);
  });
});

describe('any game', () => {
  test("a game with no text board shows one seat's view and numbered moves, and no secret", async () => {
    const { stdout } = await runCli(['play', getGamePath('bids.ts')], { input: '2\n{"bid": "low"}\n1\n' });
    expect(stdout).toContain('Moves: 1) {"bid":"low"}  2) {"bid":"high"}');
    expect(stdout.match(/Player 1 played .*/g).map((line) => /low|high/.exec(line)[0])).toEqual([
      'high',
      'low',
      'low',
    ]);
    expect(new Set(stdout.match(/\d{10}/g)).size).toBe(1);
    expect(stdout).not.toContain('Bot played');
    expect(stdout).toMatch(/wins \(points\)\.\n$/);
  });

  test('a legal move wins over a command of its name, unless a slash comes first', async () => {
    const result = await playLines(PILE, ['3', 'draw', '/draw']);
    expect(result).toMatchObject({ view: { left: 5 }, outcome: { reason: 'agreed-draw' } });
  });

  test.each([
    ['a rule that throws', PILE, 'crash', 'a bug in the rules', /9 left/],
    [
      'a bot that cheats',
      [getGamePath('pile.js')],
      '2',
      'A bot chose an illegal move',
      /wins \(bot failed\)/,
    ],
  ])('%s exits 1', async (_, args, input, cause, output) => {
    const result = await runCli(['play', ...args], { input });
    expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) });
    expect(result.stdout).toMatch(output);
  });
});

describe('output', () => {
  test('names and pictures carry no control codes, and JSON keeps the name', async () => {
    const args = ['play', ...PILE, '--name', HOSTILE_NAME];
    const { stdout } = await runCli(args, { input: '2\nresign\n' });
    expect(stdout).toMatch(/^Eve.*X wins/m);
    expect(stdout).not.toMatch(CONTROL_CODE);
    const json = await runCli([...args, '--json']);
    expect(json.stdout).not.toMatch(CONTROL_CODE);
    expect(JSON.parse(json.stdout).names[0]).toBe(HOSTILE_NAME);
  });

  test('a closed output pipe ends the match with no error', async () => {
    const { child, waitForOutput, writeLine, result } = startCli(['play', 'ladders']);
    await waitForOutput(/Your turn/);
    child.stdout.destroy();
    writeLine('');
    expect(await result).toMatchObject({ code: 0, stderr: '' });
  });
});

test.concurrent.each([
  [[], 'Name a game'],
  [['chess'], 'neither a built-in game'],
  [['jungle', '--bot', 'deep-blue'], 'has no bot "deep-blue"'],
  [['jungle', '--preset', 'blitz'], 'has no preset "blitz". It has'],
  [['jungle', '--seats', '3'], 'takes 2 seats'],
  [['ladders', '--seats', '2', '--humans', '2', '--bot', 'random'], 'do not fit in 2 seats'],
  [['ladders', '--seats', '2', '--seat', '2'], 'There is no seat 2'],
  [['ladders', '--options', '{"cells":'], 'not valid JSON'],
  [['ladders', '--listed'], '--listed cannot be used without --server'],
  [['snake', '--clock', '5+3'], '--clock cannot be used in a real-time game'],
  [['ladders', '--resume'], 'no unfinished match'],
  [['ladders', '--join', 'abc'], 'Say which server'],
  [['ladders', '--server', 'ftp://127.0.0.1'], "not a server's address"],
])('play %j exits 2', async (args, cause) => {
  expect(await runCli(['play', ...args])).toEqual({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining(cause),
  });
});
