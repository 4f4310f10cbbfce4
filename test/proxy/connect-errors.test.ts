import { execFile } from 'node:child_process';
import dns from 'node:dns';
import { createServer as createHttpServer } from 'node:http';
import { createServer as createHttpsServer } from 'node:https';
import { connect as connectTcp, createServer as createTcpServer } from 'node:net';
import { promisify } from 'node:util';
import { connect } from 'gridplay/client';
import { expect, onTestFinished, test, vi } from 'vitest';
import { race } from '../support/games.ts';
import { connectClient, startServer } from '../support/server.ts';
import { findFreePort } from '../support/services.ts';
import { createCertificate, listenOnLoopback, OPENSSL, startHttpProxy } from './support.ts';

async function getConnectError(address) {
  const error = await connect(address).then(
    (client) => client.close(),
    (error) => error,
  );
  expect(error?.code).toBe('unreachable');
  return error.message;
}

test("connect() reports the status and the reason of the server's refusal", async () => {
  const { url } = await startServer({ games: [race], limits: { connections: 1 } });
  expect(await getConnectError((await startHttpProxy(url)).url)).toMatch(/426 .*forward the Upgrade/);
  const otherOrigin = await startHttpProxy(url, () => ({ origin: 'https://other.example' }));
  expect(await getConnectError(otherOrigin.url)).toMatch('403 This origin is not in "origins".');
  await connectClient(url);
  const socketUrl = url.replace('http', 'ws');
  expect(await getConnectError(socketUrl)).toBe(`Cannot reach ${socketUrl}: HTTP 503 The server is full.`);
  const response = await fetch(`${url}/ws`);
  expect([response.status, (await response.json()).code]).toEqual([503, 'server-full']);
});

test('connect() reports the cause for each address, and not the body of an error page', async () => {
  const gateway = createHttpServer((_request, response) => response.writeHead(502).end('<html>'));
  const ports = [await listenOnLoopback(gateway), await findFreePort()];
  const [first, second] = ports.map((port) => `http://127.0.0.1:${port}`);
  expect(await getConnectError([first, second])).toBe(
    `Cannot reach ${first}: HTTP 502 Bad Gateway; or ${second}: connect ECONNREFUSED 127.0.0.1:${ports[1]}`,
  );
});

test('connect() reports a DNS failure, and a refusal by all addresses of a host', async () => {
  const url = `http://play.test:${await findFreePort()}`;
  // The resolver is mocked so that no query leaves the machine.
  const lookup = vi.spyOn(dns, 'lookup');
  onTestFinished(() => lookup.mockRestore());
  const notFound = Object.assign(new Error('getaddrinfo ENOTFOUND play.test'), { code: 'ENOTFOUND' });
  lookup.mockImplementation((_host, _options, callback) => process.nextTick(callback, notFound));
  expect(await getConnectError(url)).toMatch('ENOTFOUND play.test');
  const addresses = ['127.0.0.1', '127.0.0.2'].map((address) => ({ address, family: 4 }));
  lookup.mockImplementation((_host, _options, callback) => process.nextTick(callback, null, addresses));
  expect(await getConnectError(url)).toMatch('ECONNREFUSED');
});

test.skipIf(!OPENSSL)('connect() reports an untrusted certificate', async () => {
  const pem = createCertificate();
  const port = await listenOnLoopback(createHttpsServer({ key: pem, cert: pem }));
  expect(await getConnectError(`https://127.0.0.1:${port}`)).toMatch(/self.signed certificate/);
});

test('connect() rejects even if the request for the cause gets no response', async () => {
  const server = createHttpServer(() => {}).on('upgrade', (_request, socket) => socket.destroy());
  const url = `http://127.0.0.1:${await listenOnLoopback(server)}`;
  expect(await getConnectError(url)).toMatch('the WebSocket handshake failed');
});

test('after close(), a connection whose peer no longer responds does not keep Node running', async () => {
  const server = await startServer({ games: [race] });
  // Forwards until the client's close frame, whose first byte is 0x88, and keeps the socket open.
  const relay = createTcpServer({ allowHalfOpen: true }, (socket) => {
    const upstream = connectTcp(server.port, '127.0.0.1').on('error', () => {});
    upstream.pipe(socket.on('error', () => {}));
    socket.on('data', (bytes) => bytes[0] === 0x88 || upstream.write(bytes));
    socket.on('end', () => upstream.destroy());
  });
  const script = `
    import { connect } from 'gridplay/client';
    (await connect('http://127.0.0.1:${await listenOnLoopback(relay)}')).close();
    const closedAt = performance.now();
    process.on('exit', () => console.log(performance.now() - closedAt));`;
  const args = ['--input-type=module', '-e', script];
  const { stdout } = await promisify(execFile)(process.execPath, args, { timeout: 20_000 });
  expect(Number.parseFloat(stdout)).toBeLessThan(3000);
});
