import { isExternalPlayer } from '../accounts/external-auth.ts';
import type { PresenceRegistry } from '../accounts/presence.ts';
import type { GroupCommitter } from '../group-committer.ts';
import type { Logger } from '../monitoring.ts';
import type { PubSub } from '../ports/coordination.ts';
import type { Membership } from '../ports/membership.ts';
import type { PlayerStore } from '../ports/store.ts';
import { runPeriodically, type Time } from '../ports/time-source.ts';
import type { Scheduler } from '../scheduler.ts';
import type { TableRegistry } from '../table/table-registry.ts';
import type { NodeDirectory } from './node-directory.ts';
import type { MessageBatch, NodeLink, RelayedFrame, RelayedRequest } from './node-link.ts';
import type { NoticeBus, NoticeMessage } from './notice-bus.ts';
import type { RelayClient } from './relay-client.ts';
import type { RelayServer } from './relay-server.ts';

interface Dependencies {
  readonly membership: Membership;
  readonly pubSub: PubSub;
  readonly notices: NoticeBus;
  readonly nodeDirectory: NodeDirectory;
  readonly relayClient: RelayClient;
  readonly relayServer: RelayServer;
  readonly tables: TableRegistry;
  readonly presence: PresenceRegistry;
  readonly committer: GroupCommitter;
  readonly scheduler: Scheduler;
  readonly store: Pick<PlayerStore, 'findPlayerByToken'>;
  readonly time: Time;
  readonly logger: Logger;
}

const HEARTBEAT_MS = 1000;
const HEARTBEATS_PER_SESSION_REPORT = 5;
const HEARTBEATS_PER_TOKEN_CHECK = 600;

/** This process as a member of a cluster: heartbeats, inbound messages, and failover. A single server is a cluster of one. */
export class ClusterNode {
  readonly #dependencies: Dependencies;
  readonly #stopHeartbeats: (() => void) | undefined;
  #heartbeatCount = 0;
  #nextTokenCheck = HEARTBEATS_PER_TOKEN_CHECK;
  #isLeaving = false;

  constructor(dependencies: Dependencies) {
    const { pubSub, membership, notices, time, logger } = dependencies;
    this.#dependencies = dependencies;
    pubSub.subscribe({
      onMessage: (text) => this.#handleMessage(text),
      onStatusChange: (cause) => this.#handlePubSubStatus(cause),
    });
    membership.listen({
      isServing: () => this.isServing,
      onServiceTime: (serviceTime) => this.#alignTime(serviceTime),
      onNodesRemoved: (nodes) => this.#handleFailover(nodes),
      onExpelled: () => this.#handleExpulsion(),
    });
    notices.on('node-left', () => membership.refresh());
    if (membership.slotCount === 1) return;
    const logError = (err: unknown): void => logger.error({ err }, 'A heartbeat failed.');
    this.#stopHeartbeats = runPeriodically(time, HEARTBEAT_MS, () => this.#sendHeartbeat(), logError);
  }

  /** Whether clients can connect, moves can be committed, and the other nodes can be reached. */
  get isServing(): boolean {
    const { scheduler, committer, pubSub } = this.#dependencies;
    return !scheduler.isStarting && committer.isHealthy && pubSub.isConnected;
  }

  /** On every node. A player who is connected to two counts twice. */
  getOnlinePlayerCount(): number {
    const { nodeDirectory, presence } = this.#dependencies;
    return nodeDirectory.otherNodes.reduce((sum, { online }) => sum + online, presence.size);
  }

  stopAcceptingRequests(): void {
    this.#isLeaving = true;
    this.#stopHeartbeats?.();
  }

  /** Call it after the last commit. Other nodes can then adopt this node's tables without waiting for its lease. */
  async leave(): Promise<void> {
    const { membership, relayServer, notices } = this.#dependencies;
    await membership.leave();
    relayServer.closeLinks(() => true);
    notices.publish({ type: 'node-left' });
  }

  /** Clients that were relayed to `nodes` reconnect, and the first request for each table adopts it. */
  #handleFailover(nodes: readonly string[]): void {
    const { tables, logger } = this.#dependencies;
    logger.info({ nodes }, 'Nodes have left the cluster. Their tables fail over to the others.');
    this.#closeLinks(({ node }) => nodes.includes(node));
    tables
      .loadDueTables({ rescan: true })
      .catch((err) => logger.warn({ err }, 'The scan for orphaned tables failed.'));
  }

  /** Other nodes may have advanced this node's tables, so its copies must be neither used nor sent. */
  async #handleExpulsion(): Promise<void> {
    const { tables, presence, committer, logger } = this.#dependencies;
    logger.error({}, "This node's lease was revoked. It drops its tables and joins again.");
    tables.evictAll();
    for (const session of presence.listAll()) session.interrupt();
    this.#closeLinks(() => true);
    await committer.waitForCommit().catch(() => undefined);
  }

  /** If this node's time has stopped while the cluster's ran, its players are not charged for the difference. */
  #alignTime(serviceTime: number): void {
    const { scheduler, tables } = this.#dependencies;
    const jumpMs = scheduler.align(serviceTime);
    if (jumpMs > 0) tables.postponeDeadlines(jumpMs);
  }

  #handleMessage(text: string): void {
    const { notices, relayClient, relayServer, logger } = this.#dependencies;
    try {
      const message: MessageBatch | NoticeMessage = JSON.parse(text);
      if (message.type === 'notice') notices.receive(message);
      else if (message.type === 'to-gateway') relayClient.receive(message as MessageBatch<RelayedFrame>);
      else if (!this.#isLeaving) relayServer.receive(message as MessageBatch<RelayedRequest>);
    } catch (err) {
      logger.error({ err }, 'A message from another node failed.');
    }
  }

  #handlePubSubStatus(err?: Error): void {
    const { pubSub, scheduler, notices, logger } = this.#dependencies;
    if (!pubSub.isConnected) {
      logger.error(
        { err },
        'The other nodes cannot be reached. Clocks and ticks are stopped until they can.',
      );
      scheduler.hold('pub-sub');
      this.#closeLinks(() => true);
      return;
    }
    logger.info({}, 'The other nodes can be reached again.');
    scheduler.release('pub-sub');
    notices.flush();
    this.#nextTokenCheck = 0;
  }

  async #sendHeartbeat(): Promise<void> {
    const { membership, nodeDirectory, presence, tables } = this.#dependencies;
    const { node, nodes } = membership;
    this.#closeLinks((link) => !link.sendHeartbeat());
    nodeDirectory.publishReport(node, { online: presence.size, tables: tables.listPublicTables() });
    if (this.#heartbeatCount++ % HEARTBEATS_PER_SESSION_REPORT === 0) {
      nodeDirectory.publishSessions(
        node,
        presence.listAll().map(({ player, telemetry }) => ({ player: player.id, ...telemetry })),
      );
    }
    await nodeDirectory.refresh(nodes.filter((other) => other !== node));
    if (this.#heartbeatCount < this.#nextTokenCheck) return;
    this.#nextTokenCheck = this.#heartbeatCount + HEARTBEATS_PER_TOKEN_CHECK;
    this.#closeRevokedSessions().catch(() => {
      this.#nextTokenCheck = 0;
    });
  }

  /** A `signed-out` notice can be lost like any other message. */
  async #closeRevokedSessions(): Promise<void> {
    const { store, presence } = this.#dependencies;
    for (const session of presence.listAll()) {
      if (!isExternalPlayer(session) && !(await store.findPlayerByToken(session.tokenHash)))
        session.signOut();
    }
  }

  #closeLinks(shouldClose: (link: NodeLink<unknown>) => boolean): void {
    this.#dependencies.relayClient.closeLinks(shouldClose);
    this.#dependencies.relayServer.closeLinks(shouldClose);
  }
}
