import { createDraw, Match, Runner, seeded } from 'gridplay';
import { buildBotTurn, loadBot } from 'gridplay/bots';
import { analyze, hint, jungle, LEVEL_NAMES } from 'gridplay/jungle';
import { describe, expect, test } from 'vitest';
import { jungleNine } from '../../examples/jungle-nine.ts';
import { jungleThicket } from '../../examples/jungle-thicket.ts';
import { solveDuel } from './duels.ts';
import { PRESETS, playMoves, startWithPieces } from './positions.ts';

const NODES = { nodes: 20_000 };

/** A novice bot: captures when possible, otherwise usually advances toward the den, and ignores threats. */
const createNoviceBot = ({ draw }) => ({
  choose({ actions, view }) {
    const getDenDistance = (square) =>
      Math.abs(square.charCodeAt(0) - 100) + Math.abs(square[1] - (view.turn ? 1 : 9));
    const pickAction = (predicate) =>
      actions.filter(predicate).find((_, index, all) => draw(all.length - index) === 0);
    return (
      pickAction((action) => getDenDistance(action.slice(2)) === 0) ??
      pickAction((action) => view.pieces.some(({ square }) => action.endsWith(square))) ??
      (draw(4) > 0
        ? pickAction((action) => getDenDistance(action.slice(2)) < getDenDistance(action))
        : undefined) ??
      pickAction(() => true)
    );
  },
});

/** Plays `match` to its end. Each of `players` is a bot name or a bot factory. */
async function playToEnd(match, players, budget, seed = 0) {
  const runner = Runner.fromRecord(match.game, match.toRecord(), { events: false });
  const bots = await Promise.all(
    players.map(async (player, seat) => {
      const factory = typeof player === 'string' ? await loadBot(match.game, player) : player;
      return factory({ ruleset: runner.ruleset, seat, draw: createDraw(seeded(`${seed} ${seat}`)) });
    }),
  );
  while (!runner.outcome)
    runner.play(bots[runner.active[0]].choose(buildBotTurn(runner.simulation, runner.active[0], budget)));
  return runner;
}

async function countWins(player, opponent, games, budget) {
  let wins = 0;
  for (let game = 0; game < games; game++) {
    const players = game % 2 === 0 ? [player, opponent] : [opponent, player];
    const { outcome } = await playToEnd(Match.start(jungle), players, budget, game);
    if (outcome.winners[0] === game % 2) wins++;
  }
  return wins;
}

async function chooseAction(match, level, budget) {
  const { simulation, ruleset, active } = Runner.fromRecord(match.game, match.toRecord());
  const bot = (await loadBot(match.game, level))({ ruleset, seat: active[0], draw: createDraw(seeded(1)) });
  return bot.choose(buildBotTurn(simulation, active[0], budget));
}

describe('levels', () => {
  test('a scripted novice beats the beginner level in most games', async () => {
    expect(await countWins(createNoviceBot, 'beginner', 20, {})).toBeGreaterThan(13);
  });

  test.each([
    ['beginner', 'random', 10],
    ['easy', 'beginner', 10],
    ['medium', 'easy', 10],
    ['hard', 'medium', 4],
  ])('%s beats %s', async (level, weakerLevel, games) => {
    expect(await countWins(level, weakerLevel, games, {})).toBeGreaterThan(0.7 * games);
  });

  test.each(LEVEL_NAMES)(
    '%s enters the den when it can, and returns a move with a budget of 0 ms',
    async (level) => {
      expect(await chooseAction(startWithPieces('Cd8 La3 ca4'), level, {})).toBe('d8d9');
      expect(Match.start(jungle).actions()).toContain(
        await chooseAction(Match.start(jungle), level, { ms: 0 }),
      );
    },
  );

  test('a match with a node limit is determined by its seed', async () => {
    const playSteps = async (seed) =>
      (await playToEnd(Match.start(jungle), ['expert', 'hard'], { nodes: 500 }, seed)).toRecord().steps;
    expect(await playSteps(1)).toEqual(await playSteps(1));
    expect(await playSteps(1)).not.toEqual(await playSteps(2));
  });

  test.each([
    ...PRESETS.map((preset) => [preset, Match.start(jungle, { options: { preset } })]),
    ['jungle-nine', Match.start(jungleNine)],
    ['jungle-thicket', Match.start(jungleThicket)],
  ])('the top level beats an easy one at %s', async (_, match) => {
    expect((await playToEnd(match, ['easy', 'expert'], { nodes: 1000 })).outcome.winners).toEqual([1]);
  });
});

describe('search', () => {
  test('it takes the piece that is about to enter its den, rather than a bigger one', async () => {
    expect((await hint(startWithPieces('Cc2 Ra6 dd2 ea7'), NODES)).action).toBe('c2d2');
  });

  test('it counts a den race to the ply', async () => {
    expect(await hint(startWithPieces('Ca7 eg3'), NODES)).toMatchObject({
      winIn: 9,
      score: 10_000,
      chance: 1,
    });
    expect(await hint(startWithPieces('Ca7 eg3 b'), NODES)).toMatchObject({ winIn: -9, chance: 0 });
  });

  test('it does not trade its last piece', async () => {
    const match = startWithPieces('Ea7 ea8 cg9', { equalRanksBothDie: true });
    expect((await hint(match, NODES)).action).not.toBe('a7a8');
  });

  test('it wins the longest one-piece endings against perfect defence', async () => {
    const solved = new Map(
      ['EE', 'LT', 'RR']
        .flatMap((pair) => solveDuel('chinese', pair))
        .map(({ fen, plies }) => [fen(), plies]),
    );
    const createPerfectDefender = () => ({
      choose({ actions, view }) {
        const match = Match.start(jungle, { options: { fen: view.fen } });
        const scoreAction = (action) => {
          const next = match.play(action);
          const plies = next.outcome ? 0 : solved.get(next.state.fen);
          return plies % 2 === 1 ? plies : Infinity;
        };
        return actions.reduce((best, action) => (scoreAction(action) > scoreAction(best) ? action : best));
      },
    });
    for (const letter of 'ELR') {
      const [[fen, plies]] = [...solved]
        .filter(([fen, plies]) => plies % 2 === 1 && fen.includes(letter) && fen.endsWith('w'))
        .sort((a, b) => b[1] - a[1]);
      const start = Match.start(jungle, { options: { fen } });
      const end = await playToEnd(start, ['expert', createPerfectDefender], { nodes: 100_000 });
      expect([end.outcome.winners, end.step], fen).toEqual([[0], plies]);
    }
  });

  test('it breaks into a guarded den when it is well ahead', async () => {
    const { outcome } = await playToEnd(startWithPieces('Ea1 Lg1 Cd2 cc8 de8'), ['expert', 'expert'], NODES);
    expect(outcome.winners).toEqual([0]);
  });

  test('it avoids a threefold repetition when ahead, and takes it when behind', async () => {
    const loop = 'a1a2 g9g8 a2a1 g8g9';
    const ahead = playMoves(
      startWithPieces('Ea2 La3 Cd2 cc8 de8 wg8 b'),
      'g8g9 a2a1 g9g8 a1a2 g8g9 a2a1 g9g8',
    );
    expect(ahead.play('a1a2').outcome.reason).toBe('repetition');
    for (const nodes of [50, 1000, 20_000])
      expect(await chooseAction(ahead, 'expert', { nodes })).not.toBe('a1a2');
    const behind = playMoves(startWithPieces('Ea1 La3 Tg3 cg9'), `${loop} a1a2 g9g8 a2a1`);
    expect(await chooseAction(behind, 'expert', NODES)).toBe('g8g9');
  });

  test('the top level avoids a second appearance when ahead, but a hint does not score it as a draw', async () => {
    const ahead = playMoves(startWithPieces('Ea1 La3 Tg3 Cd2 cc8 de8 wg9'), 'g3g4 g9g8 g4g3 g8g9');
    for (const nodes of [50, 1000]) expect(await chooseAction(ahead, 'expert', { nodes })).not.toBe('g3g4');
    const behind = playMoves(startWithPieces('Ea1 La3 Tg3 Cd2 cc8 de8 wg9'), 'g3g4 g9g8 g4g3');
    expect(await chooseAction(behind, 'expert', NODES)).toBe('g8g9');
    expect((await hint(behind, NODES)).score).toBeGreaterThan(500);
  });

  test('ahead, it takes a piece rather than let the move limit draw', async () => {
    const match = playMoves(
      startWithPieces('Ea3 Lc6 Td6 ca5 lg9', { moveLimit: 3, variant: { without: ['cannot-swim'] } }),
      'a3a4 g9g8',
    );
    expect(await chooseAction(match, 'expert', NODES)).toBe('a4a5');
  });
});

describe('analysis', () => {
  test('it scores every move, marks the blunder, shows the better move and calls onMove for each move', async () => {
    const match = playMoves(startWithPieces('Cc2 Ea3 dd3 ea9 wc8 b'), 'd3d2 a3a4 d2d1');
    const progressCalls = [];
    const moves = await analyze(match, {
      budget: NODES,
      onMove: ({ step }, total) => void progressCalls.push([step, total]),
    });
    expect(progressCalls).toEqual([1, 2, 3].map((step) => [step, 3]));
    expect(moves[1]).toMatchObject({ seat: 0, action: 'a3a4', verdict: 'blunder', winIn: -2, chance: 0 });
    expect(moves[1].better.action).toBe('c2d2');
    expect(moves[2]).toMatchObject({ verdict: 'best', loss: 0, better: null, winIn: -1 });
    expect(await analyze(match, { budget: NODES })).toEqual(moves);
  });

  test('a repetition draw in a winning position is a blunder', async () => {
    const match = playMoves(startWithPieces('Cd7 La1 ea4 b'), 'a4a5 a1b1 a5a4 b1a1 a4a5 a1b1 a5a4 b1a1');
    expect((await analyze(match, { budget: NODES })).at(-1)).toMatchObject({ score: 0, verdict: 'blunder' });
  });

  test('it accepts a match that was resigned, or played by ticks', async () => {
    const match = Match.start(jungle).tick(['a3a4', null]).forfeit(1);
    expect(await analyze(match, { budget: NODES })).toMatchObject([{ step: 1, action: 'a3a4' }]);
    await expect(hint(match)).rejects.toMatchObject({ code: 'match-over' });
  });
});
