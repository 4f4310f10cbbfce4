import type { TableInfo } from '../../protocol/frames.ts';
import type { Telemetry } from '../accounts/presence.ts';
import type { Cache } from '../ports/coordination.ts';

/** What a node publishes about itself at each heartbeat. It is rewritten whole, so losing it is harmless. */
export interface NodeReport {
  /** The number of connected players. */
  readonly online: number;
  readonly tables: readonly TableInfo[];
}

export interface SessionReport extends Telemetry {
  readonly player: string;
}

const TTL_MS = 15_000;

/** The reports of the cluster's nodes, in the shared cache. */
export class NodeDirectory {
  readonly #cache: Cache;
  #otherNodes: readonly NodeReport[] = [];

  constructor(cache: Cache) {
    this.#cache = cache;
  }

  /** As of the last `refresh`. */
  get otherNodes(): readonly NodeReport[] {
    return this.#otherNodes;
  }

  publishReport(node: string, report: NodeReport): void {
    this.#cache.set(`report:${node}`, JSON.stringify(report), TTL_MS);
  }

  publishSessions(node: string, sessions: readonly SessionReport[]): void {
    this.#cache.set(`sessions:${node}`, JSON.stringify(sessions), TTL_MS);
  }

  async refresh(otherNodes: readonly string[]): Promise<void> {
    const texts = await Promise.all(otherNodes.map((node) => this.#cache.get(`report:${node}`)));
    this.#otherNodes = texts.filter((text) => text !== undefined).map((text) => JSON.parse(text));
  }

  async getSessions(node: string): Promise<SessionReport[]> {
    return JSON.parse((await this.#cache.get(`sessions:${node}`)) ?? '[]');
  }
}
