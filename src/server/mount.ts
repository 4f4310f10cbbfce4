import type { IncomingMessage, Server, ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';
import type { FastifyInstance } from 'fastify';
import { GridplayError } from '../core/index.ts';

/** A `node:http` or `node:https` server, such as Express's, or a Fastify app that has not yet started. */
export type Host = Server | Pick<FastifyInstance, 'server' | 'prefix' | 'all'>;

type UpgradableServer = Server & { shouldUpgradeCallback(request: IncomingMessage): boolean };

interface MountedApp {
  request(request: IncomingMessage, response: ServerResponse): void;
  upgrade(request: IncomingMessage, stream: Duplex, head: Buffer): void;
  /** Called, perhaps repeatedly, once clients can connect. */
  start(): void;
  close(): Promise<void>;
}

const prefixes = new WeakMap<IncomingMessage, string>();

/** The mount prefix that was removed from the URL of `request`. Empty if the server is not mounted. */
export function getMountPrefix(request: IncomingMessage): string {
  return prefixes.get(request) ?? '';
}

export function mount(host: Host, requestedPrefix: string, mountedApp: MountedApp): void {
  const routePrefix = requestedPrefix.replace(/\/$/, '');
  const isFastify = 'server' in host;
  const server = isFastify ? host.server : host;
  const prefix = isFastify ? host.prefix.replace(/\/$/, '') + routePrefix : routePrefix;
  if (!/^(\/[\w~-][\w.~-]*)+$/.test(prefix)) {
    throw new GridplayError(
      'bad-settings',
      `"${requestedPrefix}" is not a prefix. Use a path such as "/games".`,
    );
  }
  if (typeof server.closeAllConnections !== 'function') {
    throw new GridplayError('bad-settings', 'Mount on an HTTP/1 server, such as what app.listen() returns.');
  }

  function isUnderPrefix({ url = '' }: IncomingMessage): boolean {
    return url.startsWith(prefix) && /^([/?]|$)/.test(url.slice(prefix.length));
  }

  /** Returns whether `request` is under the prefix, and if so removes the prefix from its URL. */
  function claimRequest(request: IncomingMessage): boolean {
    if (!isUnderPrefix(request)) return false;
    request.url = request.url?.slice(prefix.length).replace(/^\/?/, '/');
    prefixes.set(request, prefix);
    // A host whose connections are injected never emits "listening".
    mountedApp.start();
    return true;
  }

  // Registered as Fastify routes, so that the host's hooks run first and its own routes take precedence.
  for (const path of isFastify ? [routePrefix, `${routePrefix}/*`] : []) {
    (host as FastifyInstance).all(path, {
      async onRequest({ raw }, reply) {
        if (claimRequest(raw)) mountedApp.request(raw, reply.hijack().raw);
      },
      handler: (_request, reply) => reply.callNotFound(),
    });
  }

  // Intercepts `emit`, because the host's listeners would otherwise respond to these requests or destroy their
  // sockets.
  const emit = server.emit.bind(server) as (event: string, ...args: unknown[]) => boolean;
  server.emit = (event: string, ...args: unknown[]): boolean => {
    if (event === 'upgrade' && claimRequest(args[0] as IncomingMessage)) {
      mountedApp.upgrade(...(args as Parameters<MountedApp['upgrade']>));
    } else if (event === 'request' && !isFastify && claimRequest(args[0] as IncomingMessage)) {
      mountedApp.request(...(args as Parameters<MountedApp['request']>));
    } else return emit(event, ...args);
    return true;
  };
  listenForUpgrades(server as UpgradableServer, isUnderPrefix);

  if (server.listening) mountedApp.start();
  else server.once('listening', mountedApp.start);

  // The host's "close" event would otherwise wait indefinitely for Gridplay's sockets.
  const close = server.close.bind(server);
  server.close = (callback) => {
    const closing = mountedApp.close();
    return close((error) => void closing.then(() => callback?.(error), callback));
  };
}

/** A server without an "upgrade" listener treats an upgrade as a plain request. Mounting must preserve that. */
function listenForUpgrades(
  server: UpgradableServer,
  isUnderPrefix: (request: IncomingMessage) => boolean,
): void {
  const isFirstMount = !server.listeners('upgrade').includes(enableUpgradeEvents);
  if (isFirstMount) server.on('upgrade', enableUpgradeEvents);
  const shouldHostUpgrade = server.shouldUpgradeCallback.bind(server);
  server.shouldUpgradeCallback = (request) =>
    isUnderPrefix(request) ||
    ((!isFirstMount || server.listenerCount('upgrade') > 1) && shouldHostUpgrade(request));
}

/** Node destroys an upgraded socket unless the server has an "upgrade" listener. */
function enableUpgradeEvents(): void {}
