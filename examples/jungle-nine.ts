// Jungle on a 9×9 board, with two new animals. Play it with: gridplay play examples/jungle-nine.ts
import { defineVariant, type JungleGame, movementRule, type Route, type Square } from 'gridplay/jungle';

const DIRECTIONS = [
  [0, 1],
  [1, 0],
  [0, -1],
  [-1, 0],
];

/** Besides its usual step, the hare leaps two squares in a straight line, over any animal but not over water. */
const haresLeap = movementRule({
  routes({ animal, from, board }): Route[] {
    if (animal.name !== 'hare') return [];
    return DIRECTIONS.flatMap(([right, up]) => {
      const getSquareAhead = (squares: number): Square | undefined =>
        board.at(from.file + squares * right, from.rank + squares * up);
      // A leap into the den would get past the traps.
      return getSquareAhead(1)?.terrain === 'water' || getSquareAhead(2)?.terrain === 'den'
        ? []
        : [{ to: getSquareAhead(2) }];
    });
  },
});

export const jungleNine: JungleGame = defineVariant({
  id: 'jungle-nine',
  title: 'Jungle Nine',
  module: import.meta.url,
  board: `
    . . . t d t . . .
    . . . t t t . . .
    . . . . . . . . .
    . ~ ~ . . . ~ ~ .
    . ~ ~ . . . ~ ~ .
    . ~ ~ . . . ~ ~ .
    . . . . . . . . .
    . . . T T T . . .
    . . . T D T . . .`,
  start: 'l1h3m1t/2d3c2/r2p1w2e/9/9/9/E2W1P2R/2C3D2/T1M3H1L w',
  animals: {
    monkey: { letter: 'M', rank: 3, emoji: '🐒', moves: 'king' },
    hare: {
      letter: 'H',
      rank: 2,
      emoji: '🐇',
      description:
        'Steps one square or leaps two, in a straight line. It cannot leap water, or into the den.',
    },
  },
  rules: [haresLeap],
});
