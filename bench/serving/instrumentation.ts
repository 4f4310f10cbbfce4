// Instrumentation that runs inside each server process, and handles the load generator's IPC commands.
import { subscribe } from 'node:diagnostics_channel';
import type { Socket } from 'node:net';
import { getCpuSeconds, getQuantile } from '../harness/statistics.ts';
import { TICK_MS } from './rules.ts';

export interface Usage {
  /** Includes all threads. */
  readonly cpuSeconds: number;
  readonly seconds: number;
  /** TCP payload, so WebSocket framing and HTTP count. */
  readonly bytesSent: number;
  readonly ticks: number;
}

export interface ServerCommands {
  getUsage(): Usage;
  /** After a full garbage collection. */
  getMemoryUsage(): NodeJS.MemoryUsage;
  /** The 99th percentile of the ticks' delay behind an exact schedule, since the previous call. */
  takeLatenessP99Ms(): number;
  /** Creates matches without a client. */
  createIdleMatches?(matches: number): Promise<void>;
  close?(): Promise<void>;
}

export const HOST = '127.0.0.1';
/** The `config` that was passed to `startServer`. */
export const serverConfig = JSON.parse(process.argv[2]);

const sockets = new Set<Socket>();
let closedSocketBytes = 0;
subscribe('net.server.socket', (message) => {
  const { socket } = message as { socket: Socket };
  sockets.add(socket);
  socket.once('close', () => {
    closedSocketBytes += socket.bytesWritten;
    sockets.delete(socket);
  });
});

let ticks = 0;
/** For each room, the start time that each tick implies. With no delay they are all equal. */
const origins = new Map<object, number[]>();

export function recordTick(room: { readonly step: number }): void {
  ticks++;
  const origin = performance.now() - room.step * TICK_MS;
  if (!origins.get(room)?.push(origin)) origins.set(room, [origin]);
}

const defaultCommands: ServerCommands = {
  getUsage() {
    const bytesSent = [...sockets].reduce((sum, socket) => sum + socket.bytesWritten, closedSocketBytes);
    return { cpuSeconds: getCpuSeconds(), seconds: performance.now() / 1000, bytesSent, ticks };
  },
  getMemoryUsage() {
    // The first pass only queues what finalisers hold.
    for (let pass = 0; pass < 3; pass++) globalThis.gc?.();
    return process.memoryUsage();
  },
  takeLatenessP99Ms() {
    const lateness = [...origins.values()].flatMap((times) => {
      const earliest = Math.min(...times);
      return times.map((time) => time - earliest);
    });
    origins.clear();
    return getQuantile(lateness, 0.99);
  },
};

export function reportReady(url: string, overrides: Partial<ServerCommands> = {}): void {
  const commands = { ...defaultCommands, ...overrides };
  process.on('message', async ([command, argument]: [keyof ServerCommands, number]) => {
    process.send?.((await commands[command]?.(argument)) ?? 0);
  });
  // An orderly exit, so that `--cpu-prof` writes its files.
  process.once('disconnect', async () => {
    await commands.close?.();
    process.exit();
  });
  process.send?.(url);
}
