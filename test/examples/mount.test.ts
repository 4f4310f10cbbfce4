import { once } from 'node:events';
import { createServer as createHttpServer, request } from 'node:http';
import { text } from 'node:stream/consumers';
import Fastify from 'fastify';
import { connect } from 'gridplay/client';
import { createServer, playerIdOf } from 'gridplay/server';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import { ticTacToe } from '../../examples/tic-tac-toe.ts';
import { runCli as command, createTempDirectory, WAIT_OPTIONS } from '../support/cli.ts';
import { connectClient, startServer, waitUntil } from '../support/server.ts';

async function gridplay(settings = {}) {
  const server = await createServer({
    games: [ticTacToe],
    data: createTempDirectory(),
    logLevel: 'silent',
    ...settings,
  });
  onTestFinished(() => server.close());
  return server;
}

const hosts = {
  async 'node:http'(server) {
    const http = createHttpServer();
    server.mount(http, { prefix: '/play' });
    http.on('request', async (asked, response) => response.end(`host ${asked.url} ${await text(asked)}`));
    await once(http.listen(0, '127.0.0.1'), 'listening');
    return { http, close: () => new Promise((resolve) => http.close(resolve)) };
  },
  async Fastify(server) {
    const app = Fastify();
    app.all('/*', ({ url, body = '' }) => `host ${url} ${body}`);
    server.mount(app, { prefix: '/play/' });
    await app.listen({ port: 0, host: '127.0.0.1' });
    return { http: app.server, close: () => app.close() };
  },
};

describe.each(Object.keys(hosts))('inside %s', (kind) => {
  async function start(settings) {
    const host = await hosts[kind](await gridplay(settings));
    onTestFinished(async () => void (await host.close()));
    const url = `http://127.0.0.1:${host.http.address().port}`;
    return { ...host, url, get: async (path) => (await fetch(url + path)).text() };
  }

  test('the API and the app are under the prefix, and all else is the host’s', async () => {
    const { url, get } = await start();
    expect(JSON.parse(await get('/play/api/games'))).toMatchObject([{ id: 'tic-tac-toe' }]);
    expect(JSON.parse(await get('/play/api/openapi.json')).servers).toEqual([{ url: '/play' }]);
    for (const path of ['/play', '/play/', '/play?a=1', '/play/t/abc']) {
      const [, script] = /src="(\/play\/assets\/[^"]+)"/.exec(await get(path));
      expect((await fetch(url + script)).headers.get('content-type')).toMatch('javascript');
    }
    for (const path of ['/', '/player', '/api/games', '/ws']) expect(await get(path)).toBe(`host ${path} `);
    expect((await fetch(url)).headers.has('content-security-policy')).toBe(false);
  });

  test('the host’s own WebSockets go on working beside a match', async () => {
    const onFinished = vi.fn();
    const { url, http } = await start({ onFinished });
    const chat = new WebSocketServer({ server: http, path: '/chat' });
    chat.on('connection', (socket) => socket.send('hello'));
    const socket = new WebSocket(`${url}/chat`);
    expect(String((await once(socket, 'message'))[0])).toBe('hello');
    socket.close();

    const table = await (await connectClient(`${url}/play`)).create(ticTacToe, { bots: [null, 'random'] });
    await table.play(4);
    await table.resign();
    await vi.waitFor(() => expect(onFinished).toHaveBeenCalledOnce(), WAIT_OPTIONS);
    expect(onFinished.mock.calls[0][0].record.outcome.winners).toEqual([1]);
  });

  test('a host with no sockets still gets a request that asks for an upgrade', async () => {
    const { url } = await start();
    const headers = { connection: 'upgrade, close', upgrade: 'h2c', 'content-type': 'text/plain' };
    const asked = request(`${url}/form`, { method: 'POST', headers }).end('a body');
    expect(await text((await once(asked, 'response'))[0])).toBe('host /form a body');
  });

  test('closing the host closes Gridplay, and the match is there afterwards', async () => {
    const data = createTempDirectory();
    const { url, close } = await start({ data });
    const client = await connectClient(`${url}/play`);
    const table = await client.create(ticTacToe, { bots: [null, 'random'] });
    await table.play(4);
    await close();
    const again = await startServer({ games: [ticTacToe], data });
    expect(
      (await (await connectClient(again.url, { token: client.token })).join(table.id)).view.cells[4],
    ).toBe(0);
  });
});

test.each(['', '/', 'play', '/a"b', '/../x', '/a/:b'])('the prefix "%s" is refused', async (prefix) => {
  const server = await gridplay();
  expect(() => server.mount(createHttpServer(), { prefix })).toThrow('is not a prefix');
});

describe('the host’s own sign-in', () => {
  async function start(users) {
    const authenticate = async ({ url }) => users[new URLSearchParams(url.split('?')[1]).get('session')];
    const server = await startServer({ games: [ticTacToe], authenticate });
    return {
      ...server,
      as: (session, settings) => connectClient(`${server.url}?session=${session}`, settings),
    };
  }

  test('one outside id is one player, however many come at once, and follows a change of name', async () => {
    const users = { a: { id: 7, name: 'Ada' }, b: { id: 'bo', name: 'Bo' } };
    const { as } = await start(users);
    const [ada, phone, bo] = await Promise.all([as('a'), as('a', { name: 'Other' }), as('b')]);
    expect(ada.player).toMatchObject({ id: playerIdOf(7), name: 'Ada' });
    expect(phone.player).toEqual(ada.player);
    const table = await ada.create(ticTacToe);
    expect([(await bo.join(table.id)).seat, (await phone.join(table.id)).seat]).toEqual([1, 0]);
    users.b.name = ' Bob\n';
    await as('b');
    await waitUntil(table, ({ names }) => names[1] === 'Bob');
  });

  test('nothing outlives the host’s session: no token, and no password', async () => {
    const { as } = await start({ a: { id: 7, name: 'Ada' }, open: 'guest' });
    const ada = await as('a');
    await expect(ada.register('Ada', 'a long password')).rejects.toMatchObject({ code: 'outside-account' });
    await expect(as('open', { token: ada.token })).rejects.toMatchObject({ code: 'bad-token' });
    const guest = await as('open', { name: 'Gus' });
    expect((await as('open', { token: guest.token })).player.name).toBe('Gus');
    await expect(as('none', { token: guest.token })).rejects.toMatchObject({ code: 'sign-in-needed' });
  });

  test('a ban holds for the host’s users too', async () => {
    const { as, data } = await start({ a: { id: 7, name: 'Ada' } });
    (await as('a')).close();
    expect(await command(['admin', 'ban', playerIdOf(7), '--data', data])).toMatchObject({ code: 0 });
    await expect(as('a')).rejects.toMatchObject({ code: 'banned' });
  });

  test('a hook that gives no id lets nobody in, and the log says why', async () => {
    const { url, logs } = await start({ a: { name: 'Ada' } });
    await expect(connect(`${url}?session=a`)).rejects.toMatchObject({ code: 'internal-error' });
    expect(JSON.stringify(logs)).toMatch('authenticate() must give');
  });
});
