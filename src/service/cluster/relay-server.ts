import type { Monitoring } from '../monitoring.ts';
import type { Membership } from '../ports/membership.ts';
import { TokenBucket } from '../ports/rate-limiter.ts';
import type { Time } from '../ports/time-source.ts';
import { type Peer, RequestContext } from '../request-context.ts';
import { routeTableRequest } from '../session/request-handlers.ts';
import { type RouterDependencies, TableRouter } from '../session/table-router.ts';
import {
  DROPPED_FRAME,
  type LinkDependencies,
  type MessageBatch,
  NodeLink,
  type RelayedFrame,
  type RelayedRequest,
} from './node-link.ts';

interface Dependencies extends LinkDependencies, RouterDependencies, Monitoring {
  readonly membership: Membership;
  readonly time: Time;
}

/** The link from one other node, and a router for each of its tunnels. */
interface InboundLink {
  readonly link: NodeLink<RelayedFrame>;
  readonly routers: Map<number, TableRouter>;
  /** The service time at which the last batch arrived, and the `stalledMs` that it reported. */
  readAt: number;
  stalledMs: number;
}

/** A tunnel may burst to this multiple of `unsentBytes`. */
const TUNNEL_BURST_FACTOR = 4;

/** Serves this node's tables to connections that other nodes hold. */
export class RelayServer {
  readonly #dependencies: Dependencies;
  readonly #linksById = new Map<string, InboundLink>();

  constructor(dependencies: Dependencies) {
    this.#dependencies = dependencies;
  }

  receive(batch: MessageBatch<RelayedRequest>): void {
    const { scheduler, membership } = this.#dependencies;
    const { from, link: id, seq, stalledMs = 0 } = batch;
    if (seq < 0 && !this.#linksById.has(id)) return;
    const inbound = this.#linksById.getOrInsertComputed(id, () => ({
      link: new NodeLink(this.#dependencies, from, { type: 'to-gateway', from: membership.node, link: id }),
      routers: new Map(),
      readAt: scheduler.now(),
      stalledMs,
    }));
    if (!inbound.link.accept(batch)) {
      this.closeLinks((link) => link === inbound.link);
      return;
    }
    if (stalledMs > inbound.stalledMs) creditStall(inbound, stalledMs - inbound.stalledMs);
    inbound.stalledMs = stalledMs;
    inbound.readAt = scheduler.now();
    for (const item of batch.items) this.#handleRequest(inbound, item);
  }

  closeLinks(shouldClose: (link: NodeLink<unknown>) => boolean): void {
    for (const [id, { link, routers }] of [...this.#linksById]) {
      if (!shouldClose(link)) continue;
      this.#linksById.delete(id);
      link.close();
      for (const router of routers.values()) router.close({ isServerFault: true });
    }
  }

  #handleRequest(inbound: InboundLink, [tunnelId, request, player]: RelayedRequest): void {
    const { routers } = inbound;
    const existing = routers.get(tunnelId);
    if (!request) {
      existing?.close();
      routers.delete(tunnelId);
      return;
    }
    const peer = existing?.peer ?? this.#createPeer(inbound, tunnelId);
    const router = existing ?? (player && new TableRouter(this.#dependencies, peer, player));
    const context = new RequestContext(this.#dependencies, peer, request.id);
    if (!router) {
      context.refuse({ code: 'not-following', message: 'Join this table before playing at it.' });
      return;
    }
    routers.set(tunnelId, router);
    router.player = player ?? router.player;
    Promise.try(() => routeTableRequest(router, request, context)).catch((error) => context.fail(error));
  }

  /** A broadcast frame crosses the link once, with the list of its tunnels. */
  #createPeer(inbound: InboundLink, tunnelId: number): Peer {
    const { time, limits } = this.#dependencies;
    const { link } = inbound;
    // Redis disconnects a subscriber that falls behind, so one connection must not fill the link.
    const byteBucket = new TokenBucket(time, TUNNEL_BURST_FACTOR * limits.unsentBytes, limits.unsentBytes);
    return {
      getReadTime: () => inbound.readAt,
      send(frame, isLowPriority = false) {
        const text = byteBucket.take(frame.length) ? frame : DROPPED_FRAME;
        const last = link.lastItem;
        if (last?.[0] === text && last[1] === isLowPriority) last.push(tunnelId);
        else link.push([text, isLowPriority, tunnelId]);
      },
    };
  }
}

/** Gives `ms` back at each table where the clock of a player on the stalled node is running. */
function creditStall({ routers }: InboundLink, ms: number): void {
  const tables = routers
    .values()
    .flatMap(({ tables, player }) => tables.values().filter((table) => table.isClockRunning(player.id)));
  for (const table of new Set(tables)) table.postponeDeadlines(ms);
}
