// With the in-memory store, which is its fastest.
import { HOST, reportReady } from '../../serving/instrumentation.ts';
import { game, requireModule } from './library.ts';

const { createMatch } = requireModule('boardgame.io/internal');
const server = requireModule('boardgame.io/server').Server({ games: [game], origins: [] });
// It has no setting for the host, but passes `port` on to `listen` as it is.
const { appServer } = await server.run({ port: { host: HOST, port: 0 } });

reportReady(`${HOST}:${appServer.address().port}`, {
  async createIdleMatches(matches) {
    for (let index = 0; index < matches; index++) {
      await server.db.createMatch(crypto.randomUUID(), createMatch({ game, numPlayers: 2 }));
    }
  },
});
