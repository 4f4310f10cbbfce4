import { once } from 'node:events';
import { onTestFinished } from 'vitest';
import WebSocket from 'ws';
import { parseServerFrame } from '../../dist/protocol/compact-frames.js';
import { WAIT_OPTIONS } from '../support/cli.ts';
import { connectClient, METRICS_TOKEN, startServer, waitUntil } from '../support/server.ts';

/** Two new guests at a running table. */
export async function createGuestTable(url, game, settings = {}) {
  const clients = await Promise.all(
    ['Red', 'Blue'].map((name) => connectClient(url, { name, games: [game] })),
  );
  return { clients, tables: await createSharedTable(clients, game, settings) };
}

export async function createSharedTable([host, ...others], game, settings = {}) {
  const tables = [await host.create(game, { seats: 1 + others.length, ...settings })];
  for (const client of others) tables.push(await client.join(tables[0].id, game));
  await Promise.all(tables.map((table) => waitUntil(table, ({ status }) => status !== 'waiting')));
  return tables;
}

/** Plays one move for each seat in turn, so that the match can no longer be aborted. */
export async function playFirstRound(tables) {
  for (const [seat, table] of tables.entries()) {
    await waitUntil(table, ({ step }) => step === seat);
    await table.play(table.actions[0]);
  }
}

/** `winner` and `loser` each move once, and `loser` resigns. Resolves to the winner's table. */
export async function playToResignation(winner, loser, game, settings = {}) {
  const tables = await createSharedTable([winner, loser], game, settings);
  await playFirstRound(tables);
  await tables[1].resign();
  return tables[0];
}

/** A server with one running table. */
export async function startServerWithTable(game, settings = {}, serverSettings = {}) {
  const server = await startServer({ games: [game], ...serverSettings });
  return { ...server, ...(await createGuestTable(server.url, game, settings)) };
}

export async function openSocket(url, settings = {}) {
  const socket = new WebSocket(`${url.replace('http', 'ws')}/ws`, settings);
  onTestFinished(() => socket.terminate());
  await once(socket, 'open');
  return socket.on('error', () => {});
}

/** A client that sends protocol frames directly. `texts` holds every frame received. */
export async function connectRawClient(url, hello = {}) {
  const socket = await openSocket(url);
  const texts = [];
  const resolversById = new Map();
  let lastId = 0;
  socket.on('message', (data) => {
    texts.push(String(data));
    const frame = parseServerFrame(String(data));
    resolversById.get(frame.id)?.(frame);
  });
  const request = (type, params = {}) =>
    new Promise((resolve, reject) => {
      const error = new Error(`No reply to "${type}" within ${WAIT_OPTIONS.timeout} ms.`);
      const timer = setTimeout(reject, WAIT_OPTIONS.timeout, error).unref();
      resolversById.set(++lastId, (frame) => {
        clearTimeout(timer);
        resolve(frame);
      });
      socket.send(JSON.stringify({ id: lastId, type, ...params }));
    });
  const welcome = await request('hello', { protocol: 1, ...hello });
  return { socket, texts, request, welcome };
}

/** A time source that advances only on request. It advances in one jump, so that no socket's heartbeat times out. */
export function createManualTime(date = Date.UTC(2030, 0, 2)) {
  let elapsed = 0;
  const timers = new Set();
  const runDue = () => {
    for (const timer of [...timers]) if (timer.at <= elapsed && timers.delete(timer)) timer.run();
  };
  return {
    elapsed: () => elapsed,
    date: () => date + elapsed,
    after(ms, run) {
      const timer = { at: elapsed + ms, run };
      timers.add(timer);
      if (ms <= 0) setImmediate(runDue);
      return () => timers.delete(timer);
    },
    advance(ms) {
      elapsed += ms;
      runDue();
    },
  };
}

export async function getMetric(url, name) {
  const headers = { authorization: `Bearer ${METRICS_TOKEN}` };
  const text = await (await fetch(`${url}/metrics`, { headers })).text();
  return Number(new RegExp(`^gridplay_${name} (.+)$`, 'm').exec(text)[1]);
}
