import type { BotFactory, Budget } from '../../../core/index.ts';
import { ENTERS_DEN } from '../kernel/encoding.ts';
import { toAction } from '../notation.ts';
import type { LevelName } from '../options.ts';
import type { JungleGame } from '../rules.ts';
import type { JungleState } from '../state.ts';
import { Engine } from './engine.ts';

interface Level {
  readonly depth?: number;
  /** The node limit, which applies even if the budget is larger. */
  readonly nodes?: number;
  /** Up to this many points are added to each move's score at random. */
  readonly noise: number;
  /** The percentage of moves that are chosen at random, without a search. */
  readonly randomMovePercent: number;
  readonly isFullStrength?: boolean;
}

const LEVELS: Record<LevelName, Level> = {
  beginner: { depth: 1, nodes: 2000, noise: 200, randomMovePercent: 70 },
  easy: { depth: 1, nodes: 2000, noise: 100, randomMovePercent: 35 },
  medium: { depth: 2, nodes: 4000, noise: 60, randomMovePercent: 0 },
  hard: { nodes: 5000, noise: 10, randomMovePercent: 0 },
  expert: { noise: 0, randomMovePercent: 0, isFullStrength: true },
};

const DEFAULT_BUDGET: Budget = { ms: 1000 };
const SMALL_TABLE_BITS = 13;
/** The fraction of the time budget used for search. The rest covers setup and the response. */
const SEARCH_TIME_FRACTION = 0.96;

export const bots = Object.fromEntries(
  Object.entries(LEVELS).map(([name, level]) => [name, createBotFactory(level) as BotFactory]),
);

function createBotFactory(level: Level): BotFactory<JungleGame> {
  return ({ draw }) => {
    const engine = new Engine(level.nodes ? SMALL_TABLE_BITS : undefined);
    return {
      choose({ simulation, budget }) {
        const state = simulation?.state as JungleState;
        const moves = shuffleMoves(state.listMoves(), draw);
        const winningMove = moves.find((move) => move & ENTERS_DEN);
        if (winningMove || moves.length === 1 || draw(100) < level.randomMovePercent) {
          return toAction(state.position.tables.variant.board, winningMove ?? moves[0]);
        }
        const { ms, nodes } = budget.ms === undefined && budget.nodes === undefined ? DEFAULT_BUDGET : budget;
        // A deterministic result must not depend on this bot's previous searches.
        if (nodes !== undefined || level.nodes) engine.clearTables();
        return engine.findBestMove(state, {
          moves,
          depth: level.depth,
          usesHandwrittenOnly: !level.isFullStrength,
          avoidsRepetition: level.isFullStrength,
          nodes: Math.min(nodes ?? Infinity, level.nodes ?? Infinity),
          ms: ms && ms * SEARCH_TIME_FRACTION,
          getBias: () => draw(level.noise + 1),
        }).action;
      },
    };
  };
}

function shuffleMoves(moves: number[], draw: (bound: number) => number): number[] {
  for (let index = moves.length - 1; index > 0; index--) {
    const otherIndex = draw(index + 1);
    [moves[index], moves[otherIndex]] = [moves[otherIndex], moves[index]];
  }
  return moves;
}
