import type { Flags } from '../flags.ts';
import type { Animal } from './animals.ts';
import { getOpponent, type Side, type Square } from './board.ts';
import type { Offset, PatternName } from './data.ts';
import {
  type Capture,
  type CaptureRule,
  captureRule,
  type Departure,
  type EntryRule,
  entryRule,
  type MovementRule,
  movementRule,
  type Route,
} from './rule.ts';

/** The standard entry and capture rules. If several reject a move, the first supplies the refusal. */
export function createStandardRules(flags: Flags): (EntryRule | CaptureRule)[] {
  return [
    swimRule,
    ownDenRule,
    createTrappedRule(flags),
    createBankRule(flags),
    createElephantRule(flags),
    createRankRule(flags),
  ];
}

export function isTrapped({ ownTrapWeakens }: Flags, side: Side, square: Square): boolean {
  return square.terrain === 'trap' && (square.owner !== side || ownTrapWeakens);
}

const swimRule = entryRule({
  code: 'cannot-swim',
  message: ({ animal }) => `The ${animal.name} cannot swim.`,
  allows: ({ animal, to }) => !isWater(to) || animal.swims,
});

const ownDenRule = entryRule({
  code: 'own-den',
  message: 'You cannot go into your own den. Head for the other one!',
  allows: ({ side, to }) => to.terrain !== 'den' || to.owner !== side,
});

function createTrappedRule(flags: Flags): CaptureRule {
  return captureRule({
    code: 'trapped',
    message: ({ animal }) => `The ${animal.name} is in a trap, so it cannot take anyone.`,
    allows: ({ side, from }) => flags.trappedCanCapture || !isTrapped(flags, side, from),
  });
}

function createBankRule(flags: Flags): CaptureRule {
  return captureRule({
    code: 'across-the-bank',
    message: ({ animal, victim, from }) =>
      isWater(from)
        ? `The ${animal.name} is in the water, so it cannot take the ${victim.name} on land.`
        : `The ${animal.name} is on land, so it cannot take the ${victim.name} in the water.`,
    allows(capture) {
      const { from, to } = capture;
      if (isWater(from) === isWater(to)) return true;
      if (isCaptureOf(capture, 'rat', 'elephant')) return isWater(from) && flags.waterRatTakesElephant;
      if (!isCaptureOf(capture, 'rat', 'rat')) return false;
      return isWater(from) ? flags.waterRatTakesLandRat : flags.landRatTakesWaterRat;
    },
  });
}

function createElephantRule(flags: Flags): CaptureRule {
  return captureRule({
    code: 'elephant-fears-rat',
    message: 'The elephant is afraid of the rat, and cannot take it.',
    allows: (capture) =>
      !isCaptureOf(capture, 'elephant', 'rat') ||
      isWater(capture.to) ||
      flags.elephantTakesRat ||
      (flags.elephantTakesTrappedRat && isVictimTrapped(flags, capture)),
  });
}

function createRankRule(flags: Flags): CaptureRule {
  return captureRule({
    code: 'outranked',
    message: ({ animal, victim }) =>
      `The ${animal.name} (${animal.rank}) is too weak to take the ${victim.name} (${victim.rank}).`,
    allows: (capture) =>
      capture.animal.rank >= capture.victim.rank ||
      isVictimTrapped(flags, capture) ||
      (!isWater(capture.to) &&
        (isCaptureOf(capture, 'rat', 'elephant') || isCaptureOf(capture, 'elephant', 'rat'))),
  });
}

function isVictimTrapped(flags: Flags, { side, to }: Capture): boolean {
  return isTrapped(flags, getOpponent(side), to);
}

function isCaptureOf({ animal, victim }: Capture, attackerName: string, victimName: string): boolean {
  return animal.name === attackerName && victim.name === victimName;
}

function isWater(square: Square): boolean {
  return square.terrain === 'water';
}

/** Returns an offset and its rotations by 90°, 180° and 270°. */
const listRotations = (right: number, forward: number): Offset[] => [
  [right, forward],
  [forward, -right],
  [-forward, right],
  [-right, -forward],
];

const ORTHOGONAL = listRotations(0, 1);

const PATTERNS: Record<PatternName, { offsets: readonly Offset[]; directions: string }> = {
  orthogonal: { offsets: ORTHOGONAL, directions: 'up, down, left or right' },
  diagonal: { offsets: listRotations(1, 1), directions: 'diagonally' },
  king: { offsets: [...ORTHOGONAL, ...listRotations(1, 1)], directions: 'in any direction' },
  knight: {
    offsets: [...listRotations(1, 2), ...listRotations(2, 1)],
    directions: 'in an L shape, like a chess knight',
  },
};

export const stepRule = movementRule({
  routes({ animal, side, from, board }) {
    const facing = side === 0 ? 1 : -1;
    const offsets = typeof animal.moves === 'string' ? PATTERNS[animal.moves].offsets : animal.moves;
    const routes: Route[] = [];
    for (const [right, forward] of offsets) {
      let through: Square[] = [];
      for (let count = facing; through.length < animal.range; count += facing) {
        const to = board.at(from.file + right * count, from.rank + forward * count);
        if (!to || to === from) break;
        routes.push({ to, through });
        through = [...through, to];
      }
    }
    return routes;
  },
});

export function createJumpRule({ ownSwimmerBlocksJump }: Flags): MovementRule {
  return movementRule({
    routes(departure) {
      const { horizontal, vertical } = departure.animal.jumps;
      return ORTHOGONAL.filter(([right]) => (right === 0 ? vertical : horizontal))
        .flatMap((direction) => findCrossing(departure, direction))
        .map((route) => ({ ...route, passesFriends: !ownSwimmerBlocksJump }));
    },
  });
}

/** Returns every straight route over water from `departure.from`, whether or not the animal can jump. */
export function listCrossings(departure: Departure): Route[] {
  return ORTHOGONAL.flatMap((direction) => findCrossing(departure, direction));
}

/** Such as "one square up, down, left or right". Undefined for a list of offsets. */
export function describeMovement({ moves, range }: Animal): string | undefined {
  if (typeof moves !== 'string') return undefined;
  const { directions } = PATTERNS[moves];
  if (moves === 'knight') return directions;
  return `${range === 1 ? 'one square' : `up to ${range} squares`} ${directions}`;
}

function findCrossing({ from, board }: Departure, [right, up]: Offset): Route[] {
  if (from.terrain === 'water') return [];
  const over: Square[] = [];
  let to = board.at(from.file + right, from.rank + up);
  for (; to?.terrain === 'water'; to = board.at(to.file + right, to.rank + up)) over.push(to);
  return to && over.length > 0 ? [{ to, over }] : [];
}
