import { ENTERS_DEN, getAnimalBit, getFromSquare, getToSquare } from '../kernel/encoding.ts';
import { STEP_LENGTH, type Tables } from '../kernel/tables.ts';
import { getOpponent, isGoal, SIDES, type Side } from '../variant/board.ts';

/**
 * Evaluation data for one variant. It is derived from the compiled tables, so a new animal or terrain needs no
 * tuning.
 *
 * A reach is a bit mask: bit `moves * gateCount + gate` is set if a piece can get to that gate within `moves`
 * moves. OR combines the reaches of a side, and AND NOT gives the gates that it gets to before any defender.
 */
export interface EvaluationTables {
  /** By piece. */
  readonly values: Int32Array;
  /**
   * Animal masks by piece: those that it captures on most squares, those that capture it, and its higher-ranked
   * prey.
   */
  readonly prey: Int32Array;
  readonly predators: Int32Array;
  readonly higherRankedPrey: Int32Array;
  /** Four values per table row, at the offsets `PIECE_SQUARE_VALUE` to `DEN_DISTANCE`. */
  readonly features: Int32Array;
  /** The number of bits per move count in a reach. */
  readonly gateCount: number;
  /** The mask of all reach bits except those of the highest move count. */
  readonly nearBits: number;
  /** The bits of an attacking reach that mean "wins on the next move unless captured". */
  readonly threatBits: number;
}

export const PIECE_SQUARE_VALUE = 0;
export const ATTACKING_REACH = 1;
export const DEFENDING_REACH = 2;
export const DEN_DISTANCE = 3;
export const FEATURE_BITS = 2;

const REACH_BITS = 30;
const MAX_GATES = 10;

const BASE_VALUE = 200;
const POWER_VALUE = 700;
const JUMP_VALUE = 100;
const SWIM_VALUE = 20;
const EXTRA_MOVE_VALUE = 35;
const BASE_MOVE_COUNT = 3;
const MAX_EXTRA_MOVES = 12;
/** Bonuses per step toward the den and for proximity to it, for a piece worth `BASE_VALUE + POWER_VALUE`. */
const STEP_VALUE = 10;
const CLOSENESS_VALUE = 240;
const MAX_BONUS_DISTANCE = 40;

const cache = new WeakMap<Tables, EvaluationTables>();

export function getEvaluationTables(tables: Tables): EvaluationTables {
  const evaluationTables = cache.get(tables) ?? buildEvaluationTables(tables);
  cache.set(tables, evaluationTables);
  return evaluationTables;
}

function buildEvaluationTables(tables: Tables): EvaluationTables {
  const { pieces, size, variant } = tables;
  const buildAnimalMask = (predicate: (animal: number) => boolean): number =>
    variant.animals.reduce((bits, _, animal) => (predicate(animal) ? bits | getAnimalBit(animal) : bits), 0);
  const mapPieces = (getValue: (piece: number) => number): Int32Array =>
    Int32Array.from(pieces, (_, piece) => getValue(piece));

  const prey = mapPieces((piece) => {
    const steps = listStepIndices(tables, piece);
    return buildAnimalMask(
      (victim) =>
        2 * steps.filter((step) => !(tables.steps[step + 1] & getAnimalBit(victim))).length > steps.length,
    );
  });
  const values = mapPieces((piece) => computePieceValue(tables, piece, prey[piece]));
  const ownGates = pieces.map((_, piece) => listGates(tables, piece));
  const allGates = SIDES.map((side) => [
    ...new Set(ownGates.filter((_, piece) => piece % 2 === side).flat()),
  ]);
  const tracksRaces = allGates.every(({ length }) => length <= MAX_GATES);
  const gatesBySide = tracksRaces ? allGates : [[], []];
  const gateCount = Math.max(1, ...gatesBySide.map(({ length }) => length));
  const horizon = Math.floor(REACH_BITS / gateCount);

  const features = new Int32Array((pieces.length * size) << FEATURE_BITS);
  pieces.forEach(({ side }, piece) => {
    const getDistances = createDistanceFinder(tables, piece);
    const getFeatureIndex = (square: number, feature: number): number =>
      ((piece * size + square) << FEATURE_BITS) + feature;
    const addReach = (feature: number, target: number, gate: number): void => {
      getDistances([target]).forEach((distance, square) => {
        for (let moves = distance; moves < horizon; moves++)
          features[getFeatureIndex(square, feature)] |= 1 << (moves * gateCount + gate);
      });
    };
    getDistances(listGoalSquares(tables, side)).forEach((distance, square) => {
      features[getFeatureIndex(square, PIECE_SQUARE_VALUE)] =
        values[piece] + computeAdvanceBonus(values[piece], distance);
      features[getFeatureIndex(square, DEN_DISTANCE)] = distance;
    });
    gatesBySide[side].forEach((square, gate) => {
      if (ownGates[piece].includes(square)) addReach(ATTACKING_REACH, square, gate);
    });
    gatesBySide[getOpponent(side)].forEach((square, gate) => {
      addReach(DEFENDING_REACH, square, gate);
    });
  });

  return {
    values,
    prey,
    predators: mapPieces((piece) =>
      buildAnimalMask((enemy) => (prey[2 * enemy + ((piece & 1) ^ 1)] & getAnimalBit(piece >> 1)) !== 0),
    ),
    higherRankedPrey: mapPieces(
      (piece) =>
        prey[piece] & buildAnimalMask((victim) => variant.animals[victim].rank > pieces[piece].animal.rank),
    ),
    features,
    gateCount,
    nearBits: 2 ** ((horizon - 1) * gateCount) - 1,
    threatBits: isDenEntryCertain(tables) ? 2 ** gateCount - 1 : 0,
  };
}

/** `power` is the fraction of all animals that `piece` can capture, weighted by their order of rank. */
function computePieceValue(tables: Tables, piece: number, prey: number): number {
  const { animals } = tables.variant;
  const { jumps, swims } = tables.pieces[piece].animal;
  const preyWeight = animals.reduce(
    (sum, _, victim) => (prey & getAnimalBit(victim) ? sum + victim + 1 : sum),
    0,
  );
  const power = preyWeight / ((animals.length * (animals.length + 1)) / 2);
  const extraMoves = Math.max(0, listStepIndices(tables, piece).length / tables.size - BASE_MOVE_COUNT);
  return (
    BASE_VALUE +
    POWER_VALUE * power +
    JUMP_VALUE * (Number(jumps.horizontal) + Number(jumps.vertical)) +
    SWIM_VALUE * Number(swims) +
    EXTRA_MOVE_VALUE * Math.min(extraMoves, MAX_EXTRA_MOVES)
  );
}

/** The bonus scales with `value`, so strong pieces advance and weak pieces stay to defend the traps. */
function computeAdvanceBonus(getValue: number, distance: number): number {
  if (distance === UNREACHABLE) return 0;
  const steps = STEP_VALUE * (10 - Math.min(distance, MAX_BONUS_DISTANCE));
  return ((steps + CLOSENESS_VALUE / Math.max(2, distance)) * getValue) / (BASE_VALUE + POWER_VALUE);
}

const UNREACHABLE = 99;

/** Returns the indices in `tables.steps` of all steps of `piece`, from any square. */
function listStepIndices({ firstStep, size }: Tables, piece: number): number[] {
  const indices: number[] = [];
  for (let step = firstStep[piece * size]; step < firstStep[(piece + 1) * size]; step += STEP_LENGTH) {
    indices.push(step);
  }
  return indices;
}

/**
 * Returns a function that computes, by square, the moves that `piece` needs to reach a target on an empty
 * board.
 */
function createDistanceFinder(tables: Tables, piece: number): (targets: readonly number[]) => number[] {
  const sources = Array.from({ length: tables.size }, (): number[] => []);
  for (const step of listStepIndices(tables, piece))
    sources[getToSquare(tables.steps[step])].push(getFromSquare(tables.steps[step]));
  return (targets) => {
    const distances = new Array<number>(tables.size).fill(UNREACHABLE);
    const queue = [...targets];
    for (const target of targets) distances[target] = 0;
    for (const square of queue) {
      for (const source of sources[square]) {
        if (distances[source] <= distances[square] + 1) continue;
        distances[source] = distances[square] + 1;
        queue.push(source);
      }
    }
    return distances;
  };
}

function listGoalSquares({ variant }: Tables, side: Side): number[] {
  return variant.board.squares.filter((square) => isGoal(square, side)).map(({ index }) => index);
}

/**
 * A gate is a square from which `piece` can enter the enemy den. In standard Jungle the gates are the three
 * traps.
 */
function listGates(tables: Tables, piece: number): number[] {
  const moves = listStepIndices(tables, piece).map((step) => tables.steps[step]);
  return [...new Set(moves.filter((move) => move & ENTERS_DEN).map(getFromSquare))];
}

/**
 * Whether only a capture can stop a piece on a gate: no position rule, blocked path or defender inside the den.
 */
function isDenEntryCertain(tables: Tables): boolean {
  const { steps, variant, pieces } = tables;
  const isUnconditional = (step: number): boolean =>
    variant.board.squares[getToSquare(steps[step])].terrain !== 'den' ||
    ((steps[step] & ENTERS_DEN) !== 0 && steps[step + 2] === 0);
  return (
    variant.positionRules.length === 0 &&
    pieces.every((_, piece) => listStepIndices(tables, piece).every(isUnconditional))
  );
}
