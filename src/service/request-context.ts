import { GridplayError, type Refusal } from '../core/index.ts';
import type { Monitoring } from './monitoring.ts';

/** The client end of a connection, on this node or relayed from another. */
export interface Peer {
  /** Frames arrive in order. A low-priority frame may be delayed behind other connections' frames. */
  send(text: string, isLowPriority?: boolean): void;
  /** For a relayed connection: the service time up to which its requests are known to have arrived. */
  getReadTime?(): number;
}

/** Sends the response to one request. */
export class RequestContext {
  readonly peer: Peer;
  readonly id: number | undefined;
  readonly #monitoring: Monitoring;

  constructor(monitoring: Monitoring, peer: Peer, id: number | undefined) {
    this.#monitoring = monitoring;
    this.peer = peer;
    this.id = id;
  }

  encodeReply(result?: unknown): string {
    return JSON.stringify({ type: 'reply', id: this.id, result });
  }

  reply(result?: unknown): void {
    this.peer.send(this.encodeReply(result));
  }

  refuse({ code, message }: Refusal): void {
    this.#monitoring.counters.refusals++;
    this.peer.send(JSON.stringify({ type: 'error', id: this.id, code, message }));
  }

  /** A `GridplayError` is sent to the client. Any other error is logged, and its text is not sent. */
  fail(error: unknown): void {
    if (error instanceof GridplayError) {
      this.refuse(error);
    } else {
      this.#monitoring.logger.error({ err: error }, 'A request failed.');
      this.refuse({ code: 'internal-error', message: 'The server failed to handle this request.' });
    }
  }
}
