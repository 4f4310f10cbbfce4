import { createSnakeBoard } from '../../../boards/snake/index.ts';
import { foodKinds } from '../../../games/snake/food-kinds.ts';
import { type SnakeVariant, snake } from '../../../games/snake/index.ts';
import { getLayout, type SnakeOptions } from '../../../games/snake/options.ts';
import { createChoices } from '../../ui/fields.tsx';
import { joinSentences } from '../../ui/format.ts';
import type { GameKit } from '../kit.ts';

const explainSolo = (_options: unknown, seatCount: number): string | false =>
  seatCount < 2 && 'Needs two snakes or more.';

export const kit: GameKit<SnakeVariant> = {
  game: snake,
  createBoard: createSnakeBoard,
  initialBot: 'greedy',
  botLabels: {
    greedy: 'Greedy (easy)',
    flood: 'Flood (medium)',
    perfect: 'Perfect (hard)',
    search: 'Search (hard)',
  },
  formatStanding: (view, seat) => String(view.snakes[seat].score),
  controlHints: [
    'Steer with the arrows, WASD or a swipe',
    'First player: WASD, or swipe on the left half. Second: arrows, or the right half',
  ],
  describeRules,
  reasonLabels: {
    'wall-collision': 'The snake hit a wall',
    'snake-self-collision': 'The snake ran into itself',
    'out-of-health': 'The snake starved',
    hazard: 'The snake stayed too long in the hazard',
    'last-survivor': 'The last snake alive',
    'no-survivor': 'No snake is left',
    'board-full': 'The board is full',
    'time-up': 'Time is up',
  },
  houseRules: [
    {
      option: 'tickMs',
      label: 'Speed',
      choices: createChoices(
        [250, 'Stroll'],
        [170, 'Gentle'],
        [150, 'Steady'],
        [140, 'Normal'],
        [100, 'Fast'],
        [70, 'Wild'],
      ),
    },
    {
      option: 'boundary',
      label: 'Edges',
      choices: createChoices(['walls', 'Walls'], ['wrap', 'Wrap around']),
    },
    { option: 'width', label: 'Width' },
    { option: 'height', label: 'Height' },
    {
      option: 'spawn',
      label: 'Food',
      choices: createChoices(
        ['extras', 'Plain, with extras now and then'],
        ['uniform', 'Plain only'],
        ['weighted', 'Any kind, by chance'],
        ['battlesnake', 'As in Battlesnake'],
        ['none', 'None'],
      ),
    },
    { option: 'foodCount', label: 'Pieces of food at once' },
    { option: 'startLength', label: 'Length at the start' },
    {
      option: 'headOn',
      label: 'When heads meet',
      choices: createChoices(['both-die', 'Both die'], ['longer-wins', 'The longer wins']),
      explainUnused: explainSolo,
    },
    {
      option: 'speedUp',
      label: 'Speed-up with each bite',
      choices: createChoices([0, 'None'], [1, 'Slight'], [3, 'Strong']),
    },
    { option: 'hunger', label: 'Snakes starve without food' },
    { option: 'playOn', label: 'The last snake plays on', explainUnused: explainSolo },
  ],
  file: { noun: 'maze', read: async (maze) => ({ maze }) },
};

const FOOD_RULES: Readonly<Record<string, string>> = {
  normal: `Plain food is worth ${foodKinds.normal.points} point and makes you longer.`,
  bonus: `Bonus food is worth ${foodKinds.bonus.points}, but soon goes.`,
  poison: `Poison costs ${-foodKinds.poison.points}.`,
};

function describeRules(options: SnakeOptions): string[] {
  const { boundary, reversal, growth, hunger, speedUp, shrinkEvery, headOn, playOn, maxTicks } = options;
  const { walls, portals, hazards } = getLayout(options);
  const foodRules = listFoodKinds(options).map((kind) => FOOD_RULES[kind]);
  const hasWalls = boundary === 'walls' || walls.length > 0;
  return [
    joinSentences(
      'Steer with the arrow keys, with W, A, S and D, or by swiping. Your snake never stops.',
      'With two players on one device, each swipes on their own half of the board.',
      boundary === 'wrap' && 'Leave the board at one edge and you come back at the other.',
      portals.length > 0 && 'Enter a portal and you come out of its twin.',
    ),
    joinSentences(
      ...(foodRules.length > 0 ? foodRules : ['There is no food.']),
      growth === 'always' && 'Every snake grows with each move.',
      hunger && growth !== 'always' && 'A snake that goes too long without food starves.',
      speedUp > 0 && foodRules.length > 0 && 'Each bite speeds the game up.',
      (hazards.length > 0 || shrinkEvery !== null) && 'Hazard cells drain your health.',
      shrinkEvery !== null && 'They close in from the edges.',
    ),
    joinSentences(
      `Hitting ${hasWalls ? 'a wall, ' : ''}another snake or yourself ends your game.`,
      reversal === 'allowed' && 'You can even turn back into your own neck.',
      headOn === 'longer-wins' ? 'When heads meet, the longer snake survives.' : 'When heads meet, both die.',
      `With several snakes, the last one alive wins${playOn ? ', and plays on alone' : ''}.`,
      maxTicks !== null && `After ${maxTicks} moves the game ends, and the highest score still alive wins.`,
    ),
  ];
}

/** The kinds of food that can appear. */
function listFoodKinds({ spawn, weights, queue, afterQueue, foodCount }: SnakeOptions): string[] {
  const weightedKinds = Object.keys(weights).filter((kind) => weights[kind] > 0);
  const kindsBySpawnRule: Record<string, string[]> = {
    none: [],
    weighted: weightedKinds,
    extras: ['normal', ...weightedKinds],
    queue: [...queue.map(({ kind = 'normal' }) => kind), ...(afterQueue === 'random' ? ['normal'] : [])],
  };
  const kinds = foodCount === 0 && spawn !== 'battlesnake' ? [] : (kindsBySpawnRule[spawn] ?? ['normal']);
  return Object.keys(FOOD_RULES).filter((kind) => kinds.includes(kind));
}
