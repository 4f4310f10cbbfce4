import { parseAction } from '../../core/action-validation.ts';
import {
  type AnyGame,
  getRuleset,
  type Json,
  type Outcome,
  type Refusal,
  type Ruleset,
  type Seat,
  Simulation,
  type Step,
} from '../../core/index.ts';
import { isJsonEqual } from '../../core/json.ts';
import { advanceClock, type Clock, creditClock, pauseClock, startClock } from '../../local/clock.ts';
import type { TableStatus } from '../../protocol/frames.ts';
import type { LeaderboardKind } from '../../protocol/reports.ts';
import { refuse } from '../errors.ts';
import { type Entry, getStepIndexes, isAutomatic, type StepEntry, type TableEntry } from './entry.ts';
import { Seating } from './seating.ts';
import { hashPosition, type StateChecksum } from './state-checksum.ts';
import { internStep } from './step-pool.ts';

/** Why a log cannot be replayed under the rules that the server has. */
export interface Detachment {
  /** The answer to a request to play on. */
  readonly refusal: Refusal;
  /** The stored outcome, which is final. */
  readonly outcome: Outcome | undefined;
  /** Whether an unfinished match must now end as void. */
  readonly mustEnd: boolean;
}

/** A real-time match is hashed less often than at every commit if its state has more values than this. */
const MAX_HASHED_VALUES_PER_TICK = 1000;
const NO_LEADERBOARDS: readonly LeaderboardKind[] = [];

/** A table's log, and the match and clock that replaying it gives. It does no I/O. */
export class TableLog {
  readonly detachment: Detachment | undefined;
  readonly entries: Entry[];
  seating!: Seating;
  ruleset: Ruleset;
  /** Undefined until the match starts. */
  simulation: Simulation | undefined;
  clock: Clock | undefined;
  /** By seat: the length of the log when the decision that the seat faces last changed. */
  #decisionSeqs: number[] | undefined;
  #turnId: Json | undefined;
  /** Rated turns keep their times even with no clock, for the cheat detectors. */
  #isTimed = false;
  #nextChecksumStep = 0;

  /** `ruleset` is the one that the opening entry describes. It throws if the replay does not give `checksum`. */
  constructor(
    ruleset: Ruleset,
    entries: Entry[],
    stored: { checksum?: StateChecksum; detachment?: Detachment } = {},
  ) {
    this.ruleset = ruleset;
    this.entries = entries;
    this.detachment = stored.detachment;
    this.#replay(stored.checksum);
  }

  /** The leaderboards that the match counts for, which are fixed when it starts. Only people play for them. */
  get counts(): readonly LeaderboardKind[] {
    return this.seating.startEntry?.counts ?? this.#getCountsWith(this.seating.seats);
  }

  get game(): AnyGame {
    return this.ruleset.game;
  }

  get status(): TableStatus {
    if (!this.simulation) return this.seating.isClosed ? 'closed' : 'waiting';
    return this.simulation.outcome ? 'over' : 'playing';
  }

  append(entry: Exclude<TableEntry, { type: 'start' }>): void {
    this.entries.push(entry);
    if (entry.type === 'takeback') this.#replay();
    else if (entry.type === 'credit' || entry.type === 'pause') this.#adjustClock(entry);
    else this.seating.apply(entry);
  }

  /** Starts the match with the seats that are taken. */
  start(now: number, isPresent: (player: string) => boolean): void {
    const occupants = this.seating.seats.filter((occupant) => occupant !== null);
    const simulation = Simulation.start(this.#getRulesetWith(occupants.length), { events: true });
    const away = occupants.flatMap(({ player }, seat) =>
      player === undefined || isPresent(player) ? [] : [seat],
    );
    const entry = {
      type: 'start',
      draws: simulation.setupDraws,
      at: now,
      away: away.length > 0 ? away : undefined,
      counts: this.#getCountsWith(occupants),
    } as const;
    this.entries.push(entry);
    this.seating.apply(entry);
    this.#begin(simulation, now);
  }

  /** Appends the step that the simulation has just run. `wasActive` holds the seats that were active before it. */
  appendStep(step: Step, wasActive: readonly Seat[], now: number): void {
    const entry: StepEntry = this.clock || this.#isTimed ? { ...step, at: now } : internStep(this.game, step);
    this.seating.apply(entry);
    this.#updateAfterStep(entry, wasActive, this.entries.push(entry));
  }

  /** Keeps the first `length` entries, and rebuilds the state by replaying them. */
  truncate(length: number): void {
    this.entries.length = length;
    this.#replay();
  }

  /** The checksum to store with the entries so far, if one is due. */
  takeChecksum(): StateChecksum | undefined {
    const { simulation, ruleset, detachment } = this;
    if (!simulation || detachment || (simulation.step < this.#nextChecksumStep && !simulation.outcome))
      return undefined;
    try {
      const { hash, valueCount } = hashPosition(simulation);
      if (ruleset.realTime)
        this.#nextChecksumStep = simulation.step + valueCount / MAX_HASHED_VALUES_PER_TICK;
      return [simulation.step, hash];
    } catch {
      // The game's `snapshot` threw, which must not fail a commit that other tables share.
      return undefined;
    }
  }

  /** Whether the decision that this seat faces has changed since the log was `seen` entries long. */
  isStale(seat: Seat, seen: number): boolean {
    return (this.#decisionSeqs?.[seat] ?? 0) > seen;
  }

  /** Whether `input` equals this seat's first action after log length `seen`, which makes it a duplicate request. */
  hasPlayed(seat: Seat, seen: number, input: unknown): boolean {
    for (let index = seen; index < this.entries.length; index++) {
      const entry = this.entries[index];
      if ('action' in entry && entry.seat === seat)
        return isJsonEqual(entry.action, parseAction(this.game, input));
    }
    return false;
  }

  /** Returns the step before this seat's last action, or refuses with `no-takeback`. */
  findTakebackStep(seat: Seat): number {
    const stepIndexes = getStepIndexes(this.entries);
    for (let step = stepIndexes.length - 1; step >= 0; step--) {
      const entry = this.entries[stepIndexes[step]] as StepEntry;
      if (entry.draws)
        refuse('no-takeback', 'A takeback cannot undo a throw of the dice, or any other chance.');
      if (!('action' in entry)) refuse('no-takeback', 'A takeback cannot undo a forfeit.');
      if (entry.seat === seat) return step;
    }
    return refuse('no-takeback', 'You have no move to take back.');
  }

  #replay(checksum?: StateChecksum): void {
    const { entries } = this;
    this.seating = new Seating(entries);
    this.ruleset = this.#getRulesetWith(this.seating.seats.length);
    this.simulation = this.clock = this.#decisionSeqs = undefined;
    const { startEntry } = this.seating;
    if (!startEntry) return;
    const stepIndexes = getStepIndexes(entries);
    if (this.detachment) {
      this.simulation = this.#restoreWithoutRules(stepIndexes, this.detachment.outcome);
      return;
    }
    const simulation = Simulation.start(this.ruleset, { events: true }, startEntry.draws);
    const verify = (): void => {
      if (checksum?.[0] !== simulation.step || checksum[1] === hashPosition(simulation).hash) return;
      throw new Error(`The state at step ${simulation.step} does not have its stored checksum.`);
    };
    this.#begin(simulation, startEntry.at);
    verify();
    let clockAfterStep = this.clock as Clock | undefined;
    entries.forEach((entry, index) => {
      if (entry.type === 'takeback') {
        this.#decisionSeqs?.fill(index + 1);
        // The time spent on the steps taken back is given back too.
        this.clock = clockAfterStep && { ...clockAfterStep, since: entry.at };
      } else if (entry.type === 'credit' || entry.type === 'pause') {
        this.#adjustClock(entry);
      } else if (index === stepIndexes[simulation.step]) {
        const wasActive = simulation.active;
        simulation.effects.wantsEvents = simulation.step + 1 === stepIndexes.length;
        simulation.apply(entry as StepEntry);
        verify();
        this.#updateAfterStep(entry as StepEntry, wasActive, index + 1);
        clockAfterStep = this.clock;
      }
    });
  }

  #restoreWithoutRules(stepIndexes: readonly number[], outcome: Outcome | undefined): Simulation {
    const last = this.entries[stepIndexes.at(-1) ?? 0];
    const isJustVoided = !outcome && 'stop' in last;
    const step = stepIndexes.length - Number(isJustVoided);
    const simulation = Simulation.restore(this.ruleset, { step, state: null, forfeited: [], outcome });
    if (isJustVoided) simulation.apply(last);
    return simulation;
  }

  #adjustClock(entry: Extract<TableEntry, { type: 'credit' | 'pause' }>): void {
    const { clock, simulation } = this;
    if (!clock || !simulation) return;
    this.clock =
      entry.type === 'credit' ? creditClock(clock, entry.ms) : pauseClock(clock, simulation.active, entry);
  }

  #begin(simulation: Simulation, at: number): void {
    const { clock } = this.seating.settings;
    this.simulation = simulation;
    this.ruleset = simulation.ruleset;
    this.#isTimed = !this.ruleset.realTime && this.counts.includes('rating');
    this.clock = clock && startClock(clock, this.ruleset.seats, at);
    this.#decisionSeqs = this.ruleset.realTime ? undefined : new Array(this.ruleset.seats).fill(0);
    this.#turnId = simulation.outcome ? undefined : simulation.getTurnId();
  }

  #updateAfterStep(entry: StepEntry, wasActive: readonly Seat[], length: number): void {
    const seqs = this.#decisionSeqs;
    const simulation = this.simulation as Simulation;
    if (!seqs) return;
    const { active, outcome } = simulation;
    const mover = 'action' in entry ? entry.seat : undefined;
    for (const seat of wasActive) if (seat === mover || !active.includes(seat)) seqs[seat] = length;
    if (!this.ruleset.rules.getTurnId) {
      for (const activated of active) {
        if (wasActive.includes(activated)) continue;
        for (let seat = 0; seat < seqs.length; seat++) if (seat !== activated) seqs[seat] = length;
      }
    } else if (!outcome) {
      const turnId = simulation.getTurnId();
      if (!isJsonEqual(turnId, this.#turnId)) seqs.fill(length);
      this.#turnId = turnId;
    }
    if (this.clock) this.clock = advanceClock(this.clock, wasActive, mover, entry.at ?? this.clock.since);
  }

  #getCountsWith(seats: Seating['seats']): readonly LeaderboardKind[] {
    const { preset: name, rated } = this.seating.settings;
    const preset = name === undefined ? undefined : this.game.presets?.[name];
    if (!preset || !rated || seats.some(isAutomatic)) return NO_LEADERBOARDS;
    if (seats.length === 1) return preset.highScore ? ['score'] : NO_LEADERBOARDS;
    return preset.rated ? ['rating', 'wins'] : ['wins'];
  }

  #getRulesetWith(seats: number): Ruleset {
    if (seats === this.ruleset.seats) return this.ruleset;
    return this.detachment ? { ...this.ruleset, seats } : getRuleset(this.game, this.ruleset.options, seats);
  }
}
