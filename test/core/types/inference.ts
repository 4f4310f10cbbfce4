import { defineGame, defineRules, type Effects, Match } from 'gridplay';
import { connect } from 'gridplay/client';
import { jungle } from 'gridplay/jungle';
import { ladders } from 'gridplay/ladders';
import { snake } from 'gridplay/snake';
import * as z from 'zod/mini';

const coins = defineGame({
  id: 'coins',
  seats: 2,
  options: z.object({ coins: z._default(z.number(), 3) }),
  action: ['take', 'pass'],
  rules: ({ coins }) =>
    defineRules({
      setup: () => ({ coins, turn: 0 }),
      active: (state) => state.turn,
      actions: () => ['take', 'pass'],
      play(state, _seat, action, fx: Effects<{ left: number }>) {
        if (action === 'take') fx.emit({ left: --state.coins });
      },
      outcome: (state) => (state.coins === 0 ? { reason: 'empty' } : undefined),
      view: (state) => ({ any: state.coins > 0 }),
    }),
});

const match = Match.start(coins, { options: {} }).play('take');
match.options.coins satisfies number;
match.events[0].left satisfies number;
// @ts-expect-error not an action
match.play('steal');
// @ts-expect-error not an option
Match.start(coins, { options: { coins: 'many' } });
// @ts-expect-error the view hides it
match.view().coins;

Match.start(jungle).play('a3a4');
// @ts-expect-error not a move
Match.start(jungle).play('up');
// @ts-expect-error not a direction
Match.start(snake).tick(['north']);

const client = await connect('http://127.0.0.1:8080', { games: [ladders] });
const table = await client.create(coins, { options: { coins: 5 } });
table.view.any satisfies boolean;
table.on('change', ({ events }) => events[0].left satisfies number);
// @ts-expect-error not an action
await table.play('steal');
const joined = await client.join('id');
joined.view.positions[0] satisfies number;
// @ts-expect-error not an action of the one game that this client has
await joined.play('take');
