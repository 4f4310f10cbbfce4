import { execFile } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { Match } from 'gridplay';
import { ladders } from 'gridplay/ladders';
import { expect, test } from 'vitest';
import { getChecksum } from '../../dist/protocol/brief-options.js';
import { expandAbbreviations } from '../../dist/protocol/compact-frames.js';
import { ticTacToe } from '../../examples/tic-tac-toe.ts';
import { createTempDirectory, WAIT_OPTIONS } from '../support/cli.ts';
import { getCodeBlocks } from '../support/docs.ts';
import { connectClient, startServer, startServerProcess, waitUntil } from '../support/server.ts';
import { checkTypes } from '../support/type-check.ts';

const REPO = fileURLToPath(new URL('../..', import.meta.url));

/** Creates an ESM project in which `gridplay` resolves to this checkout. */
function createProject() {
  const cwd = createTempDirectory();
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(REPO, join(cwd, 'node_modules/gridplay'));
  symlinkSync(join(REPO, 'node_modules/fastify'), join(cwd, 'node_modules/fastify'));
  writeFileSync(join(cwd, 'package.json'), '{"type":"module"}');
  return cwd;
}

async function runScript(script, cwd) {
  const args = ['--input-type=module', '-e', script];
  return (await promisify(execFile)(process.execPath, args, { cwd, timeout: WAIT_OPTIONS.timeout })).stdout;
}

test.each([
  ['engine.md', /^0\n$/],
  ['local.md', /^2 steps, \d+ s left\ntimeout\n$/],
  ['client.md', /\[ \d+, \d+ \]/],
  ['server.md', /^http:\/\/127\.0\.0\.1:\d+\n$/],
  ['testkit.md', /playouts: 10/],
])('the code in %s runs', async (page, expectedOutput) => {
  const cwd = createProject();
  let output = '';
  for (const { code } of getCodeBlocks(page).filter(({ language, title }) => language === 'ts' && !title)) {
    const address = 'http://127.0.0.1:8080';
    const script = code.includes(address)
      ? code.replace(address, (await startServer({ games: [ladders] })).url)
      : code;
    output += await runScript(script, cwd);
  }
  expect(output).toMatch(expectedOutput);
});

test('the record in engine.md is one that the engine writes', () => {
  const record = JSON.parse(getCodeBlocks('engine.md').find(({ language }) => language === 'json').code);
  expect(Match.fromRecord(ticTacToe, record).toRecord()).toEqual(record);
});

test('each example in design-pieces.md type-checks, and prints the values in its comments', async () => {
  const cwd = createProject();
  const examples = getCodeBlocks('design-pieces.md').map(({ code }, index) => ({
    code,
    file: join(cwd, `${index}.ts`),
  }));
  for (const { code, file } of examples) writeFileSync(file, code);
  const expectedLines = examples.flatMap(({ code }) =>
    [...code.matchAll(/; \/\/ (.*)$/gm)].map(([, line]) => line),
  );
  expect(expectedLines.length).toBeGreaterThanOrEqual(examples.length);
  const script = examples.map((_, index) => `await import('./${index}.ts');`).join('\n');
  expect((await runScript(script, cwd)).trimEnd().split('\n')).toEqual(expectedLines);
  expect((await checkTypes(examples.map(({ file }) => file))).errors).toEqual([]);
});

test('the bot roster in engine.md type-checks, and its default bot plays the winning move on a server', async () => {
  const cwd = createProject();
  const files = getCodeBlocks('engine.md').filter(({ title }) => title);
  for (const { title, code } of files) writeFileSync(join(cwd, title), code);
  expect((await checkTypes(files.map(({ title }) => join(cwd, title)))).errors).toEqual([]);
  const client = await connectClient(
    (await startServerProcess({ args: ['--game', join(cwd, 'nim.ts')] })).url,
  );
  expect((await client.games()).find(({ id }) => id === 'nim').bots).toEqual([
    'greedy',
    'perfect',
    'random',
    'mcts',
  ]);
  const table = await client.create('nim');
  await table.addBot();
  await table.play(2);
  await waitUntil(table, ({ step }) => step === 2);
  expect([table.names[1], table.view.remaining]).toEqual(['Bot (perfect)', 6]);
});

test('the checksum and the phrase list in protocol.md match the implementation', () => {
  const blocks = getCodeBlocks('protocol.md');
  const phrases = blocks
    .find(({ title }) => title === 'phrases')
    .code.trimEnd()
    .split('\n');
  expect(phrases.map((_, index) => expandAbbreviations(String.fromCharCode(index)))).toEqual(phrases);
  expect(expandAbbreviations(String.fromCharCode(phrases.length))).toBe('undefined');
  const computeChecksum = new Function(
    'value',
    `${blocks.find(({ title }) => title === 'checksum').code}return sum;`,
  );
  const value = { cells: [0, null, '🐘'], turn: 1 };
  expect(computeChecksum(value)).toBe(getChecksum(value));
});

test('no page links into src, which the installed package does not contain', () => {
  const pages = readdirSync(join(REPO, 'docs')).filter((name) => name.endsWith('.md'));
  const hasSourceLink = (path) => /\]\((\.\.?\/)?src\//.test(readFileSync(join(REPO, path), 'utf8'));
  expect(['README.md', ...pages.map((name) => `docs/${name}`)].filter(hasSourceLink)).toEqual([]);
});
