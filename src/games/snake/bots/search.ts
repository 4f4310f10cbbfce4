import { type Seat, shuffled } from '../../../core/index.ts';
import type { Heading } from '../geometry.ts';
import type { SnakeOptions } from '../options.ts';
import { FULL_HEALTH, type SnakeState } from '../state.ts';
import { createCarefulPolicy } from './careful.ts';
import { chooseDuelMove, isDuel } from './duel/index.ts';
import { BAD_FOOD, Field, GOOD_FOOD, getManhattanDistance, NO_FOOD } from './field.ts';
import type { Node } from './graph.ts';
import type { Policy, Seating } from './policy.ts';
import { SearchBudget } from './search-budget.ts';

const MAX_DEPTH = 40;
const NODES_BETWEEN_CLOCK_READS = 16;
const MAX_SEARCHED_OPPONENTS = 3;

const WIN_SCORE = 1_000_000;
const DRAW_SCORE = -WIN_SCORE / 2;
const LIVING_SNAKE_PENALTY = 300;
/** A head-on loss requires the opponent to guess the move, so it scores above a certain collision a few ticks later. */
const HEAD_ON_BONUS = 6;

/** Searches ahead against the nearby opponents. With no opponent left, it uses the single-snake policy. */
export function createSearchPolicy(seating: Seating): Policy {
  const { seat, draw } = seating;
  const soloPolicy = createCarefulPolicy(seating);
  return (state, budget) => {
    if (state.living.length === 1) return soloPolicy(state, budget);
    if (isDuel(state)) return chooseDuelMove(state, seat, budget);
    const searchBudget = new SearchBudget(budget, NODES_BETWEEN_CLOCK_READS);
    const field = new Field(state, seat);
    const moves = shuffled(field.getOpenMoves(seat), draw);
    return moves.length > 1
      ? new ParanoidSearch(state, field, seat, searchBudget).findBestMove(moves)
      : moves[0];
  };
}

/**
 * Paranoid alpha-beta search with iterative deepening: the opponents cooperate, and see each move before making
 * theirs.
 */
class ParanoidSearch {
  readonly #field: Field;
  readonly #seat: Seat;
  /** Sorted by the distance between the heads, nearest first. */
  readonly #opponents: readonly { seat: Seat; distance: number }[];
  readonly #lookahead: Lookahead;
  readonly #territory: TerritoryEvaluator;
  readonly #budget: SearchBudget;
  /** Indexed by ply, then by seat. */
  readonly #moves: Heading[][] = [];
  /** Two entries per head node, for this seat and for its opponents: the last best move there, which is tried first. */
  readonly #bestMoves: Uint8Array;
  #searchedOpponentCount = 0;

  constructor(state: SnakeState, field: Field, seat: Seat, searchBudget: SearchBudget) {
    const { options } = state.config;
    this.#field = field;
    this.#seat = seat;
    this.#opponents = state.living
      .filter((opponent) => opponent.seat !== seat && field.heads[opponent.seat] < field.graph.frontierStart)
      .map((opponent) => ({
        seat: opponent.seat,
        distance: getHeadDistance(state, field, seat, opponent.seat),
      }))
      .sort((a, b) => a.distance - b.distance);
    this.#lookahead = new Lookahead(
      field,
      [seat, ...this.#opponents.map((opponent) => opponent.seat)],
      options,
      MAX_DEPTH,
    );
    this.#territory = new TerritoryEvaluator(field, seat, options);
    this.#bestMoves = new Uint8Array((field.graph.size + 1) * 2);
    this.#budget = searchBudget;
  }

  findBestMove(moves: Heading[]): Heading {
    for (let depth = 1; depth <= MAX_DEPTH && !this.#budget.isExhausted; depth++) {
      this.#moves.push(this.#field.heads.map(() => 0));
      const nearbyCount = this.#opponents.filter(({ distance }) => distance <= 2 * depth).length;
      this.#searchedOpponentCount = Math.min(
        Math.max(nearbyCount, 1),
        MAX_SEARCHED_OPPONENTS,
        this.#opponents.length,
      );
      let alpha = -Infinity;
      for (const move of [...moves]) {
        this.#moves[0][this.#seat] = move;
        const value = this.#searchOpponentMoves(0, depth, alpha, Infinity);
        // Depth 1 is always completed, however small the budget.
        if (this.#budget.isExhausted && depth > 1) return moves[0];
        if (value <= alpha) continue;
        alpha = value;
        moves.unshift(...moves.splice(moves.indexOf(move), 1));
      }
      if (alpha > WIN_SCORE / 2 || alpha < DRAW_SCORE - MAX_DEPTH) break;
    }
    return moves[0];
  }

  #searchOwnMoves(depth: number, lowerBound: number, beta: number): number {
    const field = this.#field;
    const { time } = this.#lookahead;
    const slot = field.heads[this.#seat] * 2;
    const firstMove = this.#bestMoves[slot];
    let best = -Infinity;
    for (let moveIndex = 0; moveIndex < 4 && best < beta && !this.#budget.isExhausted; moveIndex++) {
      const move = firstMove ^ moveIndex;
      // With no safe move, search the last one anyway: the opponents may die in the same tick.
      if (!field.canMove(this.#seat, move, time + 1) && (moveIndex < 3 || best > -Infinity)) continue;
      this.#moves[time][this.#seat] = move;
      const value = this.#searchOpponentMoves(0, depth, Math.max(lowerBound, best), beta);
      if (value <= best) continue;
      best = value;
      if (value > lowerBound) this.#bestMoves[slot] = move;
    }
    return best;
  }

  /** A distant opponent is not branched on: it plays only its first safe move. */
  #searchOpponentMoves(index: number, depth: number, alpha: number, upperBound: number): number {
    if (index === this.#opponents.length) return this.#searchTick(depth, alpha, upperBound);
    const field = this.#field;
    const { time } = this.#lookahead;
    const { seat } = this.#opponents[index];
    if (field.lengths[seat] === 0) return this.#searchOpponentMoves(index + 1, depth, alpha, upperBound);
    const slot = field.heads[seat] * 2 + 1;
    const firstMove = this.#bestMoves[slot];
    let worst = Infinity;
    for (let moveIndex = 0; moveIndex < 4 && worst > alpha; moveIndex++) {
      const move = firstMove ^ moveIndex;
      if (!field.canMove(seat, move, time + 1) && (moveIndex < 3 || worst < Infinity)) continue;
      this.#moves[time][seat] = move;
      const value = this.#searchOpponentMoves(index + 1, depth, alpha, Math.min(upperBound, worst));
      if (value < Math.min(upperBound, worst)) this.#bestMoves[slot] = move;
      worst = Math.min(worst, value);
      if (index >= this.#searchedOpponentCount) break;
    }
    return worst;
  }

  #searchTick(depth: number, alpha: number, beta: number): number {
    const lookahead = this.#lookahead;
    lookahead.applyTick(this.#moves[lookahead.time]);
    this.#budget.countNode();
    const value =
      this.#getTerminalScore() ??
      (depth > 1 ? this.#searchOwnMoves(depth - 1, alpha, beta) : this.#evaluatePosition());
    lookahead.undoTick();
    return value;
  }

  #getTerminalScore(): number | undefined {
    const { time, diedHeadOn } = this.#lookahead;
    const livingCount = this.#countLivingSnakes();
    if (this.#field.lengths[this.#seat] > 0) return livingCount === 1 ? WIN_SCORE - time : undefined;
    return (
      (livingCount === 0 ? DRAW_SCORE : -WIN_SCORE) + time + (diedHeadOn[this.#seat] ? HEAD_ON_BONUS : 0)
    );
  }

  #evaluatePosition(): number {
    const { time, mealScores } = this.#lookahead;
    return (
      this.#territory.evaluatePosition(time, mealScores[this.#seat] > 0) -
      LIVING_SNAKE_PENALTY * this.#countLivingSnakes() +
      mealScores[this.#seat]
    );
  }

  #countLivingSnakes(): number {
    let livingCount = 0;
    for (const length of this.#field.lengths) if (length > 0) livingCount++;
    return livingCount;
  }
}

/** Returns 0 for heads that can collide in the next tick, including through a portal. */
function getHeadDistance(state: SnakeState, field: Field, seat: Seat, opponent: Seat): number {
  const getNextNodes = (snakeSeat: Seat): number[] =>
    [0, 1, 2, 3].map((heading) => field.getNextNode(snakeSeat, heading));
  const canMeet = getNextNodes(seat).some(
    (node) => node < field.graph.size && getNextNodes(opponent).includes(node),
  );
  return canMeet
    ? 0
    : getManhattanDistance(state, state.snakes[seat].body.head, state.snakes[opponent].body.head);
}

/** Integers per snake and tick on the undo stack: head, length, health, and the entered node's time, owner and food. */
const UNDO_ENTRY_SIZE = 6;
const MEAL_SCORE = 60;
const MEAL_DELAY_PENALTY = 3;

/** Applies and undoes ticks on a field. It simplifies the rules for speed: no food spawns or expires. */
class Lookahead {
  /** The number of ticks applied. */
  time = 0;
  /** By seat: whether it died head-on in the last tick, which requires the opponent to guess its move. */
  readonly diedHeadOn: boolean[];
  /** By seat: the score for food eaten. Earlier meals score more, or the search would postpone eating indefinitely. */
  readonly mealScores: number[];
  readonly #field: Field;
  readonly #seats: readonly Seat[];
  readonly #targets: Node[];
  readonly #dies: boolean[];
  readonly #undo: Int32Array;
  readonly #hunger: number;
  readonly #growsAtOnce: boolean;
  readonly #longerWins: boolean;

  /** Only the snakes of `seats` move. The heads of the others stay in place while their tails advance. */
  constructor(field: Field, seats: readonly Seat[], options: SnakeOptions, maxTicks: number) {
    this.#field = field;
    this.#seats = seats;
    this.#targets = [...field.heads];
    this.#dies = field.heads.map(() => false);
    this.diedHeadOn = [...this.#dies];
    this.mealScores = field.heads.map(() => 0);
    this.#undo = new Int32Array(maxTicks * seats.length * UNDO_ENTRY_SIZE);
    this.#hunger = options.hunger && options.growth !== 'always' ? 1 : 0;
    this.#growsAtOnce = options.growth === 'at-once';
    this.#longerWins = options.headOn === 'longer-wins';
  }

  /** `moves` is indexed by seat. */
  applyTick(moves: readonly Heading[]): void {
    const field = this.#field;
    const { heads, lengths, health, food, growth } = field;
    const [undo, targets, dies, seats] = [this.#undo, this.#targets, this.#dies, this.#seats];
    let offset = this.time++ * seats.length * UNDO_ENTRY_SIZE;
    for (const seat of seats) {
      const target = lengths[seat] > 0 ? field.getNextNode(seat, moves[seat]) : field.graph.size;
      targets[seat] = target;
      undo[offset++] = heads[seat];
      undo[offset++] = lengths[seat];
      undo[offset++] = health[seat];
      undo[offset++] = field.enteredAt[target];
      undo[offset++] = field.owner[target];
      undo[offset++] = food[target];
      health[seat] = food[target] ? FULL_HEALTH : health[seat] - this.#hunger - field.damage[target];
      this.mealScores[seat] += scoreFood(food[target], this.time);
      if (food[target] && this.#growsAtOnce && lengths[seat] > 0) lengths[seat] += growth[target];
    }
    for (const seat of seats) dies[seat] = health[seat] <= 0 || !field.isFree(targets[seat], this.time);
    for (const seat of seats) this.diedHeadOn[seat] = !dies[seat] && this.#losesHeadOn(seat);
    for (const seat of seats) {
      const target = targets[seat];
      heads[seat] = target;
      if (dies[seat] || this.diedHeadOn[seat]) lengths[seat] = 0;
      if (lengths[seat] === 0) continue;
      if (food[target] && !this.#growsAtOnce) lengths[seat] += growth[target];
      food[target] = NO_FOOD;
      field.occupyNode(target, seat, this.time);
    }
  }

  undoTick(): void {
    const field = this.#field;
    const undo = this.#undo;
    let offset = --this.time * this.#seats.length * UNDO_ENTRY_SIZE;
    for (const seat of this.#seats) {
      const target = field.heads[seat];
      field.heads[seat] = undo[offset++];
      field.lengths[seat] = undo[offset++];
      field.health[seat] = undo[offset++];
      field.enteredAt[target] = undo[offset++];
      field.owner[target] = undo[offset++];
      field.food[target] = undo[offset++];
      this.mealScores[seat] -= scoreFood(field.food[target], this.time + 1);
    }
  }

  #losesHeadOn(seat: Seat): boolean {
    const { heads, lengths } = this.#field;
    const targets = this.#targets;
    for (const other of this.#seats) {
      const swaps = targets[other] === heads[seat] && targets[seat] === heads[other];
      if (other === seat || (targets[other] !== targets[seat] && !swaps) || this.#dies[other]) continue;
      if (!this.#longerWins || lengths[other] >= lengths[seat]) return true;
    }
    return false;
  }
}

function scoreFood(food: number, time: number): number {
  if (food === NO_FOOD) return 0;
  return food === BAD_FOOD ? -MEAL_SCORE : Math.max(0, MEAL_SCORE - MEAL_DELAY_PENALTY * time);
}

/** Limits the flood fill. A larger one reduces the search depth and adds little information. */
const MAX_CLAIMED_NODES = 400;
/**
 * The weights below are tuned for 11 by 11. On a larger board a move changes more cells, so territory is scaled
 * down.
 */
const REFERENCE_NODE_COUNT = 121;
const CONTESTED = 255;

// Evaluation weights. One ordinary cell is 4.
const CELL_WEIGHT = 4;
const HAZARD_CELL_WEIGHT = 1;
const FOOD_CELL_WEIGHT = 12;
const LENGTH_WEIGHT = 40;
const FOOD_DISTANCE_WEIGHT = 28;
const SPACE_DEFICIT_WEIGHT = 24;
const HEALTH_DEFICIT_WEIGHT = 12;

const CONTESTED_FOOD_EXTRA_STEPS = 4;
const MAX_FOOD_DISTANCE = 12;
const MIN_SAFE_HEALTH = 25;

/** Evaluates a position for one seat by Voronoi territory: the cells that each head can reach first. */
class TerritoryEvaluator {
  readonly #field: Field;
  readonly #seat: Seat;
  readonly #options: SnakeOptions;
  /** By node: the distance to the nearest good food in the root position. */
  readonly #foodDistance: Int32Array;
  /** By node: `#epoch` + distance + 1 if it was reached in this evaluation. The epoch avoids clearing the array. */
  readonly #reached: Int32Array;
  readonly #claimant: Uint8Array;
  readonly #queue: Int32Array;
  readonly #territoryScores: Int32Array;
  readonly #scale: number;
  #epoch = 0;

  constructor(field: Field, seat: Seat, options: SnakeOptions) {
    const nodeCount = field.graph.size + 1;
    this.#field = field;
    this.#seat = seat;
    this.#options = options;
    this.#scale = Math.min(1, REFERENCE_NODE_COUNT / Math.min(field.graph.size, MAX_CLAIMED_NODES));
    this.#foodDistance = computeFoodDistances(field);
    this.#reached = new Int32Array(nodeCount);
    this.#claimant = new Uint8Array(nodeCount);
    this.#queue = new Int32Array(MAX_CLAIMED_NODES + field.heads.length + 4);
    this.#territoryScores = new Int32Array(field.heads.length);
  }

  /**
   * The distance to food is penalized only while `hasEaten` is false, so that eating always beats staying near
   * food.
   */
  evaluatePosition(time: number, hasEaten: boolean): number {
    const { lengths, health, heads } = this.#field;
    const own = this.#seat;
    const stepsToFood = this.#claimTerritory(time);
    let opponentTerritory = 0;
    let opponentLength = 0;
    for (let seat = 0; seat < lengths.length; seat++) {
      if (seat === own || lengths[seat] === 0) continue;
      opponentTerritory = Math.max(opponentTerritory, this.#territoryScores[seat]);
      opponentLength = Math.max(opponentLength, lengths[seat]);
    }
    const territory = this.#territoryScores[own];
    const spaceDeficit = Math.max(0, Math.min(lengths[own], 8) - territory / CELL_WEIGHT);
    const contestedFoodDistance = CONTESTED_FOOD_EXTRA_STEPS + this.#foodDistance[heads[own]];
    const hunger = this.#options.hunger ? Math.min(stepsToFood, MAX_FOOD_DISTANCE) : 0;
    return (
      (territory - opponentTerritory) * this.#scale +
      LENGTH_WEIGHT * (lengths[own] - opponentLength) -
      (hasEaten ? 0 : FOOD_DISTANCE_WEIGHT * Math.min(stepsToFood, contestedFoodDistance)) -
      SPACE_DEFICIT_WEIGHT * spaceDeficit -
      HEALTH_DEFICIT_WEIGHT * Math.max(0, MIN_SAFE_HEALTH + hunger - health[own])
    );
  }

  /**
   * Runs a breadth-first search from all heads and fills `#territoryScores`. Returns the distance to the nearest
   * food in this seat's territory.
   */
  #claimTerritory(time: number): number {
    const { links, enteredAt, owner, lengths, heads, food, damage } = this.#field;
    const [reached, claimant, queue, territory] = [
      this.#reached,
      this.#claimant,
      this.#queue,
      this.#territoryScores,
    ];
    const longerWins = this.#options.headOn === 'longer-wins';
    if (this.#epoch > 2 ** 29) {
      reached.fill(0);
      this.#epoch = 0;
    }
    const epoch = this.#epoch;
    let end = 0;
    for (let seat = 0; seat < heads.length; seat++) {
      territory[seat] = 0;
      if (lengths[seat] === 0) continue;
      queue[end++] = heads[seat];
      reached[heads[seat]] = epoch + 1;
      claimant[heads[seat]] = seat;
    }
    let stepsToFood = Infinity;
    for (let index = 0; index < end && end < MAX_CLAIMED_NODES; index++) {
      const node = queue[index];
      const seat = claimant[node];
      if (seat === CONTESTED) continue;
      const steps = reached[node] - epoch;
      territory[seat] += damage[node] > 0 ? HAZARD_CELL_WEIGHT : CELL_WEIGHT;
      if (food[node] === GOOD_FOOD) {
        territory[seat] += FOOD_CELL_WEIGHT;
        if (seat === this.#seat) stepsToFood = Math.min(stepsToFood, steps - 1);
      }
      for (let link = node * 4; link < node * 4 + 4; link++) {
        const next = links[link];
        if (reached[next] <= epoch) {
          if (time + steps - enteredAt[next] < lengths[owner[next]]) continue;
          reached[next] = epoch + steps + 1;
          claimant[next] = seat;
          queue[end++] = next;
        } else if (
          reached[next] === epoch + steps + 1 &&
          claimant[next] !== seat &&
          claimant[next] !== CONTESTED
        ) {
          const lead = longerWins ? lengths[seat] - lengths[claimant[next]] : 0;
          if (lead >= 0) claimant[next] = lead > 0 ? seat : CONTESTED;
        }
      }
    }
    this.#epoch += end + 1;
    return stepsToFood;
  }
}

/** By node. The distance is 0 where no food is reachable. */
function computeFoodDistances({ food, links, graph }: Field): Int32Array {
  const distance = new Int32Array(graph.size + 1);
  const queue: number[] = [];
  for (let node = 0; node < graph.frontierStart; node++) {
    for (let link = node * 4; link < node * 4 + 4 && distance[node] === 0; link++) {
      if (links[link] === graph.size || food[links[link]] !== GOOD_FOOD) continue;
      distance[node] = 1;
      queue.push(node);
    }
  }
  for (const node of queue) {
    for (let link = node * 4; link < node * 4 + 4; link++) {
      const next = links[link];
      if (next === graph.size || distance[next] > 0) continue;
      distance[next] = distance[node] + 1;
      queue.push(next);
    }
  }
  return distance;
}
