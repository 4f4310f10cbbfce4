import { GridplayError } from '../core/errors.ts';
import { parseServerFrame } from '../protocol/compact-frames.ts';
import {
  type CallFrame,
  type ErrorFrame,
  PROTOCOL_VERSION,
  type ReplyFrame,
  type ResultOf,
  type ServerFrame,
  SIGNED_OUT_CLOSE_CODE,
  type Welcome,
} from '../protocol/frames.ts';
import type { Params, RequestType } from '../protocol/requests.ts';
import { diagnoseHandshake, HANDSHAKE_FAILED, HeartbeatSocket } from './heartbeat-socket.ts';

export type ConnectionStatus = 'connecting' | 'online' | 'reconnecting' | 'closed';
export type Identity = Omit<Params<'hello'>, 'protocol' | 'abbreviate'>;
export type PushedFrame = Exclude<ServerFrame, CallFrame | ReplyFrame | ErrorFrame>;

export interface ConnectionEvents {
  /** Requests made in this callback are sent before those that were queued while offline. */
  onWelcome(welcome: Welcome): void;
  onFrame(frame: PushedFrame | CallFrame): void;
  onStatusChange(): void;
}

/** Callbacks rather than a promise, so that a result is handled before the next frame is read. */
export interface ReplyHandler<Result> {
  resolve(result: Result): void;
  reject(error: GridplayError): void;
}

interface PendingRequest extends ReplyHandler<never> {
  readonly text: string;
  /** Whether the server deduplicates a resend. */
  readonly isIdempotent: boolean;
  isSent: boolean;
  /** An earlier attempt got no reply, and may have taken effect. */
  isInDoubt?: boolean;
}

const MIN_RECONNECT_DELAY_MS = 100;
const MAX_RECONNECT_DELAY_MS = 1500;
const FATAL_ERROR_CODES = ['bad-token', 'banned', 'wrong-protocol', 'sign-in-needed'];
const FAILOVER_ERROR_CODES = ['table-unavailable', 'not-following'];
/** These errors do not show whether an earlier attempt of the same request took effect. */
export const TRANSIENT_ERROR_CODES = [...FAILOVER_ERROR_CODES, 'storage-unavailable', 'rate-limited'];
export const RETRY_DELAY_MS = 400;
const MESSAGE_TOO_BIG = 1009;

/** Request-reply messaging over a WebSocket, with automatic reconnection and retries. */
export class Connection {
  status: ConnectionStatus = 'connecting';
  /** The reason for the final close, or else for the last disconnection. */
  error: GridplayError | undefined;
  /** An exponential moving average. */
  roundTripMs = 0;
  readonly #addresses: readonly string[];
  readonly #events: ConnectionEvents;
  readonly #pendingRequests = new Map<number, PendingRequest>();
  /** The failure reason of each address, in order, before the first successful connection. */
  readonly #initialFailures: string[] = [];
  #identity: Identity;
  #socket: HeartbeatSocket | undefined;
  #reconnectTimer: ReturnType<typeof setTimeout> | undefined;
  #failureCount = 0;
  #attemptCount = 0;
  #lastId = 0;

  constructor(addresses: readonly string[], identity: Identity, events: ConnectionEvents) {
    this.#addresses = addresses;
    this.#identity = identity;
    this.#events = events;
    this.#open();
  }

  /** Sends a request now, or once online. Returns its id. */
  send<Type extends RequestType>(
    type: Type,
    params: Params<Type>,
    isIdempotent: boolean,
    handler: ReplyHandler<ResultOf<Type>>,
  ): number {
    const id = ++this.#lastId;
    if (this.status === 'closed') {
      handler.reject(this.error as GridplayError);
      return id;
    }
    const request = {
      ...handler,
      text: JSON.stringify({ id, type, ...params }),
      isIdempotent,
      isSent: false,
    };
    this.#pendingRequests.set(id, request);
    if (this.status === 'online' || type === 'hello') this.#transmit(request);
    return id;
  }

  request<Type extends RequestType>(
    type: Type,
    params: Params<Type>,
    isIdempotent = true,
  ): Promise<ResultOf<Type>> {
    return new Promise((resolve, reject) => this.send(type, params, isIdempotent, { resolve, reject }));
  }

  /** Resolves a pending request as if the server had replied. */
  resolve(id: number, result?: unknown): void {
    this.#removeRequest(id)?.resolve(result as never);
  }

  /** Rejects a pending request locally. The server may still process it. */
  cancel(id: number, error: GridplayError): void {
    this.#removeRequest(id)?.reject(error);
  }

  /** Resends a pending request. */
  resend(id: number): void {
    const request = this.#pendingRequests.get(id);
    if (!request?.isSent) return;
    request.isInDoubt = true;
    this.#transmit(request);
  }

  /** Measures the round trip. */
  ping(): void {
    if (this.status !== 'online') return;
    const sentAt = performance.now();
    this.send('ping', { roundTripMs: Math.ceil(this.roundTripMs) || undefined }, false, {
      resolve: () => {
        const sample = performance.now() - sentAt;
        this.roundTripMs = this.roundTripMs === 0 ? sample : 0.7 * this.roundTripMs + 0.3 * sample;
      },
      reject: () => undefined,
    });
  }

  /** Reconnects as the player that `token` identifies. */
  reconnectAs(token: string): void {
    this.#identity = { token };
    this.#socket?.close();
    this.#rejectRequests(new GridplayError('signed-out', 'Another player has signed in.'), () => true);
    this.#setStatus('reconnecting');
    this.#open();
  }

  close(error = new GridplayError('closed', 'The connection was closed.')): void {
    if (this.status === 'closed') return;
    clearTimeout(this.#reconnectTimer);
    this.#socket?.close();
    this.error = error;
    this.#setStatus('closed');
    this.#rejectRequests(error, () => true);
  }

  #open(): void {
    const socket = new HeartbeatSocket(this.#addresses[this.#attemptCount++ % this.#addresses.length], {
      onOpen: () => this.#sendHello(socket),
      onMessage: (text) => this.#receive(socket, text),
      sendPing: () => this.ping(),
      onDisconnect: (code, reason) => this.#handleDisconnect(code, reason),
    });
    this.#socket = socket;
  }

  #sendHello(socket: HeartbeatSocket): void {
    this.send('hello', { protocol: PROTOCOL_VERSION, abbreviate: true, ...this.#identity }, false, {
      resolve: (welcome) => {
        this.#identity = { token: welcome.token };
        this.#failureCount = 0;
        this.error = undefined;
        this.status = 'online';
        this.#events.onWelcome(welcome);
        for (const request of this.#pendingRequests.values()) if (!request.isSent) this.#transmit(request);
        this.#events.onStatusChange();
      },
      reject: (error) => {
        if (this.#socket !== socket) return;
        if (this.status === 'connecting' || FATAL_ERROR_CODES.includes(error.code)) return this.close(error);
        socket.close();
        this.#handleDisconnect(undefined, error.message);
      },
    });
  }

  #receive(socket: HeartbeatSocket, text: string): void {
    let frame: ServerFrame;
    try {
      frame = parseServerFrame(text) as ServerFrame;
    } catch {
      socket.close();
      this.#handleDisconnect(undefined, 'it is not a Gridplay server');
      return;
    }
    if (!('type' in frame) || (frame.type !== 'reply' && frame.type !== 'error')) this.#events.onFrame(frame);
    else if (frame.type === 'reply') this.resolve(frame.id, frame.result);
    else this.#handleError(socket, frame);
  }

  #handleError(socket: HeartbeatSocket, { id, code, message }: ErrorFrame): void {
    const request = this.#pendingRequests.get(id as number);
    const isTransient = (request?.isInDoubt ? TRANSIENT_ERROR_CODES : FAILOVER_ERROR_CODES).includes(code);
    if (request?.isIdempotent && isTransient) {
      setTimeout(
        () => this.#socket === socket && this.#pendingRequests.has(id as number) && this.#transmit(request),
        RETRY_DELAY_MS,
      );
    } else {
      this.#removeRequest(id)?.reject(new GridplayError(code, message));
    }
  }

  #handleDisconnect(code: number | undefined, reason: string): void {
    this.#socket = undefined;
    this.#failureCount++;
    if (code === SIGNED_OUT_CLOSE_CODE) {
      this.close(new GridplayError('signed-out', 'You have been signed out.'));
      return;
    }
    const isInitialConnection = this.status === 'connecting';
    this.error = new GridplayError('unreachable', `Cannot reach ${this.#addresses.join(' or ')}: ${reason}`);
    if (isInitialConnection && this.#initialFailures.push(reason) >= this.#addresses.length) {
      void this.#closeUnreachable();
      return;
    }
    const delayMs = Math.min(MAX_RECONNECT_DELAY_MS, MIN_RECONNECT_DELAY_MS * 2 ** (this.#failureCount - 1));
    // Exponential backoff with jitter, so that clients do not all reconnect at once after a server restart.
    this.#reconnectTimer = setTimeout(
      () => this.#open(),
      isInitialConnection ? 0 : delayMs * (0.5 + Math.random() / 2),
    );
    if (!isInitialConnection) this.#setStatus('reconnecting');
    if (code === MESSAGE_TOO_BIG) {
      const [largest] = [...this.#pendingRequests.values()].sort((a, b) => b.text.length - a.text.length);
      const error = new GridplayError('too-large', 'The request is larger than the server accepts.');
      this.#rejectRequests(error, (request) => request === largest);
    }
    const error = new GridplayError('interrupted', 'The connection was lost before the server answered.');
    this.#rejectRequests(error, (request) => request.isSent && !request.isIdempotent);
    for (const request of this.#pendingRequests.values()) {
      request.isInDoubt ||= request.isSent;
      request.isSent = false;
    }
  }

  async #closeUnreachable(): Promise<void> {
    const causes = this.#addresses.map(async (address, index) => {
      const reason = this.#initialFailures[index];
      return `${address}: ${reason === HANDSHAKE_FAILED ? await diagnoseHandshake(address) : reason}`;
    });
    this.close(new GridplayError('unreachable', `Cannot reach ${(await Promise.all(causes)).join('; or ')}`));
  }

  #transmit(request: PendingRequest): void {
    request.isSent = true;
    this.#socket?.send(request.text);
  }

  #removeRequest(id: number | undefined): PendingRequest | undefined {
    const request = this.#pendingRequests.get(id as number);
    this.#pendingRequests.delete(id as number);
    return request;
  }

  #rejectRequests(error: GridplayError, predicate: (request: PendingRequest) => boolean): void {
    for (const [id, request] of [...this.#pendingRequests])
      if (predicate(request)) this.#removeRequest(id)?.reject(error);
  }

  #setStatus(status: ConnectionStatus): void {
    if (this.status === status) return;
    this.status = status;
    this.#events.onStatusChange();
  }
}
