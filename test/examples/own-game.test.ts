import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { createTempDirectory, runCli, startCli, WAIT_OPTIONS } from '../support/cli.ts';
import { connectClient, startServerProcess, waitUntil } from '../support/server.ts';

/** Returns the source of a Nim game: each turn takes one or two, and taking the last wins. */
const buildGameSource = (id, { head = '', fields = '', rules = '', size = 5 } = {}) => `
import { defineGame } from 'gridplay';
${head}
// A private remark.
export const adminKey = 'hunter2';
export const game = defineGame({
  id: '${id}', seats: 2, ${fields}
  rules: {
    setup: () => ({ left: ${size}, turn: 0 }),
    active: (state) => state.turn,
    actions: (state) => [1, 2].filter((count) => count <= state.left),
    play(state, seat, count) { state.left -= count; state.turn = 1 - seat; },
    outcome: (state) => (state.left === 0 ? { winners: [1 - state.turn], reason: 'last' } : undefined),
    ${rules}
  },
});`;

function createDirectoryWith(files) {
  const directory = createTempDirectory();
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    writeFileSync(join(directory, name), text);
  }
  return directory;
}

async function serveFiles(files) {
  const directory = createDirectoryWith(files);
  const games = Object.keys(files).filter((name) => !name.includes('board'));
  const server = await startServerProcess({
    args: games.flatMap((name) => ['--game', join(directory, name)]),
  });
  const get = (path) => fetch(server.url + path);
  return { server, directory, get, code: async (id) => (await get(`/api/games/${id}/code`)).json() };
}

test('standalone files outside any package are hosted with a bot, and only the game goes to browsers', async () => {
  const { server, directory, get, code } = await serveFiles({
    'typed.ts': buildGameSource('typed', {
      head: "import * as z from 'zod'; import { getBotNames } from 'gridplay/bots'; let unused: number = getBotNames.length;",
      fields: 'action: z.number(),',
    }),
    'plain.js': buildGameSource('plain'),
  });
  const client = await connectClient(server.url);
  for (const id of ['typed', 'plain']) {
    const table = await client.create(id, { bots: ['mcts', null] });
    // Leaving three is the only winning move.
    expect((await waitUntil(table, ({ step }) => step === 1)).view.left).toBe(3);
    const script = await (await get((await code(id)).rules)).text();
    for (const secret of ['hunter2', 'private remark', directory]) expect(script).not.toContain(secret);
    const loaded = await import(
      /* @vite-ignore */ `data:text/javascript;base64,${Buffer.from(script).toString('base64')}`
    );
    expect([Object.keys(loaded), loaded.default.id]).toEqual([['default'], id]);
  }
});

test('rules that are hidden, withheld or need Node stay on the server, and still play and replay', async () => {
  const hidden = "view: ({ left }) => ({ few: left < 3, answer: left < 0 ? 'swordfish' : '' }),";
  const { server, get, code } = await serveFiles({
    'quiz.js': buildGameSource('quiz', { rules: hidden, fields: "webBoard: './board.js'," }),
    'board.js': "import './board.css'; export default () => 'a board';",
    'board.css': 'p { color: red }',
    'leaky.js': buildGameSource('leaky', { rules: hidden, fields: "webBoard: './leaky-board.js'," }),
    'leaky-board.js': "import { game } from './leaky.js'; export default () => game;",
    'shy.js': buildGameSource('shy', { fields: 'shareRules: false,' }),
    'disk.js': buildGameSource('disk', { head: "import { existsSync } from 'node:fs'; existsSync('.');" }),
  });
  const quiz = await code('quiz');
  expect(Object.keys(quiz)).toEqual(['board', 'style']);
  expect(await (await get(quiz.style)).text()).toMatch('color:red');
  for (const id of ['leaky', 'shy', 'disk', 'snake']) expect(await code(id)).toEqual({});
  await vi.waitFor(
    () => expect(server.log).toMatch(/board of leaky: it imports the file of the rules/),
    WAIT_OPTIONS,
  );
  await vi.waitFor(() => expect(server.log).toMatch(/rules of disk: .*node:fs/), WAIT_OPTIONS);
  expect((await get('/code/..%2Fquiz.js')).status).toBe(404);

  const client = await connectClient(server.url);
  const table = await client.create('quiz', { bots: [null, 'random'] });
  expect((await get(`/api/matches/${table.id}/views`)).status).toBe(403);
  while (!table.outcome) {
    await table.play(1);
    await waitUntil(table, ({ actions, outcome }) => outcome || actions.length > 0);
  }
  const frames = await (await get(`/api/matches/${table.id}/views`)).json();
  expect([frames.length, frames[0].view.few, frames.at(-1).view.few]).toEqual([table.step + 1, false, true]);
  expect((await client.create('disk')).view).toEqual({ left: 5, turn: 0 });
});

test.each([
  [
    'a module, with a BOM and CRLF, in a CommonJS package',
    `\ufeff${buildGameSource('pile').trim().replaceAll('\n', '\r\n')}`,
  ],
  [
    'CommonJS',
    buildGameSource('pile')
      .replace(
        /import .*/,
        'const defineGame = (game) => ({ title: "Pile", version: 1, ...game });\nimports = 0;',
      )
      .replaceAll('export const ', 'exports.'),
  ],
])('a game loads as %s', async (_kind, text) => {
  const cwd = createDirectoryWith({ 'package.json': '{"type":"commonjs"}', 'pile.js': text });
  const args = ['arena', 'pile.js', '--bot', 'random', '--bot', 'random', '--games', '2', '--json'];
  const { stdout, stderr } = await runCli(args, { cwd });
  expect(stdout, stderr).toMatch('"games":2');
});

/** Each module exports `one`, and needs one feature of the loader. */
const TYPESCRIPT_PROJECT = {
  'tsconfig.json': '{ "compilerOptions": { "paths": { "@lib/*": ["./lib/*"] } } }',
  'enum.ts': 'enum Count { One = 1 }\nexport const one = Count.One;',
  'type-import.ts': "import { Shape, size } from './shape.ts';\nexport const one: Shape = size;",
  'shape.ts': 'export type Shape = number;\nexport const size = 1;',
  'extensionless.ts': 'export const one: number = 1;',
  'directory/index.ts': 'export const one: number = 1;',
  'renamed.ts': 'export const one: number = 1;',
  'lib/aliased.ts': 'export const one: number = 1;',
  'plain.json': '{ "one": 1 }',
  'typed.json': '{ "one": 1 }',
  'module.mts': 'export const one: number = 1;',
  'common.cts': "import { one as base } from './common-base.cjs';\nexport const one: number = base;",
  'common-base.cts': "const { one } = require('./plain.json');\nexport = { one: one as number };",
  'script.js': "export { one } from './renamed.js';",
  'node_modules/typed-package/package.json': '{ "name": "typed-package", "exports": "./main.ts" }',
  'node_modules/typed-package/main.ts': "export { one } from './inner';",
  'node_modules/typed-package/inner.ts': 'enum Count { One = 1 }\nexport const one = Count.One;',
};

test.each(['module', 'commonjs'])(
  "a TypeScript project of type %s loads in the server, in a bot's thread and for browsers",
  async (type) => {
    const specifiers = [
      ...['./enum.ts', './type-import.ts', './extensionless', './directory', './renamed.js', '@lib/aliased'],
      ...['./plain.json', './module.mts', './module.mjs', './common.cts', './script.js', 'typed-package'],
    ];
    const head = `
      ${specifiers.map((specifier, index) => `import { one as one${index} } from '${specifier}';`).join('\n')}
      import typed from './typed.json' with { type: 'json' };
      enum Pile { Size = 5 }
      const product = ${specifiers.map((_, index) => `one${index}`).join(' * ')} * typed.one;`;
    const directory = createDirectoryWith({
      ...TYPESCRIPT_PROJECT,
      'package.json': JSON.stringify({ type }),
      'game.ts': buildGameSource('pile', { head, size: 'Pile.Size * product' }),
    });
    const server = await startServerProcess({ args: ['--game', join(directory, 'game.ts')] });
    const table = await (await connectClient(server.url)).create('pile', { bots: ['mcts', null] });
    await waitUntil(table, ({ step }) => step === 1);
    expect([table.view.left, table.outcome], server.log).toEqual([3, undefined]);
    expect(await (await fetch(`${server.url}/api/games/pile/code`)).json(), server.log).toHaveProperty(
      'rules',
    );
  },
);

test.each([
  ['a TypeScript game', 'broken.ts', {}],
  ['a JavaScript game', 'broken.js', {}],
  ['a TypeScript import', 'broken.ts', { 'game.ts': "import './broken';" }],
  ['a JavaScript import', 'broken.mjs', { 'game.js': "import './broken.mjs';" }],
  ['a CommonJS game', 'broken.cjs', {}],
])('a syntax error in %s names its file and line', async (_kind, name, importer) => {
  const cwd = createDirectoryWith({ ...importer, [name]: '\n\nconst left = 5 oops;\n' });
  const { code, stderr } = await runCli(['play', Object.keys(importer)[0] ?? name], { cwd });
  expect(stderr).toContain(`/${name}:3:`);
  expect(code).toBe(2);
});

test('--watch restarts on the same port, survives a syntax error, and keeps the match', async () => {
  const file = join(createDirectoryWith({ 'pile.js': buildGameSource('pile') }), 'pile.js');
  const editFile = (from, to) => writeFileSync(file, readFileSync(file, 'utf8').replace(from, to));
  const run = startCli(['serve', '--game', file, '--watch', '--port', '0', '--data', createTempDirectory()]);
  const [url] = await run.waitForOutput(/http:\S+/);
  const [red, blue] = await Promise.all([connectClient(url), connectClient(url)]);
  const table = await red.create('pile');
  await blue.join(table.id);
  await table.play(1);

  const stderrChunks = [];
  run.child.stderr.on('data', (text) => stderrChunks.push(text));
  editFile('left: 5', 'left: 50 oops');
  await vi.waitFor(() => expect(stderrChunks.join('')).toMatch(/Cannot load.*Save a file/s), WAIT_OPTIONS);
  editFile(' oops', '');
  expect((await run.waitForOutput(/http:\S+/))[0]).toBe(url);
  await waitUntil(table, ({ view }) => view.left === 49);
  expect(await (await fetch(`${url}/api/games/pile/code`)).json()).toMatchObject({ problems: [] });

  run.child.kill('SIGINT');
  expect((await run.result).code).toBe(0);
});

test('--watch with nothing to watch is bad usage', async () => {
  expect(await runCli(['serve', '--watch'])).toMatchObject({
    code: 2,
    stderr: expect.stringMatching('--game'),
  });
});
