import * as fc from 'fast-check';
import { Runner } from 'gridplay';
import { fixedDice, interviewLine, ladders, makeBoard, parseBoard } from 'gridplay/ladders';
import { describe, expect, test } from 'vitest';
import { buildBoard } from '../../dist/games/ladders/options.js';
import { createOptionsArbitrary, isPlayable } from './play.ts';
import { readCases, readData } from './reference.ts';

test.each(readCases('interview-games.json'))(
  '$file gives its lines',
  async ({ file, options, names, rolls, lines }) => {
    const board = await parseBoard(readData(file), file);
    expect(board).toEqual({ options, names });
    const printed = [];
    const observers = [(event) => printed.push(interviewLine(event, names))];
    const runner = Runner.start(ladders, { ...board, random: fixedDice(rolls), observers });
    while (!runner.outcome) runner.play('roll');
    expect(printed).toEqual(lines);
  },
);

describe('equivalent files for one board', () => {
  const forms = {
    csv: [
      'from,to\n4,14\n16,6',
      '4,14\n16,6\n',
      '\ufeffFROM;TO\r\n\r\n4;14\r\n;\r\n16;6\r\n',
      'sep=;\nMy board, for Zoë;;\nExported;2024-01-05\nType;Start;End\nLadder;4,0;14,0\nSNAKE;16;6',
      'to\tnote\tfrom\r14\t"up, up"\t4\r6\t\t16',
      '# the jumps\n4 | 14 | ladder\n16 | 6 | S',
      'Ladders:\n4  14\n\nSnakes:\n 16  6',
      'Snake head,Snake tail,Ladder bottom,Ladder top\n16,6,,\n,,4,14',
      'Start cell,End cell\n"4","1.4E+01"\nStart cell,End cell\n１６, 6',
    ],
    json: [
      '{"jumps":{"4":14,"16":6}}',
      '// mine\n{\n\t"Name": "Mine",\n\t"Snakes": [[16, 6]],\n\t"Ladders": [{"start": "4", "end": 14}],\n}',
      '[{"type":"ladder","from":4,"to":14},{"head":16,"tail":6}]',
      '{"4":14,"16":6}',
    ],
    yaml: [
      '---\njumps:\n  4: 14 # up\n  16: 6\n',
      '```yaml\nboard:\n  ladders:\n    - 4 -> 14\n  snakes:\n    - 16: 6\n```',
      'jumps: {4:14, 16:6}',
    ],
  };
  const cases = Object.entries(forms).flatMap(([format, texts]) =>
    texts.map((text) => [text, `b.${format}`]),
  );

  test.each(cases)('%j', async (text, fileName) => {
    const expected = { options: { jumps: { 4: 14, 16: 6 } } };
    expect(await parseBoard(text, fileName)).toEqual(expected);
    expect(await parseBoard(text)).toEqual(expected);
  });

  test('interview text with a title, blank lines and other separators', async () => {
    const { options, names } = await parseBoard(
      'Our game\r\n\r\n1,\r\n16, 6\r\n1 # ladders\r\n4\t14\r\n2\r\nZoë K\r\n7\r\n',
    );
    expect([options.cells, options.jumps, names]).toEqual([100, { 4: 14, 16: 6 }, ['Zoë K', '7']]);
  });

  test('a first line of 0 counts snakes, and is no size', async () => {
    expect((await parseBoard('0\n0\n1\nRed')).options).toMatchObject({ cells: 100, jumps: {} });
    expect((await parseBoard('30\n0\n0\n1\nRed')).options.cells).toBe(30);
  });

  test.each([
    'Board size,6x5\nSix,Three cancel\nEnter on,1,6\nBUMP,Yes\nPlayers,No,007\nfrom,to,two-way\n16,6,x',
    'size: 30\nsix: THREE_CANCEL\nenter_on: [1, 6]\nbump: on\nplayers: [No, {name: 007}]\ntwo-way snakes: {16: 6}',
  ])('settings in any spelling: %j', async (text) => {
    expect(await parseBoard(text)).toEqual({
      options: {
        cells: 30,
        six: 'three-cancel',
        enterOn: [1, 6],
        bump: true,
        jumps: { 16: 6 },
        twoWay: [16],
      },
      names: ['No', '007'],
    });
  });
});

test.each([
  ['b.csv', 'from,to\n4,14\n\n4,20', 4, 'Two jumps start on cell 4.*See also line 2'],
  ['b.csv', 'Title\nfrom,to\n4,140', 3, 'from 4 to 140 is off the board'],
  ['b.csv', '1O,38\n4,14', 1, 'not "1O"'],
  ['b.csv', 'from;to\n4;1.200', 2, 'not "1.200"'],
  ['b.csv', 'from,to\n4,1,200', 2, 'beyond the last column'],
  ['b.csv', 'from,to\n4,14\n16', 3, 'needs two cells'],
  ['b.csv', 'type,from,to\nsnake,6,16', 2, 'goes up'],
  ['b.csv', 'type,from,to\nrope,6,16', 2, 'not "rope"'],
  ['b.csv', 'overshot,bounce\n4,14', 1, 'no option "overshot"'],
  ['b.csv', 'cells,30\nsize,40', 2, 'already set on line 1'],
  ['b.csv', '4,14\n"16,6\n20,3', 2, 'never closed'],
  ['b.json', '{"jumps": {\n"4": 14,\n"4": 20}}', 3, 'Two jumps start on cell 4'],
  ['b.json', '{\n"cells": 30\n"dice": 2}', 2, 'not valid JSON'],
  ['b.json', '{\n"cells": 30,\n"dise": 2}', 3, 'no option "dise"'],
  ['b.yaml', 'cells: 30\novershoot: far', 2, 'overshoot: .*"bounce"'],
  ['b.yaml', 'chain: true\njumps:\n  4: 9\n  9: 4', 4, 'loop: 4 → 9 → 4'],
  ['b.yaml', 'twoWay: true\njumps:\n  4: 9\n  8: 4', 4, 'Two jumps start on cell 4'],
  ['b.yaml', 'snakes:\n  - {from: 9, too: 4}', 2, '"too" has no place'],
  ['b.txt', '2\n16 6\n1\n4 14\n1\nRed', 3, 'A snake needs two cells'],
  ['b.txt', '1\n16 6\n20 3\n0\n1\nRed', 3, 'the number of ladders'],
  ['b.txt', '1\n16 6\n0\n2\nRed', 5, 'ends before all 2 players'],
  ['b.txt', '1\n16 6\n0\n1\nRed\nBlue', 6, '"Blue" follows the last player'],
  ['b.txt', `0\n0\n9\n${'P\n'.repeat(9)}`, 12, 'At most 8 players'],
])('%s holding %j is refused at line %i', async (fileName, text, line, cause) => {
  await expect(parseBoard(text, fileName)).rejects.toMatchObject({
    line,
    message: expect.stringMatching(new RegExp(`^${fileName}, line ${line}: .*${cause}`)),
  });
});

test('overrides apply before the file is checked', async () => {
  expect((await parseBoard('4,140', 'b.csv', { cells: 150 })).options).toEqual({
    cells: 150,
    jumps: { 4: 140 },
  });
});

test('any text is read or refused as a board file', async () => {
  const piece = fc.constantFrom(
    ...'4 16 0 -1 , ; : " [ ] { } - # * & from to cells snakes players'.split(' '),
    '\n',
    ' ',
  );
  await fc.assert(
    fc.asyncProperty(
      fc.array(piece, { maxLength: 12 }),
      fc.constantFrom('b.csv', 'b.yaml', 'b'),
      (pieces, name) =>
        parseBoard(pieces.join(''), name).then(
          () => true,
          (error) => error.code === 'invalid-board-file',
        ),
    ),
    { numRuns: 1000 },
  );
});

test.each(['json', 'yaml', 'csv'])('%s keeps any board and its rules', async (format) => {
  await fc.assert(
    fc.asyncProperty(createOptionsArbitrary(), async (options) => {
      fc.pre(isPlayable(options));
      const { options: read } = await parseBoard(makeBoard(options, format));
      expect(buildBoard(read).options).toEqual(buildBoard(options).options);
    }),
    { numRuns: 50 },
  );
});

test('written files keep names and single two-way snakes where their format can', async () => {
  const options = { cells: 30, jumps: { 16: 6, 20: 3 }, twoWay: [16] };
  const names = ['A: "b"', 'no'];
  expect(await parseBoard(makeBoard(options, 'yaml', names))).toEqual({ options, names });
  expect(await parseBoard(makeBoard(options, 'csv', names))).toEqual({ options });
  expect(() => makeBoard(options, 'interview')).toThrow('cannot hold two-way snakes');
  for (const { file, ...sample } of readCases('interview-games.json')) {
    expect(makeBoard(sample.options, 'interview', sample.names)).toBe(readData(file));
  }
});
