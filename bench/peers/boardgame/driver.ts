// WebSocket only, with no lobby or credentials. The first client to request a match id creates the match.
import type { ClientUpdate, Driver } from '../../serving/contender.ts';
import { game, requireModule } from './library.ts';

const { Client } = requireModule('boardgame.io/client');
const { SocketIO } = requireModule('boardgame.io/multiplayer');

export const driver: Driver = {
  join(url, { id = crypto.randomUUID(), seat, onUpdate }) {
    const socketOpts = { transports: ['websocket'], forceNew: true, reconnection: false };
    const multiplayer = SocketIO({ server: url, socketOpts });
    const client = Client({ game, multiplayer, matchID: id, playerID: `${seat}`, debug: false });
    const benchClient = {
      id,
      roll: () => client.moves.roll(),
      steer() {
        throw new Error('boardgame.io has no ticks.');
      },
      close: () => client.stop(),
    };
    return new Promise((resolve) => {
      client.subscribe((state: { G: ClientUpdate } | null) => {
        if (!state) return;
        resolve(benchClient);
        onUpdate(state.G);
      });
      client.start();
    });
  },
  createIdleMatches: (server, matches) => server.request('createIdleMatches', matches),
};
