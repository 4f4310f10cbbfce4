import { type ChildProcessByStdio, spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Readable, Writable } from 'node:stream';
import { type ArenaMatch, BotFault, type Connect, type Entrant } from '../../arena/index.ts';
import { GridplayError, getErrorMessage, type Seat } from '../../core/index.ts';
import { quoteValue } from '../../core/json.ts';

const DEFAULT_MOVE_MS = 100;
const STARTUP_GRACE_MS = 5000;

/**
 * Creates an entrant for `runArena` from a Jungle engine's command: the program, then its arguments. No shell is used.
 * The name is written to records, and defaults to the command joined by spaces.
 */
export function createEngineEntrant(command: readonly string[], { name }: { name?: string } = {}): Entrant {
  if (!Array.isArray(command) || !command[0] || command.some((argument) => typeof argument !== 'string')) {
    throw new GridplayError(
      'bad-usage',
      `"command" must be an array of strings that starts with a program, not ${quoteValue(command)}.`,
    );
  }
  return { name: name ?? command.join(' '), module: import.meta.url, argument: JSON.stringify(command) };
}

/** The arena driver. `argument` is the command as a JSON array. Processes are reused between matches. */
export const connect: Connect = async (argument, { ruleset, budget, hangMs }) => {
  if (!('repetition' in ruleset.options)) {
    throw new GridplayError(
      'unknown-bot',
      `A line-protocol engine plays only Jungle, not ${ruleset.game.title}.`,
    );
  }
  const command: string[] = JSON.parse(argument);
  const start = ruleset.options.fen ? `fen ${ruleset.options.fen.trim().replace(/\s+/g, ' ')}` : 'startpos';
  const goCommand = `go movetime ${budget.ms ?? DEFAULT_MOVE_MS}`;
  const idle = [await EngineProcess.start(command)];
  // An engine that plays itself needs a process for each seat.
  const busy = new Map<Seat, EngineProcess>();

  return {
    async create({ seat, match }) {
      const existing = busy.get(seat) ?? idle.pop();
      const engine = existing?.isAlive ? existing : await EngineProcess.start(command);
      busy.set(seat, engine);
      await engine.request(['newgame', 'isready'], 'readyok', hangMs + STARTUP_GRACE_MS);
      return {
        choose: async () =>
          (await engine.request([formatPositionCommand(start, match), goCommand], 'bestmove', hangMs))[0],
        finish() {
          busy.delete(seat);
          idle.push(engine);
        },
      };
    },
    async close() {
      await Promise.all([...idle, ...busy.values()].map((engine) => engine.quit()));
    },
  };
};

/** Lists every move from the start position, so that the engine can detect repetitions. */
function formatPositionCommand(start: string, { steps }: ArenaMatch): string {
  const moves = steps.flatMap((step) => ('action' in step ? [step.action] : []));
  return `position ${start}${moves.length > 0 ? ` moves ${moves.join(' ')}` : ''}`;
}

const MAX_LINE_LENGTH = 65_536;
const QUIT_TIMEOUT_MS = 300;

interface PendingRequest {
  readonly keyword: string;
  resolve(tokens: string[]): void;
  reject(error: Error): void;
}

/** An engine's child process. Output lines that no request is waiting for, such as `info`, are discarded. */
class EngineProcess {
  readonly #child: ChildProcessByStdio<Writable, Readable, null>;
  readonly #exited: Promise<void>;
  #failure: BotFault | undefined;
  #pending: PendingRequest | undefined;
  #partialLine = '';

  static async start([program, ...args]: readonly string[]): Promise<EngineProcess> {
    try {
      const child = spawn(program, args, { stdio: ['pipe', 'pipe', 'inherit'] });
      await once(child, 'spawn');
      return new EngineProcess(child);
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      const cause = { ENOENT: 'there is no such program', EACCES: 'it is not executable' }[code ?? ''];
      throw new GridplayError(
        'unknown-bot',
        `Cannot start "${program}": ${cause ?? getErrorMessage(error)}.`,
      );
    }
  }

  private constructor(child: ChildProcessByStdio<Writable, Readable, null>) {
    this.#child = child;
    // A write fails only if the engine closed its input. The `close` listener or the timeout reports that.
    child.stdin.on('error', () => undefined);
    child.stdout.setEncoding('utf8').on('data', (text: string) => this.#handleOutput(text));
    this.#exited = new Promise((resolve) => child.on('exit', () => resolve()));
    child.on('close', (code, signal) => {
      this.#fail(new BotFault('crash', `The program ended (${signal ?? `exit code ${code}`}).`));
    });
  }

  get isAlive(): boolean {
    return !this.#failure;
  }

  /** Sends `commands`, and returns the tokens after `keyword` in the first output line that starts with it. */
  async request(commands: readonly string[], keyword: string, timeoutMs: number): Promise<string[]> {
    const timer = setTimeout(
      () => this.#fail(new BotFault('hang', `No "${keyword}" in ${timeoutMs} ms.`)),
      timeoutMs,
    );
    try {
      return await new Promise((resolve, reject) => {
        if (this.#failure) return reject(this.#failure);
        this.#pending = { keyword, resolve, reject };
        this.#child.stdin.write(`${commands.join('\n')}\n`);
      });
    } catch (error) {
      await this.#exited;
      throw error;
    } finally {
      clearTimeout(timer);
      this.#pending = undefined;
    }
  }

  async quit(): Promise<void> {
    this.#child.stdin.end('quit\n');
    const timer = setTimeout(() => this.#child.kill('SIGKILL'), QUIT_TIMEOUT_MS);
    await this.#exited;
    clearTimeout(timer);
  }

  #handleOutput(text: string): void {
    const lines = (this.#partialLine + text).split('\n');
    this.#partialLine = (lines.pop() ?? '').slice(0, MAX_LINE_LENGTH);
    for (const line of lines) {
      const [first, ...rest] = line.trim().split(/\s+/);
      if (first === this.#pending?.keyword) this.#pending.resolve(rest);
    }
  }

  #fail(failure: BotFault): void {
    this.#failure ??= failure;
    this.#child.kill('SIGKILL');
    this.#child.stdout.destroy();
    this.#pending?.reject(this.#failure);
  }
}
