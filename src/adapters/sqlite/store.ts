import { resolve } from 'node:path';
import { Worker } from 'node:worker_threads';
import { GridplayError } from '../../core/index.ts';
import { createStorageError, ServiceError } from '../../service/errors.ts';
import type { Store } from '../../service/ports/store.ts';
import type { AccessMode } from './data-directory.ts';
import { OPEN_REQUEST_ID, type QueryRequest, type WorkerRequest, type WorkerResponse } from './messages.ts';

/** The embedded store: one SQLite database in `directory`, served by a worker thread. */
export async function openSqliteStore(directory: string, mode: AccessMode = 'server'): Promise<Store> {
  const worker = new Worker(new URL('./worker.js', import.meta.url), {
    workerData: { directory: resolve(directory), mode },
    execArgv: [],
  });
  const pending = new Map<number, (response: WorkerResponse) => void>();
  let lastId = OPEN_REQUEST_ID;
  let exitFailure: WorkerResponse['failure'];
  let damageListener: ((error: Error) => void) | undefined;

  const handleExit = (message: string): void => {
    exitFailure ??= { message };
    for (const [id, settle] of pending) settle({ id, failure: exitFailure });
    pending.clear();
  };
  worker.on('message', (response: WorkerResponse) => {
    pending.get(response.id)?.(response);
    pending.delete(response.id);
  });
  worker.on('error', (error: Error) => handleExit(error.message));
  worker.on('exit', () => handleExit('the store is closed'));

  const toError = ({ code, message }: NonNullable<WorkerResponse['failure']>): Error => {
    // The damage message names paths, so it goes to the operator and not to the client.
    if (code !== undefined && code !== 'data-damaged') return new ServiceError(code, message);
    const cause = new Error(message);
    if (code !== undefined) damageListener?.(cause);
    return createStorageError(cause);
  };
  const send = (request: WorkerRequest): Promise<never> =>
    new Promise((resolve, reject) => {
      if (exitFailure) throw toError(exitFailure);
      pending.set(request.id, ({ result, failure }) =>
        failure ? reject(toError(failure)) : resolve(result as never),
      );
      worker.postMessage(request);
    });

  const { failure } = await new Promise<WorkerResponse>((resolve) => pending.set(OPEN_REQUEST_ID, resolve));
  if (failure) {
    await worker.terminate();
    throw new GridplayError(failure.code ?? 'bad-data-folder', failure.message);
  }
  const methods: Partial<Store> & { then?: undefined } = {
    // biome-ignore lint/suspicious/noThenProperty: without it, awaiting the store would run a query named "then"
    then: undefined,
    commit: (batch) => send({ id: ++lastId, batch: JSON.stringify(batch), serviceTime: batch.time }),
    onDamage(listener) {
      damageListener = listener;
    },
    async close() {
      await send({ id: ++lastId, name: 'close', args: [] }).catch(() => undefined);
      await worker.terminate();
    },
  };
  // Every other method is a query of the same name, whose code only the worker loads.
  return new Proxy(methods as Store, {
    get: (target, name: QueryRequest['name']) =>
      name in target ? target[name] : (...args: unknown[]) => send({ id: ++lastId, name, args }),
  });
}
