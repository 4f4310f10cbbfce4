import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { onTestFinished } from 'vitest';

export const NODE_COOKIE = 'node';

/** A TCP proxy on loopback. A connection goes to the node whose index is in its cookie, or else to the first. */
export async function startLoadBalancer(nodes, port = 0) {
  const sockets = new Set();
  const proxy = createServer((client) => {
    sockets.add(client.on('error', () => {}));
    client.once('data', (head) => {
      const nodeIndex = new RegExp(`\\b${NODE_COOKIE}=(\\d)`).exec(head)?.[1] ?? 0;
      const upstream = connect(nodes[nodeIndex].port, '127.0.0.1').on('error', () => client.destroy());
      upstream.write(head);
      client.on('close', () => upstream.destroy());
      client.pipe(upstream).pipe(client);
    });
  });
  await once(proxy.listen(port, '127.0.0.1'), 'listening');
  function closeProxy() {
    proxy.close();
    for (const socket of sockets) socket.destroy();
  }
  onTestFinished(closeProxy);
  return {
    url: `http://127.0.0.1:${proxy.address().port}`,
    port: proxy.address().port,
    async close() {
      closeProxy();
      await Promise.all(nodes.map((node) => node.close()));
    },
  };
}
