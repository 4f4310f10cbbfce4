import {
  type AnyGame,
  type Bot,
  type BotSeating,
  type BotTurn,
  type Budget,
  getErrorMessage,
  IllegalAction,
  type Ruleset,
  type Step,
} from '../core/index.ts';

/**
 * The `connect` export of a driver module. It is called once in each worker, with the entrant's `argument`. An
 * error before the first game stops the run.
 */
export type Connect<G extends AnyGame = AnyGame> = (
  argument: string,
  hosting: Hosting<G>,
) => Promise<Driver<G>>;

export interface Hosting<G extends AnyGame = AnyGame> {
  readonly ruleset: Ruleset<G>;
  readonly budget: Budget;
  /** The move timeout. After it, a driver should throw a `BotFault` of kind `hang`. */
  readonly hangMs: number;
}

/** Creates bots that run outside the arena, such as in another program or an HTTP server. */
export interface Driver<G extends AnyGame = AnyGame> {
  create(seating: ArenaSeating<G>): DrivenBot<G> | Promise<DrivenBot<G>>;
  close?(): void | Promise<void>;
}

export interface DrivenBot<G extends AnyGame = AnyGame> extends Bot<G> {
  /** Called once, with the first position, before any bot moves. */
  start?(turn: BotTurn<G>): void | Promise<void>;
}

export interface ArenaSeating<G extends AnyGame = AnyGame> extends BotSeating<G> {
  readonly match: ArenaMatch;
  /** Records a warning, which does not forfeit the game. */
  warn(message: string): void;
}

/** All drivers in a match receive the same object, so it can be a `WeakMap` key. */
export interface ArenaMatch {
  /** Unique, across runs too. */
  readonly id: string;
  readonly names: readonly string[];
  /** The log so far. It stays empty in a hidden game. */
  readonly steps: readonly Step[];
}

/** Why a bot lost a game by forfeit. It is also the `reason` in the record. */
export type FaultKind = 'crash' | 'hang' | 'illegal-action';

export interface Fault {
  readonly kind: FaultKind;
  readonly message: string;
}

const MAX_MESSAGE_LENGTH = 300;

/** A driver throws this to set the `FaultKind` of a forfeit. Any other error from a bot counts as `crash`. */
export class BotFault extends Error {
  readonly kind: FaultKind;

  constructor(kind: FaultKind, message: string) {
    super(message);
    this.kind = kind;
  }
}

export function toFault(error: unknown): Fault {
  const message = getErrorMessage(error).slice(0, MAX_MESSAGE_LENGTH);
  if (error instanceof BotFault) return { kind: error.kind, message };
  return { kind: error instanceof IllegalAction ? 'illegal-action' : 'crash', message };
}
