import { type IncomingMessage, STATUS_CODES } from 'node:http';
import type { Duplex } from 'node:stream';
import { type WebSocket, WebSocketServer } from 'ws';
import type { Refusal } from '../../core/index.ts';
import { SOCKET_PATH } from '../../protocol/frames.ts';
import { runPeriodically } from '../../service/ports/time-source.ts';
import { ClientSession, type SessionDependencies } from '../../service/session/client-session.ts';
import type { ServerSettings } from '../config.ts';
import type { ClientIdentifier } from '../http/client-identifier.ts';
import { SocketConnection, SocketOutput } from './socket-connection.ts';

interface AdmissionRefusal extends Refusal {
  readonly status: number;
}

interface OpenSocket {
  readonly session: ClientSession;
  readonly connection: SocketConnection;
  /** The number of liveness checks since the last frame from the client. */
  idleCheckCount: number;
}

const LIVENESS_INTERVAL_MS = 10_000;
const IDLE_CHECKS_BEFORE_PING = 2;
const IDLE_CHECKS_BEFORE_TERMINATION = 4;
/** A WebSocket close code. */
const SERVICE_RESTART = 1012;
const CLOSE_TIMEOUT_MS = 1000;

/** Accepts WebSocket connections within the connection limits, and gives each a `ClientSession`. */
export class SocketServer {
  readonly #dependencies: SessionDependencies;
  readonly #clients: ClientIdentifier;
  readonly #authenticate: ServerSettings['authenticate'];
  readonly #server: WebSocketServer;
  readonly #output: SocketOutput;
  readonly #sockets = new Map<WebSocket, OpenSocket>();
  readonly #countsByAddress = new Map<string, number>();
  readonly #stopLivenessChecks: () => void;
  #isClosing = false;

  constructor(
    dependencies: SessionDependencies,
    clients: ClientIdentifier,
    authenticate: ServerSettings['authenticate'],
  ) {
    const { limits, time, logger } = dependencies;
    this.#dependencies = dependencies;
    this.#clients = clients;
    this.#authenticate = authenticate;
    this.#server = new WebSocketServer({
      noServer: true,
      clientTracking: false,
      maxPayload: limits.frameBytes,
    });
    this.#output = new SocketOutput(limits.unsentBytes);
    const logError = (err: unknown): void => logger.error({ err }, 'A liveness check failed.');
    this.#stopLivenessChecks = runPeriodically(
      time,
      LIVENESS_INTERVAL_MS,
      () => this.#checkLiveness(),
      logError,
    );
  }

  get size(): number {
    return this.#sockets.size;
  }

  handleUpgrade(request: IncomingMessage, stream: Duplex, head: Buffer): void {
    const address = this.#clients.getAddressKey(request);
    const refusal =
      request.url?.split('?')[0] === SOCKET_PATH
        ? this.checkAdmission(request, address)
        : { status: 404, message: `The socket is at ${SOCKET_PATH}.` };
    if (refusal) rejectUpgrade(stream, refusal.status, refusal.message);
    else
      this.#server.handleUpgrade(request, stream, head, (socket) =>
        this.#accept(socket, stream, address, request),
      );
  }

  /** Why `request`, from the client at `address`, may not open a socket now. Undefined if it may. */
  checkAdmission(request: IncomingMessage, address: string): AdmissionRefusal | undefined {
    const { limits } = this.#dependencies;
    if (!this.#clients.isAllowedOrigin(request)) {
      return { status: 403, code: 'forbidden', message: 'This origin is not in "origins".' };
    }
    if (this.#isClosing)
      return { status: 503, code: 'shutting-down', message: 'The server is shutting down.' };
    if (this.size >= limits.connections)
      return { status: 503, code: 'server-full', message: 'The server is full.' };
    if ((this.#countsByAddress.get(address) ?? 0) >= limits.connectionsPerAddress) {
      return { status: 429, code: 'rate-limited', message: 'Too many connections from this address.' };
    }
    return undefined;
  }

  /** Ignores further requests. Pending responses can still be sent. */
  stopReading(): void {
    this.#isClosing = true;
    this.#stopLivenessChecks();
  }

  async close(): Promise<void> {
    const sockets = [...this.#sockets.keys()];
    const closed = sockets.map((socket) => new Promise((resolve) => socket.once('close', resolve)));
    for (const { connection } of this.#sockets.values()) connection.close(SERVICE_RESTART, 'shutting-down');
    const timeout = setTimeout(() => sockets.map((socket) => socket.terminate()), CLOSE_TIMEOUT_MS);
    await Promise.all(closed);
    clearTimeout(timeout);
  }

  #accept(socket: WebSocket, stream: Duplex, address: string, request: IncomingMessage): void {
    const connection = new SocketConnection(socket, stream, this.#output);
    const session = new ClientSession(
      this.#dependencies,
      connection,
      address,
      this.#authenticate?.bind(undefined, request),
    );
    const open = { session, connection, idleCheckCount: 0 };
    this.#sockets.set(socket, open);
    this.#updateCount(address, 1);
    socket.on('message', (data) => {
      open.idleCheckCount = 0;
      if (!this.#isClosing) session.receive(data.toString());
    });
    socket.on('pong', () => {
      open.idleCheckCount = 0;
    });
    socket.on('error', ignoreError);
    socket.on('close', () => {
      this.#sockets.delete(socket);
      this.#updateCount(address, -1);
      if (!this.#isClosing) session.close();
    });
  }

  #checkLiveness(): void {
    for (const [socket, open] of this.#sockets) {
      if (++open.idleCheckCount >= IDLE_CHECKS_BEFORE_TERMINATION) socket.terminate();
      else if (open.idleCheckCount >= IDLE_CHECKS_BEFORE_PING && open.session.isAuthenticated) socket.ping();
    }
  }

  #updateCount(address: string, delta: number): void {
    const count = (this.#countsByAddress.get(address) ?? 0) + delta;
    if (count > 0) this.#countsByAddress.set(address, count);
    else this.#countsByAddress.delete(address);
  }
}

function rejectUpgrade(stream: Duplex, status: number, message: string): void {
  const head = `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\nContent-Type: text/plain`;
  stream
    .on('error', ignoreError)
    .end(`${head}\r\nContent-Length: ${message.length}\r\n\r\n${message}`, () => stream.destroy());
}

/** A socket's `error` event is followed by `close`, which does the clean-up. */
function ignoreError(): void {}
