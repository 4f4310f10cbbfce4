import { getRuleset, Simulation, seeded } from 'gridplay';
import { DIRECTIONS, snake } from 'gridplay/snake';
import { createCarefulPolicy } from '../../../dist/games/snake/bots/careful.js';
import { Field } from '../../../dist/games/snake/bots/field.js';
import { createFloodPolicy } from '../../../dist/games/snake/bots/flood.js';
import { createGreedyPolicy } from '../../../dist/games/snake/bots/greedy.js';
import { createPerfectPolicy } from '../../../dist/games/snake/bots/perfect.js';

// Simulated Snake players. A person sees new food only after `reactionMs`, and now and then turns a tick late.

const TICKS = 450;

const createHuman = (random, reaction, late, jitter) => ({
  pilot: createFloodPolicy,
  reactionMs: random.sampleRange(...reaction),
  late: random.sampleRange(...late),
  /** How often it turns on a guess while it has yet to see the food. */
  guesses: random.sampleRange(0, 0.3),
  jitterMs: random.sampleRange(...jitter),
});
const createProgram = (random, pilots, jitter) => ({
  pilot: random.pick(pilots),
  jitterMs: random.sampleRange(...jitter),
});

export const honest = {
  beginner: (random) => createHuman(random, [300, 600], [0.1, 0.3], [50, 200]),
  regular: (random) => createHuman(random, [230, 350], [0.03, 0.1], [30, 80]),
  strong: (random) => createHuman(random, [170, 230], [0, 0.02], [15, 30]),
  erratic: (random) => ({
    ...createHuman(random, [170, 400], [0, 0.2], [20, 200]),
    guesses: random.sampleRange(0.5, 1),
  }),
};

export const assisted = {
  'program, good line': (random) =>
    createProgram(
      random,
      [createGreedyPolicy, createFloodPolicy, createCarefulPolicy, createPerfectPolicy],
      [0.5, 4],
    ),
  'program, poor line': (random) =>
    createProgram(random, [createGreedyPolicy, createFloodPolicy, createCarefulPolicy], [8, 25]),
  'random delays': (random) =>
    createProgram(random, [createGreedyPolicy, createFloodPolicy, createCarefulPolicy], [60, 200]),
  'random delays and slips': (random) => ({
    ...createProgram(random, [createFloodPolicy, createCarefulPolicy], [60, 200]),
    late: random.sampleRange(0.05, 0.2),
  }),
};

export const disguised = {
  'slow to react, random delays': (random) => ({
    ...createProgram(random, [createFloodPolicy], [60, 200]),
    reactionMs: 250,
  }),
  'fills the board, random delays': (random) => createProgram(random, [createPerfectPolicy], [60, 200]),
};

/** The first 450 ticks of a solo match, as its detectors would be given them. */
export function playMatch([{ pilot, reactionMs = 0, late = 0, guesses = 0, jitterMs }], random) {
  const ruleset = getRuleset(
    snake,
    { preset: random.pick(['classic', 'classic', 'wrap', 'rush', 'pillars']) },
    1,
  );
  const simulation = Simulation.start(ruleset, { random: seeded(random.draw(1e9)) });
  const { state } = simulation;
  const steer = pilot({ ruleset, seat: 0, draw: random.draw });
  const phaseMs = random.sampleRange(10, 110);
  const [steps, inputOffsetsMs] = [[], []];
  while (!simulation.outcome && steps.length < TICKS) {
    const { tickMs } = simulation;
    const [{ heading }] = state.snakes;
    const isSeen = ({ spawned }) =>
      (state.tick - spawned + 1) * tickMs >= random.sampleLogNormal(reactionMs, 0.15);
    const food = state.food.filter(isSeen);
    const open = new Field(state, 0).getOpenMoves(0);
    const isBlind = food.length === 0 && state.food.length > 0;
    const keepsHeading =
      open.includes(heading) && (isBlind ? !random.sampleBoolean(guesses) : random.sampleBoolean(late));
    const nextHeading = keepsHeading ? heading : (steer({ ...state, food }, {}) ?? heading);
    if (nextHeading !== heading)
      inputOffsetsMs.push(Math.floor((phaseMs + jitterMs * random.sampleNormal() + 100 * tickMs) % tickMs));
    steps.push(simulation.tick([nextHeading === heading ? null : DIRECTIONS[nextHeading]]));
  }
  const record = { options: ruleset.options, seats: 1, setupDraws: simulation.setupDraws, steps };
  return [{ game: snake, record, seat: 0, stepMs: [], inputOffsetsMs: inputOffsetsMs.slice(0, 200) }];
}
