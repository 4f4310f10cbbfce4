import { createDraw, getRuleset, Simulation, seeded } from 'gridplay';
import { buildBotTurn, loadBot } from 'gridplay/bots';
import { snake } from 'gridplay/snake';

const STEPS = { '^': [0, -1], v: [0, 1], '<': [-1, 0], '>': [1, 0] };
const HEADINGS = { '^': 'up', v: 'down', '<': 'left', '>': 'right' };
const FOOD = { '*': 'normal', $: 'bonus', '!': 'poison' };

/**
 * Creates a simulation from an ASCII diagram. A, B, … are heads, and arrows are body cells that point towards the
 * head. Food is * (normal), $ (bonus) or ! (poison). Walls, hazards and portals use the maze symbols.
 */
export function parseDiagram(diagram, options = {}, game = snake) {
  const rows = diagram
    .trim()
    .split('\n')
    .map((row) => row.replaceAll(' ', ''));
  const width = rows[0].length;
  const symbols = [...rows.join('')];
  const findCells = (pattern) => [...symbols.keys()].filter((cell) => pattern.test(symbols[cell]));
  const getTargetCell = (cell) => cell + STEPS[symbols[cell]][0] + STEPS[symbols[cell]][1] * width;
  const arrows = findCells(/[\^v<>]/);
  const heads = findCells(/[A-H]/).sort((a, b) => symbols[a].localeCompare(symbols[b]));
  const snakes = heads.map((head) => {
    const body = [head];
    for (const cell of body) body.push(...arrows.filter((arrow) => getTargetCell(arrow) === cell));
    const heading = HEADINGS[symbols[body[1]]] ?? 'right';
    return { body, length: body.length, heading, health: 100, score: 0, death: null };
  });
  const food = findCells(/[*$!]/).map((cell) => ({
    cell,
    kind: FOOD[symbols[cell]],
    spawned: 0,
    expires: null,
  }));
  const maze = rows.map((row) => row.replace(/[^#~0-9]/g, '.'));
  const ruleset = getRuleset(game, { spawn: 'none', maze, ...options }, snakes.length);
  const state = { tick: 0, snakes, food, served: 0, eaten: 0, hazards: findCells(/~/), safe: null };
  return Simulation.restore(ruleset, { step: 0, state, forfeited: [] }, { random: seeded(1), events: true });
}

/** Plays one tick per argument: a direction for a single snake, or an array by seat. Returns the view. */
export function playTicks(simulation, ...ticks) {
  for (const inputs of ticks) simulation.tick(Array.isArray(inputs) ? inputs : [inputs]);
  return simulation.view();
}

export function getDeathCauses(view) {
  return view.snakes.map(({ death }) => death?.cause);
}

export function startSimulation(options, seats = undefined, seed = 1, game = snake) {
  return Simulation.start(getRuleset(game, options, seats), { random: seeded(seed) });
}

/** Plays the match with the named bots. With `isStateless`, a new bot makes each move on a forked simulation. */
export async function playWithBots(
  simulation,
  names,
  { steps = 100_000, nodes = 150, isStateless = false } = {},
) {
  const { ruleset } = simulation;
  const factories = await Promise.all(names.map((name) => loadBot(ruleset.game, name)));
  const draw = createDraw(seeded('bots'));
  const createBots = () => factories.map((factory, seat) => factory({ ruleset, seat, draw }));
  const persistentBots = createBots();
  const log = [];
  while (!simulation.outcome && log.length < steps) {
    const botSimulation = isStateless ? simulation.fork() : simulation;
    const inputs = (isStateless ? createBots() : persistentBots).map((bot, seat) =>
      botSimulation.active.includes(seat) ? bot.choose(buildBotTurn(botSimulation, seat, { nodes })) : null,
    );
    log.push(simulation.tick(inputs));
  }
  return log;
}
