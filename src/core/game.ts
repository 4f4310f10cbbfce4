import type { Emitted, StepEffects } from './effects.ts';
import type { Json } from './json.ts';
import type { Outcome } from './outcome.ts';
import type { Random } from './random.ts';
import type { Inputs, Rules, Seat } from './rules.ts';
import type { Schema } from './schema.ts';
import type { Step } from './step.ts';

export interface SeatRange {
  readonly min: number;
  readonly max: number;
  /** Defaults to `min`. */
  readonly default?: number;
}

/** A named set of options. Only presets have matchmaking and leaderboards. */
export interface Preset<Input> {
  readonly title: string;
  readonly options: Input;
  /** Matches between human players update their ratings. For games of skill. */
  readonly rated?: boolean;
  /** The score of a single-player match is entered on the leaderboard. */
  readonly highScore?: boolean;
}

export interface GameDefinition<Input, Options, State, Action, Event, View, Snapshot> {
  /** Lower-case letters, digits and hyphens. */
  readonly id: string;
  readonly title?: string;
  /** Stored in every record. Increment it when old logs would replay differently. */
  readonly version?: number;
  readonly seats: number | SeatRange | ((options: Options) => SeatRange);
  /** Validates options and applies defaults. Its output must be plain data that is also valid input. */
  readonly options?: Schema<Input, Options>;
  /** Lists the options that another option makes ineffective. A new match is rejected if there are any. */
  findIneffectiveOptions?(options: NoInfer<Options>): readonly IneffectiveOption[];
  /** The shape of an action, or the list of them all. With it, `check` runs before the list of legal actions. */
  readonly action?: Schema<unknown, Action> | readonly Action[];
  /** `false` lets `action` and `check` alone decide what is legal, so that `actions` may list only some. */
  readonly enforceActionList?: boolean;
  readonly presets?: Readonly<Record<string, Preset<NoInfer<Input>>>>;
  /** Whether clients may receive the full state and log. Defaults to true only if the rules have no `view`. */
  readonly open?: boolean;
  /** A function is called once for all matches with equal options, so it may precompute tables. */
  readonly rules:
    | Rules<State, Action, Event, View, Snapshot>
    | ((options: Options, seats: number) => Rules<State, Action, Event, View, Snapshot>);
  /** Formats an event as a sentence, for logs and screen readers. */
  describe?(event: Event, names: readonly string[]): string | undefined;
  /** `import.meta.url` of a module that exports this game, so that worker threads can load it. */
  readonly module?: string;
  readonly bots?: BotRoster;
  /** Labels to count in the statistics, from a match's last state: `{ causesOfDeath: ['wall'] }`. Needs `module`. */
  tally?(state: NoInfer<State>): Readonly<Record<string, readonly string[]>>;
  /** Loads the game's cheat detectors, in a thread of their own. Needs `module`. */
  readonly detectors?: () => Promise<readonly Detector[]>;
  /** Loads the game's terminal renderer. */
  readonly textBoard?: () => Promise<TextBoard<AnyGame>>;
  /** The file, relative to `module`, whose default export is the game's board for the web app. */
  readonly webBoard?: string;
  /** Whether a server may send the code of these rules to browsers. Defaults to true only for an open game. */
  readonly shareRules?: boolean;
}

export interface Game<Input, Options, State, Action, Event = never, View = State, Snapshot = State>
  extends GameDefinition<Input, Options, State, Action, Event, View, Snapshot> {
  readonly title: string;
  readonly version: number;
  /** A phantom field for type inference. It is never set at run time. */
  readonly types?: {
    input: Input;
    options: Options;
    state: State;
    action: Action;
    event: Event;
    view: View;
    snapshot: Snapshot;
  };
}

// biome-ignore lint/suspicious/noExplicitAny: rules both take and return these types, so `unknown` fits no game
export type AnyGame = Game<any, any, any, any, any, any, any>;

type TypesOf<G extends AnyGame> = NonNullable<G['types']>;
/** Options as a caller passes them. */
export type InputOf<G extends AnyGame> = TypesOf<G>['input'];
/** Options with defaults applied. */
export type OptionsOf<G extends AnyGame> = TypesOf<G>['options'];
export type StateOf<G extends AnyGame> = TypesOf<G>['state'];
export type ActionOf<G extends AnyGame> = TypesOf<G>['action'];
export type EventOf<G extends AnyGame> = TypesOf<G>['event'];
export type ViewOf<G extends AnyGame> = TypesOf<G>['view'];
export type SnapshotOf<G extends AnyGame> = TypesOf<G>['snapshot'];
export type RulesOf<G extends AnyGame> = Rules<StateOf<G>, ActionOf<G>, EventOf<G>, ViewOf<G>, SnapshotOf<G>>;

export function defineGame<
  State,
  const Action,
  Input = Record<string, never>,
  Options = Input,
  Event = never,
  Snapshot = State,
  View = Snapshot,
>(
  definition: GameDefinition<Input, Options, State, Action, Event, View, Snapshot>,
): Game<Input, Options, State, Action, Event, View, Snapshot> {
  const { id, title = id, version = 1 } = definition;
  if (!/^[a-z0-9][a-z0-9-]{0,39}$/.test(id ?? '')) {
    throw new TypeError(
      `defineGame: id must be 1 to 40 lower-case letters, digits and hyphens, not "${id}".`,
    );
  }
  if (definition.enforceActionList === false && !definition.action) {
    throw new TypeError(`Game "${id}" sets enforceActionList: false, which needs an "action" schema.`);
  }
  return Object.freeze({ ...definition, title, version });
}

/** Plays one seat of one match. It may keep state between calls, but must accept any position. */
export interface Bot<G extends AnyGame = AnyGame> {
  choose(turn: BotTurn<G>): ActionOf<G> | Promise<ActionOf<G>>;
  /** Called by the arena when the match ends, for any reason. */
  finish?(turn: BotTurn<G>, outcome: Outcome): void | Promise<void>;
}

export type BotFactory<G extends AnyGame = AnyGame> = {
  // Declared as a method for bivariance, so that one game's factory is assignable to `BotFactory<AnyGame>`.
  create(seating: BotSeating<G>): Bot<G> | Promise<Bot<G>>;
}['create'];

export interface BotSeating<G extends AnyGame = AnyGame> {
  readonly ruleset: Ruleset<G>;
  readonly seat: Seat;
  /** Must be the bot's only source of randomness, so that a seed reproduces its play. */
  draw(bound: number): number;
}

export interface BotTurn<G extends AnyGame = AnyGame> {
  readonly step: number;
  readonly actions: readonly ActionOf<G>[];
  readonly view: ViewOf<G>;
  /** The live simulation, in an open game only. Read its `state`, and `fork` it for lookahead. */
  readonly simulation: Simulation<G> | undefined;
  readonly budget: Budget;
}

/** A bot stops at the first limit that it reaches. With only `nodes`, its play is deterministic. */
export interface Budget {
  readonly ms?: number;
  readonly nodes?: number;
}

/** A game's own bots. `load` is called only when one of them plays. */
export interface BotRoster {
  /** Weakest first. */
  readonly names: readonly string[];
  readonly default: string;
  // biome-ignore lint/suspicious/noExplicitAny: `BotFactory<AnyGame>` rejects the bots of a game whose event type is `never`
  load(): Promise<Readonly<Record<string, BotFactory<any>>>>;
}

/** Detects one kind of cheating. It measures each match separately, and evaluates a player over several matches. */
export interface Detector<G extends AnyGame = AnyGame, Measure = unknown> {
  /** Identifies its flags and its stored measures. Change it when the shape of `Measure` changes. */
  readonly name: string;
  /** Returns a small plain-data summary of one seat's play, or undefined if the match has too little evidence. */
  measure(play: SeatPlay<G>): Measure | undefined;
  /** `measures` are of one player's latest matches, oldest first. */
  judge(measures: readonly Measure[]): Suspicion | undefined;
}

/** One seat's part in a finished match that counts for a leaderboard. */
export interface SeatPlay<G extends AnyGame = AnyGame> {
  /** Already verified by replay. */
  readonly record: MatchRecord<G>;
  readonly game: G;
  readonly seat: Seat;
  /** By step: milliseconds since the previous step. Null unless the match was turn-based, and rated or timed. */
  readonly stepMs: readonly (number | null)[];
  /** In a real-time match: how long after the previous tick each of this seat's first inputs arrived. */
  readonly inputOffsetsMs: readonly number[];
}

export interface Suspicion {
  /** One sentence for the operator. */
  readonly summary: string;
  readonly evidence: Readonly<Record<string, number | string>>;
  /** The indices in `measures` of the matches that are evidence. Defaults to all. */
  readonly shownBy?: readonly number[];
}

/** Returns the lower bound of the Wilson score interval for `hits` out of `trials`, at two standard errors. */
export function provenShare(hits: number, trials: number): number {
  return trials > 0 ? (hits + 2 - 2 * Math.sqrt((hits * (trials - hits)) / trials + 1)) / (trials + 4) : 0;
}

/**
 * Renders a game for a terminal. It returns plain text: the caller adds colour codes and escapes control
 * characters.
 */
export interface TextBoard<G extends AnyGame> {
  /** Returns the lines of the board, which must be legible without colour. */
  draw(scene: TextScene<G>): Span[][];
  /** One line of help on entering an action. */
  readonly help: string;
  /** Parses typed text into an action, which the rules then validate. */
  parse?(text: string): ActionOf<G> | undefined;
  /** For a real-time game: actions by key name, one map for each local player. */
  readonly keys?: readonly Readonly<Record<string, ActionOf<G>>>[];
}

export interface TextScene<G extends AnyGame> {
  readonly view: ViewOf<G>;
  readonly options: OptionsOf<G>;
  readonly events: readonly EventOf<G>[];
  readonly names: readonly string[];
  /** The seat from whose perspective the board is drawn. */
  readonly seat: Seat | undefined;
  /** The available size, in characters. */
  readonly columns: number;
  readonly rows: number;
}

export interface Span {
  readonly text: string;
  readonly color?: TextColor;
  readonly background?: TextColor;
  readonly bold?: boolean;
}

export type TextColor = 'black' | 'red' | 'green' | 'yellow' | 'blue' | 'magenta' | 'cyan' | 'white' | 'gray';

/** An option whose value has no effect, and the option whose value causes that. */
export interface IneffectiveOption {
  readonly option: string;
  readonly cause: string;
}

/** A game compiled for one set of options and one seat count. Matches with equal settings share one instance. */
export interface Ruleset<G extends AnyGame = AnyGame> {
  readonly game: G;
  readonly options: OptionsOf<G>;
  readonly seats: number;
  readonly seatRange: Required<SeatRange>;
  readonly rules: RulesOf<G>;
  /** Whether everyone may see the whole state and log. */
  readonly open: boolean;
  readonly realTime: boolean;
}

/** A match as plain JSON. docs/engine.md describes the format. */
export interface MatchRecord<G extends AnyGame = AnyGame> {
  format: 'gridplay-record';
  formatVersion: number;
  game: string;
  gameVersion: number;
  options: OptionsOf<G>;
  seats: number;
  names: readonly string[];
  setupDraws: readonly number[];
  steps: Step<ActionOf<G>>[];
  outcome?: Outcome;
}

export interface SimulationSettings {
  readonly random?: Random;
  /** Whether to collect events. Defaults to false. */
  readonly events?: boolean;
}

/** Plain data from which a simulation can be restored, in any thread. */
export interface Checkpoint<Snapshot = unknown> {
  readonly step: number;
  readonly state: Snapshot;
  readonly forfeited: readonly Seat[];
  /** Seats that forfeited at the same instant. */
  readonly forfeitGroups?: readonly (readonly Seat[])[];
  readonly outcome?: Outcome;
}

/**
 * One mutable state with no history. `play`, `tick`, `forfeit` and `stop` validate their input, advance the state
 * in place, and return the step for the log. Rejected input changes nothing.
 */
export interface Simulation<G extends AnyGame = AnyGame> {
  readonly ruleset: Ruleset<G>;
  readonly effects: StepEffects<EventOf<G>>;
  /** The working state, not a copy. Callers must not mutate it. */
  readonly state: StateOf<G>;
  readonly step: number;
  readonly active: readonly Seat[];
  readonly forfeited: readonly Seat[];
  readonly outcome: Outcome | undefined;
  readonly setupDraws: readonly number[];
  /** True after a rule threw during a step. The state is then partly updated, and must be rebuilt from the log. */
  readonly isBroken: boolean;
  /** The events of the last step, each with its audience. */
  readonly emitted: readonly Emitted<EventOf<G>>[];
  /** Milliseconds until the next tick, in a real-time game. */
  readonly tickMs: number | undefined;
  /** Returns a copy of the current result of the rules' `getTurnId`. */
  getTurnId(): Json | undefined;
  actions(seat: Seat | undefined): readonly ActionOf<G>[];
  view(seat?: Seat): ViewOf<G>;
  /** Returns the state as plain data, without copying. It is valid until the next step, and must not be mutated. */
  readSnapshot(): SnapshotOf<G>;
  checkpoint(): Checkpoint<SnapshotOf<G>>;
  /** Returns an independent copy, for lookahead. */
  fork(settings?: SimulationSettings): Simulation<G>;
  /** Returns the parsed `action` if it is legal for `seat` now, and otherwise throws `IllegalAction`. */
  validateAction(seat: Seat, action: unknown): ActionOf<G>;
  play(seat: Seat, action: ActionOf<G>): Step<ActionOf<G>>;
  tick(inputs?: Inputs<ActionOf<G> | undefined>): Step<ActionOf<G>>;
  forfeit(seat: Seat | readonly Seat[], reason: string): Step<ActionOf<G>>;
  stop(reason: string): Step<ActionOf<G>>;
  /** Replays a logged step, with the same validation as when it was first played. Returns a copy of the step. */
  apply(step: Step): Step<ActionOf<G>>;
}
