import { Runner } from 'gridplay';
import { jungle } from 'gridplay/jungle';
import { Engine } from '../../../dist/games/jungle/engine/engine.js';

// Simulated Jungle players. A person is a shallow search that misjudges each move by up to `noise` points.

const PLIES = 66;
const engine = new Engine(14);

const DEEP = { nodes: 100_000, noise: 0 };

const createHumanSearch = (random, depths, noise, lapses) => ({
  depth: random.pick(depths),
  noise: Math.round(random.sampleRange(...noise)),
  lapses: random.sampleRange(...lapses),
});
const createHumanPace = (random) => ({
  ms: random.sampleRange(2000, 15_000),
  spread: random.sampleRange(0.5, 1.1),
  obvious: random.sampleRange(0.3, 0.8),
});
const createUniformPace = (random, low, high) => ({
  ms: random.sampleRange(low, high),
  spread: random.sampleRange(0.08, 0.3),
  obvious: 1,
});
const createEngineSearch = (random) => ({
  nodes: random.pick([3000, 7000, 12_000]),
  noise: random.pick([0, 0, 5]),
});
const club = (random) => createHumanSearch(random, [2, 3], [40, 100], [0, 0.05]);

export const honest = {
  beginner: (random) => ({
    own: createHumanSearch(random, [1, 2], [80, 200], [0.05, 0.3]),
    pace: createHumanPace(random),
  }),
  club: (random) => ({ own: club(random), pace: createHumanPace(random) }),
  strong: (random) => ({
    own: createHumanSearch(random, [4, 5], [20, 60], [0, 0.01]),
    pace: createHumanPace(random),
  }),
  erratic: (random) => ({
    own: createHumanSearch(random, [4], [10, 40], [0.08, 0.2]),
    pace: { ...createHumanPace(random), spread: 1.4 },
  }),
  'steady blitz': (random) => ({
    own: createHumanSearch(random, [2, 3, 4], [30, 100], [0, 0.08]),
    pace: { ms: random.sampleRange(700, 2000), spread: random.sampleRange(0.25, 0.45), obvious: 0.85 },
  }),
};

export const assisted = {
  'program at once': (random) => ({
    help: createEngineSearch(random),
    share: 1,
    pace: createUniformPace(random, 150, 1200),
  }),
  'relayed by hand': (random) => ({
    help: createEngineSearch(random),
    share: 1,
    pace: createUniformPace(random, 3000, 8000),
  }),
  'human-like delays': (random) => ({
    help: createEngineSearch(random),
    share: 1,
    pace: createHumanPace(random),
  }),
  'long think, relayed': (random) => ({ help: DEEP, share: 1, pace: createUniformPace(random, 3000, 8000) }),
  'four moves in five': (random) => ({
    help: createEngineSearch(random),
    share: 0.8,
    own: club(random),
    pace: createUniformPace(random, 3000, 8000),
  }),
};

export const disguised = {
  'long think, human-like delays': (random) => ({ help: DEEP, share: 1, pace: createHumanPace(random) }),
  'one move in three, human-like delays': (random) => ({
    help: createEngineSearch(random),
    share: 1 / 3,
    own: club(random),
    pace: createHumanPace(random),
  }),
};

/** The first 66 plies of a match, as each seat's detector would be given them. */
export function playMatch(players, random) {
  const runner = Runner.start(jungle);
  const stepMs = [];
  while (!runner.outcome && runner.step < PLIES) {
    const { own, help, share = 0, pace } = players[runner.active[0]];
    const { state } = runner.simulation;
    const { depth, nodes = 12_000, noise, lapses = 0 } = random.sampleBoolean(share) ? help : own;
    const captureCount = state.captured.length;
    engine.clearTables();
    const isIdle = runner.step < 4 || random.sampleBoolean(lapses);
    runner.play(
      isIdle
        ? random.pick(runner.actions())
        : engine.findBestMove(state, { depth, nodes, getBias: () => random.draw(noise + 1) }).action,
    );
    const isObvious = runner.simulation.state.captured.length > captureCount;
    stepMs.push(Math.round(random.sampleLogNormal(pace.ms * (isObvious ? pace.obvious : 1), pace.spread)));
  }
  const record = runner.toRecord();
  return players.map((_, seat) => ({ game: jungle, record, seat, stepMs, inputOffsetsMs: [] }));
}
