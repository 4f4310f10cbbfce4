import { connect } from 'gridplay/client';
import { ladders } from 'gridplay/ladders';
import { expect, test, vi } from 'vitest';
import { connectRawClient, playToResignation, startServerWithTable } from '../server/support.ts';
import { createTempDirectory, runCli, startCli, WAIT_OPTIONS } from '../support/cli.ts';
import { race } from '../support/games.ts';
import { connectClient, startServer } from '../support/server.ts';
import { EXAMPLE_CONSUMER_PATH, waitForFlags, waitForStats } from './support.ts';

test('flag, ban and unban commands work while the server runs', async () => {
  const { url, data } = await startServer({ games: [race] });
  const runAdmin = (...args) => runCli(['admin', ...args, '--data', data]);
  const [ann, bo] = await Promise.all([connectClient(url), connectClient(url)]);
  await ann.register('Ann', 'a long password');
  await playToResignation(bo, ann, race);
  for (let count = 0; count < 6; count++) await playToResignation(ann, bo, race);
  const [flag] = await waitForFlags(data, 1);
  const readWinCounts = async () =>
    (await bo.leaderboard(race, { kind: 'wins' })).entries.map(({ value }) => value);
  expect(await readWinCounts()).toEqual([6, 1]);
  expect((await runAdmin('flags')).stdout).toMatch(
    new RegExp(`${flag.id} +open .* win-feeding +${ann.player.id} \\(Ann\\)`),
  );
  expect((await runAdmin('flag', flag.id)).stdout.match(/\/t\/\w+\/replay/g)).toHaveLength(6);

  const { socket } = await connectRawClient(url, { token: ann.token });
  expect((await runAdmin('ban', 'ANN', '--reason', 'Fed wins.')).code).toBe(0);
  await vi.waitFor(() => expect(socket.readyState).toBe(socket.CLOSED), WAIT_OPTIONS);
  const refusal = { code: 'banned', message: 'This player is banned from this server. Reason: Fed wins.' };
  await expect(connect(url, { token: ann.token })).rejects.toMatchObject(refusal);
  const signIn = await (await connectRawClient(url)).request('signIn', {
    name: 'Ann',
    password: 'a long password',
  });
  expect(signIn).toMatchObject(refusal);
  expect(await readWinCounts()).toEqual([1]);
  expect(await runAdmin('clear', flag.id)).toMatchObject({ code: 2, stderr: expect.stringMatching(/unban/) });

  expect(JSON.parse((await runAdmin('unban', ann.player.id, '--json')).stdout).wasBanned).toBe(true);
  expect(await readWinCounts()).toEqual([6, 1]);
  expect((await connectClient(url, { token: ann.token })).player.name).toBe('Ann');
  expect(await runAdmin('ban', 'Nobody')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/No player/),
  });
});

test('a worker on the data directory runs the analysis and a user-defined consumer', async () => {
  const { url, data, tables } = await startServerWithTable(ladders, {}, { analysis: 'elsewhere' });
  await tables[1].resign();
  const worker = startCli(['worker', '--data', data, '--consumer', EXAMPLE_CONSUMER_PATH]);
  await worker.waitForOutput(/"winners":\["Red"\]/);
  expect((await waitForStats(url, 'ladders')).matches.finished).toBe(1);
  worker.child.kill('SIGINT');
  expect(await worker.result).toMatchObject({ code: 0, stderr: '' });
});

test('an admin command rejects a directory without data', async () => {
  expect(await runCli(['admin', 'flags', '--data', createTempDirectory()])).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/no Gridplay data/),
  });
});
