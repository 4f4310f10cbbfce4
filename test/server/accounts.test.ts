import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { connect } from 'gridplay/client';
import { expect, test } from 'vitest';
import { race } from '../support/games.ts';
import { connectClient, startServer, waitUntil } from '../support/server.ts';
import { connectRawClient, playFirstRound, startServerWithTable } from './support.ts';

const password = 'correct horse battery';
const closed = (client) => expect.poll(() => client.error?.code, { timeout: 20_000 }).toBe('signed-out');

test('a guest who adds a password keeps their rating on another device, and no secret is stored or logged', async () => {
  const { url, data, logs, close, clients, tables } = await startServerWithTable(race);
  await playFirstRound(tables);
  await tables[1].resign();
  await clients[0].register('Ruby', password);
  const otherDevice = await connectClient(url, { name: ' RUBY ', password });
  expect(await otherDevice.profile()).toMatchObject({
    player: { id: clients[0].player.id, name: 'Ruby', registered: true },
    ratings: [{ game: 'race', matches: 1 }],
  });
  await expect(clients[1].register('ｒuby', password)).rejects.toMatchObject({ code: 'name-taken' });
  await expect(clients[1].register('Blue', 'short')).rejects.toThrow('at least 8');
  await close();
  const stored =
    readdirSync(data)
      .map((file) => readFileSync(join(data, file), 'latin1'))
      .join() + JSON.stringify(logs);
  expect(stored).toContain('Ruby');
  for (const secret of [password, clients[0].token, otherDevice.token]) expect(stored).not.toContain(secret);
});

test('wrong passwords are refused alike for known and unknown names, and soon refused outright', async () => {
  const { url } = await startServer({ games: [race], limits: { signInsPerNamePerHour: 2 } });
  await (await connectClient(url)).register('Ruby', password);
  const attempt = (name, given) =>
    connectClient(url, { name, password: given }).then(
      () => 'in',
      ({ code }) => code,
    );
  const results = [];
  for (const given of [password, password, password, 'wrong', 'wrong', password])
    results.push(await attempt('Ruby', given));
  expect(results).toEqual(['in', 'in', 'in', 'bad-password', 'bad-password', 'rate-limited']);
  expect(await attempt('Nobody', password)).toBe('bad-password');
});

test('signing out everywhere ends every token and connection', async () => {
  const { url } = await startServer({ games: [race] });
  const phone = await connectClient(url);
  await phone.register('Ruby', password);
  const [laptop, tablet] = [
    await connectClient(url, { name: 'Ruby', password }),
    await connectClient(url, { name: 'Ruby', password }),
  ];
  await tablet.signOut();
  expect((await laptop.profile()).player.name).toBe('Ruby');
  await phone.signOut({ everywhere: true });
  await closed(laptop);
  for (const { token } of [phone, laptop, tablet]) {
    await expect(connect(url, { token })).rejects.toMatchObject({ code: 'bad-token' });
  }
});

test('a new password signs the other devices out', async () => {
  const { url } = await startServer({ games: [race] });
  const phone = await connectClient(url);
  await phone.register('Ruby', password);
  const laptop = await connectClient(url, { name: 'Ruby', password });
  await phone.changePassword(password, 'another good one');
  await closed(laptop);
  expect((await connectClient(url, { name: 'Ruby', password: 'another good one' })).player.id).toBe(
    phone.player.id,
  );
});

test('deleting an account resigns its matches, and erases its name and standings', async () => {
  const { url, clients, tables } = await startServerWithTable(race);
  await playFirstRound(tables);
  await clients[0].register('Ruby', password);
  await expect(clients[0].deleteAccount('wrong')).rejects.toMatchObject({ code: 'bad-password' });
  await clients[0].deleteAccount(password);
  await waitUntil(tables[1], ({ outcome, names }) => outcome && names[0] === 'Deleted player');
  expect((await tables[1].record()).names).toEqual(['Deleted player', 'Blue']);
  expect((await clients[1].leaderboard(race, { kind: 'rating' })).entries).toMatchObject([
    { rank: 1, player: { name: 'Blue' } },
  ]);
  await expect(clients[1].profile(clients[0].player.id)).rejects.toMatchObject({ code: 'no-such-player' });
  await (await connectClient(url)).register('Ruby', password);
});

test('a name is text: markup is kept as it is, and control characters are refused', async () => {
  const { url, clients, tables } = await startServerWithTable(race);
  const name = `<b>'); DROP TABLE players;--`;
  await clients[0].rename(name);
  await waitUntil(tables[1], ({ names }) => names[0] === name);
  await expect(connect(url, { name: 'a\u001b[2J' })).rejects.toThrow('control characters');
});

test('a sign-in that races a change of password gets no lasting token', async () => {
  const { url } = await startServer({ games: [race] });
  const owner = await connectClient(url);
  await owner.register('Ruby', password);
  const racers = await Promise.all([0, 1, 2].map(() => connectRawClient(url)));
  const changed = owner.changePassword(password, 'another good one');
  const answers = [];
  for (const racer of racers) answers.push(await racer.request('signIn', { name: 'Ruby', password }));
  await changed;
  for (const { result } of answers) {
    await expect(connect(url, { token: result?.token ?? 'none' })).rejects.toMatchObject({
      code: 'bad-token',
    });
  }
});
