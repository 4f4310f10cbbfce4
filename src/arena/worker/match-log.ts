import { createDraw, type Seat, Simulation, type Step, seeded } from '../../core/index.ts';
import type { Fault } from '../driver.ts';
import type { ScheduledMatch } from '../schedule.ts';
import type { WorkerContext } from './context.ts';
import type { Journal } from './journal.ts';
import type { SeatReport } from './messages.ts';

/** The tag that starts a journal entry is one of these, or the seat that acts. */
const TICK = -1;
const FORFEIT = -2;

/**
 * A running match. Each step is also appended to the journal, so that another worker can resume it after a crash.
 */
export class MatchLog {
  readonly simulation: Simulation;
  /** Empty unless records are saved or an entrant has a driver. */
  readonly steps: Step[] = [];
  readonly forfeits: SeatReport['forfeit'][] = [];
  readonly #journal: Journal;
  readonly #storesSteps: boolean;

  constructor(
    { config, ruleset, journal }: WorkerContext,
    { round }: ScheduledMatch,
    entries: readonly unknown[],
  ) {
    const { seed, records, entrants, opening, maxSteps } = config;
    this.#journal = journal;
    this.#storesSteps = records !== undefined || entrants.some(({ argument }) => argument !== undefined);
    this.simulation = Simulation.start(ruleset, { random: seeded(`${seed} round ${round}`) });
    if (opening > 0)
      this.#playOpening(Math.min(opening, maxSteps), createDraw(seeded(`${seed} opening ${round}`)));
    this.#replay(entries);
  }

  play(seat: Seat, action: unknown): void {
    this.#storeStep(this.simulation.play(seat, action));
    this.#journal.append(seat);
    this.#journal.append(action);
    this.#journal.commit();
  }

  tick(inputs: readonly unknown[]): void {
    this.#storeStep(this.simulation.tick(inputs));
    this.#journal.append(TICK);
    for (let seat = 0; seat < inputs.length; seat++) this.#journal.append(inputs[seat]);
    this.#journal.commit();
  }

  forfeit(seat: Seat, fault: Fault): void {
    this.forfeits[seat] = { ...fault, step: this.simulation.step };
    this.#storeStep(this.simulation.forfeit(seat, fault.kind));
    for (const value of [FORFEIT, seat, fault]) this.#journal.append(value);
    this.#journal.commit();
  }

  stop(reason: string): void {
    this.#storeStep(this.simulation.stop(reason));
  }

  #playOpening(steps: number, draw: (bound: number) => number): void {
    while (this.simulation.step < steps && !this.simulation.outcome) {
      const step = playOpeningStep(this.simulation, draw);
      if (!step) return;
      this.#storeStep(step);
    }
  }

  #replay(entries: readonly unknown[]): void {
    const { seats } = this.simulation.ruleset;
    for (let index = 0; index < entries.length;) {
      const tag = entries[index++] as number;
      if (tag === TICK) {
        this.tick(entries.slice(index, index + seats));
        index += seats;
      } else if (tag === FORFEIT) this.forfeit(entries[index++] as Seat, entries[index++] as Fault);
      else this.play(tag, entries[index++]);
    }
  }

  #storeStep(step: Step): void {
    if (this.#storesSteps) this.steps.push(step);
  }
}

const MAX_OPENING_ATTEMPTS = 200;

/** Plays a random step that neither ends the match nor eliminates a seat. Returns undefined if it finds none. */
export function playOpeningStep(simulation: Simulation, draw: (bound: number) => number): Step | undefined {
  const { active, effects, ruleset } = simulation;
  const pickRandom = <T>(items: readonly T[]): T => items[draw(items.length)];
  for (let attempt = 0; attempt < MAX_OPENING_ATTEMPTS; attempt++) {
    const inputs = new Array(ruleset.seats).fill(null);
    const actingSeats = ruleset.realTime ? active : [pickRandom(active)];
    for (const seat of actingSeats) inputs[seat] = pickRandom(simulation.actions(seat));
    const playStep = (target: Simulation): Step =>
      ruleset.realTime ? target.tick(inputs) : target.play(actingSeats[0], inputs[actingSeats[0]]);

    const trial = simulation.fork({ random: effects.random });
    trial.effects.drawIndex = effects.drawIndex;
    playStep(trial);
    if (!trial.outcome && (!ruleset.realTime || trial.active.length >= active.length))
      return playStep(simulation);
  }
  return undefined;
}
