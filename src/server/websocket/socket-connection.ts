import type { Duplex } from 'node:stream';
import * as ws from 'ws';
import { abbreviate } from '../../protocol/compact-frames.ts';
import type { Connection } from '../../service/session/client-session.ts';
import { type Flushable, WriteQueue } from './write-queue.ts';

/** `ws` exports its framing, but its types leave that out. */
const { Sender } = ws as unknown as { Sender: { frame(data: Buffer, options: object): Buffer[] } };
const TEXT_FRAME_OPTIONS = { fin: true, opcode: 1, mask: false, readOnly: false, rsv1: false };

/** A connection writes at once when this much is buffered, rather than at its turn in the queue. */
const MAX_BUFFERED_BYTES = 64 * 1024;
/** About four times the duration of a write, so that spectators take at most a fifth of the thread. */
const LOW_PRIORITY_DELAY_MS_PER_WRITE = 0.04;

/** The write queues and frame caches that the connections of one server share. */
export class SocketOutput {
  readonly normalQueue = new WriteQueue(0);
  readonly lowPriorityQueue = new WriteQueue(LOW_PRIORITY_DELAY_MS_PER_WRITE);
  readonly encodePlain = createFrameEncoder((text) => text);
  readonly encodeAbbreviated = createFrameEncoder(abbreviate);
  readonly maxUnsentBytes: number;

  constructor(maxUnsentBytes: number) {
    this.maxUnsentBytes = maxUnsentBytes;
  }
}

/** The sending side of one WebSocket. The frames that it gets before its turn in a write queue go in one write. */
export class SocketConnection implements Connection, Flushable {
  readonly #socket: ws.WebSocket;
  readonly #stream: Duplex;
  readonly #output: SocketOutput;
  #encode: (text: string) => Buffer;
  #frames: Buffer[] | undefined;
  #bufferedBytes = 0;
  #queue: WriteQueue | undefined;

  constructor(socket: ws.WebSocket, stream: Duplex, output: SocketOutput) {
    this.#socket = socket;
    this.#stream = stream;
    this.#output = output;
    this.#encode = output.encodePlain;
  }

  enableAbbreviation(): void {
    this.#encode = this.#output.encodeAbbreviated;
  }

  send(text: string, isLowPriority = false): void {
    const { normalQueue, lowPriorityQueue } = this.#output;
    const frame = this.#encode(text);
    if (this.#frames) this.#frames.push(frame);
    else this.#frames = [frame];
    if (!this.#queue || (this.#queue === lowPriorityQueue && !isLowPriority)) {
      this.#queue = isLowPriority ? lowPriorityQueue : normalQueue;
      this.#queue.add(this);
    }
    this.#bufferedBytes += frame.length;
    if (this.#bufferedBytes > MAX_BUFFERED_BYTES) this.flush();
  }

  close(code: number, reason: string): void {
    this.flush();
    this.#socket.close(code, reason);
  }

  flush(): void {
    const frames = this.#frames;
    this.#frames = this.#queue = undefined;
    this.#bufferedBytes = 0;
    if (!frames || this.#socket.readyState !== ws.WebSocket.OPEN) return;
    // Backpressure: a slow reader is disconnected, and resynchronizes when it reconnects.
    if (this.#stream.writableLength > this.#output.maxUnsentBytes) this.#socket.terminate();
    // Without compression `ws` has no queue of its own, so whole frames can be written to the stream directly.
    else this.#stream.write(frames.length === 1 ? frames[0] : Buffer.concat(frames));
  }
}

/** It caches the last frame, so that a broadcast is encoded once. */
function createFrameEncoder(transform: (text: string) => string): (text: string) => Buffer {
  let lastText: string | undefined;
  let lastFrame: Buffer;
  return (text) => {
    if (text !== lastText) {
      lastText = text;
      lastFrame = Buffer.concat(Sender.frame(Buffer.from(transform(text)), TEXT_FRAME_OPTIONS));
    }
    return lastFrame;
  };
}
