import type { Random, Seat } from '../core/index.ts';
import { type BotFactory, type Budget, GridplayError, ranksBy, type Simulation } from '../core/index.ts';

/**
 * Used for an empty budget. The step limit keeps long games fast and deterministic; the time limit guards against
 * slow rules.
 */
const DEFAULT_LIMITS = { nodes: 5000, steps: 40_000, ms: 1000 };

/** Monte Carlo tree search for any open game. `budget.nodes` limits the number of playouts. */
export const mctsBot: BotFactory = ({ ruleset, seat, draw }) => {
  if (!ruleset.open) {
    throw new GridplayError('unknown-bot', `mcts needs the whole state, which ${ruleset.game.title} hides.`);
  }
  return {
    choose({ actions, simulation, budget }) {
      if (actions.length === 1) return actions[0];
      const limits: Budget & { steps?: number } =
        budget.ms === undefined && budget.nodes === undefined ? DEFAULT_LIMITS : budget;
      const { ms, nodes = Number.POSITIVE_INFINITY, steps = Number.POSITIVE_INFINITY } = limits;
      const deadline = ms === undefined ? undefined : performance.now() + ms;
      const search = new TreeSearch(simulation as Simulation, seat, draw, deadline);
      for (let playouts = 0; playouts < nodes && search.steps < steps && search.runPlayout();) playouts++;
      return search.getBestAction(actions);
    },
  };
};

/** The maximum length of a rollout in steps, because a game may never end. */
const MAX_ROLLOUT_STEPS = { turns: 200, ticks: 40 };
/** A step with at most this many random outcomes (two dice) gets one child for each. With more, they share a child. */
const MAX_CHANCE_BRANCHES = 36;
const MAX_NODES = 100_000;

/** One action selected while descending the tree. */
interface Visit {
  readonly node: TreeNode;
  readonly seat: Seat;
  readonly arm: Arm;
  readonly actions: readonly unknown[];
  /** Whether the node represents exactly one position, and the action's result is deterministic. */
  isDeterministic: boolean;
}

/** The search for one decision. It stores no states: each playout replays its path on a fork. */
class TreeSearch {
  /** The number of steps simulated in all playouts. */
  steps = 0;
  readonly #start: Simulation;
  readonly #seat: Seat;
  readonly #draw: (bound: number) => number;
  readonly #deadline: number | undefined;
  readonly #random: Random;
  readonly #root = new TreeNode();
  #nodeCount = 1;
  #isSolved = false;
  #minReward = Number.POSITIVE_INFINITY;
  #maxReward = Number.NEGATIVE_INFINITY;
  /** The number of possible random outcomes of the current step, and the index of the one drawn. */
  #chanceOutcomeCount = 1;
  #chanceOutcomeIndex = 0;

  constructor(start: Simulation, seat: Seat, draw: (bound: number) => number, deadline: number | undefined) {
    this.#start = start;
    this.#seat = seat;
    this.#draw = draw;
    this.#deadline = deadline;
    // Do not use the match's `Random`: it would reveal future draws to the bot.
    this.#random = {
      draw: (bound) => {
        const result = draw(bound);
        this.#chanceOutcomeIndex += result * this.#chanceOutcomeCount;
        this.#chanceOutcomeCount *= bound;
        return result;
      },
    };
  }

  /** Runs one playout. Returns false if the deadline has passed or the root is solved. */
  runPlayout(): boolean {
    const simulation = this.#start.fork({ random: this.#random });
    const rewards = new RewardTracker(simulation);
    const visits = this.#descend(simulation, rewards);
    const endedInTree = simulation.outcome !== undefined;
    const maxRolloutSteps = simulation.ruleset.realTime ? MAX_ROLLOUT_STEPS.ticks : MAX_ROLLOUT_STEPS.turns;
    for (let steps = 0; steps < maxRolloutSteps && !simulation.outcome; steps++) {
      if (steps % 4 === 0 && this.#isPastDeadline()) return false;
      this.#playRandomStep(simulation);
      rewards.recordStep();
    }
    this.steps += simulation.step - this.#start.step;
    this.#backpropagate(visits, rewards.getRewards(), endedInTree);
    return !this.#isSolved && !this.#isPastDeadline();
  }

  /** Returns a proven win, else the most visited action that is not a proven loss, else the slowest loss. */
  getBestAction(actions: readonly unknown[]): unknown {
    const hasOpponents = this.#start.ruleset.seats > 1;
    const sortKeys = actions.map((action) => {
      const { visits, totalReward, proven } = this.#root.getOrCreateArm(this.#seat, action);
      const provenReward = proven?.[this.#seat];
      if (provenReward !== undefined && this.#isSolved) return [1, provenReward, 0];
      if (provenReward !== undefined && hasOpponents && provenReward < 0) return [-1, provenReward, 0];
      return [0, visits, totalReward];
    });
    const order = sortKeys.map((_, index) => index);
    order.sort((a, b) => sortKeys[b].map((sortKey, part) => sortKey - sortKeys[a][part]).find(Boolean) ?? 0);
    return actions[order[0]];
  }

  /** Selection and expansion: descends to a leaf, and adds one node. */
  #descend(simulation: Simulation, rewards: RewardTracker): Visit[] {
    const { realTime, seats } = simulation.ruleset;
    const visits: Visit[] = [];
    const range = this.#maxReward > this.#minReward ? (this.#maxReward - this.#minReward) / 2 : 1;
    let isSinglePosition = true;
    for (let node: TreeNode | undefined = this.#root; node && !simulation.outcome;) {
      const { active } = simulation;
      const movers: readonly Seat[] = realTime
        ? active
        : [node === this.#root ? this.#seat : this.#pickRandom(active)];
      const inputs = new Array(seats).fill(null);
      let key = '';
      for (const seat of movers) {
        const actions = simulation.actions(seat);
        if (actions.length === 0) continue;
        inputs[seat] = node.selectAction(seat, actions, this.#draw(actions.length), range);
        const arm = node.getOrCreateArm(seat, inputs[seat]);
        visits.push({ node, seat, arm, actions, isDeterministic: false });
        key += `${seat}:${arm.id} `;
      }
      this.#chanceOutcomeCount = 1;
      this.#chanceOutcomeIndex = 0;
      if (realTime) simulation.tick(inputs);
      else simulation.play(movers[0], inputs[movers[0]]);
      rewards.recordStep();

      isSinglePosition &&= active.length === 1 && this.#chanceOutcomeCount <= MAX_CHANCE_BRANCHES;
      if (isSinglePosition && this.#chanceOutcomeCount === 1)
        visits[visits.length - 1].isDeterministic = true;
      node.visits++;
      node = this.#findOrExpandChild(
        node,
        this.#chanceOutcomeCount <= MAX_CHANCE_BRANCHES ? key + this.#chanceOutcomeIndex : key,
      );
    }
    return visits;
  }

  #findOrExpandChild(node: TreeNode, key: string): TreeNode | undefined {
    const child = node.children.get(key);
    if (!child && this.#nodeCount++ < MAX_NODES) node.children.set(key, new TreeNode());
    return child;
  }

  #playRandomStep(simulation: Simulation): void {
    const { active, ruleset } = simulation;
    if (ruleset.realTime) {
      const inputs = new Array(ruleset.seats);
      for (let index = 0; index < active.length; index++) {
        inputs[active[index]] = this.#pickRandom(simulation.actions(active[index]));
      }
      simulation.tick(inputs);
    } else {
      const seat = this.#pickRandom(active);
      simulation.play(seat, this.#pickRandom(simulation.actions(seat)));
    }
  }

  #backpropagate(visits: readonly Visit[], rewards: readonly number[], endedInTree: boolean): void {
    this.#minReward = Math.min(this.#minReward, ...rewards);
    this.#maxReward = Math.max(this.#maxReward, ...rewards);
    let proven = endedInTree ? rewards : undefined;
    let backedUpRewards = rewards;
    for (const visit of visits.toReversed()) {
      const { arm, seat } = visit;
      arm.visits++;
      if (proven && visit.isDeterministic) arm.proven = proven;
      backedUpRewards = arm.proven ?? backedUpRewards;
      arm.totalReward += backedUpRewards[seat];
      proven = arm.proven && this.#getProvenRewards(visit);
      backedUpRewards = proven ?? backedUpRewards;
    }
    this.#isSolved = proven !== undefined;
  }

  /** A node is proven when its mover has a proven win, or when all of its actions are proven. */
  #getProvenRewards({ node, seat, actions }: Visit): readonly number[] | undefined {
    const provenResults = actions.flatMap((action) => {
      const rewards = node.findArm(seat, action)?.proven;
      return rewards ? [rewards] : [];
    });
    const best = provenResults.reduce((a, b) => (b[seat] > a[seat] ? b : a));
    const isWin = best.length > 1 && best.every((reward, other) => other === seat || reward < best[seat]);
    return isWin || provenResults.length === actions.length ? best : undefined;
  }

  #pickRandom<T>(items: readonly T[]): T {
    return items[items.length > 1 ? this.#draw(items.length) : 0];
  }

  #isPastDeadline(): boolean {
    return this.#deadline !== undefined && performance.now() >= this.#deadline;
  }
}

/** One seat's statistics for one action at one node: an arm of a multi-armed bandit. */
interface Arm {
  visits: number;
  totalReward: number;
  /** Rewards by seat, if the action's result is proven. */
  proven: readonly number[] | undefined;
  /** Unique within the node and seat. Used in the keys of the node's children. */
  readonly id: number;
}

const EXPLORATION = 0.7;

/** A position. Each seat has its own arms, so simultaneous movers cannot see each other's choice. */
class TreeNode {
  visits = 0;
  readonly children = new Map<string, TreeNode>();
  readonly #arms: Map<unknown, Arm>[] = [];

  findArm(seat: Seat, action: unknown): Arm | undefined {
    return this.#arms[seat]?.get(getActionKey(action));
  }

  getOrCreateArm(seat: Seat, action: unknown): Arm {
    this.#arms[seat] ??= new Map();
    const arms = this.#arms[seat];
    const key = getActionKey(action);
    const existing = arms.get(key);
    if (existing) return existing;
    const arm = { visits: 0, totalReward: 0, proven: undefined, id: arms.size };
    arms.set(key, arm);
    return arm;
  }

  /**
   * Returns an unvisited action, or else the one with the highest upper confidence bound. `startIndex` breaks
   * ties.
   */
  selectAction(seat: Seat, actions: readonly unknown[], startIndex: number, rewardRange: number): unknown {
    // A fourth root instead of UCB1's logarithm revisits actions with poor early results sooner.
    const explorationWeight = EXPLORATION * rewardRange * Math.sqrt(Math.sqrt(this.visits));
    let best = actions[startIndex];
    let bestBound = Number.NEGATIVE_INFINITY;
    for (let offset = 0; offset < actions.length; offset++) {
      const action = actions[(startIndex + offset) % actions.length];
      const arm = this.findArm(seat, action);
      if (!arm?.visits) return action;
      const bound =
        arm.proven?.[seat] ?? arm.totalReward / arm.visits + explorationWeight / Math.sqrt(arm.visits);
      if (bound > bestBound) {
        bestBound = bound;
        best = action;
      }
    }
    return best;
  }
}

function getActionKey(action: unknown): unknown {
  return typeof action === 'object' ? JSON.stringify(action) : action;
}

/** The discount factor per step, which makes the bot prefer early wins and late losses. */
const DISCOUNT = { turns: 0.999, ticks: 0.97 };
/** The reward for leading on score in an unfinished playout. A win has reward 1. */
const SCORE_LEAD_REWARD = 0.3;

/** Computes one playout's rewards by seat: from -1 to 1 with several seats, and the score gained with one. */
class RewardTracker {
  readonly #simulation: Simulation;
  readonly #discount: number;
  readonly #usesScore: boolean;
  #weight = 1;
  #score = 0;
  #discountedScoreGain = 0;

  constructor(simulation: Simulation) {
    const { realTime, seats, rules } = simulation.ruleset;
    this.#simulation = simulation;
    this.#discount = realTime ? DISCOUNT.ticks : DISCOUNT.turns;
    this.#usesScore = seats === 1 && rules.scores !== undefined;
    if (this.#usesScore) this.#score = this.#getScores()[0];
  }

  recordStep(): void {
    this.#weight *= this.#discount;
    if (!this.#usesScore) return;
    const [score] = this.#getScores();
    this.#discountedScoreGain += this.#weight * (score - this.#score);
    this.#score = score;
  }

  getRewards(): number[] {
    const { outcome, ruleset, active } = this.#simulation;
    if (ruleset.seats === 1) {
      const terminalReward = outcome ? (outcome.winners.length > 0 ? 1 : -1) : 0;
      return [this.#discountedScoreGain + this.#weight * terminalReward];
    }
    if (outcome) return toRankRewards(outcome.ranks, this.#weight);
    const scores = this.#getScores();
    const leads = toRankRewards(ranksBy(scores), SCORE_LEAD_REWARD * this.#weight);
    if (!ruleset.realTime) return leads;
    const survival = toRankRewards(
      ranksBy(scores.map((_, seat) => Number(active.includes(seat)))),
      this.#weight,
    );
    return leads.map((lead, seat) => survival[seat] + (active.includes(seat) ? lead : 0));
  }

  #getScores(): readonly number[] {
    const { ruleset, state } = this.#simulation;
    return ruleset.rules.scores?.(state) ?? new Array(ruleset.seats).fill(0);
  }
}

/** By seat: the opponents ranked below minus those ranked above, scaled to the range `-scale` to `scale`. */
function toRankRewards(ranks: readonly number[], scale: number): number[] {
  return ranks.map(
    (own) => (scale * ranks.reduce((sum, other) => sum + Math.sign(other - own), 0)) / (ranks.length - 1),
  );
}
