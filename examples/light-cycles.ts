// Real time: every cycle leaves a wall, and the last one riding wins. gridplay serve --game examples/light-cycles.ts
import { defineGame, defineRules, ranksBy, seatsWhere } from 'gridplay';

export const SIDE = 24;
const HEADINGS = { up: [0, -1], down: [0, 1], left: [-1, 0], right: [1, 0] } as const;
type Heading = keyof typeof HEADINGS;

const STARTS: { x: number; y: number; heading: Heading }[] = [
  { x: 3, y: 10, heading: 'right' },
  { x: 20, y: 13, heading: 'left' },
  { x: 13, y: 3, heading: 'down' },
  { x: 10, y: 20, heading: 'up' },
];

export const lightCycles = defineGame({
  id: 'light-cycles',
  title: 'Light cycles',
  module: import.meta.url,
  webBoard: './light-cycles.board.ts',
  seats: { min: 2, max: 4 },
  action: ['up', 'down', 'left', 'right'],
  rules: (_options, seats) =>
    defineRules({
      setup() {
        const cycles = STARTS.slice(0, seats).map((start) => ({ ...start, riding: true, distance: 0 }));
        const walls = Array<number | null>(SIDE * SIDE).fill(null);
        for (const [seat, cycle] of cycles.entries()) walls[getCellIndex(cycle)] = seat;
        return { cycles, walls };
      },
      tickMs: () => 120,
      active: ({ cycles }) => seatsWhere(cycles, ({ riding }) => riding),
      actions: () => Object.keys(HEADINGS) as Heading[],
      isIdle: ({ cycles }, seat, heading) => !isTurn(cycles[seat].heading, heading),
      tick({ cycles, walls }, inputs) {
        const riders = seatsWhere(cycles, ({ riding }) => riding);
        const targets = riders.map((seat) => {
          const cycle = cycles[seat];
          const input = inputs[seat];
          if (input && isTurn(cycle.heading, input)) cycle.heading = input;
          const [right, down] = HEADINGS[cycle.heading];
          return { x: cycle.x + right, y: cycle.y + down };
        });
        riders.forEach((seat, index) => {
          const { x, y } = targets[index];
          const isInside = x >= 0 && x < SIDE && y >= 0 && y < SIDE;
          const isContested = targets.filter((other) => other.x === x && other.y === y).length > 1;
          cycles[seat].riding = isInside && !isContested && walls[getCellIndex({ x, y })] === null;
          if (!cycles[seat].riding) return;
          Object.assign(cycles[seat], { x, y, distance: cycles[seat].distance + 1 });
          walls[getCellIndex({ x, y })] = seat;
        });
      },
      forfeit({ cycles }, seat) {
        cycles[seat].riding = false;
      },
      scores: ({ cycles }) => cycles.map(({ distance }) => distance),
      outcome({ cycles }) {
        if (cycles.filter(({ riding }) => riding).length > 1) return undefined;
        const rankValues = cycles.map(({ distance, riding }) => distance + (riding ? 1 : 0));
        return { ranks: ranksBy(rankValues), reason: 'crash' };
      },
    }),
});

export function getCellIndex({ x, y }: { x: number; y: number }): number {
  return y * SIDE + x;
}

/** A cycle can only turn left or right. */
function isTurn(from: Heading, to: Heading): boolean {
  return (HEADINGS[from][0] === 0) !== (HEADINGS[to][0] === 0);
}
