import type { PlayerInfo } from '../../protocol/frames.ts';
import { createTableUnavailableError } from '../errors.ts';
import { createRandomId } from '../ids.ts';
import type { Membership } from '../ports/membership.ts';
import type { Peer } from '../request-context.ts';
import {
  DROPPED_FRAME,
  type LinkDependencies,
  type MessageBatch,
  NodeLink,
  type RelayedFrame,
  type RelayedRequest,
  type TableRequest,
} from './node-link.ts';

/** One connection's route to the tables of one other node. */
export interface Tunnel {
  send(request: TableRequest, player: PlayerInfo): void;
  close(): void;
}

export interface TunnelEndpoint {
  readonly peer: Peer;
  /** Called when frames may have been lost. */
  interrupt(): void;
}

interface Dependencies extends LinkDependencies {
  readonly membership: Membership;
}

interface Route {
  readonly link: NodeLink<RelayedRequest>;
  readonly endpoints: Map<number, TunnelEndpoint>;
}

/** Relays this node's connections to the tables that other nodes own. */
export class RelayClient {
  readonly #dependencies: Dependencies;
  readonly #routesByNode = new Map<string, Route>();
  #lastTunnelId = 0;

  constructor(dependencies: Dependencies) {
    this.#dependencies = dependencies;
  }

  openTunnel(node: string, endpoint: TunnelEndpoint): Tunnel {
    const { pubSub, membership } = this.#dependencies;
    if (!pubSub.isConnected) throw createTableUnavailableError();
    const { link, endpoints } = this.#routesByNode.getOrInsertComputed(node, () => ({
      link: new NodeLink(this.#dependencies, node, {
        type: 'to-owner',
        from: membership.node,
        link: createRandomId(8),
      }),
      endpoints: new Map(),
    }));
    const id = ++this.#lastTunnelId;
    endpoints.set(id, endpoint);
    return {
      // `play` follows a `join` or `watch`, which gave the owner the player.
      send: (request, player) => link.push(request.type === 'play' ? [id, request] : [id, request, player]),
      close: () => endpoints.delete(id) && link.push([id]),
    };
  }

  receive(batch: MessageBatch<RelayedFrame>): void {
    const route = this.#routesByNode.values().find(({ link }) => link.id === batch.link);
    if (!route) return;
    if (!route.link.accept(batch)) {
      this.closeLinks((link) => link === route.link);
      return;
    }
    for (const [text, isLowPriority, ...tunnelIds] of batch.items) {
      for (const id of tunnelIds) {
        const endpoint = route.endpoints.get(id);
        if (text === DROPPED_FRAME) endpoint?.interrupt();
        else endpoint?.peer.send(text, isLowPriority);
      }
    }
  }

  closeLinks(shouldClose: (link: NodeLink<unknown>) => boolean): void {
    for (const [node, { link, endpoints }] of [...this.#routesByNode]) {
      if (!shouldClose(link)) continue;
      this.#routesByNode.delete(node);
      link.close();
      for (const endpoint of [...endpoints.values()]) endpoint.interrupt();
    }
  }
}
