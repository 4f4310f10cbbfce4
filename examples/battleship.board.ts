import type { ActionOf } from 'gridplay';
import { type Grid, gridBoard } from 'gridplay/boards';
import { type battleship, SHIP_LENGTHS, SIDE } from './battleship.ts';

type Action = ActionOf<typeof battleship>;

export default gridBoard<typeof battleship>(({ view, seats, active, names }) => {
  const own = seats.find((seat) => active.includes(seat)) ?? seats[0];

  function drawSea(owner: number, title: string, action?: (cell: number) => Action): Grid<Action> {
    const { ships, hits, misses } = view.seas[owner];
    const cells = Array.from({ length: SIDE * SIDE }, (_, cell) => {
      const isShip = hits.includes(cell) || ships.flat().includes(cell);
      const label = hits.includes(cell) ? 'hit' : misses.includes(cell) ? 'miss' : isShip ? 'ship' : 'water';
      const text = label === 'hit' ? '✕' : label === 'miss' ? '•' : '';
      return { text, label, seat: isShip ? owner : null, action: action?.(cell) };
    });
    return { title, columns: SIDE, cells };
  }

  if (own === undefined) return names.map((name, seat) => drawSea(seat, name));
  if (view.phase === 'firing' || !active.includes(own)) {
    return [drawSea(1 - own, 'Enemy waters', (fire) => ({ fire })), drawSea(own, 'Your fleet')];
  }
  const length = SHIP_LENGTHS[view.seas[own].ships.length];
  return [
    drawSea(own, `Place a ship of ${length} across…`, (place) => ({ place, down: false })),
    drawSea(own, '…or down', (place) => ({ place, down: true })),
    { text: 'Place the rest for me', action: 'scatter' },
  ];
});
