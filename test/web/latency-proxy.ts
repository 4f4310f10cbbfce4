import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { onTestFinished } from 'vitest';

/** A TCP proxy on loopback that delays each direction by `roundTripMs / 2`, plus or minus `jitterMs`. */
export async function startLatencyProxy(port, { roundTripMs = 150, jitterMs = 20 } = {}) {
  const sockets = new Set();
  const link = { url: '', gate: Promise.resolve() };

  function forwardData(from, to) {
    let queue = Promise.resolve();
    const scheduleDelayed = (operation) => {
      const delayMs = roundTripMs / 2 + (2 * Math.random() - 1) * jitterMs;
      const delay = new Promise((resolve) => setTimeout(resolve, delayMs));
      queue = Promise.all([queue, delay, link.gate]).then(operation);
    };
    sockets.add(from);
    from.on('data', (bytes) => scheduleDelayed(() => to.write(bytes)));
    from.on('close', () => scheduleDelayed(() => to.end()));
    from.on('error', () => {});
  }

  const proxy = createServer({ noDelay: true }, (clientSocket) => {
    const serverSocket = connect({ host: '127.0.0.1', port, noDelay: true });
    forwardData(clientSocket, serverSocket);
    forwardData(serverSocket, clientSocket);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    proxy.close();
    for (const socket of sockets) socket.destroy();
  });
  link.url = `http://127.0.0.1:${proxy.address().port}`;
  return link;
}
