// The package has no `exports` map, so its subdirectories can be loaded only with `require`.
import { createRequire } from 'node:module';
import type { Game } from 'boardgame.io';
import { applyRoll, createLaddersState, type LaddersState } from '../../serving/rules.ts';

export const requireModule = createRequire(import.meta.url);

/** Without undo, and with the move run on the server alone. */
export const game: Game<LaddersState> = {
  name: 'ladders',
  setup: createLaddersState,
  disableUndo: true,
  turn: { minMoves: 1, maxMoves: 1 },
  moves: { roll: { client: false, move: ({ G, random }) => applyRoll(G, random.D6(), false) } },
  endIf: ({ G }) => (G.over ? { winner: `${G.turn ^ 1}` } : undefined),
};
