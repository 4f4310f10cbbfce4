import type { AnyGame } from 'gridplay';
import { type Client, connect, GridplayError, type Table } from 'gridplay/client';
import { ladders } from 'gridplay/ladders';
import { runConcurrently } from '../harness/statistics.ts';
import type { Driver, GameName } from '../serving/contender.ts';
import { HEADINGS, METRICS_TOKEN } from '../serving/rules.ts';
import { endless, snakeRoom } from './games.ts';

const GAMES: Record<GameName, AnyGame> = { ladders, ranked: ladders, endless, 'snake-room': snakeRoom };

export const driver: Driver = {
  async join(url, { game, id, seat, onUpdate }) {
    const client = await connect(url, { games: [GAMES[game]] });
    const table = await (id === undefined
      ? createTable(client, game)
      : client[seat === undefined ? 'watch' : 'join'](id));
    table.on('step', ({ step, active, outcome }) =>
      onUpdate({ step, turn: active[0], over: outcome !== undefined }),
    );
    return {
      id: table.id,
      roll: () => void table.play('roll').catch(rethrowUnexpected),
      steer: (heading) => void table.play(HEADINGS[heading]).catch(rethrowUnexpected),
      close: () => client.close(),
    };
  },

  createIdleMatches: ({ url }, matchCount) => startMatches(url, matchCount, 1, (client) => client.close()),
};

/** Starts `matchCount` matches between pairs of new guests, and then calls `onSeated` with each client. */
export async function startMatches(
  url: string,
  matchCount: number,
  matchesPerPair: number,
  onSeated: (client: Client) => void,
): Promise<void> {
  await runConcurrently(Math.ceil(matchCount / matchesPerPair), Math.ceil(200 / matchesPerPair), async () => {
    const [host, guest] = await Promise.all([0, 1].map(() => connect(url, { games: [GAMES.ladders] })));
    await runConcurrently(matchesPerPair, matchesPerPair, async () =>
      guest.join((await createTable(host, 'ladders')).id),
    );
    onSeated(host);
    onSeated(guest);
  });
}

export async function countTablesInMemory(url: string): Promise<number> {
  const headers = { authorization: `Bearer ${METRICS_TOKEN}` };
  const text = await (await fetch(`${url}/metrics`, { headers })).text();
  return Number(/^gridplay_tables_in_memory (.+)$/m.exec(text)?.[1]);
}

function createTable(client: Client, game: GameName): Promise<Table> {
  // The peers' pieces start off the board.
  return client.create(GAMES[game], game === 'ladders' ? { seats: 2, options: { start: 0 } } : {});
}

/** A rejected action fails the run, unless the run is closing or the load generator has fallen behind. */
function rethrowUnexpected(error: unknown): void {
  const isExpected =
    error instanceof GridplayError && ['closed', 'interrupted', 'too-many-inputs'].includes(error.code);
  if (!isExpected) throw error;
}
