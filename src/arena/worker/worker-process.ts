import { type ChildProcess, fork } from 'node:child_process';
import { closeSync } from 'node:fs';
import type { ArenaConfig } from '../config.ts';
import { openActiveSeatFile, readActiveSeat } from './heartbeat.ts';
import type { WorkerMessage, WorkerRequest, WorkerResponse } from './messages.ts';

const STDERR_DESCRIPTOR = 2;
const CLOSE_TIMEOUT_MS = 3000;

/**
 * The parent's handle to a child process that runs one match at a time. The child leads a process group, so killing
 * it also kills any subprocess of a bot. Its standard output is redirected to standard error.
 */
export class WorkerProcess {
  /** The child's CPU time, as reported in its latest response. */
  cpuMs = 0;
  readonly #process: ChildProcess;
  readonly #exited: Promise<void>;
  #crashResponse: WorkerResponse | undefined;
  #resolveResponse: ((response: WorkerResponse) => void) | undefined;

  constructor(config: ArenaConfig) {
    const activeSeatFile = openActiveSeatFile();
    this.#process = fork(new URL('./supervisor.js', import.meta.url), {
      detached: HAS_PROCESS_GROUPS,
      execArgv: [],
      stdio: ['ignore', STDERR_DESCRIPTOR, STDERR_DESCRIPTOR, 'ipc', activeSeatFile],
    });
    this.#process.on('message', ({ response, cpuMs }: WorkerMessage) => {
      this.cpuMs = cpuMs;
      this.#receive(response);
    });
    this.#exited = new Promise<string>((resolve) => {
      this.#process.on('error', (error) => resolve(error.message));
      this.#process.on('exit', (code, signal) => resolve(signal ?? `exit code ${code}`));
    }).then((cause) => {
      this.#kill();
      const fault = { kind: 'crash', message: `Its process died (${cause}).` } as const;
      this.#receive({ crash: { ...readActiveSeat(activeSeatFile), fault } });
      closeSync(activeSeatFile);
    });
    this.#send(config);
  }

  request(request: WorkerRequest): Promise<WorkerResponse> {
    return new Promise((resolve) => {
      if (this.#crashResponse) return resolve(this.#crashResponse);
      this.#resolveResponse = resolve;
      this.#send(request);
    });
  }

  async close(): Promise<void> {
    if (this.#process.connected) this.#process.disconnect();
    const timer = setTimeout(() => this.#kill(), CLOSE_TIMEOUT_MS);
    await this.#exited;
    clearTimeout(timer);
  }

  #send(message: ArenaConfig | WorkerRequest): void {
    // `send` fails only if the child has exited, which the `exit` listener reports.
    this.#process.send(message, () => undefined);
  }

  #receive(response: WorkerResponse): void {
    if ('crash' in response) this.#crashResponse ??= response;
    this.#resolveResponse?.(response);
  }

  #kill(): void {
    if (this.#process.pid !== undefined) killProcessGroup(this.#process.pid);
  }
}

/** Windows has no process groups, but there Node's child processes exit with their parent. */
const HAS_PROCESS_GROUPS = process.platform !== 'win32';

export function killProcessGroup(leaderPid: number): void {
  try {
    process.kill(HAS_PROCESS_GROUPS ? -leaderPid : leaderPid, 'SIGKILL');
  } catch {
    // Every process in the group has exited already.
  }
}
