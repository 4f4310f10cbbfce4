import { Worker } from 'node:worker_threads';
import type { ArenaConfig } from '../config.ts';
import { type Fault, toFault } from '../driver.ts';
import { Heartbeat, NONE } from './heartbeat.ts';
import { Journal } from './journal.ts';
import type { ThreadData, WorkerMessage, WorkerRequest, WorkerResponse } from './messages.ts';
import { killProcessGroup } from './worker-process.ts';

// The entry point of a worker process. This thread runs no bot code, so it can always monitor the match thread.

const WATCHDOG_INTERVAL_MS = 50;
const CLOSE_TIMEOUT_MS = 1000;
const MAX_HEAP_MIB = 2048;

const heartbeat = new Heartbeat();
const journal = new Journal();
let thread: Worker | undefined;
let hasCrashed = false;

process.on('message', (message: ArenaConfig | WorkerRequest) => {
  if ('entrants' in message) thread = startThread(message);
  else if (!hasCrashed) {
    if (heartbeat.isIdle) heartbeat.beginMatch(NONE);
    thread?.postMessage(message);
  }
});

// `disconnect` also fires when the parent process is killed, so no worker is orphaned.
process.on('disconnect', () => {
  if (hasCrashed || !thread) return killWorkerProcess();
  thread.postMessage('close');
  setTimeout(killWorkerProcess, CLOSE_TIMEOUT_MS);
});

function startThread(config: ArenaConfig): Worker {
  heartbeat.beginMatch(NONE);
  const workerData: ThreadData = {
    arenaConfig: config,
    heartbeat: heartbeat.memory,
    journal: journal.memory,
  };
  const worker = new Worker(new URL('./match-thread.js', import.meta.url), {
    workerData,
    resourceLimits: { maxOldGenerationSizeMb: MAX_HEAP_MIB },
  });
  let exitStack: string | undefined;
  worker.on('message', (message: WorkerResponse | { exitStack: string } | 'closed') => {
    if (message === 'closed') killWorkerProcess();
    else if ('exitStack' in message) exitStack = message.exitStack;
    else if (!hasCrashed) sendResponse(message);
  });
  worker.on('error', (error: Error | undefined) => reportCrash(toFault(error), error?.stack));
  worker.on('exit', (code) => {
    reportCrash({ kind: 'crash', message: `It called process.exit(${code}).` }, exitStack);
  });
  startWatchdog(config.hangMs);
  return worker;
}

/** Counts its own intervals instead of reading a clock, so that a system suspend is not reported as a hang. */
function startWatchdog(hangMs: number): void {
  let beatCount = heartbeat.beatCount;
  let stalledMs = 0;
  setInterval(() => {
    stalledMs = heartbeat.isIdle || heartbeat.beatCount !== beatCount ? 0 : stalledMs + WATCHDOG_INTERVAL_MS;
    beatCount = heartbeat.beatCount;
    const timeoutMs = hangMs + heartbeat.graceMs;
    if (stalledMs >= timeoutMs) reportCrash({ kind: 'hang', message: `No answer in ${timeoutMs} ms.` });
  }, WATCHDOG_INTERVAL_MS);
}

function reportCrash(fault: Fault, stack?: string): void {
  if (hasCrashed) return;
  hasCrashed = true;
  sendResponse({
    crash: { matchIndex: heartbeat.matchIndex, seat: heartbeat.seat, fault, stack, journal: journal.read() },
  });
}

function sendResponse(response: WorkerResponse): void {
  const { user, system } = process.cpuUsage();
  const message: WorkerMessage = { response, cpuMs: (user + system) / 1000 };
  process.send?.(message, undefined, {}, () => undefined);
}

function killWorkerProcess(): void {
  killProcessGroup(process.pid);
}
