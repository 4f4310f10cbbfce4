import { provenShare } from 'gridplay';
import { expect, test } from 'vitest';
import { connectRawClient, createSharedTable } from '../server/support.ts';
import { race } from '../support/games.ts';
import { connectClient, startServer, waitUntil } from '../support/server.ts';
import { gameWithDetectors, nondeterministicGame } from './games.ts';
import { runTrial, SCENARIOS } from './simulated/trial.ts';
import { waitForFlags } from './support.ts';

async function playShortMatch(clients, game, settings) {
  const tables = await createSharedTable(clients, game, settings);
  await tables[0].play('two');
  await waitUntil(tables[1], ({ step }) => step === 1);
  await tables[1].play('one');
  await tables[1].resign();
  return tables[0].id;
}

test("a game's detectors run in another thread on matches that count, and an error in one does not affect the others", async () => {
  const { url, data, logs } = await startServer({ games: [gameWithDetectors, nondeterministicGame] });
  const [ann, bo, program] = await Promise.all([
    connectClient(url),
    connectClient(url),
    connectClient(url, { bot: true }),
  ]);
  await playShortMatch([bo, ann], gameWithDetectors, { rated: false });
  await playShortMatch([program, ann], gameWithDetectors);
  const counted = await playShortMatch([ann, bo], gameWithDetectors);
  const unreplayable = await playShortMatch([ann, bo], nondeterministicGame);
  const flags = (await waitForFlags(data, 2)).sort((a, b) => a.detector.localeCompare(b.detector));
  expect(flags).toMatchObject([
    {
      detector: 'greed',
      player: ann.player.id,
      status: 'open',
      matches: [counted],
      evidence: { steps: 3, inMainThread: 'false' },
    },
    { detector: 'unsound-record', player: null, game: 'fickle', matches: [unreplayable] },
  ]);
  expect(logs).toContainEqual(
    expect.objectContaining({ game: 'watched', fault: expect.stringContaining('buggy') }),
  );
  expect((await ann.leaderboard(gameWithDetectors, { kind: 'wins' })).own.value).toBe(1);
});

test('a flood of illegal actions is flagged', async () => {
  const { url, data } = await startServer({ games: [race] });
  const table = await (await connectClient(url)).create(race);
  const { request, welcome } = await connectRawClient(url);
  await request('join', { table: table.id });
  await Promise.all(Array.from({ length: 200 }, () => request('play', { table: table.id, action: 'one' })));
  await table.resign();
  expect(await waitForFlags(data, 1)).toMatchObject([
    { detector: 'illegal-actions', player: welcome.result.player.id, evidence: { refused: 200 } },
  ]);
});

test.each([
  ['jungle', { club: [], 'relayed by hand': ['engine-agreement'] }],
  ['snake', { strong: [], erratic: [], 'random delays': ['path-efficiency'] }],
  [
    'conduct',
    {
      'beats one friend again and again': [],
      'takes turns with a partner': ['win-feeding'],
      'fed by throwaway guests': ['win-feeding'],
    },
  ],
])('%s: simulated players are classified correctly', async (scenario, expected) => {
  const participants = await runTrial(SCENARIOS[scenario], Object.keys(expected), 7);
  expect(Object.fromEntries(participants.map(({ style, flags }) => [style, [...flags]]))).toEqual(expected);
});

test('Snake inputs with a constant tick offset are flagged, once there are several matches of them', async () => {
  const [timing] = await SCENARIOS.snake.detectors();
  const measure = (spreadMs) =>
    timing.measure({ inputOffsetsMs: Array.from({ length: 60 }, (_, index) => 20 + (index % spreadMs)) });
  expect(timing.judge([measure(5), measure(5), measure(60)])).toBeUndefined();
  expect(timing.judge([measure(5), measure(60), measure(5), measure(5)])).toMatchObject({
    shownBy: [0, 2, 3],
  });
});

test("a proven share is the lower end of Wilson's interval", () => {
  expect(provenShare(0, 0)).toBe(0);
  for (const [hits, trials] of [
    [1, 1],
    [8, 10],
    [80, 100],
  ]) {
    const share = provenShare(hits, trials);
    expect(hits / trials - share).toBeCloseTo(2 * Math.sqrt((share * (1 - share)) / trials), 9);
  }
});
