import { FULL_HEALTH } from '../../state.ts';
import {
  countBits,
  createBitboard,
  GRID_SIDE,
  getBitMask,
  getSquareDistance,
  type Square,
} from './bitboard.ts';
import { FOOD, FREE, HEALTH, LENGTH, OPPONENT, OWN, type Position, type Side, TAIL } from './position.ts';

/** The number of steps of the flood fill. More add no information. */
export const HORIZON = 16;

const HAS_LEFT = createBitboard((x) => x > 0);
const HAS_RIGHT = createBitboard((x) => x < GRID_SIDE - 1);

/**
 * Flood-fills from both heads at once while the tails advance. A square belongs to the first snake to reach it, or
 * to the longer one on a tie. At offset `step * 4 + side * 2`, `claims` receives the two words of the side's
 * territory after that step, for the colour that its head would then be on.
 */
export function computeVoronoi(position: Position, claims: Int32Array): void {
  const { frames, trails, frameOffset, headIndex, lengthLead } = position;
  const ownYields = lengthLead > 0 ? 0 : -1;
  const opponentYields = lengthLead < 0 ? 0 : -1;
  // A cell vacated on the wrong parity can be entered one step later, so lengths are rounded up to even.
  const ownLength = (frames[frameOffset + LENGTH + OWN] + 1) & ~1;
  const opponentLength = (frames[frameOffset + LENGTH + OPPONENT] + 1) & ~1;
  const ownTail = frames[frameOffset + TAIL + OWN];
  const opponentTail = frames[frameOffset + TAIL + OPPONENT];
  const ownHead = position.getHead(OWN);
  const opponentHead = position.getHead(OPPONENT);
  let colour = ownHead & 1;
  let ownLow = getBitMask(ownHead) & ((ownHead >> 6) - 1);
  let ownHigh = getBitMask(ownHead) ^ ownLow;
  let opponentLow = getBitMask(opponentHead) & ((opponentHead >> 6) - 1);
  let opponentHigh = getBitMask(opponentHead) ^ opponentLow;
  // The unclaimed squares of the colour entered in this step, and of the colour entered in the next.
  let openLow = frames[frameOffset + FREE + (colour ^ 1) * 2];
  let openHigh = frames[frameOffset + FREE + (colour ^ 1) * 2 + 1];
  let nextLow = frames[frameOffset + FREE + colour * 2];
  let nextHigh = frames[frameOffset + FREE + colour * 2 + 1];
  for (let step = 1; step <= HORIZON; step++) {
    const ownEnd = headIndex + step - ownLength;
    if (ownEnd >= ownTail && ownEnd <= headIndex) {
      const square = trails[ownEnd * 2 + OWN];
      openLow |= getBitMask(square) & ((square >> 6) - 1);
      openHigh |= getBitMask(square) & -(square >> 6);
    }
    const opponentEnd = headIndex + step - opponentLength;
    if (opponentEnd >= opponentTail && opponentEnd <= headIndex) {
      const square = trails[opponentEnd * 2 + OPPONENT];
      openLow |= getBitMask(square) & ((square >> 6) - 1);
      openHigh |= getBitMask(square) & -(square >> 6);
    }
    const ownNewLow = dilateLowWord(ownLow, ownHigh, colour) & openLow;
    const ownNewHigh = dilateHighWord(ownLow, ownHigh, colour) & openHigh;
    const opponentNewLow = dilateLowWord(opponentLow, opponentHigh, colour) & openLow;
    const opponentNewHigh = dilateHighWord(opponentLow, opponentHigh, colour) & openHigh;
    // The offset of this colour's territory two steps earlier. Step 0 is empty.
    const previousOffset = step > 1 ? step * 4 - 8 : 0;
    claims[step * 4] = ownLow = claims[previousOffset] | (ownNewLow & ~(opponentNewLow & ownYields));
    claims[step * 4 + 1] = ownHigh =
      claims[previousOffset + 1] | (ownNewHigh & ~(opponentNewHigh & ownYields));
    claims[step * 4 + 2] = opponentLow =
      claims[previousOffset + 2] | (opponentNewLow & ~(ownNewLow & opponentYields));
    claims[step * 4 + 3] = opponentHigh =
      claims[previousOffset + 3] | (opponentNewHigh & ~(ownNewHigh & opponentYields));
    const remainingLow = openLow & ~(ownNewLow | opponentNewLow);
    const remainingHigh = openHigh & ~(ownNewHigh | opponentNewHigh);
    openLow = nextLow;
    openHigh = nextHigh;
    nextLow = remainingLow;
    nextHigh = remainingHigh;
    colour ^= 1;
  }
}

/** The low word of the neighbours of squares of one colour. A row is a shift of 5 or 6 bits, and a column of 0 or 1. */
function dilateLowWord(low: number, high: number, colour: number): number {
  return colour === 0
    ? (low & HAS_RIGHT[0]) |
        ((low & HAS_LEFT[0]) >>> 1) |
        (high << 31) |
        (low << 5) |
        (low >>> 6) |
        (high << 26)
    : (low & HAS_LEFT[2]) | ((low & HAS_RIGHT[2]) << 1) | (low << 6) | (low >>> 5) | (high << 27);
}

function dilateHighWord(low: number, high: number, colour: number): number {
  return colour === 0
    ? (high & HAS_RIGHT[1]) | ((high & HAS_LEFT[1]) >>> 1) | (high << 5) | (low >>> 27) | (high >>> 6)
    : (high & HAS_LEFT[3]) |
        ((high & HAS_RIGHT[3]) << 1) |
        (low >>> 31) |
        (high << 6) |
        (low >>> 26) |
        (high >>> 5);
}

/** The number of features per side. */
export const FEATURE_COUNT = 24;

const NEAR_STEPS = 6;
const claims = new Int32Array((HORIZON + 1) * 4);

/** Writes the network's inputs to `features`: first the searching side's, then the opponent's. */
export function extractFeatures(position: Position, features: Float64Array): void {
  computeVoronoi(position, claims);
  extractSideFeatures(position, OWN, features);
  extractSideFeatures(position, OPPONENT, features);
}

function extractSideFeatures(position: Position, side: Side, features: Float64Array): void {
  const { frames, frameOffset, edge, middle } = position;
  const head = position.getHead(side);
  const length = frames[frameOffset + LENGTH + side];
  const lead = Math.max(0, length - frames[frameOffset + LENGTH + (side ^ 1)]);
  const health = frames[frameOffset + HEALTH + side];
  // A side's territory has two halves: the squares of its head's colour, at even distances, and those at odd distances.
  const even = HORIZON * 4 + side * 2;
  const odd = even - 4;
  const evenWord = (head & 1) * 2;
  const oddWord = evenWord ^ 2;
  const near = NEAR_STEPS * 4 + side * 2;
  const evenArea = countIntersection(even, frames, frameOffset + FREE + evenWord);
  const oddArea = countIntersection(odd, frames, frameOffset + FREE + oddWord);
  const totalArea = countBits(claims[even], claims[even + 1]) + countBits(claims[odd], claims[odd + 1]);
  const foodCount =
    countIntersection(even, frames, frameOffset + FOOD + evenWord) +
    countIntersection(odd, frames, frameOffset + FOOD + oddWord);
  let nearFoodCount = 0;
  let edgeFoodCount = 0;
  let foodDistance = HORIZON + 1;
  if (foodCount > 0) {
    const evenFood = frameOffset + FOOD + evenWord;
    const oddFood = frameOffset + FOOD + oddWord;
    foodDistance = findFirstClaimStep(position, side, FOOD, 0);
    nearFoodCount = countIntersection(near, frames, evenFood) + countIntersection(near - 4, frames, oddFood);
    edgeFoodCount =
      countBits(
        claims[even] & frames[evenFood] & edge[evenWord],
        claims[even + 1] & frames[evenFood + 1] & edge[evenWord + 1],
      ) +
      countBits(
        claims[odd] & frames[oddFood] & edge[oddWord],
        claims[odd + 1] & frames[oddFood + 1] & edge[oddWord + 1],
      );
  }
  // A path alternates colours, so its length is limited by the colour with fewer squares.
  const maxPathLength = Math.min(2 * oddArea, 2 * evenArea + 1);
  const trailDistance = findFirstClaimStep(position, side, FREE, -1);
  const slack = maxPathLength + 1 - trailDistance;
  let index = side * FEATURE_COUNT;
  features[index++] = totalArea;
  features[index++] = 8 / (8 + totalArea);
  features[index++] = evenArea + oddArea;
  features[index++] = 4 / (4 + maxPathLength);
  features[index++] = countIntersection(even, edge, evenWord) + countIntersection(odd, edge, oddWord);
  features[index++] = countIntersection(even, middle, evenWord) + countIntersection(odd, middle, oddWord);
  features[index++] = countBits(claims[4 + side * 2], claims[5 + side * 2]);
  features[index++] = countBits(claims[near], claims[near + 1]);
  features[index++] = foodCount / (foodCount + 2);
  features[index++] = nearFoodCount;
  features[index++] = edgeFoodCount;
  features[index++] = foodCount === 0 ? 0 : 3 / (2 + foodDistance);
  features[index++] = trailDistance;
  features[index++] = slack >>> 31;
  features[index++] = 3 / (3 + Math.max(slack, 0));
  features[index++] = getClaimBit(side, head, position.getTail(side));
  features[index++] = getClaimBit(side, head, position.getTail(side ^ 1));
  features[index++] = length;
  features[index++] = Math.min(lead, 1);
  features[index++] = lead / (lead + 3);
  features[index++] = health / FULL_HEALTH;
  features[index++] = 4 / (4 + Math.max(0, health - foodDistance));
  features[index++] = position.edgeDistances[head];
  features[index++] = 2 / getSquareDistance(head, position.getHead(side ^ 1));
}

/** The size of the intersection of a territory and `set`, within one colour. */
function countIntersection(claim: number, set: Int32Array, word: number): number {
  return countBits(claims[claim] & set[word], claims[claim + 1] & set[word + 1]);
}

function getClaimBit(side: Side, head: Square, square: Square): number {
  const step = HORIZON - ((head ^ square) & 1);
  return (claims[step * 4 + side * 2 + (square >> 6)] >>> (square >> 1)) & 1;
}

/** The first step at which `side` claims a square in `set`. If `invertMask` is -1, a square outside `set`. */
function findFirstClaimStep(position: Position, side: Side, set: number, invertMask: number): number {
  const { frames, frameOffset } = position;
  const head = position.getHead(side);
  let step = 1;
  for (; step <= HORIZON; step++) {
    const word = frameOffset + set + ((head ^ step) & 1) * 2;
    const claim = step * 4 + side * 2;
    if ((claims[claim] & (frames[word] ^ invertMask)) | (claims[claim + 1] & (frames[word + 1] ^ invertMask)))
      break;
  }
  return step;
}

/** A score is the log-odds of winning multiplied by this. */
export const SCORE_UNIT = 256;

/**
 * Weight layout: one linear weight per feature, then for each hidden unit two weights per feature, a bias and an
 * output weight.
 */
export const WEIGHTS_PER_UNIT = FEATURE_COUNT * 2 + 2;

const featureBuffer = new Float64Array(FEATURE_COUNT * 2);

export function evaluatePosition(position: Position, weights: Float64Array): number {
  extractFeatures(position, featureBuffer);
  return (predictLogOdds(toDifferencesAndSums(featureBuffer), weights) * SCORE_UNIT) | 0;
}

/** Replaces the two sides' features, in place, with their differences followed by their sums. */
export function toDifferencesAndSums(features: Float64Array): Float64Array {
  for (let index = 0; index < FEATURE_COUNT; index++) {
    const own = features[index];
    const opponent = features[FEATURE_COUNT + index];
    features[index] = own - opponent;
    features[FEATURE_COUNT + index] = own + opponent;
  }
  return features;
}

/**
 * A network with one hidden layer. Each unit is evaluated for both sides, so swapping the snakes negates the
 * output.
 */
export function predictLogOdds(inputs: Float64Array, weights: Float64Array): number {
  let odds = 0;
  for (let index = 0; index < FEATURE_COUNT; index++) odds += weights[index] * inputs[index];
  for (let unit = FEATURE_COUNT; unit < weights.length; unit += WEIGHTS_PER_UNIT) {
    let differenceTerm = 0;
    let sumTerm = weights[unit + FEATURE_COUNT * 2];
    for (let index = 0; index < FEATURE_COUNT; index++) {
      differenceTerm += weights[unit + index] * inputs[index];
      sumTerm += weights[unit + FEATURE_COUNT + index] * inputs[FEATURE_COUNT + index];
    }
    // max(0, shared + apart) - max(0, shared - apart), with no branch to mispredict.
    odds +=
      weights[unit + FEATURE_COUNT * 2 + 1] *
      (differenceTerm + (Math.abs(sumTerm + differenceTerm) - Math.abs(sumTerm - differenceTerm)) / 2);
  }
  return odds;
}
