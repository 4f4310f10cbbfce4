import {
  type AnyGame,
  allSeats,
  GridplayError,
  getErrorMessage,
  getRuleset,
  IllegalAction,
  Match,
  type Seat,
  Simulation,
  type SnapshotOf,
  seeded,
} from '../core/index.ts';
import { deepCopy, isJsonEqual, quoteValue } from '../core/json.ts';

export type InvariantName =
  | 'outside-chance'
  | 'frozen'
  | 'impure'
  | 'unsavable'
  | 'refused'
  | 'unlisted'
  | 'stuck'
  | 'never-ends'
  | 'bad-outcome'
  | 'leak'
  | 'threw';

export class Violation extends Error {
  readonly law: InvariantName;

  constructor(law: InvariantName, message: string, cause?: unknown) {
    super(message, { cause });
    this.law = law;
  }

  /** Classifies an error that a rule or the engine threw. */
  static from(error: unknown): Violation {
    if (error instanceof Violation) return error;
    const message = getErrorMessage(error);
    if (error instanceof GridplayError && error.code === 'bad-outcome')
      return new Violation('bad-outcome', message, error);
    if (/is not plain data/.test(message)) return new Violation('unsavable', message, error);
    if (error instanceof TypeError && /read.?only|not extensible|Cannot delete/i.test(message)) {
      const hint = 'Options, actions and events are frozen: copy what goes into the state.';
      return new Violation('frozen', `a rule changed a frozen value (${message}). ${hint}`, error);
    }
    return new Violation('threw', `a rule threw: ${message}`, error);
  }
}

/** The observable data of a match at one step. */
export type Observation = Readonly<
  Record<'state' | 'views' | 'events' | 'active' | 'actions' | 'outcome', unknown>
>;

const EXTERNAL_STATE_HINT = 'Do the rules store or mutate anything outside the state?';

export function observeMatch(match: Match): Observation {
  const seats = allSeats(match.seats);
  return {
    state: match.state,
    views: [undefined, ...seats].map((seat) => match.view(seat)),
    events: match.events,
    active: match.active,
    actions: seats.map((seat) => match.actions(seat)),
    outcome: match.outcome,
  };
}

/** Checks the invariants that hold at every step. */
export function checkPosition(match: Match, forfeited: readonly Seat[]): void {
  for (const [part, value] of Object.entries(observeMatch(match))) {
    if (value !== undefined) checkSerializable(value, part, part);
  }
  if (match.outcome) {
    assertInvariant(typeof match.outcome.reason === 'string', 'bad-outcome', 'an outcome needs a "reason".');
    return;
  }
  const checkpoint = { step: match.step, state: roundTripJson(match.state), forfeited: [] };
  const restored = Simulation.restore(match.ruleset, checkpoint);
  for (const seat of forfeited) {
    assertInvariant(
      !match.active.includes(seat),
      'stuck',
      `seat ${seat} has forfeited, yet is still active.`,
    );
  }
  checkActiveSeats(restored);
  for (const seat of match.active) {
    const actions = match.actions(seat);
    assertInvariant(
      isJsonEqual(restored.actions(seat), actions),
      'impure',
      'a restored snapshot lists other actions.',
    );
    for (const action of actions) checkListedAction(restored, seat, action);
    restored.view(seat);
  }
  match.ruleset.rules.outcome(restored.state);
  checkSerializable(restored.getTurnId() ?? null, 'turn id', 'getTurnId()');
  assertInvariant(
    isJsonEqual(restored.checkpoint().state, match.state),
    'impure',
    'the state changed by being restored and read. Only play, tick and forfeit may change it.',
  );
}

export function checkActiveSeats(position: Simulation): void {
  assertInvariant(position.active.length > 0, 'stuck', 'no seat is active, yet there is no outcome.');
  for (const seat of position.active) {
    const isSeat = Number.isInteger(seat) && seat >= 0 && seat < position.ruleset.seats;
    assertInvariant(isSeat, 'stuck', `seat ${seat} is active, but there is no such seat.`);
    const message = `seat ${seat} is active but has no action, and there is no outcome.`;
    assertInvariant(position.actions(seat).length > 0, 'stuck', message);
  }
}

/** Checks the invariants of a whole playout. `freshMatch` is a new match with the same setup draws. */
export function checkHistory(last: Match, observations: readonly Observation[], freshMatch: Match): void {
  const record = roundTripJson(last.toRecord());
  const { ruleset } = last;
  assertInvariant(
    isJsonEqual(getRuleset(last.game, record.options, record.seats).options, last.options),
    'unsavable',
    'its options change when they are parsed again.',
  );
  compareObservation(
    freshMatch,
    observations[0],
    'a second match starts differently, so matches share some state',
  );
  try {
    const replayed = Match.fromRecord(last.game, record);
    for (let step = 0; step <= last.step; step++)
      compareObservation(replayed.at(step), observations[step], 'the replay differs');
  } catch (error) {
    if (error instanceof Violation) throw error;
    throw new Violation(
      'impure',
      `the replay differs (${getErrorMessage(error)}) ${EXTERNAL_STATE_HINT}`,
      error,
    );
  }
  for (let match = last; match.step > 0;) {
    match = match.undo();
    compareObservation(match, observations[match.step], 'undo differs');
  }
  // Clients that join late and bots resume from a snapshot, and servers run with events disabled.
  let simulation = Simulation.start(ruleset, {}, record.setupDraws);
  for (const step of record.steps) {
    simulation = Simulation.restore(ruleset, roundTripJson(simulation.checkpoint()));
    simulation.apply(step);
    assertInvariant(
      isJsonEqual(simulation.checkpoint().state, observations[simulation.step].state),
      'impure',
      `step ${simulation.step} gives another state from a restored snapshot, with events off. ` +
        'Is one object in the state twice?',
    );
  }
}

export function assertInvariant(condition: boolean, law: InvariantName, message: string): void {
  if (!condition) throw new Violation(law, message);
}

function checkSerializable(value: unknown, part: string, path: string): void {
  if (typeof value === 'object' && value !== null) {
    const isList = Array.isArray(value);
    for (const [key, item] of isList ? value.entries() : Object.entries(value)) {
      if (isList || item !== undefined) checkSerializable(item, part, `${path}.${key}`);
    }
  } else if (value !== null && !['string', 'boolean'].includes(typeof value) && !Number.isFinite(value)) {
    const description = ['number', 'undefined'].includes(typeof value) ? String(value) : `a ${typeof value}`;
    throw new Violation('unsavable', `its ${part} is not JSON-serializable: ${path} is ${description}.`);
  }
}

function checkListedAction(simulation: Simulation, seat: number, action: unknown): void {
  try {
    simulation.validateAction(seat, roundTripJson(action));
  } catch (error) {
    if (!(error instanceof IllegalAction)) throw error;
    throw new Violation(
      'refused',
      `the listed action ${JSON.stringify(action)} is refused: ${error.message}`,
    );
  }
}

function compareObservation(match: Match, expected: Observation, description: string): void {
  for (const [part, value] of Object.entries(observeMatch(match))) {
    const message = `${description}: see the ${part} at step ${match.step}. ${EXTERNAL_STATE_HINT}`;
    assertInvariant(isJsonEqual(value, expected[part as keyof Observation]), 'impure', message);
  }
}

function roundTripJson<T>(value: T): T {
  return JSON.parse(JSON.stringify(value));
}

/** In both callbacks, `viewer` is a seat, or undefined for a spectator. */
export interface SecretSettings<G extends AnyGame> {
  /** Values that must appear nowhere in the viewer's view, events or actions. */
  secrets?(state: SnapshotOf<G>, viewer: Seat | undefined): readonly unknown[];
  /** Mutates everything in `draft` that is hidden from `viewer`. What the viewer receives must not change. */
  disguise?(draft: SnapshotOf<G>, viewer: Seat | undefined): void;
}

/** A finished match's record is public, so only a running one has secrets. */
export function checkSecrets(match: Match, { secrets, disguise }: SecretSettings<AnyGame>): void {
  if (match.outcome || !(secrets || disguise)) return;
  assertInvariant(
    !match.ruleset.open,
    'leak',
    'the game is open, so every client gets its whole state. Define view(), and remove "open: true".',
  );
  for (const viewer of [...allSeats(match.seats), undefined]) {
    const viewerLabel = viewer === undefined ? 'a spectator' : `seat ${viewer}`;
    const actions = viewer === undefined ? [] : match.actions(viewer);
    const visible = { view: match.view(viewer), actions, active: match.active };
    const sent = { view: visible.view, actions, events: match.eventsFor(viewer) };
    for (const secret of secrets?.(match.state, viewer) ?? []) {
      for (const [part, value] of Object.entries(sent)) {
        const path = findSecretPath(secret, value, part);
        assertInvariant(
          path === undefined,
          'leak',
          `the secret ${quoteValue(secret)} reaches ${viewerLabel}, in ${path}.`,
        );
      }
    }
    if (!disguise) continue;
    const state = deepCopy(match.state);
    disguise(state, viewer);
    const other = Simulation.restore(match.ruleset, { step: match.step, state, forfeited: [] });
    const alteredStateObservation = {
      view: other.view(viewer),
      actions: other.actions(viewer),
      active: other.active,
    };
    for (const part of ['view', 'actions', 'active'] as const) {
      const message = `${viewerLabel} can tell the disguised state from the real one, by "${part}".`;
      assertInvariant(isJsonEqual(visible[part], alteredStateObservation[part]), 'leak', message);
    }
  }
}

/** Returns the path of `secret` within `value`: as a nested value, a key, or whole words of a string. */
function findSecretPath(secret: unknown, value: unknown, path: string): string | undefined {
  if (isJsonEqual(secret, value) || isInText(secret, value)) return path;
  if (typeof value !== 'object' || value === null) return undefined;
  for (const [key, part] of Object.entries(value)) {
    const isKey = !Array.isArray(value) && key === secret;
    const found = isKey ? `${path}.${key}` : findSecretPath(secret, part, `${path}.${key}`);
    if (found) return found;
  }
  return undefined;
}

function isInText(secret: unknown, text: unknown): boolean {
  if (typeof text !== 'string' || typeof secret === 'object' || !text.includes(String(secret))) return false;
  const normalizeWords = (words: string): string => ` ${words.replace(/[^\p{L}\p{N}\p{S}]+/gu, ' ').trim()} `;
  return normalizeWords(text).includes(normalizeWords(String(secret)));
}

const MAX_POOL_SIZE = 2000;
const TRIED_ACTION_COUNT = 40;

/** For a game with `enforceActionList: false`: tries, at each step, actions that were listed at other steps. */
export class UnlistedActionCheck {
  readonly #isListPartial: boolean;
  readonly #pool: unknown[] = [];
  readonly #pooledTexts = new Set<string>();
  #nextIndex = 0;

  constructor(isListPartial = false) {
    this.#isListPartial = isListPartial;
  }

  check(match: Match): void {
    if (match.outcome) return;
    const simulation = Simulation.restore(match.ruleset, {
      step: match.step,
      state: match.state,
      forfeited: [],
    });
    for (const seat of match.active) {
      const listed = match.actions(seat);
      for (let count = Math.min(TRIED_ACTION_COUNT, this.#pool.length); count > 0; count--) {
        this.#tryAction(simulation, seat, this.#pool[this.#nextIndex++ % this.#pool.length], listed);
      }
      for (const action of listed) this.#addToPool(action);
    }
  }

  #tryAction(simulation: Simulation, seat: Seat, action: unknown, listed: readonly unknown[]): void {
    if (!isAdmitted(simulation, seat, action) || listed.some((other) => isJsonEqual(other, action))) return;
    if (!this.#isListPartial) {
      throw new Violation(
        'unlisted',
        `seat ${seat} may play ${JSON.stringify(action)}, which "actions" lists at another step but not at this one. ` +
          'Refuse it in "check", or give checkGame partialActionList: true if it is legal.',
      );
    }
    const inputs = new Array(simulation.ruleset.seats).fill(null).with(seat, action);
    simulation.fork({ random: seeded(0) }).tick(inputs);
  }

  #addToPool(action: unknown): void {
    const text = JSON.stringify(action);
    if (this.#pool.length >= MAX_POOL_SIZE || this.#pooledTexts.has(text)) return;
    this.#pooledTexts.add(text);
    this.#pool.push(action);
  }
}

function isAdmitted(simulation: Simulation, seat: Seat, action: unknown): boolean {
  try {
    simulation.validateAction(seat, action);
    return true;
  } catch (error) {
    if (error instanceof IllegalAction) return false;
    throw error;
  }
}

const RANDOMNESS_HINT = 'Use fx.draw(n), whose result goes into the log.';
const TIME_HINT = 'Count steps in the state instead. The server manages clocks.';

/** Runs `task` with the global sources of randomness and time replaced by functions that throw a `Violation`. */
export function runDeterministically<Result>(task: () => Result): Result {
  const throwOnDate = createThrowingStub('new Date()', TIME_HINT);
  const dateProxy = new Proxy(Date, {
    apply: throwOnDate,
    construct: (target, args, newTarget) =>
      args.length === 0 ? throwOnDate() : Reflect.construct(target, args, newTarget),
  });
  const restores = [
    replaceProperty(Math, 'random', createThrowingStub('Math.random()', RANDOMNESS_HINT)),
    replaceProperty(
      crypto,
      'getRandomValues',
      createThrowingStub('crypto.getRandomValues()', RANDOMNESS_HINT),
    ),
    replaceProperty(crypto, 'randomUUID', createThrowingStub('crypto.randomUUID()', RANDOMNESS_HINT)),
    replaceProperty(performance, 'now', createThrowingStub('performance.now()', TIME_HINT)),
    replaceProperty(Date, 'now', createThrowingStub('Date.now()', TIME_HINT)),
    replaceProperty(globalThis, 'Date', dateProxy),
  ];
  try {
    return task();
  } finally {
    for (const restore of restores) restore();
  }
}

function createThrowingStub(call: string, hint: string): () => never {
  return () => {
    const message = `a rule called ${call}, which a replay cannot repeat. ${hint}`;
    // The stack trace of `cause` shows the calling rule.
    throw new Violation('outside-chance', message, new Error(`${call} was called here`));
  };
}

function replaceProperty(owner: object, name: string, value: unknown): () => void {
  const originalDescriptor = Object.getOwnPropertyDescriptor(owner, name);
  Object.defineProperty(owner, name, { value, configurable: true, writable: true });
  return () =>
    void (originalDescriptor
      ? Object.defineProperty(owner, name, originalDescriptor)
      : Reflect.deleteProperty(owner, name));
}
