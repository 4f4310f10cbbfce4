import { GridplayError, type Refusal } from '../../core/errors.ts';

export interface JobRequest {
  readonly id: number;
  readonly game: string;
  readonly job: string;
  readonly input: unknown;
}

/** A job may report any number of partial results before its result. */
export type JobReply = { readonly id: number } & (
  | { readonly progress: unknown }
  | { readonly result: unknown }
  | { readonly error: Refusal }
);

interface PendingJob {
  resolve(result: never): void;
  reject(error: GridplayError): void;
  onProgress?(progress: never): void;
}

/**
 * The client of a web worker that runs one game's bots and the exports of its `jobs.ts`. The first job starts
 * the worker.
 */
export class WorkerClient {
  readonly #game: string;
  readonly #jobs = new Map<number, PendingJob>();
  #worker: Worker | undefined;
  #lastId = 0;

  /** `game` is the id of a built-in game, or the URL of a hosted game's rules. */
  constructor(game: string) {
    this.#game = game;
  }

  run<Result, Part = never>(
    job: string,
    input: unknown,
    onProgress?: (progress: Part) => void,
  ): Promise<Result> {
    return new Promise((resolve, reject) => {
      const id = ++this.#lastId;
      this.#jobs.set(id, { resolve, reject, onProgress });
      this.#worker ??= this.#startWorker();
      this.#worker.postMessage({ id, game: this.#game, job, input });
    });
  }

  /** Terminates the worker and rejects its pending jobs. A later job starts a new one. */
  stop(error = new GridplayError('cancelled', 'The work was cancelled.')): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    for (const { reject } of this.#jobs.values()) reject(error);
    this.#jobs.clear();
  }

  #startWorker(): Worker {
    const worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
    worker.onmessage = ({ data }) => this.#handleReply(data);
    worker.onerror = () => this.stop(new GridplayError('job-failed', 'Part of the app could not be loaded.'));
    return worker;
  }

  #handleReply(reply: JobReply): void {
    const job = this.#jobs.get(reply.id);
    if ('progress' in reply) {
      job?.onProgress?.(reply.progress as never);
      return;
    }
    this.#jobs.delete(reply.id);
    if ('error' in reply) job?.reject(new GridplayError(reply.error.code, reply.error.message));
    else job?.resolve(reply.result as never);
  }
}
