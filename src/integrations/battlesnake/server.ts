import { availableParallelism } from 'node:os';
import { fastify } from 'fastify';
import { Piscina } from 'piscina';
import { requireInteger, resolveEntrants } from '../../arena/config.ts';
import type { Entrant } from '../../arena/index.ts';
import { buildBotRequest, buildBotTurn, loadBot } from '../../bots/index.ts';
import {
  createDraw,
  cryptographic,
  GridplayError,
  getErrorMessage,
  getRuleset,
  Simulation,
} from '../../core/index.ts';
import { snake } from '../../games/snake/index.ts';
import type { MoveTask } from './bot-thread.ts';
import { SERVER_DEFAULTS } from './defaults.ts';
import { type MovePosition, parseRequest, toMovePosition } from './protocol.ts';

export interface BattlesnakeServerSettings {
  /** The name of a built-in Snake bot, or `{ name, module }`. */
  readonly bot?: string | Omit<Entrant, 'argument'>;
  readonly host?: string;
  /** 0 selects a free port. */
  readonly port?: number;
  /** The maximum search time, even if the request's timeout allows more. */
  readonly ms?: number;
  /** The part of the request's timeout that is reserved for network latency, up to half of it. */
  readonly marginMs?: number;
  /** The number of moves computed concurrently. */
  readonly threads?: number;
  /** These four are returned by `GET /`. */
  readonly author?: string;
  readonly color?: string;
  readonly head?: string;
  readonly tail?: string;
  /** Called when the bot fails or is late. The default is `console.warn`. */
  onWarning?(message: string): void;
}

export interface BattlesnakeServer {
  readonly url: string;
  /** Stops listening and terminates the bot's threads. */
  close(): Promise<void>;
}

const MAX_REQUEST_BYTES = 512 * 1024;
const REQUEST_TIMEOUT_MS = 10_000;
const MAX_CONNECTIONS = 1000;
/** At least 4 even on fewer cores, so that this bot can play all four snakes of a game concurrently. */
const DEFAULT_THREADS = { min: 4, max: 16 };

/** Serves a Snake bot over the Battlesnake HTTP API. Resolves once the bot has loaded and the server is listening. */
export async function serveBattlesnake(settings: BattlesnakeServerSettings = {}): Promise<BattlesnakeServer> {
  if (Piscina.workerData?.battlesnakeBot) {
    throw new Error(
      'serveBattlesnake was called from the bot module that it loaded. Move the call to another file.',
    );
  }
  const {
    bot = SERVER_DEFAULTS.bot,
    host = SERVER_DEFAULTS.host,
    port = SERVER_DEFAULTS.port,
    ms,
    marginMs = SERVER_DEFAULTS.marginMs,
    threads = Math.min(DEFAULT_THREADS.max, Math.max(DEFAULT_THREADS.min, availableParallelism())),
    author,
    color = SERVER_DEFAULTS.color,
    head = SERVER_DEFAULTS.head,
    tail = SERVER_DEFAULTS.tail,
    onWarning = console.warn,
  } = settings;
  requireInteger('port', port, 0, 65_535);
  const executor = new MoveExecutor({
    bot: resolveEntrants(snake, [bot])[0],
    threads: requireInteger('threads', threads, 1, 256),
    ms: ms === undefined ? undefined : requireInteger('ms', ms, 1),
    marginMs: requireInteger('marginMs', marginMs, 10),
    warn: onWarning,
  });

  const app = fastify({ bodyLimit: MAX_REQUEST_BYTES, requestTimeout: REQUEST_TIMEOUT_MS });
  app.server.maxConnections = MAX_CONNECTIONS;
  app.addHook('onClose', () => executor.close());
  app.setErrorHandler((error: { statusCode?: number }, _request, reply) => {
    const status = error instanceof GridplayError ? 400 : (error.statusCode ?? 500);
    return reply.code(status).send({ error: getErrorMessage(error) });
  });
  app.get('/', () => ({ apiversion: '1', author, color, head, tail }));
  app.post('/move', async ({ body }) => ({
    move: await executor.chooseMove(toMovePosition(parseRequest(body))),
  }));
  for (const path of ['/start', '/end']) {
    app.post(path, ({ body }) => {
      parseRequest(body);
      return {};
    });
  }

  try {
    await executor.warmUp();
    return { url: await app.listen({ host, port }), close: () => app.close() };
  } catch (error) {
    await app.close();
    throw error;
  }
}

interface MoveExecutorSettings {
  readonly bot: Entrant;
  readonly threads: number;
  readonly ms: number | undefined;
  readonly marginMs: number;
  warn(message: string): void;
}

/** A thread that is still busy this long after its deadline is terminated and replaced. */
const THREAD_GRACE_MS = 2000;
const WARM_UP = { ms: 50, timeoutMs: 30_000 };
const MAX_QUEUE_PER_THREAD = 16;
const FALLBACK_BOT = 'greedy';

/** Runs the bot in a thread pool. If it fails or misses the deadline, `FALLBACK_BOT` moves instead. */
class MoveExecutor {
  readonly #settings: MoveExecutorSettings;
  readonly #pool: Piscina<MoveTask, unknown>;

  constructor(settings: MoveExecutorSettings) {
    const { bot, threads } = settings;
    this.#settings = settings;
    this.#pool = new Piscina({
      filename: new URL('./bot-thread.js', import.meta.url).href,
      workerData: { battlesnakeBot: bot },
      // The host's flags, such as --input-type, may be invalid for a worker.
      execArgv: [],
      minThreads: threads,
      maxThreads: threads,
      maxQueue: threads * MAX_QUEUE_PER_THREAD,
      // With atomics, an idle thread blocks, which delays the bot's console output.
      atomics: 'disabled',
    });
    this.#pool.on('error', (error) => settings.warn(getErrorMessage(error)));
  }

  /** Runs one move in each thread, so that the first request does not wait for loading and JIT compilation. */
  async warmUp(): Promise<void> {
    const { bot, threads } = this.#settings;
    const simulation = Simulation.start(getRuleset(snake, { preset: 'standard' }));
    const position = { match: 'warm-up', simulation, seat: 0 };
    const deadline = Date.now() + WARM_UP.timeoutMs;
    await loadBot(snake, FALLBACK_BOT);
    try {
      await Promise.all(Array.from({ length: threads }, () => this.#runBot(position, WARM_UP.ms, deadline)));
    } catch (error) {
      throw new GridplayError('unknown-bot', `${bot.name} cannot play: ${getErrorMessage(error)}`);
    }
  }

  async chooseMove(position: MovePosition): Promise<unknown> {
    const { timeout, simulation, seat } = position;
    const { bot, ms, marginMs, warn } = this.#settings;
    const margin = Math.min(marginMs, timeout / 2);
    let timer: NodeJS.Timeout | undefined;
    const timeoutPromise = new Promise<never>((_, reject) => {
      timer = setTimeout(() => reject(new Error('No answer in time.')), timeout - (margin * 2) / 3);
    });
    try {
      return await Promise.race([this.#runBot(position, ms, Date.now() + timeout - margin), timeoutPromise]);
    } catch (error) {
      warn(`${FALLBACK_BOT} moved for ${bot.name} on turn ${simulation.step}. ${getErrorMessage(error)}`);
      const factory = await loadBot(simulation.ruleset.game, FALLBACK_BOT);
      const fallbackBot = await factory({
        ruleset: simulation.ruleset,
        seat,
        draw: createDraw(cryptographic),
      });
      return fallbackBot.choose(buildBotTurn(simulation, seat, { ms: 1 }));
    } finally {
      clearTimeout(timer);
    }
  }

  close(): Promise<void> {
    return this.#pool.destroy();
  }

  async #runBot(
    position: Omit<MovePosition, 'timeout'>,
    ms: number | undefined,
    deadline: number,
  ): Promise<unknown> {
    const { match, simulation, seat } = position;
    const request = buildBotRequest(simulation, {
      match,
      bot: this.#settings.bot.name,
      seat,
      budget: { ms },
    });
    const signal = AbortSignal.timeout(Math.ceil(deadline - Date.now() + THREAD_GRACE_MS));
    return simulation.validateAction(seat, await this.#pool.run({ request, deadline }, { signal }));
  }
}
