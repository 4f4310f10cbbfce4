import { EMPTY_ARRAY, type Emitted } from './effects.ts';
import type { ActionOf, AnyGame, Checkpoint, EventOf, Ruleset, SnapshotOf } from './game.ts';
import type { Outcome } from './outcome.ts';
import type { Random } from './random.ts';
import type { Seat } from './rules.ts';
import { Simulation } from './simulation.ts';
import type { Step } from './step.ts';

/** A node of the history tree. Branches share their ancestors, and unreferenced branches are garbage-collected. */
export interface HistoryNode<G extends AnyGame> {
  readonly index: number;
  readonly step: Step<ActionOf<G>> | undefined;
  readonly parent: HistoryNode<G> | undefined;
  /** A skew-binary jump pointer, which makes any ancestor reachable in O(log n) hops. */
  readonly jump: HistoryNode<G> | undefined;
  /** The number of draws taken from the match's `Random` up to this node. */
  readonly drawCount: number;
  readonly active: readonly Seat[];
  readonly outcome: Outcome | undefined;
  checkpoint: Checkpoint<SnapshotOf<G>> | undefined;
}

const MIN_CHECKPOINT_INTERVAL = 32;
/** Checkpoints hold at most this many characters of state per step, so memory is linear in the log length. */
const CHECKPOINT_CHARACTERS_PER_STEP = 32;

/**
 * All branches of one match, with one shared simulation. Appending to the node where the simulation currently is
 * runs one step. Any other node is reached by replay, which stores checkpoints to speed up later seeks.
 */
export class History<G extends AnyGame> {
  readonly ruleset: Ruleset<G>;
  readonly root: HistoryNode<G>;
  readonly setupDraws: readonly number[];
  readonly #settings: { random: Random; events: boolean };
  /** Event collection starts on the first read, because many callers never read events. */
  readonly #allowsEvents: boolean;
  #simulation: Simulation<G>;
  #currentNode: HistoryNode<G> | undefined;
  /** False immediately after a restore, when the simulation has not run the last step and so lacks its events. */
  #hasEvents = true;
  #checkpointInterval = MIN_CHECKPOINT_INTERVAL;

  constructor(simulation: Simulation<G>, allowsEvents: boolean) {
    this.#allowsEvents = allowsEvents;
    this.ruleset = simulation.ruleset;
    this.setupDraws = simulation.setupDraws;
    this.#settings = { random: simulation.effects.random, events: simulation.effects.wantsEvents };
    this.#simulation = simulation;
    this.root = this.append(undefined, undefined);
  }

  /** Returns the shared simulation, positioned at `node`. It is valid until the next call. */
  seek(node: HistoryNode<G>): Simulation<G> {
    if (this.#simulation.isBroken) this.#currentNode = undefined;
    if (this.#currentNode !== node) this.#replayTo(node);
    this.#simulation.effects.drawIndex = node.drawCount;
    return this.#simulation;
  }

  /** Appends the step that the simulation returned by `seek(parent)` has just run. */
  append(parent: HistoryNode<G> | undefined, step: Step<ActionOf<G>> | undefined): HistoryNode<G> {
    const { step: index, active, outcome, effects } = this.#simulation;
    const jump = parent && getJumpTarget(parent);
    this.#currentNode = {
      index,
      step,
      parent,
      jump,
      drawCount: effects.drawIndex,
      active,
      outcome,
      checkpoint: undefined,
    };
    this.#hasEvents = true;
    return this.#currentNode;
  }

  /** The events of the last appended step, or undefined if event collection is off. */
  get lastEmitted(): readonly Emitted<EventOf<G>>[] | undefined {
    return this.#settings.events ? this.#simulation.emitted : undefined;
  }

  getEmitted(node: HistoryNode<G>): readonly Emitted<EventOf<G>>[] {
    if (!this.#allowsEvents) return EMPTY_ARRAY;
    if (!this.#settings.events) {
      this.#settings.events = true;
      this.#simulation.effects.wantsEvents = true;
      this.#hasEvents = false;
    }
    if (this.#currentNode === node && this.#hasEvents && !this.#simulation.isBroken)
      return this.#simulation.emitted;
    if (node.parent) {
      this.seek(node.parent);
      this.#replay(node);
    } else {
      this.#restart(node);
    }
    return this.#simulation.emitted;
  }

  #replayTo(target: HistoryNode<G>): void {
    const path: HistoryNode<G>[] = [];
    let from = target;
    for (; from !== this.#currentNode && !from.checkpoint && from.parent; from = from.parent) path.push(from);
    if (from !== this.#currentNode) this.#restart(from);
    let stepsSinceCheckpoint = 0;
    for (const node of path.reverse()) {
      this.#replay(node);
      if (++stepsSinceCheckpoint < this.#checkpointInterval) continue;
      node.checkpoint = this.#simulation.checkpoint();
      const size = JSON.stringify(node.checkpoint.state).length;
      this.#checkpointInterval = Math.max(MIN_CHECKPOINT_INTERVAL, size / CHECKPOINT_CHARACTERS_PER_STEP);
      stepsSinceCheckpoint = 0;
    }
  }

  #restart(node: HistoryNode<G>): void {
    this.#simulation = node.checkpoint
      ? Simulation.restore(this.ruleset, node.checkpoint, this.#settings)
      : Simulation.start(this.ruleset, this.#settings, this.setupDraws);
    this.#currentNode = node;
    this.#hasEvents = !node.checkpoint;
  }

  #replay(node: HistoryNode<G>): void {
    if (node.step) this.#simulation.apply(node.step);
    this.#currentNode = node;
    this.#hasEvents = true;
  }
}

export function findAncestor<G extends AnyGame>(from: HistoryNode<G>, index: number): HistoryNode<G> {
  let node = from;
  while (node.parent && node.index > index)
    node = node.jump && node.jump.index >= index ? node.jump : node.parent;
  return node;
}

export function collectSteps<G extends AnyGame>(last: HistoryNode<G>): Step<ActionOf<G>>[] {
  const steps: Step<ActionOf<G>>[] = [];
  for (let node: HistoryNode<G> | undefined = last; node?.step; node = node.parent) steps.push(node.step);
  return steps.reverse();
}

function getJumpTarget<G extends AnyGame>(parent: HistoryNode<G>): HistoryNode<G> {
  const { jump } = parent;
  return jump?.jump && parent.index - jump.index === jump.index - jump.jump.index ? jump.jump : parent;
}
