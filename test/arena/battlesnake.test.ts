import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import { runArena } from 'gridplay/arena';
import { createBattlesnakeEntrant, serveBattlesnake } from 'gridplay/battlesnake';
import { snake } from 'gridplay/snake';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { CLI, createTempDirectory, runCli } from '../support/cli.ts';
import { readRecords, runArenaCommand, writeTempFile } from './support/helpers.ts';

const OFFICIAL_REQUEST = new URL('../../../shared/data/snake/battlesnake-move-request.json', import.meta.url);
const STANDARD = '--options={"preset":"standard"}';
const WRAPPED = '--options={"preset":"wrapped","width":19,"height":19}';

/** Starts a Battlesnake server on loopback. `onMove(body, response)` writes each `/move` response. */
async function startMockSnake(onMove, indexBody = '{"apiversion":"1","color":"#123456"}') {
  const calls = [];
  const server = createServer(async (request, response) => {
    if (request.method === 'GET') return response.end(indexBody);
    const body = await json(request);
    calls.push({ path: request.url, body });
    if (request.url.includes('/move')) onMove(body, response);
    else response.end('ok');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { url: `http://127.0.0.1:${server.address().port}`, calls };
}

function getShape(value) {
  if (Array.isArray(value)) return value.slice(0, 1).map(getShape);
  if (typeof value !== 'object') return typeof value;
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, getShape(field)]));
}

describe('a Battlesnake in the arena', () => {
  const respondUp = (_, response) => response.end('{"move":"up","shout":"hi"}');

  test('receives /start, one /move for each turn that it survives, and /end', async () => {
    const { url, calls } = await startMockSnake(respondUp);
    const result = await runArenaCommand(
      'snake',
      [`${url}/v1?key=secret`, 'greedy', 'greedy'],
      STANDARD,
      '--games=1',
      '--ms=9000',
      '--max-steps=15',
    );
    expect(result.bots[0]).toMatchObject({ name: `${url}/v1`, losses: 1, forfeits: 0, warnings: 0 });
    const [start, ...moves] = calls;
    const end = moves.pop();
    expect([start.path, moves[0].path, end.path]).toEqual(
      ['start', 'move', 'end'].map((path) => `/v1/${path}?key=secret`),
    );
    expect(start.body).toMatchObject({
      turn: 0,
      game: { timeout: 9000, ruleset: { name: 'standard' } },
      you: { length: 3 },
    });
    expect(moves.map(({ body }) => [body.turn, body.you.head.y - start.body.you.head.y])).toEqual(
      moves.map((_, turn) => [turn, turn]),
    );
    expect(moves[1].body.board.snakes[0]).toMatchObject({
      shout: 'hi',
      customizations: { color: '#123456' },
    });
    expect(end.body.board.snakes.map(({ id }) => id)).not.toContain(end.body.you.id);
    expect(new Set(calls.map(({ body }) => body.game.id)).size).toBe(1);
  });

  test.skipIf(!existsSync(OFFICIAL_REQUEST))('gets requests of the official shape', async () => {
    const { url, calls } = await startMockSnake(respondUp);
    await runArenaCommand('snake', [url, 'greedy'], STANDARD, '--games=1', '--max-steps=1');
    expect(getShape(calls[1].body)).toEqual(getShape(JSON.parse(readFileSync(OFFICIAL_REQUEST, 'utf8'))));
    expect(calls[1].body.game.timeout).toBe(500);
  });

  test('repeats its last move after any failure, and up at first', async () => {
    const responders = [
      (response) => response.end('{"move":"LEFT"}'),
      (response) => response.end('{"Move":"left"}'),
      (response) => response.write('{"move":"up"}'),
      (response) => response.writeHead(500).end('{"move":"up"}'),
      (response) => response.end('up'),
      (response) => response.destroy(),
      (response) => response.end(`{"move":"up","shout":"${'a'.repeat(2 ** 21)}"}`),
      (response) => response.end('{"move":"down"}'),
    ];
    const { url } = await startMockSnake(({ turn }, response) => responders[turn](response));
    const directory = createTempDirectory();
    const result = await runArenaCommand(
      'snake',
      [url],
      WRAPPED,
      '--games=1',
      '--max-steps=8',
      '--ms=1500',
      `--records=${directory}`,
    );
    const played = readRecords(directory)[0].steps.flatMap(({ inputs = [] }) => inputs);
    expect(played).toEqual(['up', ...Array(6).fill('left'), 'down']);
    expect(result.bots[0]).toMatchObject({ forfeits: 0, warnings: 6 });
  });

  test('is queried concurrently with other servers', async () => {
    const pending = [];
    const { url } = await startMockSnake((body, response) => {
      if (pending.push(response) === 2)
        for (const pendingResponse of pending.splice(0)) respondUp(body, pendingResponse);
    });
    const result = await runArenaCommand(
      'snake',
      [url, url],
      WRAPPED,
      '--games=1',
      '--max-steps=3',
      '--ms=9000',
    );
    expect(result.incidents).toEqual([]);
  });

  test('receives /end when its opponent exits', async () => {
    const { url, calls } = await startMockSnake(respondUp);
    const opponent = writeTempFile('export const choose = ({ step }) => (step ? process.exit() : "up");');
    await runArenaCommand('snake', [url, opponent], WRAPPED, '--games=1', '--ms=9000');
    expect(calls.map(({ path }) => path)).toEqual(['/start', '/move', '/end']);
    expect(calls[2].body.game.id).toBe(calls[0].body.game.id);
  });

  test.each([
    ['snake', '{}', 'No Battlesnake answers'],
    ['snake', '{"preset":"rooms"}', 'cannot describe mazes'],
    ['jungle', '{}', 'plays only Snake'],
  ])('is rejected before the first game: %s %s', async (game, options, message) => {
    const { url } = await startMockSnake(respondUp, '<html>');
    const run = await runCli(['arena', game, '--bot', url, '--options', options, '--games=1']);
    expect(run).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  });
});

async function startCliServer(...flags) {
  const child = spawn(process.execPath, [CLI, 'battlesnake', '--port=0', '--threads=1', ...flags]);
  const [line] = await once(child.stdout, 'data', { signal: AbortSignal.timeout(30_000) }).catch(() => {
    child.kill();
    throw new Error('gridplay battlesnake did not print its URL within 30 s.');
  });
  const [url] = String(line).match(/http:\S+/);
  const post = async (path, body) => {
    const headers = { 'content-type': 'application/json' };
    const response = await fetch(url + path, { method: 'POST', headers, body: JSON.stringify(body) });
    return { status: response.status, ...(await response.json()) };
  };
  return { url, post, stop: () => child.kill() };
}

/** A snake in the top left corner, with its body below it. Only `right` saves it. */
function buildCorneredRequest({ game = {}, board = {}, turn = 5 } = {}) {
  const you = { id: 'me', health: 50, body: [10, 9, 8].map((y) => ({ x: 0, y })) };
  return {
    game: { id: 'g', timeout: 9000, ruleset: { name: 'standard' }, ...game },
    turn,
    board: { width: 11, height: 11, food: [], hazards: [], ...board, snakes: [...(board.snakes ?? []), you] },
    you,
  };
}

describe('gridplay battlesnake', () => {
  let server = null;
  beforeAll(async () => {
    server = await startCliServer('--ms=5', '--color=AA00ff');
  });
  afterAll(() => server.stop());

  test('listens on loopback and responds to GET /', async () => {
    expect(server.url).toContain('127.0.0.1');
    expect(await (await fetch(server.url)).json()).toMatchObject({ apiversion: '1', color: '#AA00ff' });
  });

  const otherSnakes = Array.from({ length: 11 }, (_, x) => ({ id: `s${x}`, health: 9, body: [{ x, y: 0 }] }));
  test.each([
    ['standard rules', {}],
    [
      'rules it does not know',
      { game: { ruleset: { name: 'squad', settings: { hazardDamagePerTurn: -5 } } } },
    ],
    ['hazards beyond the edge', { board: { hazards: [{ x: 3, y: 40 }] } }],
    ['twelve snakes', { board: { snakes: otherSnakes } }],
  ])('finds the only move under %s', async (_, changes) => {
    expect(await server.post('/move', buildCorneredRequest(changes))).toEqual({ status: 200, move: 'right' });
  });

  test.each([
    [400, 'not a Battlesnake request', []],
    [400, 'board.width', buildCorneredRequest({ board: { width: 1e6 } })],
    [400, 'not on the board', buildCorneredRequest({ board: { food: [{ x: -1, y: 0 }] } })],
    [400, 'not among the snakes', { ...buildCorneredRequest(), you: { id: 'ghost' } }],
    [413, 'too large', { padding: 'x'.repeat(530_000) }],
  ])('answers %i to bad input: %s', async (status, message, body) => {
    expect(await server.post('/move', body)).toEqual({ status, error: expect.stringContaining(message) });
  });

  test('plays whole games through the arena', async () => {
    const result = await runArenaCommand('snake', [server.url, 'random'], STANDARD, '--games=4', '--ms=9000');
    expect(result.bots[0]).toMatchObject({ wins: 4, warnings: 0 });
  });

  test('uses the fallback bot when a bot hangs, throws or exits, and retries the bot on the next move', async () => {
    const bot = writeTempFile(`export function choose({ step }) {
      if (step === 1) for (;;);
      if (step === 2) throw new Error('oops');
      if (step === 3) process.exit();
      return 'up';
    }`);
    const customServer = await startCliServer('--bot', bot);
    onTestFinished(customServer.stop);
    const moves = [
      (await customServer.post('/move', buildCorneredRequest({ turn: 1, game: { timeout: 100 } }))).move,
    ];
    for (const turn of [2, 3, 4])
      moves.push((await customServer.post('/move', buildCorneredRequest({ turn }))).move);
    expect(moves).toEqual(['right', 'right', 'right', 'up']);
  });

  test('rejects a module that exports no bot', async () => {
    const run = await runCli([
      'battlesnake',
      '--port=0',
      '--threads=1',
      '--bot',
      writeTempFile('export {};'),
    ]);
    expect(run).toMatchObject({ code: 2, stderr: expect.stringContaining('exports no bot') });
  });
});

describe('gridplay/battlesnake', () => {
  test('runArena plays a bot module that serveBattlesnake serves, until the server is closed', async () => {
    const source = 'export const choose = ({ step }) => (step === 1 ? "invalid" : "left");';
    const warnings = [];
    const server = await serveBattlesnake({
      bot: { name: 'left', module: pathToFileURL(writeTempFile(source)) },
      port: 0,
      threads: 1,
      onWarning: (message) => warnings.push(message),
    });
    onTestFinished(server.close);
    const records = createTempDirectory();
    const result = await runArena(snake, {
      bots: [createBattlesnakeEntrant(new URL(server.url), { name: 'remote' })],
      options: { preset: 'wrapped' },
      budget: { ms: 9000 },
      games: 1,
      maxSteps: 2,
      records,
    });
    expect(result.bots).toMatchObject([{ name: 'remote', forfeits: 0, warnings: 0 }]);
    expect(readRecords(records)[0].steps[0].inputs).toEqual(['left']);
    expect(warnings).toEqual([expect.stringContaining('greedy moved for left on turn 1')]);
    await server.close();
    await expect(fetch(server.url)).rejects.toThrow('fetch failed');
  });

  test("an entrant's default name omits the URL's credentials and query", () => {
    expect(createBattlesnakeEntrant('https://user:pass@127.0.0.1:1/v1?key=k').name).toBe(
      'https://127.0.0.1:1/v1',
    );
  });

  test.each(['127.0.0.1:1', 'ftp://127.0.0.1', 'http://', undefined])(
    'createBattlesnakeEntrant rejects %s',
    (url) => {
      expect(() => createBattlesnakeEntrant(url)).toThrow('must be an http:// or https:// URL');
    },
  );

  test.each([
    [{ bot: 'nobody' }, 'has no bot "nobody"'],
    [{ threads: 0 }, '"threads" must be a whole number from 1 to 256, not 0'],
    [{ marginMs: -1 }, '"marginMs" must be'],
    [{ port: 65_536 }, '"port" must be'],
  ])('serveBattlesnake rejects %j', (settings, message) =>
    expect(serveBattlesnake({ port: 0, ...settings })).rejects.toThrow(message),
  );
});
