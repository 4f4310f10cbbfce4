import { readFileSync } from 'node:fs';
import { Match } from 'gridplay';
import { runArena } from 'gridplay/arena';
import { jungle } from 'gridplay/jungle';
import { ladders } from 'gridplay/ladders';
import { snake } from 'gridplay/snake';
import { expect, test } from 'vitest';
import { createTempDirectory, runCli } from '../support/cli.ts';
import { bids, race } from '../support/games.ts';
import { readRecords, runArenaCommand, writeTempFile } from './support/helpers.ts';

const FIRST_ACTION = 'export default () => ({ choose: ({ actions }) => actions[0] });';

test('a seed and a node limit give the same result on any number of threads', async () => {
  const settings = { bots: ['mcts', 'random', 'random'], games: 90, seed: 7, budget: { nodes: 60 } };
  const one = await runArena(race, { ...settings, threads: 1 });
  const two = await runArena(race, { ...settings, threads: 2 });
  expect({ ...two, cpuMs: 0 }).toEqual({ ...one, cpuMs: 0 });
  expect(one.bots.map(({ name }) => name)).toEqual(['mcts', 'random', 'random (2)']);
  expect(one.bots[0].eloInterval[0]).toBeGreaterThan(0);
  expect(one.duels).toHaveLength(3);
  for (const { wins, draws, losses } of one.bots) expect(wins + draws + losses).toBe(90);
});

test('both games of a pair get the same random draws, so a game of pure chance scores exactly half', async () => {
  const progress = [];
  const onProgress = (finished) => progress.push(finished);
  const result = await runArena(ladders, { bots: ['random', 'random'], games: 200, threads: 1, onProgress });
  expect(result.bots).toMatchObject([{ wins: 100, elo: 0 }, { wins: 100 }]);
  expect([progress[0], progress.at(-1)]).toEqual([0, 200]);
});

test('a pair shares its opening with seats swapped, and records replay', async () => {
  const directory = createTempDirectory();
  const result = await runArenaCommand(
    'jungle',
    ['random', writeTempFile(FIRST_ACTION)],
    '--games=5',
    '--opening=4',
    '--max-steps=30',
    `--records=${directory}`,
  );
  const records = readRecords(directory);
  const openings = records.map(({ steps }) => JSON.stringify(steps.slice(0, 4)));
  expect(openings.map((opening) => openings.indexOf(opening))).toEqual([0, 0, 2, 2, 4]);
  expect(records.map(({ names }) => names.indexOf('random'))).toEqual([0, 1, 0, 1, 0]);
  for (const record of records) expect(Match.fromRecord(jungle, record).outcome).toEqual(record.outcome);
  expect(result).toMatchObject({
    games: 5,
    meanSteps: 30,
    reasons: { 'max-steps': 5 },
    bots: [{ draws: 5 }, { draws: 5 }],
  });
});

test('an opening eliminates no snake', async () => {
  const settings = { bots: ['random'], seats: 4, options: { preset: 'standard' }, opening: 6, maxSteps: 6 };
  const result = await runArena(snake, { ...settings, games: 10, threads: 1, seed: 1 });
  expect(result.bots[0]).toMatchObject({ draws: 40, losses: 0 });
});

test('a single-player run reports steps, scores and end reasons', async () => {
  const { games, seats, reasons, bots, meanSteps, cpuMs } = await runArenaCommand(
    'snake',
    ['random'],
    '--games=30',
  );
  expect([games, seats, Object.values(reasons).reduce((a, b) => a + b)]).toEqual([30, 1, 30]);
  expect(reasons['wall-collision']).toBeGreaterThan(0);
  expect(bots[0]).toMatchObject({ wins: 0, losses: 30, scores: { min: 0 } });
  expect(Math.min(meanSteps, cpuMs)).toBeGreaterThan(1);
});

test('cpuMs includes the CPU time of bots in worker processes', async () => {
  const module = writeTempFile(`export function choose({ actions }) {
    const before = process.cpuUsage();
    while (process.cpuUsage(before).user < 400_000) for (let spin = 0; spin < 1e6; spin++);
    return actions[0];
  }`);
  const result = await runArena(ladders, {
    bots: [{ name: 'busy-loop', module }],
    games: 2,
    maxSteps: 1,
    threads: 2,
  });
  expect(result.cpuMs).toBeGreaterThan(800);
});

test('in a hidden game a bot gets its own view and no simulation', async () => {
  const module = writeTempFile(`export default ({ seat }) => ({
    choose: async ({ view, simulation }) => (view.secret && !simulation ? { bid: seat ? 'high' : 'low' } : 'cheat'),
  });`);
  const result = await runArena(bids, { bots: [{ name: 'bidder', module }], games: 2, threads: 1 });
  expect(result).toMatchObject({ meanSteps: 6, reasons: { points: 2 }, incidents: [] });
});

test('the summary goes to stdout and reports repeated games, and bot output goes to stderr', async () => {
  const bot = writeTempFile(
    'export default { choose(turn: any): string { console.log("hm"); return turn.actions[0]; } };',
    'bot.ts',
  );
  const { code, stdout, stderr } = await runCli([
    'arena',
    'jungle',
    '--bot',
    bot,
    '--games=3',
    '--threads=1',
    '--max-steps=4',
  ]);
  expect(code).toBe(0);
  expect(stdout).toMatch(/^Jungle: 3 games.*\n\nBot +Wins +Draws +Losses\n/);
  expect(stdout).toContain('2 of the games repeated');
  expect(stderr).toBe('hm\n'.repeat(12));
});

test('the example bot and the bot in docs/bots.md both play', async () => {
  const result = await runArenaCommand(
    'jungle',
    ['examples/bot-careful.js', 'random'],
    '--games=1',
    '--options={"fen":"l6/3C3/7/7/7/7/7/3c3/L6 w"}',
  );
  expect(result.bots[0]).toMatchObject({ wins: 1 });
  const [, documentedSource] = readFileSync('docs/bots.md', 'utf8').match(/```js\n(\/\/ first\.js\n.*?)```/s);
  expect(
    (await runArenaCommand('jungle', [writeTempFile(documentedSource), 'random'], '--games=2')).incidents,
  ).toEqual([]);
});

test('an aborted run reports the games it finished', async () => {
  const abortController = new AbortController();
  const onProgress = (finished) => finished > 0 && abortController.abort();
  const result = await runArena(ladders, {
    bots: ['random'],
    games: 1e9,
    threads: 1,
    signal: abortController.signal,
    onProgress,
  });
  expect(result).toMatchObject({ games: 1, bots: [{ wins: 1 }] });
});

test.each([
  [{ bots: [] }, '1 to 64 bots'],
  [{ bots: [null] }, 'Bot 0 must be'],
  [{ bots: ['nobody'] }, 'has no bot "nobody"'],
  [{ bots: [() => ({})] }, 'load it by its URL'],
  [{ bots: ['random'], games: 0.5 }, '"games" must be a whole number'],
  [{ bots: ['random'], seats: 3 }, 'takes 2 seats'],
  [{ bots: ['random'], records: 'package.json' }, 'Cannot write records'],
])('invalid settings are rejected: %j', (settings, message) =>
  expect(runArena(jungle, settings)).rejects.toThrow(message),
);

test.each([
  ['export const a = 1, b = 2;', 'exports no bot'],
  ['export default (', 'Cannot load'],
  ['process.exit(3)', 'Cannot load bad: It called process.exit(3)'],
])('a module that exports no bot stops the run: %s', async (source, message) => {
  const bots = [{ name: 'bad', module: writeTempFile(source) }];
  await expect(runArena(jungle, { bots, threads: 1 })).rejects.toThrow(message);
});

test('a bug in the rules stops the run, and no bot forfeits', async () => {
  const module = writeTempFile('export const choose = ({ step }) => (step ? "boom" : "one");');
  await expect(runArena(race, { bots: [{ name: 'a', module }], threads: 1 })).rejects.toThrow(
    'a bug in the rules',
  );
});

test('a usage error exits with code 2', async () => {
  const run = await runCli(['arena', 'jungle', '--bot', 'missing.js', '--json']);
  expect(run).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining('nor a file') });
});
