import { Match, Runner } from 'gridplay';
import { perft as countPaths, jungle } from 'gridplay/jungle';
import { ladders } from 'gridplay/ladders';
import { type Direction, snake } from 'gridplay/snake';
import { runCommand } from '../harness/processes.ts';
import type { Row, Settings, Workload } from '../harness/workload.ts';
import { repeatForCpuSeconds, runPeerJob, toEngineSeconds, toRateMetrics, type WorkResult } from './job.ts';

const LADDERS_MATCHES_PER_ROUND = 20;

/** Whole matches of Snakes & Ladders with no network, set-up included, and every default left on. */
export const play: Workload = {
  contenders: () => ['Gridplay', 'boardgame.io'],
  rows: [
    {
      title: 'Immutable `Match.play`: moves a CPU-second',
      metric: 'perCpuSecond',
      better: 'higher',
      targets: { 'boardgame.io': 100 },
    },
  ],
  async measure(name, { seconds }) {
    const peer = new URL('../peers/boardgame/reducer.ts', import.meta.url);
    const playOne: () => number =
      name === 'Gridplay' ? playLaddersMatch : (await import(peer.href)).playMatch;
    const playRound = (): number => {
      let moves = 0;
      for (let match = 0; match < LADDERS_MATCHES_PER_ROUND; match++) moves += playOne();
      return moves;
    };
    return toRateMetrics(repeatForCpuSeconds(toEngineSeconds(seconds), playRound));
  },
};

const LADDERS_SETTINGS = { seats: 2, options: { start: 0 } } as const;

function playLaddersMatch(): number {
  let match = Match.start(ladders, LADDERS_SETTINGS);
  while (!match.outcome) match = match.play('roll');
  return match.step;
}

interface SnakeJob {
  readonly ruleset: 'solo' | 'standard';
  readonly snakes: number;
  readonly food: boolean;
}

const SNAKE_PEER = 'Go rules';
const CIRCLE: Direction[] = ['up', 'right', 'down', 'left'];
const SNAKE_MATCHES_PER_ROUND = 100;
/** Placing food is the peer's slowest part, so the rules are also timed without it. */
const FOOD_LABELS = { withoutFood: 'no food', withFood: 'with food' };

export const solo = createSnakeWorkload('solo', 1, 'Snake on `Runner`, solo');
export const standard = createSnakeWorkload('standard', 4, 'Snake on `Runner`, four snakes');

/** Whole matches, set-up included, in which every snake circles until it starves or bites itself. */
function createSnakeWorkload(ruleset: SnakeJob['ruleset'], snakes: number, title: string): Workload {
  return {
    contenders: ({ snakePeer }) => (snakePeer ? ['Gridplay', SNAKE_PEER] : ['Gridplay']),
    rows: Object.entries(FOOD_LABELS).map(
      ([metric, label]): Row => ({
        title: `${title}, ${label}: turns a CPU-second`,
        metric,
        better: 'higher',
        targets: { [SNAKE_PEER]: 2 },
      }),
    ),
    async measure(name, { snakePeer = '', ...settings }) {
      const seconds = toEngineSeconds(settings.seconds);
      const measureRate = (food: boolean): number => {
        const job = { ruleset, snakes, food };
        const work =
          name === SNAKE_PEER
            ? runPeerJob(snakePeer, { ...job, seconds })
            : repeatForCpuSeconds(seconds, () => playSnakeRound(job));
        return work.count / work.cpuSeconds;
      };
      return { withoutFood: measureRate(false), withFood: measureRate(true) };
    },
  };
}

function playSnakeRound({ ruleset, snakes, food }: SnakeJob): number {
  const inputs = CIRCLE.map((direction) => new Array(snakes).fill(direction));
  const options = { preset: ruleset, ...(food ? {} : { spawn: 'none' }) };
  let turns = 0;
  for (let match = 0; match < SNAKE_MATCHES_PER_ROUND; match++) {
    // The peer emits no events either.
    const runner = Runner.start(snake, { options, seats: snakes, events: false });
    while (!runner.outcome) runner.tick(inputs[runner.step % CIRCLE.length]);
    turns += runner.step;
  }
  return turns;
}

// The public API does not report the number of nodes searched.
const { Engine }: typeof import('../../src/games/jungle/engine/engine.ts') = await import(
  new URL('../../dist/games/jungle/engine/engine.js', import.meta.url).href
);

const JUNGLE_PEER = 'jungle-chess';
const OPENING = 'l5t/1d3c1/r1p1w1e/7/7/7/E1W1P1R/1C3D1/T5L w';
const FENS = [
  OPENING,
  '6t/1d3c1/1lp1w1e/1r5/3P3/E4R1/2W2L1/1C2D2/T6 w',
  '7/2d1c2/1l1pwt1/e6/1r3R1/3E3/1TW2L1/2C1D2/7 b',
];
const WARM_DEPTH = 5;
const COLD_DEPTH = 6;
const SEARCH_MS = 200;

export const perft = createJungleWorkload(
  'Jungle perft: leaves',
  3,
  { work: 'perft', fens: FENS, depth: WARM_DEPTH },
  (seconds) => {
    const matches = FENS.map((fen) => Match.start(jungle, { options: { fen } }));
    return repeatForCpuSeconds(seconds, () =>
      matches.reduce((sum, match) => sum + countPaths(match, WARM_DEPTH), 0),
    );
  },
);

export const coldPerft = createJungleWorkload(
  `\`gridplay perft ${COLD_DEPTH}\`, with no warm-up: leaves`,
  3,
  { work: 'perft', fens: [OPENING], depth: COLD_DEPTH, seconds: 0 },
  () => {
    const { nodes, cpuMs } = JSON.parse(runCommand('perft', `${COLD_DEPTH}`, '--json').stdout);
    return { count: nodes, cpuSeconds: cpuMs / 1000 };
  },
);

export const search = createJungleWorkload(
  'Jungle search: nodes',
  2,
  { work: 'search', fens: FENS, ms: SEARCH_MS },
  (seconds) => {
    const engine = new Engine();
    const searchPosition = (fen: string): number => {
      engine.clearTables();
      return engine.findBestMove(Runner.start(jungle, { options: { fen } }).simulation.state, {
        ms: SEARCH_MS,
      }).nodes;
    };
    return repeatForCpuSeconds(seconds, () => FENS.reduce((sum, fen) => sum + searchPosition(fen), 0));
  },
);

function createJungleWorkload(
  title: string,
  target: number,
  job: object,
  runGridplay: (seconds: number) => WorkResult,
): Workload {
  return {
    contenders: ({ junglePeer }: Settings) => (junglePeer ? ['Gridplay', JUNGLE_PEER] : ['Gridplay']),
    rows: [
      {
        title: `${title} a CPU-second`,
        metric: 'perCpuSecond',
        better: 'higher',
        targets: { [JUNGLE_PEER]: target },
      },
    ],
    async measure(name, { junglePeer = '', ...settings }) {
      const seconds = toEngineSeconds(settings.seconds);
      return toRateMetrics(
        name === JUNGLE_PEER ? runPeerJob(junglePeer, { seconds, ...job }) : runGridplay(seconds),
      );
    },
  };
}
