import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Match } from 'gridplay';
import { jungle } from 'gridplay/jungle';
import { ladders } from 'gridplay/ladders';
import { snake } from 'gridplay/snake';
import { describe, expect, test } from 'vitest';
import { createTempDirectory, runCli, startCli } from '../support/cli.ts';
import { bids, drift } from '../support/games.ts';
import { connectClient, startServer, startServerProcess, waitUntil } from '../support/server.ts';
import { openTerminal, tmux } from '../support/terminal.ts';
import { getGamePath, playLines, readJson } from './fixtures.ts';

const games = [jungle, ladders, snake, bids, drift];
const LINK = /(http:\S+\/t\/(\S+))\n/;

test('two play by a link while a third watches, with a refusal, a takeback and a draw', async () => {
  const { url } = await startServer({ games });
  const env = { XDG_CONFIG_HOME: createTempDirectory() };
  const file = join(createTempDirectory(), 'match.json');
  const ann = startCli(['play', 'jungle', '--server', url, '--name', 'Ann', '--save', file], { env });
  const [, link, id] = await ann.waitForOutput(LINK);
  await ann.waitForOutput(new RegExp(`gridplay play ${link}\n`));
  const watcher = startCli(['play', '--server', url, '--watch', id]);
  await watcher.waitForOutput(LINK);
  const bob = startCli(['play', link, '--name', 'Bob'], { env });
  ann.writeLine('a1a5\na3a4');
  await ann.waitForOutput(/The tiger cannot/);
  await bob.waitForOutput(/a3 to a4.*Your turn, Bob/s);
  ann.writeLine('takeback');
  await bob.waitForOutput(/Ann proposes to take back/);
  bob.writeLine('accept');
  await ann.waitForOutput(/Taken back to step 0.*Your turn, Ann/s);
  ann.writeLine('g3g4\ndraw');
  await bob.waitForOutput(/Ann proposes a draw/);
  bob.writeLine('accept');
  for (const { result } of [ann, bob, watcher]) {
    expect(await result).toMatchObject({ code: 0, stdout: expect.stringMatching(/g3 to g4.*A draw/s) });
  }
  expect(Match.fromRecord(jungle, readJson(file)).at(1).lastStep.action).toBe('g3g4');
});

test('an identity is stored for each server, in a private file, and rejoins its seat', async () => {
  const [one, two] = [await startServer({ games }), await startServer({ games })];
  const env = { XDG_CONFIG_HOME: createTempDirectory() };
  const create = ['jungle', '--bot', 'random', '--seat', '1', '--name', 'Ann'];
  const first = await playLines([...create, '--server', `${one.url}/`], ['g7g6'], { env });
  const [, link] = /Come back with: gridplay play (\S+) --name Ann/.exec(first.stderr);
  expect((await playLines(['ladders', '--server', two.url], [], { env })).names[0]).not.toBe('Ann');
  const again = await playLines([link], ['resign'], { env });
  expect(again).toMatchObject({ names: first.names, outcome: { winners: [0] } });

  const directory = join(env.XDG_CONFIG_HOME, 'gridplay/servers');
  const files = readdirSync(directory).map((name) => join(directory, name));
  expect(files.map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o600]);
  for (const path of files) expect(first.stderr + again.stderr).not.toContain(readJson(path)[0].token);
});

test('a server that has forgotten a player gets a new one of the same name', async () => {
  const env = { XDG_CONFIG_HOME: createTempDirectory() };
  const before = await startServer({ games });
  await playLines(['ladders', '--server', before.url, '--name', 'Ann'], [], { env });
  await before.close();
  const down = await runCli(['play', 'ladders', '--server', before.url], { env });
  expect(down).toMatchObject({ code: 1, stderr: expect.stringContaining('Cannot reach') });
  await startServer({ games, port: before.port });
  const after = await playLines(['ladders', '--server', before.url], [], { env });
  expect(after.names[0]).toBe('Ann');
  expect(after.stderr).toContain('no longer knows Ann');
});

test('a killed server is waited for, and a move made meanwhile is played once', async () => {
  const server = await startServerProcess();
  const ann = startCli(['play', 'jungle', '--server', server.url, '--bot', 'random', '--name', 'Ann']);
  await ann.waitForOutput(/Your turn/);
  await server.stop();
  await ann.waitForOutput(/Reconnecting/);
  ann.writeLine('a3a4');
  await server.restart();
  await ann.waitForOutput(/Your turn/);
  ann.writeLine('resign');
  expect((await ann.result).stdout).toMatch(/E8.*wins \(resigned\)/s);
});

test('a late joiner gets the log of earlier moves', async () => {
  const { url } = await startServer({ games });
  const white = await (await connectClient(url)).create(jungle);
  const black = await (await connectClient(url)).join(white.id, jungle);
  await white.play('a3a4');
  await waitUntil(black, ({ step }) => step === 1);
  await black.play('g7g6');
  const watcher = startCli(['play', '--watch', `${url}/t/${white.id}`]);
  await watcher.waitForOutput(/a3 to a4.*g7 to g6/s);
  await white.resign();
  expect((await watcher.result).stdout.match(/g7 to g6/g)).toHaveLength(1);
});

test('a quick match pairs with a queued player', async () => {
  const { url } = await startServer({ games });
  const queued = (await connectClient(url, { name: 'Bob' })).queue(jungle);
  const result = await playLines(['jungle', '--server', url, '--quick', '--name', 'Ann'], ['resign']);
  const table = await waitUntil(await queued, ({ outcome }) => outcome);
  expect(result).toMatchObject({ names: table.names, outcome: { winners: [table.seat] } });
});

test("a server's own hidden game is played without its rules", async () => {
  const { url } = await startServer({ games });
  const table = await (await connectClient(url)).create(bids, { bots: [null, null] });
  const result = playLines([`${url}/t/${table.id}`], ['2', '2', '2']);
  for (let round = 0; round < 3; round++) {
    await waitUntil(table, ({ active, view }) => active.includes(0) && view.round === round);
    await table.play({ bid: 'low' });
  }
  await waitUntil(table, ({ outcome }) => outcome);
  expect(table.outcome.winners).toEqual([1]);
  expect((await result).view.secret).not.toBe(table.view.secret);
});

test('piped ticks reach a real-time table', async () => {
  const { url } = await startServer({ games });
  const result = await playLines(
    [getGamePath('drift.ts'), '--server', url, '--seats', '1'],
    ['', 'left', ''],
  );
  expect(result.view.headings).toEqual(['left']);
});

test.each([
  [(url) => [`${url}/t/nothing`], /no .*table/i],
  [(url) => [`${url}/lobby`], /not a table's link/],
  [(url) => ['jungle', '--server', url, '--bot', 'deep-blue'], /no bot "deep-blue"/],
  [(url) => ['jungle', '--server', url, '--seed', '1'], /--seed cannot be used on a server/],
])('bad online usage %# exits 2', async (args, cause) => {
  const { url } = await startServer({ games });
  expect(await runCli(['play', ...args(url)])).toEqual({
    code: 2,
    stdout: '',
    stderr: expect.stringMatching(cause),
  });
});

describe.skipIf(!tmux)('on the screen', () => {
  test('a table shows its link and clocks, and a rematch follows', async () => {
    const { url } = await startServer({ games });
    const terminal = openTerminal();
    terminal.run(`play jungle --server ${url} --name Ann --clock 5+3`);
    const [, , id] = LINK.exec(await terminal.waitForScreen('Waiting for 1 more player'));
    const table = await (await connectClient(url, { name: 'Bob' })).join(id, jungle);
    await terminal.waitForScreen(/Ann \d:\d\d · Bob 5:00.*Your turn/s);
    terminal.type('resign');
    await terminal.waitForScreen('Bob wins');
    const rematch = table.rematch();
    await terminal.waitForScreen('Bob proposes a rematch');
    terminal.type('accept');
    await (await rematch).play('a3a4');
    await terminal.waitForScreen(/Bob's elephant.*Your turn, Ann/s);
    terminal.type('quit');
    expect(await terminal.waitForExit()).toBe(0);
  });

  test('keys steer a snake on the server', async () => {
    const { url } = await startServer({ games });
    const terminal = openTerminal();
    terminal.run(`play snake --server ${url} --seats 2 --save match.json`);
    await terminal.waitForScreen('"/bot"');
    terminal.type('/bot random');
    await terminal.waitForScreen('Get ready');
    terminal.press('Up');
    await terminal.waitForScreen('r again');
    terminal.press('q');
    expect(await terminal.waitForExit()).toBe(0);
    expect(readFileSync(join(terminal.directory, 'match.json'), 'utf8')).toContain('"inputs":["up"');
  });
});
