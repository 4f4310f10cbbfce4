import * as encoding from '../kernel/encoding.ts';
import type { Position } from '../kernel/position.ts';
import type { EvaluationTables } from './evaluation-tables.ts';
import * as evaluationModule from './evaluation-tables.ts';
import { RACE_UNIT } from './learned/terms.ts';

// Module-local copies of imports are faster in V8. See kernel/encoding.ts.
const { getAnimalBit } = encoding;
const { ATTACKING_REACH, DEFENDING_REACH, FEATURE_BITS, PIECE_SQUARE_VALUE } = evaluationModule;

const TEMPO_BONUS = 8;
/** For a piece that can capture a higher-ranked enemy on the board, such as the rat against the elephant. */
const GIANT_KILLER_BONUS = 130;
const UNCAPTURABLE_BONUS = 60;
/** A runner reaches a gate before any defender. It is winning if it also arrives before every enemy attacker. */
const RUNNER_BONUS = 60;
const WINNING_RUNNER_BONUS = 900;
const RUNNER_MOVE_PENALTY = 30;
const NO_RUNNER = 99;

/** One side's total piece-square value, and its attacking and defending reach masks (see `EvaluationTables`). */
export class SideSummary {
  value = 0;
  attack = 0;
  defence = 0;
}

/** The handwritten static evaluation. */
export class Evaluation {
  /**
   * Set by `evaluatePosition`: whether the side to move can enter the enemy den, and whether its opponent
   * threatens to.
   */
  winsNow = false;
  threatened = false;
  readonly #evaluationTables: EvaluationTables;
  readonly #raceWeight: number;

  constructor(evaluationTables: EvaluationTables, raceWeight = RACE_UNIT) {
    this.#raceWeight = raceWeight;
    this.#evaluationTables = evaluationTables;
  }

  /** Writes the totals of `side` into `summary`. A quiet move changes only the mover's summary. */
  summarizeSide({ rows, ends }: Position, side: number, summary: SideSummary): void {
    const { features } = this.#evaluationTables;
    let value = 0;
    let attack = 0;
    let defence = 0;
    for (let slot = side, end = ends[side]; slot < end; slot += 2) {
      const row = rows[slot] << FEATURE_BITS;
      value = (value + features[row | PIECE_SQUARE_VALUE]) | 0;
      attack |= features[row | ATTACKING_REACH];
      defence |= features[row | DEFENDING_REACH];
    }
    summary.value = value;
    summary.attack = attack;
    summary.defence = defence;
  }

  /** Returns the score for the side to move, whose summary is `own`. Excludes `evaluateMatchups`. */
  evaluatePosition(own: SideSummary, enemy: SideSummary): number {
    const { gateCount, nearBits, threatBits } = this.#evaluationTables;
    const { attack, defence } = own;
    const { attack: enemyAttack, defence: enemyDefence } = enemy;
    const score = TEMPO_BONUS + own.value - enemy.value;
    this.winsNow = (attack & threatBits) !== 0;
    this.threatened = (enemyAttack & threatBits) !== 0;

    // The side to move is a move ahead in both races.
    const runners = attack & ~enemyDefence;
    const enemyRunners = enemyAttack & ~(defence >> gateCount) & nearBits;
    if ((runners | enemyRunners) === 0) return score;
    let races = 0;
    if (runners !== 0) {
      const moves = this.#getMinGateDistance(runners);
      races +=
        moves <= this.#getMinGateDistance(enemyAttack)
          ? WINNING_RUNNER_BONUS - RUNNER_MOVE_PENALTY * moves
          : RUNNER_BONUS;
    }
    if (enemyRunners !== 0) {
      const moves = this.#getMinGateDistance(enemyRunners);
      races -=
        moves < this.#getMinGateDistance(attack)
          ? WINNING_RUNNER_BONUS - RUNNER_MOVE_PENALTY * moves
          : RUNNER_BONUS;
    }
    return score + (((races * this.#raceWeight) / RACE_UNIT) | 0);
  }

  /** Returns the score for the side to move from the animals that each side has. Only a capture changes it. */
  evaluateMatchups(position: Position): number {
    return (
      this.#evaluateSideMatchups(position, position.turn) -
      this.#evaluateSideMatchups(position, position.turn ^ 1)
    );
  }

  #evaluateSideMatchups({ pieces, ends }: Position, side: number): number {
    const { higherRankedPrey, predators } = this.#evaluationTables;
    let enemies = 0;
    for (let slot = side ^ 1; slot < ends[side ^ 1]; slot += 2) enemies |= getAnimalBit(pieces[slot] >> 1);
    let score = 0;
    for (let slot = side; slot < ends[side]; slot += 2) {
      if ((higherRankedPrey[pieces[slot]] & enemies) !== 0) score += GIANT_KILLER_BONUS;
      if ((predators[pieces[slot]] & enemies) === 0) score += UNCAPTURABLE_BONUS;
    }
    return score;
  }

  /** Returns the minimum number of moves to any gate in the `reach` mask. */
  #getMinGateDistance(reach: number): number {
    return reach === 0
      ? NO_RUNNER
      : ((31 - Math.clz32(reach & -reach)) / this.#evaluationTables.gateCount) | 0;
  }
}
