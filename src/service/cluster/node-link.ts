import type { PlayerInfo } from '../../protocol/frames.ts';
import type { Request } from '../../protocol/requests.ts';
import type { PubSub } from '../ports/coordination.ts';
import { getNodeAddress } from '../ports/membership.ts';
import type { Scheduler } from '../scheduler.ts';

/** A request that runs on the node that owns its table. */
export type TableRequest = Exclude<Extract<Request, { table: string }>, { type: 'record' }>;

/** From the node that holds a connection to a table's owner. With no request, it closes the tunnel. */
export type RelayedRequest = readonly [tunnel: number, request?: TableRequest, player?: PlayerInfo];

/** From a table's owner: one frame, and every tunnel that is to receive it. */
export type RelayedFrame = [text: string, isLowPriority: boolean, ...tunnels: number[]];

/** The text of a `RelayedFrame` that was dropped. Its connections must reconnect. */
export const DROPPED_FRAME = '';

/** One message between two nodes: the items of one turn of the sender's event loop. */
export interface MessageBatch<Item = unknown> {
  readonly type: 'to-owner' | 'to-gateway';
  readonly from: string;
  readonly link: string;
  /** Counts from 0. A gap means that a message was lost, and -1 that the sender has closed the link. */
  readonly seq: number;
  readonly items: readonly Item[];
  /** The total time for which the sender's event loop has been stalled. */
  readonly stalledMs?: number;
}

export interface LinkDependencies {
  readonly pubSub: PubSub;
  readonly scheduler: Pick<Scheduler, 'now' | 'getStalledMs'>;
}

type LinkHeader = Pick<MessageBatch, 'type' | 'from' | 'link'>;

const MAX_MISSED_HEARTBEATS = 5;

/**
 * An ordered stream to another node, which detects lost messages and missed heartbeats. It does not retransmit:
 * when it closes, the clients that used it are disconnected, and they reconnect as after any lost connection.
 */
export class NodeLink<Item> {
  readonly node: string;
  readonly #dependencies: LinkDependencies;
  readonly #header: LinkHeader;
  #items: Item[] = [];
  #sentCount = 0;
  #receivedCount = 0;
  #missedHeartbeats = 0;
  #isClosed = false;

  constructor(dependencies: LinkDependencies, node: string, header: LinkHeader) {
    this.node = node;
    this.#dependencies = dependencies;
    this.#header = header;
  }

  get id(): string {
    return this.#header.link;
  }

  /** The last item that is not yet sent. The caller may still change it. */
  get lastItem(): Item | undefined {
    return this.#items.at(-1);
  }

  push(item: Item): void {
    if (this.#items.push(item) === 1) setImmediate(() => this.#flush());
  }

  /** Returns whether `batch` is the next in sequence. */
  accept({ seq }: MessageBatch): boolean {
    this.#missedHeartbeats = 0;
    return seq === this.#receivedCount++;
  }

  /** Sends a heartbeat, and returns whether the other end is still responding. */
  sendHeartbeat(): boolean {
    this.#send(this.#sentCount++);
    return ++this.#missedHeartbeats <= MAX_MISSED_HEARTBEATS;
  }

  close(): void {
    this.#flush();
    this.#send(-1);
    this.#isClosed = true;
  }

  #flush(): void {
    if (this.#items.length > 0) this.#send(this.#sentCount++);
  }

  #send(seq: number): void {
    const { pubSub, scheduler } = this.#dependencies;
    const batch: MessageBatch = {
      ...this.#header,
      seq,
      items: this.#items,
      stalledMs: scheduler.getStalledMs(),
    };
    if (!this.#isClosed) pubSub.publish(getNodeAddress(this.node), JSON.stringify(batch));
    this.#items = [];
  }
}
