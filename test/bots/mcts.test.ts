import * as fc from 'fast-check';
import { createDraw, getRuleset, Simulation, seeded } from 'gridplay';
import { buildBotTurn, getBotNames, getDefaultBotName, loadBot } from 'gridplay/bots';
import { jungle } from 'gridplay/jungle';
import { ladders } from 'gridplay/ladders';
import { snake } from 'gridplay/snake';
import { expect, onTestFinished, test, vi } from 'vitest';
import { mctsBot } from '../../dist/bots/mcts.js';
import { bids, drift, race } from '../support/games.ts';
import { endless, peek, ticTacToe } from './games.ts';

function startSimulation(game, { options = {}, seats = undefined, seed = 1 } = {}) {
  return Simulation.start(getRuleset(game, options, seats), { random: seeded(seed) });
}

function chooseAction(simulation, budget, seed = 1, seat = simulation.active[0]) {
  const bot = mctsBot({ ruleset: simulation.ruleset, seat, draw: createDraw(seeded(seed)) });
  return bot.choose(buildBotTurn(simulation, seat, budget));
}

/** Plays mcts in one seat against random play in the others. */
function playAgainstRandom(simulation, mctsSeat, nodes, seed, steps = 1000) {
  const draw = createDraw(seeded(`others ${seed}`));
  const getAction = (seat) => {
    if (seat === mctsSeat) return chooseAction(simulation, { nodes }, `${seed} ${simulation.step}`, seat);
    return simulation.actions(seat)[draw(simulation.actions(seat).length)];
  };
  while (!simulation.outcome && simulation.step < steps) {
    const { active, ruleset } = simulation;
    if (!ruleset.realTime) simulation.play(active[0], getAction(active[0]));
    else
      simulation.tick(
        Array.from({ length: ruleset.seats }, (_, s) => (active.includes(s) ? getAction(s) : null)),
      );
  }
  return simulation;
}

const listSeeds = (count) => Array.from({ length: count }, (_, seed) => seed);

test('it finds a best move in any position of tic-tac-toe', async () => {
  const forkAndPlay = (simulation, cell) => {
    const fork = simulation.fork();
    fork.play(fork.active[0], cell);
    return fork;
  };
  const evaluateForLastMover = (simulation) =>
    simulation.outcome?.winners.length ??
    0 -
      Math.max(
        ...simulation
          .actions(simulation.active[0])
          .map((c) => evaluateForLastMover(forkAndPlay(simulation, c))),
      );
  const openings = fc.shuffledSubarray(listSeeds(9), { minLength: 2, maxLength: 4 });
  await fc.assert(
    fc.property(openings, fc.nat(), (cells, seed) => {
      const position = cells.reduce(forkAndPlay, startSimulation(ticTacToe));
      const values = position
        .actions(position.active[0])
        .map((c) => evaluateForLastMover(forkAndPlay(position, c)));
      expect(evaluateForLastMover(forkAndPlay(position, chooseAction(position, { nodes: 3000 }, seed)))).toBe(
        Math.max(...values),
      );
    }),
    { numRuns: 25 },
  );
});

test('it branches on the result of a die', () => {
  for (const seed of listSeeds(5))
    expect(chooseAction(startSimulation(peek), { nodes: 3000 }, seed)).toBe('look');
});

test('it wins significantly more than a third of three-seat games of chance', () => {
  const games = listSeeds(150).map((seed) =>
    playAgainstRandom(startSimulation(race, { seats: 3, seed }), seed % 3, 200, seed),
  );
  expect(games.filter(({ outcome }, seed) => outcome.winners.includes(seed % 3)).length).toBeGreaterThan(65);
});

test('it wins when all seats move at once', () => {
  for (const seed of listSeeds(4)) {
    const duel = startSimulation(snake, { options: { preset: 'standard' }, seed });
    expect(playAgainstRandom(duel, seed % 2, 150, seed).outcome.winners).toEqual([seed % 2]);
  }
});

test('with one seat, it survives and scores', () => {
  const solo = startSimulation(snake, { options: { preset: 'plain', width: 6, height: 6 } });
  playAgainstRandom(solo, 0, 200, 1, 60);
  expect(solo.outcome).toBeUndefined();
  expect(solo.view().snakes[0].score).toBeGreaterThan(5);
});

test('it returns an action in a game that never ends', () => {
  expect(playAgainstRandom(startSimulation(endless, { seats: 1 }), 0, 50, 1, 5).step).toBe(5);
  expect(['pass', 'take']).toContain(chooseAction(startSimulation(endless), {}));
});

test('it enters the den, and defends its own', () => {
  expect(
    chooseAction(startSimulation(jungle, { options: { fen: 'l6/3C3/7/7/7/7/7/7/6E w' } }), { nodes: 50 }),
  ).toBe('d8d9');
  expect(
    chooseAction(startSimulation(jungle, { options: { fen: 'l6/7/7/7/7/7/7/2Ct3/6E w' } }), { nodes: 300 }),
  ).toBe('c2d2');
});

test('a seed and a node limit make it deterministic, and it neither reads future draws nor mutates the match', async () => {
  await fc.assert(
    fc.property(
      fc.constantFrom(race, drift),
      fc.nat(),
      fc.integer({ min: 1, max: 40 }),
      (game, seed, nodes) => {
        const simulation = startSimulation(game, { seed: 'one' });
        const before = simulation.checkpoint();
        const action = chooseAction(simulation, { nodes }, seed);
        expect(simulation.actions(0)).toContain(action);
        expect(chooseAction(startSimulation(game, { seed: 'other' }), { nodes }, seed)).toBe(action);
        expect([simulation.checkpoint(), simulation.effects.drawIndex]).toEqual([before, 0]);
      },
    ),
    { numRuns: 30 },
  );
});

test('it stops at its deadline, even during a playout', () => {
  let now = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now++);
  onTestFinished(() => clock.mockRestore());
  expect(['pass', 'take']).toContain(chooseAction(startSimulation(endless), { ms: 20, nodes: 1e9 }));
  expect(now).toBeLessThan(25);
});

test('it is offered only for open games with a choice to make', async () => {
  expect([getBotNames(race), getDefaultBotName(race)]).toEqual([['random', 'mcts'], 'mcts']);
  expect([getBotNames(bids), getDefaultBotName(bids)]).toEqual([['random'], 'random']);
  expect([getBotNames(ladders), getDefaultBotName(ladders)]).toEqual([['random'], 'random']);
  await expect(loadBot(bids, 'mcts')).rejects.toThrow('cannot play a game that hides its state');
  expect(() => chooseAction(startSimulation(bids), {})).toThrow('needs the whole state');
});
