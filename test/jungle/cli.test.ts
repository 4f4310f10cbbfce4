import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Match } from 'gridplay';
import { jungle, perft } from 'gridplay/jungle';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { readVariant } from '../../dist/games/jungle/variant/file.js';
import { jungleNine } from '../../examples/jungle-nine.ts';
import { createTempDirectory, runCli } from '../support/cli.ts';
import { getRefusal, playMoves, startWithPieces } from './positions.ts';

const POND = 'examples/jungle-pond.yaml';

async function runEngine(lines, flags = []) {
  const { stdout, code } = await runCli(['engine', ...flags], { input: lines.join('\r\n') });
  expect(code).toBe(0);
  return stdout.split('\n').filter((line) => line !== '' && !line.startsWith('info '));
}

describe('gridplay perft', () => {
  const countNodes = async (...args) => JSON.parse((await runCli(['perft', ...args, '--json'])).stdout).nodes;

  test('counts under a preset, from a FEN and in a variant', async () => {
    expect(await countNodes('4', '--preset', 'leiden')).toBe(260_100);
    expect(await countNodes('1', '--fen', 'r6/7/7/7/3L3/7/7/7/7 w')).toBe(4);
    expect(await countNodes('3', '--game', 'examples/jungle-nine.ts')).toBe(
      perft(Match.start(jungleNine), 3),
    );
  });

  test('exits with 2 and the cause for bad input', async () => {
    expect(await runCli(['perft', '1', '--fen', '7 w'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('the board has 9'),
    });
    expect((await runCli(['perft', '1', '--game', 'snake'])).stderr).toContain('not a Jungle variant');
  });
});

describe('gridplay engine', () => {
  test('responds to each protocol command', async () => {
    const responses = await runEngine(
      [
        'newgame',
        'isready',
        'perft 4',
        'position fen 7/7/3C3/7/7/7/7/7/e6 w moves d7d8 a1a2',
        'go depth 3',
        'position startpos moves a3a4',
        'go movetime 10',
        'quit',
        'isready',
      ],
      ['--preset', 'leiden'],
    );
    expect(responses.slice(0, 3)).toEqual(['readyok', 'nodes 260100', 'bestmove d8d9']);
    expect(Match.start(jungle).play('a3a4').actions()).toContain(responses[3].split(' ')[1]);
    expect(responses).toHaveLength(4);
  });

  test('reports invalid input, returns no move for a rejected position, and continues', async () => {
    expect(
      await runEngine([
        'dance',
        '',
        'position startpos moves a3b4',
        'go depth 1',
        'newgame',
        'perft x',
        'perft 1',
      ]),
    ).toEqual([
      expect.stringMatching(/^error "dance"/),
      expect.stringMatching(/^error a3b4: The elephant cannot get there/),
      expect.stringMatching(/^error The last position was refused/),
      'bestmove 0000',
      expect.stringMatching(/^error "perft" takes a whole number/),
      'nodes 24',
    ]);
  });

  test('plays on past a repetition and the move limit, and stops when the den is taken', async () => {
    const fen = '7/7/3C3/7/7/7/7/7/e6 w';
    const shuffles = 'd7d6 a1a2 d6d7 a2a1 '.repeat(120);
    expect(
      await runEngine([
        `position fen ${fen} moves ${shuffles}`,
        'go depth 4',
        `position fen ${fen} moves d7d8 a1a2 d8d9`,
        'go depth 4',
      ]),
    ).toEqual(['bestmove d7d8', 'bestmove 0000']);
  });
});

test('gridplay analyze jungle marks a blunder and shows the better move', async () => {
  const file = join(createTempDirectory(), 'match.json');
  writeFileSync(
    file,
    JSON.stringify(playMoves(startWithPieces('Cc2 Ea3 dd3 ea9 wc8 b'), 'd3d2 a3a4 d2d1').toRecord()),
  );
  const args = ['analyze', 'jungle', file, '--nodes', '5000'];
  expect((await runCli(args)).stdout).toMatch(/2 {2}White {2}a3a4\?\? +#-2 {2}blunder: c2d2 was better/);
  expect(JSON.parse((await runCli([...args, '--json'])).stdout).moves[1].verdict).toBe('blunder');
});

describe('a variant file', () => {
  const text = readFileSync(POND, 'utf8');
  const startFromFile = (source) => Match.start(jungle, readVariant(source, 'pond'));

  test('gives flags, terrain, animals and rules', () => {
    const match = startFromFile(text);
    expect(match.options.elephantTakesRat).toBe(true);
    expect(
      match
        .view()
        .animals.map(({ letter }) => letter)
        .join(''),
    ).toBe('RCODLE');
    expect(getRefusal(startWithPieces('La3 ra7', match.options), 'a3a4')?.message).toBe(
      'The lion will not get its paws dirty.',
    );
    expect(getRefusal(startWithPieces('Ob4 ea4', match.options), 'b4a4')).toBeUndefined();
  });

  test('reads the same as JSON, and with Windows line ends', () => {
    const view = startFromFile(text).view();
    expect(startFromFile(JSON.stringify(parse(text), null, '\t')).view()).toEqual(view);
    expect(startFromFile(text.replaceAll('\n', '\r\n')).view()).toEqual(view);
  });

  test('is refused with its name and the cause', () => {
    expect(() => startFromFile('title: A\ntitle: B')).toThrow(/pond: .* at line 2/);
    expect(() => startFromFile('animals: { cat: { rank: high } }')).toThrow(/pond: .*animals.cat.rank/);
  });
});

test.each([['examples/jungle-thicket.ts'], ['jungle', '--board', POND]])(
  'the bots play %s in another thread',
  async (...game) => {
    const bots = ['--bot', 'medium', '--bot', 'random', '--games', '2', '--seed', '1', '--threads', '1'];
    const { stdout, stderr } = await runCli(['arena', ...game, ...bots, '--json']);
    expect(stdout, stderr).not.toBe('');
    expect(JSON.parse(stdout).bots[0]).toMatchObject({ name: 'medium', wins: 2 });
  },
);
