import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { GridplayError, getErrorMessage, getRuleset } from '../../core/index.ts';
import { importGame } from '../../loader/import-module.ts';
import { DriverCache, type WorkerContext } from './context.ts';
import { Heartbeat } from './heartbeat.ts';
import { Journal } from './journal.ts';
import { runMatch } from './match-runner.ts';
import type { MatchReport, ThreadData, WorkerRequest, WorkerResponse } from './messages.ts';

// The entry point of the thread in which a worker process runs matches and bots.

const port = parentPort as MessagePort;
const data = workerData as ThreadData;
const heartbeat = new Heartbeat(data.heartbeat);
let context: WorkerContext | undefined;

port.on('message', async (request: WorkerRequest | 'close') => {
  if (request === 'close') {
    await context?.drivers.close();
    return port.postMessage('closed');
  }
  const response = await handleRequest(request).catch(toFailureResponse);
  await flushOutput();
  heartbeat.markIdle();
  port.postMessage(response);
});

process.on('exit', () => port.postMessage({ exitStack: new Error().stack }));

async function handleRequest(request: WorkerRequest): Promise<WorkerResponse> {
  context ??= await createContext();
  const reports: MatchReport[] = [];
  if ('load' in request) await context.drivers.load(request.load);
  else for (const match of request.play) reports.push(await runMatch(context, match));
  return { reports };
}

async function createContext(): Promise<WorkerContext> {
  const config = data.arenaConfig;
  const game = await importGame(config.game.module, config.game.id);
  const ruleset = getRuleset(game, config.options, config.seats);
  const drivers = new DriverCache(config, ruleset);
  return { config, ruleset, drivers, heartbeat, journal: new Journal(data.journal) };
}

function toFailureResponse(error: unknown): WorkerResponse {
  return {
    failure: {
      message: getErrorMessage(error),
      code: error instanceof GridplayError ? error.code : undefined,
    },
  };
}

/** A worker thread's stdio is forwarded asynchronously, and unflushed output is lost when the process is killed. */
async function flushOutput(): Promise<void> {
  for (const stream of [process.stdout, process.stderr]) {
    if (stream.writableLength > 0) await new Promise((resolve) => stream.write('', resolve));
  }
}
