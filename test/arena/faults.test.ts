import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Match } from 'gridplay';
import { runArena } from 'gridplay/arena';
import { jungle } from 'gridplay/jungle';
import { ladders } from 'gridplay/ladders';
import { snake } from 'gridplay/snake';
import { expect, onTestFinished, test } from 'vitest';
import { CLI, createTempDirectory } from '../support/cli.ts';
import { readRecords, waitForProcessExit, writeTempFile } from './support/helpers.ts';

/** An entrant that plays legally, but in seat 0 runs `statement` from step 4 on. */
function createFailingBot(statement, imports = '') {
  const module = writeTempFile(`${imports}
    export default ({ seat }) => ({
      choose({ step, actions, simulation }) {
        if (seat === 0 && step >= 4) { ${statement} }
        return actions[0];
      },
    });`);
  return { name: 'faulty', module };
}

const SHORT_RUN = { games: 2, threads: 1, seed: 1, maxSteps: 8 };

test.each([
  ['throws', 'throw new Error("oops")', 'crash', 'oops'],
  ['rejects', 'return Promise.reject("no")', 'crash', 'no'],
  ['exits', 'process.exit(0)', 'crash', 'process.exit(0)'],
  ['throws from a timer', 'return new Promise(() => setTimeout(() => { throw null; }))', 'crash', 'null'],
  ['loops for ever', 'for (;;);', 'hang', 'No answer in 2000 ms'],
  ['never resolves', 'return new Promise(() => {})', 'hang', 'No answer in 2000 ms'],
  ['breaks a rule', 'return "a1a9"', 'illegal-action', ''],
  ['returns nothing', 'return', 'illegal-action', 'undefined'],
  ['plays on the live match', 'simulation.play(0, actions[1])', 'illegal-action', 'fork()'],
])('a bot that %s loses that game, and plays the next', async (_, statement, kind, message) => {
  const records = createTempDirectory();
  const hangMs = kind === 'hang' ? 2000 : undefined;
  const result = await runArena(jungle, {
    ...SHORT_RUN,
    bots: [createFailingBot(statement), 'random'],
    hangMs,
    records,
  });
  expect(result.bots).toMatchObject([
    { losses: 1, forfeits: 1, draws: 1 },
    { wins: 1, winsByForfeit: 1, forfeits: 0 },
  ]);
  expect(result.incidents).toEqual([
    { bot: 'faulty', game: 1, step: 4, kind, message: expect.stringContaining(message) },
  ]);
  const lost = Match.fromRecord(jungle, readRecords(records)[0]);
  expect([lost.step, lost.outcome.reason]).toEqual([5, kind]);
});

test('a bot that kills its whole process loses that game', async () => {
  const bots = [createFailingBot('process.kill(process.pid, "SIGKILL")'), 'random'];
  const result = await runArena(jungle, { ...SHORT_RUN, bots });
  expect(result.bots[0]).toMatchObject({ forfeits: 1, draws: 1 });
  expect(result.incidents[0].message).toContain('SIGKILL');
});

test('a factory that fails forfeits, and a finish that fails is only a warning', async () => {
  const module = writeTempFile(`export default ({ seat }) =>
    seat === 0 ? 'no bot' : { choose: ({ actions }) => actions[0], finish: () => process.exit() };`);
  const result = await runArena(jungle, { ...SHORT_RUN, bots: [{ name: 'odd', module }, 'random'] });
  expect(result.bots[0]).toMatchObject({ forfeits: 1, draws: 1, warnings: 1 });
});

test("an error from a bot's timer is attributed to that bot during another bot's move", async () => {
  const slowModule = writeTempFile(
    'export const choose = (turn) => new Promise((ok) => setTimeout(ok, 5, turn.actions[0]));',
  );
  const bots = [
    createFailingBot('setImmediate(() => { throw new Error("late"); })'),
    { name: 'slow', module: slowModule },
  ];
  const result = await runArena(jungle, { ...SHORT_RUN, games: 1, bots });
  expect(result.bots).toMatchObject([{ forfeits: 1 }, { forfeits: 0, wins: 1 }]);
});

test.each([
  ['ladders', ladders, {}, 'random'],
  ['snake', snake, { preset: 'wrapped', width: 19, height: 19 }, 'greedy'],
])('in %s the other seats resume from the step at which a bot exited', async (_, game, options, opponent) => {
  const records = createTempDirectory();
  const bots = [createFailingBot('process.exit()'), opponent, opponent];
  const result = await runArena(game, { ...SHORT_RUN, games: 1, maxSteps: 9, bots, options, records });
  const [record] = readRecords(records);
  expect(record.steps.findIndex((step) => step.forfeit === 0)).toBeGreaterThanOrEqual(4);
  expect(Match.fromRecord(game, record).step).toBe(10);
  expect(result.bots).toMatchObject([{ losses: 1, score: 0 }, { draws: 1 }, { draws: 1 }]);
});

/** An entrant that blocks its thread on a subprocess that never exits. */
function createBlockedBot() {
  const pidFile = join(createTempDirectory(), 'pidFile');
  const program = `fs.writeFileSync(${JSON.stringify(pidFile)}, process.pid + '\\n' + process.ppid); setInterval(() => {}, 1000)`;
  const statement = `spawnSync(process.execPath, ['-e', ${JSON.stringify(program)}])`;
  return { pidFile, bot: createFailingBot(statement, 'import { spawnSync } from "node:child_process";') };
}

test("a bot's own child process does not outlive its game", async () => {
  const { pidFile, bot } = createBlockedBot();
  const result = await runArena(jungle, { ...SHORT_RUN, games: 1, bots: [bot, 'random'], hangMs: 5000 });
  expect(result.reasons).toEqual({ hang: 1 });
  await waitForProcessExit(pidFile);
});

test('killing the arena kills its workers and their subprocesses', async () => {
  const { pidFile, bot } = createBlockedBot();
  const child = spawn(process.execPath, [
    CLI,
    'arena',
    'jungle',
    '--bot',
    bot.module,
    '--games=1',
    '--hang-ms=60000',
  ]);
  onTestFinished(() => child.kill('SIGKILL'));
  await expect
    .poll(() => existsSync(pidFile), { timeout: 30_000, message: "the bot's subprocess to start" })
    .toBe(true);
  child.kill('SIGKILL');
  await waitForProcessExit(pidFile);
});
