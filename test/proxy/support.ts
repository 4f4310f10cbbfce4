import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { onTestFinished } from 'vitest';
import { findProgram } from '../support/programs.ts';

export const OPENSSL = findProgram('openssl');

/** Starts a TCP or HTTP `server`, closes it and its sockets after the test, and returns its port. */
export async function listenOnLoopback(server) {
  const sockets = new Set();
  server.on('connection', (socket) => sockets.add(socket));
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server.address().port;
}

/** A self-signed certificate for 127.0.0.1 and its key, in one PEM text. */
export function createCertificate() {
  const command = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout - -out -';
  const subject = '-subj /CN=gridplay-test -addext subjectAltName=IP:127.0.0.1';
  return execFileSync(OPENSSL, `${command} ${subject}`.split(' '), { stdio: 'pipe', encoding: 'utf8' });
}

/** An HTTP proxy to `url` that forwards no upgrade. `rewriteHeaders` maps each request's headers. */
export async function startHttpProxy(url, rewriteHeaders = (headers) => headers) {
  const proxy = { url: '', errorStatus: undefined };
  const server = createServer(({ url: path, method, headers }, response) => {
    if (proxy.errorStatus) return response.writeHead(proxy.errorStatus).end('<h1>Proxy error</h1>');
    const { upgrade: _upgrade, connection: _connection, ...endToEnd } = headers;
    request(url + path, { method, headers: rewriteHeaders(endToEnd) }, (upstream) =>
      upstream.pipe(response.writeHead(upstream.statusCode, upstream.headers)),
    )
      .on('error', () => response.destroy())
      .end();
  });
  proxy.url = `http://127.0.0.1:${await listenOnLoopback(server)}`;
  return proxy;
}
