import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough, Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import * as fc from 'fast-check';
import { runArena } from 'gridplay/arena';
import { createEngineEntrant, serveEngine } from 'gridplay/engine-protocol';
import { jungle } from 'gridplay/jungle';
import { expect, test } from 'vitest';
import { splitCommandLine } from '../../dist/cli/arena/entrant.js';
import { CLI, createTempDirectory, runCli } from '../support/cli.ts';
import { runArenaCommand, waitForProcessExit, writeTempFile } from './support/helpers.ts';

/** An engine that logs its input and runs `onGo` for each `go` command. The variable `go` counts those commands. */
function createMockEngine(onGo) {
  const directory = createTempDirectory();
  const [logFile, pidFile] = [join(directory, 'commands'), join(directory, 'pidFile')];
  const path = writeTempFile(
    `import { appendFileSync } from 'node:fs';
    import { createInterface } from 'node:readline';
    appendFileSync(process.argv[3], process.pid + '\\n');
    process.on('SIGTERM', () => {});
    let go = 0;
    for await (const line of createInterface(process.stdin)) {
      appendFileSync(process.argv[2], line + '\\n');
      if (line === 'isready') console.log('readyok');
      if (line.startsWith('go') && ++go) { ${onGo} }
    }`,
    'my engine.mjs',
  );
  const bot = `cmd:"${process.execPath}" '${path}' "${logFile}" "${pidFile}"`;
  return {
    bot,
    command: [process.execPath, path, logFile, pidFile],
    pidFile,
    readCommands: () => readFileSync(logFile, 'utf8').trim().split('\n'),
  };
}

test('an engine receives every move, and its other output is ignored', async () => {
  const fen = '7/7/3C3/7/7/7/7/7/l6 w';
  const { bot, readCommands } = createMockEngine(
    `console.log('info depth 1\\r\\nbestmove', ['d7d8', 'd8d9'][go - 1], 'ponder x\\r')`,
  );
  const result = await runArenaCommand(
    'jungle',
    [bot, 'random'],
    '--games=1',
    '--ms=7',
    `--options={"fen":"${fen}"}`,
  );
  expect(result).toMatchObject({ reasons: { den: 1 }, bots: [{ wins: 1 }, { losses: 1 }] });
  expect(readCommands()).toEqual([
    'newgame',
    'isready',
    `position fen ${fen}`,
    'go movetime 7',
    expect.stringMatching(/ w moves d7d8 a1\w\w$/),
    'go movetime 7',
    'quit',
  ]);
});

test.each([
  ['exits', 'process.exit(4)', 'crash'],
  ['answers 0000', 'console.log("bestmove 0000")', 'illegal-action'],
  ['hangs', 'for (;;);', 'hang'],
])('an engine that %s forfeits each game, and is not left running', async (_, onGo, kind) => {
  const { bot, pidFile } = createMockEngine(onGo);
  const result = await runArenaCommand(
    'jungle',
    [bot, 'random'],
    '--games=2',
    `--hang-ms=${kind === 'hang' ? 2000 : 20_000}`,
  );
  expect(result).toMatchObject({ reasons: { [kind]: 2 }, bots: [{ forfeits: 2 }, { winsByForfeit: 2 }] });
  await waitForProcessExit(pidFile);
});

test('gridplay engine plays itself, a process in each seat', async () => {
  const bot = `cmd:"${process.execPath}" "${CLI}" engine`;
  const result = await runArenaCommand(
    'jungle',
    [bot],
    '--games=2',
    '--ms=2',
    '--opening=3',
    '--max-steps=10',
  );
  expect(result).toMatchObject({ meanSteps: 10, incidents: [] });
});

test.each([
  ['jungle', 'cmd:./no-such-engine', 'there is no such program'],
  ['jungle', 'cmd:"engine', 'never closed'],
  ['snake', 'cmd:engine', 'plays only Jungle'],
])('%s with %s is rejected', async (game, bot, message) => {
  const run = await runCli(['arena', game, '--bot', bot, '--games=1']);
  expect(run).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});

test('runArena plays an engine from createEngineEntrant, and then stops its process', async () => {
  const { command, pidFile, readCommands } = createMockEngine("console.log('bestmove d8d9')");
  const result = await runArena(jungle, {
    bots: [createEngineEntrant(command, { name: 'mock' }), 'random'],
    options: { fen: '7/3C3/7/7/7/7/7/7/l6 w' },
    budget: { ms: 9 },
    games: 1,
  });
  expect(result.bots[0]).toMatchObject({ name: 'mock', wins: 1, winsByForfeit: 0 });
  expect(readCommands().slice(-2)).toEqual(['go movetime 9', 'quit']);
  expect(createEngineEntrant(['./engine', '--fast']).name).toBe('./engine --fast');
  await waitForProcessExit(pidFile);
});

test.each([['./engine'], [[]], [['']], [['./engine', 3]]])('createEngineEntrant rejects %j', (command) => {
  expect(() => createEngineEntrant(command)).toThrow('"command" must be an array of strings');
});

test('serveEngine responds on the streams that it is given, until quit', async () => {
  const output = new PassThrough();
  await serveEngine({ input: Readable.from(['isready\nperft 1\n', 'quit\nisready\n']), output });
  expect(await text(output.end())).toBe('readyok\nnodes 24\n');
});

test('a command is split at spaces outside quotes, and nothing is expanded', () => {
  expect(splitCommandLine(` C:\\e.exe  --name="a b"'"' $HOME;* ''`)).toEqual([
    'C:\\e.exe',
    '--name=a b"',
    '$HOME;*',
    '',
  ]);
  fc.assert(
    fc.property(fc.array(fc.string()), (args) => {
      const quoted = args.map((argument) => `'${argument.replaceAll("'", `'"'"'`)}'`);
      expect(splitCommandLine(quoted.join(' '))).toEqual(args);
    }),
  );
});
