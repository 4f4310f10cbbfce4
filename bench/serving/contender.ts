import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { createTempDirectory, forkModule, waitForMessage } from '../harness/processes.ts';
import { getCpuSeconds } from '../harness/statistics.ts';
import type { Settings } from '../harness/workload.ts';
import type { ServerCommands, Usage } from './instrumentation.ts';

/** Only Gridplay has `ranked`: the default preset, whose results count for the leaderboards. */
export type GameName = 'ladders' | 'ranked' | 'endless' | 'snake-room';

/** The state of a match as one client has received it. */
export interface ClientUpdate {
  readonly step: number;
  readonly turn?: number;
  readonly over?: boolean;
}

export interface JoinOptions {
  readonly game: GameName;
  /** Omit it to create a match. */
  readonly id?: string;
  /** Omit it to spectate. */
  readonly seat?: number;
  onUpdate(update: ClientUpdate): void;
}

export interface BenchClient {
  readonly id: string;
  roll(): void;
  steer(heading: number): void;
  close(): void;
}

/** An adapter for a contender's client library. */
export interface Driver {
  /** Connects a new client on a new socket. Resolves once it has received the match's state. */
  join(url: string, options: JoinOptions): Promise<BenchClient>;
  /** Leaves started matches on the server, with no sockets. */
  createIdleMatches(server: ServerProcess, matchCount: number): Promise<unknown>;
}

const DIRECTORIES = {
  Gridplay: 'gridplay',
  Colyseus: 'peers/colyseus',
  'boardgame.io': 'peers/boardgame',
  'Bare ws': 'bare',
};

export type ServerName = keyof typeof DIRECTORIES;

export function getContenderModule(name: ServerName, file: 'driver' | 'server'): URL {
  return new URL(`../${DIRECTORIES[name]}/${file}.ts`, import.meta.url);
}

export async function loadDriver(name: ServerName): Promise<Driver> {
  return (await import(getContenderModule(name, 'driver').href)).driver;
}

type CommandResult<Command extends keyof ServerCommands> = Awaited<
  ReturnType<NonNullable<ServerCommands[Command]>>
>;

export interface ServerProcess {
  readonly url: string;
  request<Command extends keyof ServerCommands>(
    command: Command,
    argument?: number,
  ): Promise<CommandResult<Command>>;
  stop(): Promise<void>;
}

const runningServers = new Set<ServerProcess>();

/** `config` adds to the settings of a Gridplay server. */
export async function startServer(
  name: ServerName,
  settings: Pick<Settings, 'nodeOption'>,
  config = {},
): Promise<ServerProcess> {
  const serverConfig = { data: createTempDirectory(), ...config };
  const child = forkModule(getContenderModule(name, 'server'), serverConfig, settings.nodeOption);
  const server: ServerProcess = {
    url: await waitForMessage<string>(child),
    request(command, argument) {
      child.send([command, argument]);
      return waitForMessage(child);
    },
    async stop() {
      runningServers.delete(server);
      child.disconnect();
      await once(child, 'exit');
    },
  };
  runningServers.add(server);
  return server;
}

/** Call it before exiting, since the exit deletes the servers' data directories. */
export async function stopRunningServers(): Promise<void> {
  await Promise.all([...runningServers].map((server) => server.stop()));
}

export interface IntervalUsage extends Usage {
  /** CPU use in cores. If `loadCores` is near 1, the load generator limits the rate. */
  readonly cores: { readonly serverCores: number; readonly loadCores: number };
}

const WARM_UP_FRACTION = 0.5;

export function waitForWarmUp({ seconds }: Pick<Settings, 'seconds'>): Promise<void> {
  return sleep(WARM_UP_FRACTION * seconds * 1000);
}

/** Waits for the warm-up, calls `onStart`, and returns the server's resource use over the next `seconds`. */
export async function measureUsage(
  server: ServerProcess,
  { seconds }: Settings,
  onStart: () => unknown,
): Promise<IntervalUsage> {
  await waitForWarmUp({ seconds });
  await server.request('takeLatenessP99Ms');
  const before = await server.request('getUsage');
  const loadBefore = getCpuSeconds();
  onStart();
  await sleep(seconds * 1000);
  const after = await server.request('getUsage');
  const getDelta = (key: keyof Usage): number => after[key] - before[key];
  return {
    cpuSeconds: getDelta('cpuSeconds'),
    seconds: getDelta('seconds'),
    bytesSent: getDelta('bytesSent'),
    ticks: getDelta('ticks'),
    cores: {
      serverCores: getDelta('cpuSeconds') / getDelta('seconds'),
      loadCores: (getCpuSeconds() - loadBefore) / getDelta('seconds'),
    },
  };
}
