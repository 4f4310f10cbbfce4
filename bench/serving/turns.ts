import { getQuantile, runConcurrently } from '../harness/statistics.ts';
import type { Metrics, Settings, Workload } from '../harness/workload.ts';
import {
  type BenchClient,
  type ClientUpdate,
  type Driver,
  type GameName,
  loadDriver,
  measureUsage,
  type ServerName,
  startServer,
} from './contender.ts';

const CONCURRENT_MATCHES = 200;

export const turns: Workload<ServerName> = {
  contenders: () => ['Gridplay', 'Colyseus', 'boardgame.io', 'Bare ws'],
  rows: [
    {
      title: 'Whole matches on new sockets, 200 at once: moves a CPU-second',
      metric: 'movesPerCpuSecond',
      better: 'higher',
      targets: { Colyseus: 2, 'boardgame.io': 7 },
    },
    {
      title: 'Bytes to a client for a move, set-up included',
      metric: 'bytesPerMove',
      better: 'lower',
      targets: { Colyseus: 2 },
    },
  ],
  measure: (name, settings) => measureLadders(name, 'ladders', settings),
};

export const ranked: Workload<ServerName> = {
  contenders: () => ['Gridplay'],
  rows: [
    { title: 'Whole matches that count for a leaderboard', metric: 'movesPerCpuSecond', better: 'higher' },
  ],
  defaultRuns: 2,
  measure: (name, settings) => measureLadders(name, 'ranked', settings),
};

export const moves: Workload<ServerName> = {
  contenders: () => ['Gridplay', 'Colyseus', 'Bare ws'],
  rows: [
    {
      title: 'Moves only: moves a CPU-second',
      metric: 'movesPerCpuSecond',
      better: 'higher',
      targets: { Colyseus: 1.5 },
    },
    {
      title: 'Bytes to a client for a move alone',
      metric: 'bytesPerMove',
      better: 'lower',
      targets: { Colyseus: 2 },
    },
  ],
  measure: (name, settings) => measureLadders(name, 'endless', settings),
};

async function measureLadders(name: ServerName, game: GameName, settings: Settings): Promise<Metrics> {
  const [server, driver] = await Promise.all([startServer(name, settings), loadDriver(name)]);
  const load = new LaddersLoad(driver, server.url, game);
  await load.start(Math.ceil(CONCURRENT_MATCHES * settings.scale));
  const usage = await measureUsage(server, settings, () => load.reset());
  load.stop();
  await server.stop();
  const { latenciesMs, finishedCount } = load;
  return {
    movesPerCpuSecond: latenciesMs.length / usage.cpuSeconds,
    movesPerSecond: latenciesMs.length / usage.seconds,
    bytesPerMove: usage.bytesSent / latenciesMs.length / 2,
    waitP99Ms: getQuantile(latenciesMs, 0.99),
    finished: finishedCount,
    ...usage.cores,
  };
}

/**
 * Runs two-player matches continuously. Each client rolls on receiving its turn, and a finished match is replaced.
 */
export class LaddersLoad {
  /** For each move, the milliseconds until a player saw the result. */
  latenciesMs: number[] = [];
  finishedCount = 0;
  readonly #driver: Driver;
  readonly #url: string;
  readonly #game: GameName;
  #isStopped = false;

  constructor(driver: Driver, url: string, game: GameName) {
    this.#driver = driver;
    this.#url = url;
    this.#game = game;
  }

  async start(matches: number): Promise<void> {
    const firstRolls: (() => void)[] = [];
    await runConcurrently(matches, 50, async () => firstRolls.push(await this.#startMatch()));
    for (const roll of firstRolls) roll();
  }

  reset(): void {
    this.latenciesMs = [];
    this.finishedCount = 0;
  }

  stop(): void {
    this.#isStopped = true;
  }

  async #startMatch(): Promise<() => void> {
    const players: BenchClient[] = [];
    const lastSteps = [0, 0];
    let rolledAt = 0;
    let doneCount = 0;
    const roll = (seat: number): void => {
      rolledAt = performance.now();
      players[seat].roll();
    };
    const handleUpdate = (seat: number, { step, turn, over }: ClientUpdate): void => {
      if (step <= lastSteps[seat] || this.#isStopped) return;
      lastSteps[seat] = step;
      if (step > lastSteps[1 - seat]) this.latenciesMs.push(performance.now() - rolledAt);
      if (!over && turn === seat) roll(seat);
      if (!over || ++doneCount < 2) return;
      for (const player of players) player.close();
      this.finishedCount++;
      this.#startMatch().then((start) => start(), this.#handleError);
    };
    for (const seat of [0, 1]) {
      const onUpdate = (update: ClientUpdate): void => handleUpdate(seat, update);
      players.push(
        await this.#driver.join(this.#url, { game: this.#game, id: players[0]?.id, seat, onUpdate }),
      );
    }
    return () => this.#isStopped || roll(0);
  }

  readonly #handleError = (error: unknown): void => {
    if (!this.#isStopped) throw error;
  };
}
