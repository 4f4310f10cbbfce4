// Jungle with a new terrain. Play it with: gridplay play examples/jungle-thicket.ts
import {
  captureException,
  captureRule,
  defineVariant,
  entryRule,
  type JungleGame,
  positionRule,
} from 'gridplay/jungle';

const elephantsDoNotFit = entryRule({
  code: 'too-big',
  message: ({ animal }) => `The ${animal.name} is too big for the thicket.`,
  allows: ({ animal, to }) => to.terrain !== 'thicket' || animal.name !== 'elephant',
});

const smallAnimalsHide = captureRule({
  code: 'hidden',
  message: ({ victim }) => `The ${victim.name} is hiding. Only an animal in the thicket can find it.`,
  allows: ({ victim, from, to }) => to.terrain !== 'thicket' || from.terrain === 'thicket' || victim.rank > 4,
});

/** From the thicket, an animal takes one on open land that is up to two ranks stronger. */
const ambush = captureException({
  when: ({ animal, victim, from, to }) =>
    from.terrain === 'thicket' && to.terrain === 'land' && [1, 2].includes(victim.rank - animal.rank),
});

/** A position rule can read the whole board. */
const onlyTwoMayHide = positionRule({
  code: 'thicket-full',
  message: 'Two of your animals are in the thicket already.',
  allows: ({ side, from, to, pieces }) =>
    to.terrain !== 'thicket' ||
    from.terrain === 'thicket' ||
    pieces(side).filter(({ square }) => square.terrain === 'thicket').length < 2,
});

export const jungleThicket: JungleGame = defineVariant({
  id: 'jungle-thicket',
  title: 'Jungle Thicket',
  module: import.meta.url,
  board: `
    . . t d t . .
    . . . t . . .
    . . . . . . .
    . ~ ~ * ~ ~ .
    . ~ ~ * ~ ~ .
    . ~ ~ * ~ ~ .
    . . . . . . .
    . . . T . . .
    . . T D T . .`,
  terrains: {
    thicket: { symbol: '*', emoji: '🌿', description: 'Small animals hide here, and pounce on bigger ones.' },
  },
  rules: [elephantsDoNotFit, smallAnimalsHide, ambush, onlyTwoMayHide],
});
