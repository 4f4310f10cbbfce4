import { createLaddersBoard } from '../../../boards/ladders/index.ts';
import { type LaddersGame, type LaddersOptions, ladders, parseBoard } from '../../../games/ladders/index.ts';
import { inferEntryRule } from '../../../games/ladders/options.ts';
import { createChoices } from '../../ui/fields.tsx';
import { joinSentences } from '../../ui/format.ts';
import type { GameKit } from '../kit.ts';

export const kit = {
  game: ladders,
  createBoard: createLaddersBoard,
  showsTurn: true,
  formatStanding: (view, seat) => String(view.positions[seat]),
  describeRules,
  reasonLabels: {
    finished: 'First to the last cell',
    stranded: 'Nobody can finish, so the furthest is first',
    'round-limit': 'The rounds ran out, so the furthest is first',
  },
  inferOptions: inferEntryRule,
  houseRules: [
    {
      option: 'overshoot',
      label: 'A roll past the last cell',
      choices: createChoices(['stay', 'Is not moved'], ['bounce', 'Bounces back'], ['pass', 'Wins']),
    },
    {
      option: 'six',
      label: 'A six',
      choices: createChoices(
        ['none', 'Is like any roll'],
        ['again', 'Rolls again'],
        ['three-cancel', 'Again, but three undo the turn'],
        ['three-restart', 'Again, but three start you over'],
      ),
    },
    {
      option: 'start',
      label: 'Pieces start',
      choices: createChoices([1, 'On cell 1'], [0, 'Off the board']),
    },
    {
      option: 'enterOn',
      label: 'The first move needs',
      choices: createChoices([null, 'Any roll'], [[6], 'A six'], [[1], 'A one'], [[1, 6], 'A one or a six']),
    },
    { option: 'dice', label: 'Dice', choices: createChoices([1, 'One'], [2, 'Two'], [3, 'Three']) },
    {
      option: 'twoWay',
      label: 'Snakes lead',
      choices: createChoices([false, 'Down'], [true, 'Both ways']),
      explainUnused: ({ jumps }) =>
        Object.entries(jumps).every(([from, to]) => to > Number(from)) && 'This board has no snakes.',
    },
    {
      option: 'bump',
      label: 'Landing on a piece sends it back',
      explainUnused: (_options, seatCount) => seatCount < 2 && 'Needs two players or more.',
    },
    {
      option: 'chain',
      label: 'One jump can lead into another',
      explainUnused: ({ jumps, twoWay }) =>
        twoWay === false &&
        Object.values(jumps).every((to) => !(to in jumps)) &&
        'On this board no jump ends where another starts.',
    },
    {
      option: 'playOn',
      label: 'Play on for every place',
      explainUnused: (_options, seatCount) => seatCount < 3 && 'Needs three players or more.',
    },
  ],
  file: { noun: 'board', read: async (text, fileName) => (await parseBoard(text, fileName)).options },
} satisfies GameKit<LaddersGame>;

const OVERSHOOT_RULES = {
  stay: 'You must land exactly on the last cell. A roll that is too big is not moved.',
  bounce: 'You must land exactly on the last cell. A roll that is too big bounces back from it.',
  pass: 'A roll that goes past the last cell finishes too.',
};

const SIX_RULES = {
  none: '',
  again: 'A six rolls again.',
  'three-cancel': 'A six rolls again, but a third six undoes your turn.',
  'three-restart': 'A six rolls again, but a third six sends you back to the start.',
};

function describeRules(options: LaddersOptions): string[] {
  const { cells, dice, start, enterOn, twoWay, chain, overshoot, six, bump, playOn } = options;
  return [
    joinSentences(
      `Take turns to roll${dice > 1 ? ` ${dice} dice` : ''}, and move that many cells.`,
      `The first to reach cell ${cells} wins.`,
      playOn && 'The others play on for every place.',
      start === 0 && 'Pieces start off the board.',
      start === 0 && enterOn && `To enter it, a die must show ${enterOn.join(' or ')}.`,
    ),
    joinSentences(
      'Land at the foot of a ladder and you climb it. Land on the head of a snake and you slide down to its tail.',
      twoWay === true && 'Every snake also leads up, from its tail to its head.',
      Array.isArray(twoWay) && twoWay.length > 0 && 'Some snakes also lead up, from the tail to the head.',
      chain && 'If you arrive where another jump starts, you take that too.',
    ),
    joinSentences(
      OVERSHOOT_RULES[overshoot],
      SIX_RULES[six],
      bump && 'Land on another piece and it goes back to the start.',
    ),
  ];
}
