import { createJungleBoard } from '../../../boards/jungle/index.ts';
import { type JungleGame, jungle, LEVEL_NAMES } from '../../../games/jungle/index.ts';
import type { JungleOptions } from '../../../games/jungle/options.ts';
import { type Animal, buildAnimals } from '../../../games/jungle/variant/animals.ts';
import { createChoices } from '../../ui/fields.tsx';
import { formatList, joinSentences } from '../../ui/format.ts';
import type { GameKit } from '../kit.ts';
import { Review } from './review.tsx';

const JUMPS = createChoices(
  [{ horizontal: true, vertical: true }, 'Both ways'],
  [{ horizontal: true, vertical: false }, 'Sideways only'],
  [{ horizontal: false, vertical: true }, 'Lengthwise only'],
  [{ horizontal: false, vertical: false }, 'Never'],
);

export const kit: GameKit<JungleGame> = {
  game: jungle,
  createBoard: createJungleBoard,
  initialBot: LEVEL_NAMES[0],
  hintBot: LEVEL_NAMES.at(-1),
  canUndo: true,
  canFlip: true,
  Review,
  describeRules,
  reasonLabels: {
    den: 'The den is taken',
    'no-pieces': 'No animal is left',
    'no-moves': 'No move is left',
    repetition: 'The same position came up three times',
    'move-limit': 'Nothing was taken for too long',
  },
  houseRules: [
    { option: 'lionJump', label: 'The lion jumps', choices: JUMPS },
    { option: 'tigerJump', label: 'The tiger jumps', choices: JUMPS },
    { option: 'leopardJump', label: 'The leopard jumps', choices: JUMPS },
    {
      option: 'order',
      label: 'The stronger is',
      choices: createChoices(['RCDWPTLE', 'The wolf'], ['RCWDPTLE', 'The dog']),
    },
    {
      option: 'repetition',
      label: 'A position’s third time',
      choices: createChoices(['draw', 'Is a draw'], ['forbidden', 'Is forbidden'], ['allowed', 'Is allowed']),
    },
    { option: 'moveLimit', label: 'Quiet moves until a draw' },
    { option: 'elephantTakesRat', label: 'The elephant takes any rat' },
    { option: 'elephantTakesTrappedRat', label: 'The elephant takes a trapped rat' },
    { option: 'waterRatTakesLandRat', label: 'A swimming rat takes one on land' },
    { option: 'landRatTakesWaterRat', label: 'A rat on land takes a swimming one' },
    { option: 'waterRatTakesElephant', label: 'A swimming rat takes the elephant' },
    { option: 'ownSwimmerBlocksJump', label: 'Your own swimmer blocks a jump' },
    { option: 'dogSwims', label: 'The dog swims' },
    { option: 'ownTrapWeakens', label: 'Your own traps weaken you' },
    { option: 'trappedCanCapture', label: 'A trapped animal can take' },
    { option: 'equalRanksBothDie', label: 'Equal animals both go' },
    {
      option: 'fen',
      label: 'Starting position (FEN)',
      example: 'l5t/1d3c1/r1p1w1e/7/7/7/E1W1P1R/1C3D1/T5L w',
    },
  ],
  file: {
    noun: 'variant',
    read: async (text, name) =>
      (await import('../../../games/jungle/variant/file.ts')).readVariant(text, name).options,
  },
};

const REPETITION_RULES = {
  draw: 'The same position for the third time is a draw.',
  forbidden: 'No move may bring up the same position for the third time.',
  allowed: '',
};

function describeRules(options: JungleOptions): string[] {
  const { variant } = options;
  const animals = buildAnimals(options, variant ?? {});
  const hasOwnMoves = animals.some(({ moves, range }) => moves !== 'orthogonal' || range > 1);
  const hasOwnRules = Boolean(variant?.rules?.length || variant?.without?.length);
  return [
    joinSentences(
      'Walk any of your animals into the den on the far side, and you win.',
      hasOwnMoves
        ? 'Choose an animal on the board to see how it moves.'
        : 'An animal moves one square up, down or sideways.',
      hasOwnRules &&
        'This variant has rules of its own, which go before those below. A refused move says why.',
    ),
    describeCaptures(options, animals),
    describeWater(options, animals),
    joinSentences(
      'Any of your animals can take an enemy that stands in one of your traps.',
      options.ownTrapWeakens && 'An animal is just as weak in its own side’s traps.',
      !options.trappedCanCapture && 'A trapped animal cannot take.',
    ),
    joinSentences(
      REPETITION_RULES[options.repetition],
      `After ${options.moveLimit} moves with nothing taken, it is a draw.`,
    ),
  ];
}

function describeCaptures(options: JungleOptions, animals: readonly Animal[]): string {
  const hasRatAndElephant = animals.filter(({ name }) => name === 'rat' || name === 'elephant').length === 2;
  const exception = options.elephantTakesTrappedRat ? ', unless the rat is trapped' : ', even in a trap';
  return joinSentences(
    'An animal takes any other whose number is the same or lower:',
    `${animals.map(({ name, rank }) => `${name} ${rank}`).join(', ')}.`,
    options.equalRanksBothDie && 'If the numbers are equal, both animals go.',
    hasRatAndElephant && 'The rat also takes the elephant.',
    hasRatAndElephant && !options.elephantTakesRat && `The elephant cannot take the rat${exception}.`,
  );
}

function describeWater(options: JungleOptions, animals: readonly Animal[]): string {
  const swimmers = animals.filter(({ swims }) => swims).map(({ name }) => `the ${name}`);
  const jumpRules = animals
    .filter(({ jumps }) => jumps.horizontal || jumps.vertical)
    .map(({ name, jumps: { horizontal, vertical } }) => {
      const limit = horizontal && vertical ? '' : `, but only ${horizontal ? 'sideways' : 'lengthwise'}`;
      return `The ${name} jumps across the water${limit}.`;
    });
  return joinSentences(
    swimmers.length > 0 ? `Only ${formatList(swimmers)} can swim.` : 'No animal swims.',
    ...jumpRules,
    jumpRules.length > 0 && `${options.ownSwimmerBlocksJump ? 'Any' : 'An enemy'} swimmer blocks a jump.`,
    options.waterRatTakesLandRat && 'A swimming rat takes a rat on land.',
    options.landRatTakesWaterRat && 'A rat on land takes a swimming rat.',
    options.waterRatTakesElephant && 'A swimming rat takes the elephant.',
  );
}
