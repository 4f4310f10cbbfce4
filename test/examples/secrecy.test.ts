import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { battleship } from '../../examples/battleship.ts';
import { WAIT_OPTIONS } from '../support/cli.ts';
import { connectClient, startServer, waitUntil } from '../support/server.ts';

/**
 * Opens a raw socket that records every frame. It sends `rules`, which in an open game would subscribe it to the
 * log.
 */
async function openRawClient(url, name) {
  const socket = new WebSocket(`${url}/ws`, { handshakeTimeout: WAIT_OPTIONS.timeout });
  onTestFinished(() => socket.close());
  const frames = [];
  socket.on('message', (data) => frames.push(JSON.parse(data)));
  let nextId = 0;
  async function request(type, fields) {
    const id = nextId++;
    const signal = AbortSignal.timeout(WAIT_OPTIONS.timeout);
    socket.send(JSON.stringify({ id, type, ...fields }));
    while (!frames.some((frame) => frame.id === id)) {
      await once(socket, 'message', { signal }).catch((cause) => {
        throw new Error(`No reply to ${type} request ${id} within ${WAIT_OPTIONS.timeout} ms.`, { cause });
      });
    }
    return frames.find((frame) => frame.id === id);
  }
  await once(socket, 'open');
  await request('hello', { protocol: 1, name });
  return { frames, request };
}

/**
 * Returns everything that the opponent and a spectator receive while seat 0 plays `placements` and is hit by
 * `shots`.
 */
async function captureTraffic(placements, shots) {
  const { url } = await startServer({ games: [battleship] });
  const owner = await connectClient(url, { name: 'Owner' });
  const table = await owner.create(battleship, { listed: true });
  const [enemy, spectator] = [await openRawClient(url, 'Enemy'), await openRawClient(url, 'Spectator')];
  const at = { table: table.id };
  const rules = { battleship: 1 };
  await enemy.request('join', { ...at, rules });
  await spectator.request('watch', { ...at, rules });
  const replies = [];
  async function queryEveryEndpoint() {
    await waitUntil(table, ({ pending }) => pending.length === 0);
    for (const { request } of [enemy, spectator]) {
      await request('watch', { ...at, rules });
      for (const type of ['peek', 'record']) await request(type, at);
      await request('tables');
      await request('history', { player: owner.player.id });
      await request('play', { ...at, action: { fire: 99 } });
    }
    const paths = [
      `matches/${table.id}/record`,
      `matches/${table.id}/views`,
      'tables',
      'games/battleship/code',
    ];
    for (const path of [...paths, `players/${owner.player.id}/matches`, 'leaderboards/battleship']) {
      const response = await fetch(`${url}/api/${path}`);
      replies.push([response.status, await response.json()]);
    }
  }
  for (const [ship, place] of placements.entries()) {
    await table.play(place);
    await enemy.request('play', { ...at, action: { place: 8 * ship, down: false } });
    await queryEveryEndpoint();
  }
  for (const [turn, fire] of shots.entries()) {
    await waitUntil(table, ({ active }) => active.includes(0));
    await table.play({ fire: 63 - turn });
    expect((await enemy.request('play', { ...at, action: { fire } })).type).toBe('reply');
    await queryEveryEndpoint();
  }
  // Ids, tokens and times differ from run to run, whatever the ships.
  const text = JSON.stringify({ enemy: enemy.frames, spectator: spectator.frames, replies }, (key, value) =>
    key === 'createdAt' ? 0 : value,
  );
  return text.replace(/[0-9a-f]{16,}/g, 'ID');
}

test('two fleets that give the same hits and misses give identical frames and HTTP replies', async () => {
  const across = (place) => ({ place, down: false });
  const down = (place) => ({ place, down: true });
  const fleet = [across(0), across(16), across(32), across(48)];
  const otherFleet = [down(0), down(13), across(58), down(22)];
  const [miss, hit] = [7, 0];
  const traffic = await captureTraffic(fleet, [miss, hit]);
  expect(traffic).toMatch('"result":"hit"');
  expect(traffic).toMatch('"code":"hidden"');
  expect(await captureTraffic(otherFleet, [miss, hit])).toBe(traffic);
  // A control: the comparison detects a difference that the rules make public.
  expect(await captureTraffic([across(4), ...fleet.slice(1)], [miss, hit])).not.toBe(traffic);
});
