import { DEFAULT_MOVE_TIMEOUT_MS, DEFAULT_RECONNECT_TIMEOUT_MS } from '../protocol/frames.ts';

/** Every limit of a server. docs/hosting.md lists them with their defaults. */
export interface Limits {
  readonly frameBytes: number;
  readonly nesting: number;
  readonly messagesPerSecond: number;
  readonly messageBurst: number;
  readonly httpRequestsPerSecond: number;
  readonly recordStepsPerSecond: number;
  readonly connections: number;
  readonly connectionsPerAddress: number;
  readonly guestsPerAddressPerHour: number;
  readonly signInsPerAddressPerHour: number;
  readonly signInsPerNamePerHour: number;
  readonly tablesPerPlayer: number;
  readonly tablesPerConnection: number;
  readonly viewersPerTable: number;
  readonly unsentBytes: number;
  readonly stateBytes: number;
  readonly matchSteps: number;
  readonly botThinkingMs: number;
  readonly graceMs: number;
  readonly moveTimeoutMs: number;
  readonly countdownMs: number;
  readonly idleMs: number;
  readonly abandonedMs: number;
}

export const DEFAULT_LIMITS: Limits = {
  frameBytes: 256 * 1024,
  nesting: 32,
  messagesPerSecond: 500,
  messageBurst: 4000,
  httpRequestsPerSecond: 100,
  recordStepsPerSecond: 20_000,
  connections: 20_000,
  connectionsPerAddress: 1000,
  guestsPerAddressPerHour: 3000,
  signInsPerAddressPerHour: 600,
  signInsPerNamePerHour: 20,
  tablesPerPlayer: 100,
  tablesPerConnection: 200,
  viewersPerTable: 10_000,
  unsentBytes: 1024 * 1024,
  stateBytes: 1024 * 1024,
  matchSteps: 200_000,
  botThinkingMs: 1000,
  graceMs: DEFAULT_RECONNECT_TIMEOUT_MS,
  moveTimeoutMs: DEFAULT_MOVE_TIMEOUT_MS,
  countdownMs: 3000,
  idleMs: 10_000,
  abandonedMs: 7 * 24 * 3_600_000,
};

const UNLIMITED = Number.POSITIVE_INFINITY;

/** For load tests. Limits on size stay. */
export const NO_RATE_LIMITS: Partial<Limits> = {
  messagesPerSecond: UNLIMITED,
  messageBurst: UNLIMITED,
  httpRequestsPerSecond: UNLIMITED,
  recordStepsPerSecond: UNLIMITED,
  connections: UNLIMITED,
  connectionsPerAddress: UNLIMITED,
  guestsPerAddressPerHour: UNLIMITED,
  signInsPerAddressPerHour: UNLIMITED,
  signInsPerNamePerHour: UNLIMITED,
  tablesPerPlayer: UNLIMITED,
  tablesPerConnection: UNLIMITED,
  viewersPerTable: UNLIMITED,
};
