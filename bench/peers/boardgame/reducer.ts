import { game, requireModule } from './library.ts';

const { CreateGameReducer, InitializeGame, ProcessGameConfig } = requireModule('boardgame.io/internal');
const processed = ProcessGameConfig(game);
const reduce = CreateGameReducer({ game: processed });

/** Returns the number of moves. */
export function playMatch(): number {
  let state = InitializeGame({ game: processed, numPlayers: 2 });
  while (!state.ctx.gameover) {
    const payload = { type: 'roll', args: [], playerID: state.ctx.currentPlayer };
    state = reduce(state, { type: 'MAKE_MOVE', payload });
  }
  return state.G.step;
}
