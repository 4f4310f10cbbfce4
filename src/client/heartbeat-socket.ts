import { SOCKET_PATH } from '../protocol/frames.ts';

export interface SocketEvents {
  onOpen(): void;
  onMessage(text: string): void;
  /** Must send a request that the server will reply to. */
  sendPing(): void;
  /** Called once on disconnection, unless `close` was called first. */
  onDisconnect(code: number | undefined, reason: string): void;
}

interface NodeGlobals {
  readonly process?: { unref?(handle: unknown): void };
}

/** The `reason` for a socket that never opened. The WebSocket API hides the cause: see `diagnoseHandshake`. */
export const HANDSHAKE_FAILED = 'the WebSocket handshake failed';

const DIAGNOSIS_TIMEOUT_MS = 3000;
const HEARTBEAT_INTERVAL_MS = 5000;
/** The socket is considered dead after this many heartbeats with no frame. A suspended phone gets no close event. */
const MAX_MISSED_HEARTBEATS = 3;
/**
 * With this many frames between heartbeats the socket is known to be alive, and is pinged only to measure the
 * round trip.
 */
const BUSY_FRAME_COUNT = 10;
const PINGS_SKIPPED_WHEN_BUSY = 5;

/** A WebSocket with a heartbeat that detects a dead connection. */
export class HeartbeatSocket {
  readonly #socket: WebSocket;
  readonly #events: SocketEvents;
  readonly #heartbeatTimer: ReturnType<typeof setInterval>;
  #missedHeartbeatCount = 0;
  #frameCount = 0;
  #heartbeatCount = 0;

  constructor(address: string, events: SocketEvents) {
    this.#events = events;
    let errorReason = HANDSHAKE_FAILED;
    this.#socket = new WebSocket(buildSocketUrl(address).replace(/^http/, 'ws'));
    this.#socket.onopen = () => {
      errorReason = 'the connection failed';
      events.onOpen();
    };
    this.#socket.onmessage = ({ data }) => {
      this.#missedHeartbeatCount = 0;
      this.#frameCount++;
      events.onMessage(String(data));
    };
    this.#socket.onerror = () => this.#handleDisconnect(undefined, errorReason);
    this.#socket.onclose = ({ code, reason }) =>
      this.#handleDisconnect(code, reason || 'the connection closed');
    this.#heartbeatTimer = setInterval(() => this.#runHeartbeat(), HEARTBEAT_INTERVAL_MS);
  }

  send(text: string): void {
    this.#socket.send(text);
  }

  close(): void {
    clearInterval(this.#heartbeatTimer);
    const socket = this.#socket;
    socket.onopen = socket.onmessage = socket.onclose = socket.onerror = null;
    socket.close();
    // Node waits for the peer's close frame with no timeout, which would keep the process alive.
    (globalThis as NodeGlobals).process?.unref?.(socket);
  }

  #runHeartbeat(): void {
    const isDue =
      this.#heartbeatCount++ % (PINGS_SKIPPED_WHEN_BUSY + 1) === 0 || this.#frameCount < BUSY_FRAME_COUNT;
    this.#frameCount = 0;
    if (++this.#missedHeartbeatCount >= MAX_MISSED_HEARTBEATS)
      this.#handleDisconnect(undefined, 'the server does not answer');
    else if (isDue) this.#events.sendPing();
  }

  #handleDisconnect(code: number | undefined, reason: string): void {
    this.close();
    this.#events.onDisconnect(code, reason);
  }
}

/**
 * Returns the cause of a failed handshake with `address`, using a plain HTTP request to the socket's URL. Never
 * rejects.
 */
export async function diagnoseHandshake(address: string): Promise<string> {
  try {
    const response = await fetch(buildSocketUrl(address), {
      // A browser omits `Origin` from a same-origin GET, and the server's response depends on that header.
      method: 'POST',
      redirect: 'error',
      signal: AbortSignal.timeout(DIAGNOSIS_TIMEOUT_MS),
    });
    const body = await response.json().catch(() => undefined);
    return `HTTP ${response.status} ${body?.message ?? response.statusText}`;
  } catch (error) {
    // Only Node gives a `cause`. Its message is empty when each of a host's addresses was refused.
    const { cause } = error as { cause?: Error & { code?: string } };
    return cause?.message.trim() || cause?.code || HANDSHAKE_FAILED;
  }
}

/** With the scheme `http` or `https`. */
function buildSocketUrl(address: string): string {
  const { protocol, host, pathname, search } = new URL(address);
  return `${protocol.replace('ws', 'http')}//${host}${pathname.replace(/\/$/, '')}${SOCKET_PATH}${search}`;
}
