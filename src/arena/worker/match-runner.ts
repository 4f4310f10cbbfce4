import { allSeats, type Outcome, ranksBy, type Seat, type Simulation } from '../../core/index.ts';
import { type ArenaMatch, BotFault, toFault } from '../driver.ts';
import { saveRecord } from '../records.ts';
import type { ScheduledMatch } from '../schedule.ts';
import type { WorkerContext } from './context.ts';
import { MatchLog } from './match-log.ts';
import { type MatchReport, STEP_LIMIT_REASON } from './messages.ts';
import { SeatedBot } from './seated-bot.ts';

export function runMatch(context: WorkerContext, scheduled: ScheduledMatch): Promise<MatchReport> {
  context.journal.clear();
  context.heartbeat.beginMatch(scheduled.index);
  return new MatchRunner(context, scheduled).run();
}

/** Runs one match. It awaits only bots that return a promise, so a synchronous bot costs no microtask. */
class MatchRunner {
  readonly #context: WorkerContext;
  readonly #scheduled: ScheduledMatch;
  readonly #bots: readonly SeatedBot[];
  readonly #match: ArenaMatch & { steps: MatchLog['steps'] };
  #log: MatchLog;
  /** The step when bots last received the simulation. A different step means that a bot has modified it. */
  #expectedStep = 0;

  constructor(context: WorkerContext, scheduled: ScheduledMatch) {
    this.#context = context;
    this.#scheduled = scheduled;
    this.#bots = scheduled.lineup.map((_, seat) => new SeatedBot(context, scheduled, seat));
    this.#match = {
      id: `${context.config.id}-${scheduled.index + 1}`,
      names: scheduled.lineup.map((index) => context.config.entrants[index].label),
      steps: [],
    };
    this.#log = this.#createLog(scheduled.recovery?.journal ?? []);
  }

  async run(): Promise<MatchReport> {
    const { config, ruleset, heartbeat } = this.#context;
    await this.#initializeBots();
    await (ruleset.realTime ? this.#playTicks() : this.#playTurns());
    const log = this.#log;
    const { simulation } = log;
    // In a real-time game that is cut short, a seat that is no longer active has lost.
    const survivors = ruleset.realTime && !simulation.outcome ? simulation.active : allSeats(ruleset.seats);
    if (!simulation.outcome) log.stop(STEP_LIMIT_REASON);
    const outcome = simulation.outcome as Outcome;
    if (config.records) saveRecord(config, this.#scheduled.index, this.#match.names, log);
    const report = this.#buildReport(outcome, survivors);
    for (const seatedBot of this.#bots) if (seatedBot.bot) await seatedBot.finish(simulation, outcome);
    heartbeat.leaveBot();
    return report;
  }

  async #initializeBots(): Promise<void> {
    const failedSeats = this.#scheduled.recovery?.failedSeats ?? [];
    for (const { seat, fault } of failedSeats) this.#forfeit(seat, new BotFault(fault.kind, fault.message));
    for (const seatedBot of this.#bots) {
      const { simulation } = this.#log;
      const hasForfeited =
        this.#log.forfeits[seatedBot.seat] || failedSeats.some(({ seat }) => seat === seatedBot.seat);
      // An external bot must still receive `finish` if the match ended while it was being resumed after a crash.
      if (hasForfeited || (!this.#beginStep() && !(seatedBot.isExternal && this.#scheduled.recovery)))
        continue;
      try {
        await seatedBot.initialize(simulation, this.#match);
      } catch (error) {
        this.#forfeit(seatedBot.seat, error);
      }
    }
  }

  async #playTurns(): Promise<void> {
    let seat = -1;
    while (this.#beginStep()) {
      const { simulation } = this.#log;
      seat = getNextSeat(simulation.active, seat);
      let action: unknown;
      try {
        action = this.#bots[seat].choose(simulation);
        action = this.#validateAction(seat, action instanceof Promise ? await action : action);
      } catch (error) {
        this.#forfeit(seat, error);
        continue;
      }
      this.#context.heartbeat.leaveBot();
      this.#log.play(seat, action);
    }
  }

  /** For each tick, in-thread bots run in sequence, and then external bots are queried concurrently. */
  async #playTicks(): Promise<void> {
    const inputs = new Array<unknown>(this.#bots.length);
    const externalBots = this.#bots.filter(({ isExternal }) => isExternal);
    while (this.#beginStep()) {
      const { simulation } = this.#log;
      const { active } = simulation;
      for (let seat = 0; seat < inputs.length; seat++) inputs[seat] = null;
      let seat = 0;
      try {
        for (let index = 0; index < active.length; index++) {
          seat = active[index];
          const seatedBot = this.#bots[seat];
          if (seatedBot.isExternal || this.#log.forfeits[seat]) continue;
          const result = seatedBot.choose(simulation);
          inputs[seat] = this.#validateAction(seat, result instanceof Promise ? await result : result);
        }
      } catch (error) {
        this.#forfeit(seat, error);
        continue;
      }
      if (externalBots.length > 0 && !(await this.#collectExternalInputs(externalBots, simulation, inputs)))
        continue;
      this.#context.heartbeat.leaveBot();
      this.#log.tick(inputs);
    }
  }

  /** Fills `inputs` for the external bots. Returns false if any of them forfeited. */
  async #collectExternalInputs(
    externalBots: SeatedBot[],
    simulation: Simulation,
    inputs: unknown[],
  ): Promise<boolean> {
    const activeBots = externalBots.filter(
      ({ seat }) => simulation.active.includes(seat) && !this.#log.forfeits[seat],
    );
    const results = await Promise.allSettled(
      activeBots.map(async (seatedBot) => {
        inputs[seatedBot.seat] = this.#validateAction(seatedBot.seat, await seatedBot.choose(simulation));
      }),
    );
    for (const [index, result] of results.entries()) {
      if (result.status === 'rejected') this.#forfeit(activeBots[index].seat, result.reason);
    }
    return results.every(({ status }) => status === 'fulfilled');
  }

  /** Records the step for `#isSimulationModified`, and returns whether the match continues. */
  #beginStep(): boolean {
    const { step, outcome } = this.#log.simulation;
    this.#expectedStep = step;
    return !outcome && step < this.#context.config.maxSteps;
  }

  #validateAction(seat: Seat, result: unknown): unknown {
    if (this.#isSimulationModified()) {
      throw new BotFault(
        'illegal-action',
        'It played on the live match. Use simulation.fork() to look ahead.',
      );
    }
    return this.#log.simulation.validateAction(seat, result);
  }

  #isSimulationModified(): boolean {
    return this.#log.simulation.step !== this.#expectedStep || this.#log.simulation.isBroken;
  }

  #forfeit(seat: Seat, error: unknown): void {
    const { journal, heartbeat } = this.#context;
    const fault = toFault(error);
    heartbeat.leaveBot();
    if (this.#isSimulationModified()) {
      const entries = journal.read();
      journal.clear();
      this.#log = this.#createLog(entries);
    }
    const { simulation, forfeits } = this.#log;
    if (forfeits[seat]) return;
    if (this.#beginStep()) this.#log.forfeit(seat, fault);
    else this.#bots[seat].warn(simulation.step, fault.message);
    this.#expectedStep = simulation.step;
  }

  #createLog(entries: readonly unknown[]): MatchLog {
    const log = new MatchLog(this.#context, this.#scheduled, entries);
    if (this.#context.ruleset.open) this.#match.steps = log.steps;
    this.#expectedStep = log.simulation.step;
    return log;
  }

  #buildReport({ reason, winners, ranks, scores }: Outcome, survivors: readonly Seat[]): MatchReport {
    const { simulation, forfeits } = this.#log;
    const sortKeys = ranks.map((rank, seat) => {
      if (forfeits[seat]) return -ranks.length - 2;
      return survivors.includes(seat) ? -rank : -ranks.length - 1;
    });
    const usedRandomness = simulation.effects.drawIndex > 0 || this.#context.config.opening > 0;
    return {
      steps: simulation.step - (reason === STEP_LIMIT_REASON ? 1 : 0),
      reason,
      winners: winners.filter((seat) => !forfeits[seat]),
      ranks: ranksBy(sortKeys),
      scores,
      seatReports: this.#bots.map(({ report, seat }) => Object.assign(report, { forfeit: forfeits[seat] })),
      fingerprint: usedRandomness ? undefined : this.#context.journal.getFingerprint(),
    };
  }
}

/** Selects among several active seats in round-robin order. */
function getNextSeat(active: readonly Seat[], previousSeat: Seat): Seat {
  if (active.length === 0) throw new Error('The match has no outcome, but its rules return no active seat.');
  return active.length === 1 ? active[0] : (active.find((seat) => seat > previousSeat) ?? active[0]);
}
