// The thread that owns the SQLite database, so that no fsync or query delays a socket or a tick.
import { type MessagePort, parentPort, receiveMessageOnPort, workerData } from 'node:worker_threads';
import { GridplayError, getErrorMessage } from '../../core/index.ts';
import { getQuery } from '../sql/queries.ts';
import { type AccessMode, DataDirectory } from './data-directory.ts';
import { Journal } from './journal.ts';
import {
  type CommitRequest,
  OPEN_REQUEST_ID,
  type QueryRequest,
  type WorkerRequest,
  type WorkerResponse,
} from './messages.ts';

const port = parentPort as MessagePort;

async function respond(id: number, task: () => Promise<unknown>, data?: DataDirectory): Promise<void> {
  try {
    port.postMessage({ id, result: await task() } satisfies WorkerResponse);
  } catch (thrown) {
    const error = data?.classifyError(thrown) ?? thrown;
    const code = error instanceof GridplayError ? error.code : undefined;
    port.postMessage({ id, failure: { message: getErrorMessage(error), code } } satisfies WorkerResponse);
  }
}

async function serve({ directory, mode }: { directory: string; mode: AccessMode }): Promise<void> {
  const data = await DataDirectory.open(directory, mode);
  const journal = new Journal(data.connection, data.db);
  const isShared = mode === 'shared';
  await journal.apply().catch((error) => {
    const reported = data.classifyError(error);
    data.close();
    throw reported;
  });

  const runCommit = async ({ batch, serviceTime }: CommitRequest): Promise<void> => {
    if (data.damage) throw data.damage;
    // Applied before the append, so that a journal that cannot be applied also refuses new steps.
    if (journal.isFull) await journal.apply();
    journal.append(batch);
    data.confirmCommit(serviceTime);
  };
  const runQuery = async ({ name, args }: QueryRequest, priorAppendCount: number): Promise<unknown> => {
    if (name === 'close') {
      if (!data.damage) await journal.apply().catch((error) => data.classifyError(error));
      return data.close();
    }
    if (data.damage) throw data.damage;
    const run = getQuery(name);
    const isStale = journal.appliedCount < priorAppendCount && run.consistency !== 'eventual';
    if (isStale && run.consistency === 'strong-on-miss') {
      const result = await run(data.db, ...args);
      if (result !== undefined) return result;
    }
    if (isShared || isStale) await journal.apply({ force: isShared });
    return run(data.db, ...args);
  };

  const commits: CommitRequest[] = [];
  const queries: [request: QueryRequest, priorAppendCount: number][] = [];
  let isBusy = false;
  const enqueue = (request: WorkerRequest): unknown =>
    'batch' in request ? commits.push(request) : queries.push([request, journal.appendCount]);
  // Players wait for commits, so a commit waits behind at most one query.
  port.on('message', async (request: WorkerRequest) => {
    enqueue(request);
    if (isBusy) return;
    isBusy = true;
    while (commits.length + queries.length > 0) {
      for (const next of commits.splice(0)) await respond(next.id, () => runCommit(next), data);
      const next = queries.shift();
      if (next) await respond(next[0].id, () => runQuery(...next), data);
      for (let received = receiveMessageOnPort(port); received; received = receiveMessageOnPort(port))
        enqueue(received.message);
    }
    isBusy = false;
  });
}

await respond(OPEN_REQUEST_ID, () => serve(workerData));
