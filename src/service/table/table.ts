import {
  GridplayError,
  IllegalAction,
  type MatchRecord,
  type Ruleset,
  type Seat,
  type Simulation,
  type Step,
} from '../../core/index.ts';
import { deepCopy, isJsonEqual } from '../../core/json.ts';
import { callSafely } from '../../core/observer.ts';
import { getNextTimeout } from '../../local/clock.ts';
import type { CallFrame, PlayerInfo, SeatInfo, TableInfo, TableStatus } from '../../protocol/frames.ts';
import type { RequestOf } from '../../protocol/requests.ts';
import { refuse, ServiceError } from '../errors.ts';
import type { CommitParticipant, GroupCommitter } from '../group-committer.ts';
import type { Limits } from '../limits.ts';
import type { Monitoring } from '../monitoring.ts';
import type { Append, SavedTable, TableStore } from '../ports/store.ts';
import type { Peer, RequestContext } from '../request-context.ts';
import type { Scheduler, Timer } from '../scheduler.ts';
import {
  BotController,
  type BotDecision,
  type BotDependencies,
  createBotOccupant,
} from './bot-controller.ts';
import { ConductRecorder } from './conduct.ts';
import { createOccupant, isAutomatic, type Occupant, type OpenEntry } from './entry.ts';
import { buildInfo, buildWelcomeFrame } from './frame-builder.ts';
import { isOfferAgreed, requireNotForfeited, resolveClaim, validateOffer } from './offers.ts';
import { Outbox } from './outbox.ts';
import { getReconnectTimeoutMs, ReconnectTimers } from './reconnect-timers.ts';
import { type Subscriber, Subscribers } from './subscribers.ts';
import { buildRecord, getOccupantName, getParticipation, getScoring, VOID_REASONS } from './summary.ts';
import type { TableLog } from './table-log.ts';
import {
  getAbsenceForfeit,
  getNextDeadline,
  getPlayerSeats,
  getStoredDeadline,
  hasReadUpTo,
  isPresent,
  RECONNECT_WINDOW_MS,
  type TableState,
  WAKE_HORIZON_MS,
} from './table-state.ts';
import { TableWriter } from './table-writer.ts';
import { type TickInput, TickLoop } from './tick-loop.ts';

/** A connection, as a table sees it. Its seat follows from `player`, never from a field of a request. */
export interface TableClient {
  readonly peer: Peer;
  readonly player: PlayerInfo;
  /** The tables that it is subscribed to. Each table adds and removes itself. */
  readonly tables: Set<Table>;
}

export interface TableSettings
  extends Pick<OpenEntry, 'host' | 'clock' | 'listed' | 'rated' | 'publishesScore' | 'onLeave'> {
  readonly ruleset: Ruleset;
  /** By seat. Seats past its end are free. */
  readonly occupants: readonly (Occupant | null)[];
  readonly players: readonly PlayerInfo[];
}

/** The connection that creates a table, and is subscribed to it in its first change. */
export interface TableCreator {
  readonly client: TableClient;
  readonly rules: RuleVersions;
  readonly context: RequestContext;
}

export interface FinishedMatch {
  readonly id: string;
  readonly players: readonly Pick<SeatInfo, 'id' | 'name' | 'bot'>[];
  readonly record: MatchRecord;
}

/** One object serves every table of a node. */
export interface TableDependencies extends Monitoring {
  readonly committer: GroupCommitter;
  readonly scheduler: Scheduler;
  readonly store: Pick<TableStore, 'getRatingChanges'>;
  readonly limits: Limits;
  readonly bots: BotDependencies;
  readonly onFinished?: (match: FinishedMatch) => unknown;
  /** Returns the id of the new table. */
  openRematch(settings: TableSettings): string;
  callPlayer(player: string, call: CallFrame): void;
  onEvict(table: Table): void;
}

export interface TableIdentity {
  readonly id: string;
  readonly channel: number;
  /** Counts this node's tables from 0, and is reused after an eviction. */
  readonly index: number;
}

type RuleVersions = RequestOf<'join'>['rules'];
type Change = (outbox: Outbox) => void;

/** A log of this many entries is costly to replay, so its table is not evicted at once. */
const LONG_LOG_LENGTH = 1000;
const RETRY_MS = 1000;
const MAX_CONSECUTIVE_FAILURES = 3;

/**
 * A hosted match with its players and spectators. Every mutation runs inside `#change`, which is atomic, and whose
 * frames are sent only after the commit.
 */
export class Table implements CommitParticipant {
  readonly index: number;
  readonly #dependencies: TableDependencies;
  readonly #state: { -readonly [Key in keyof TableState]: TableState[Key] };
  readonly #writer: TableWriter;
  readonly #wasLoaded: boolean;
  #bots: BotController | undefined;
  #conduct: ConductRecorder | undefined;
  #timer: Timer | undefined;
  #idleSince: number;
  #failureCount = 0;
  #isEvicted = false;

  /** A new table has only `players`, and no `wakeAt`. */
  constructor(
    dependencies: TableDependencies,
    { id, channel, index }: TableIdentity,
    log: TableLog,
    {
      players,
      wakeAt,
      ratingChanges,
    }: { players: readonly PlayerInfo[] } & Partial<Pick<SavedTable, 'wakeAt' | 'ratingChanges'>>,
  ) {
    const { committer, scheduler, limits } = dependencies;
    this.index = index;
    this.#dependencies = dependencies;
    this.#idleSince = scheduler.now();
    this.#state = {
      id,
      channel,
      log,
      subscribers: new Subscribers(),
      scheduler,
      limits,
      players,
      ratingChanges: ratingChanges?.some((change) => change !== null) ? ratingChanges : undefined,
      tickLoop: undefined,
      reconnectTimers: undefined,
      expiresAt: wakeAt ?? this.#idleSince + limits.abandonedMs,
    };
    this.#writer = new TableWriter(committer, this, this.#state, wakeAt);
    this.#wasLoaded = wakeAt !== undefined;
    this.#updatePresence();
  }

  get id(): string {
    return this.#state.id;
  }

  get gameId(): string {
    return this.#state.log.seating.settings.game;
  }

  get status(): TableStatus {
    return this.#state.log.status;
  }

  /** Whether the server's rules can no longer replay the log. */
  get isDetached(): boolean {
    return this.#state.log.detachment !== undefined;
  }

  /** Whether the host is present or, once the match has started, any player. */
  get isAttended(): boolean {
    const state = this.#state;
    if (this.status === 'waiting') return state.subscribers.has(state.log.seating.settings.host);
    return getPlayerSeats(state).some((seat) => isPresent(state, seat));
  }

  getInfo(): TableInfo {
    return buildInfo(this.#state);
  }

  isClockRunning(player: string): boolean {
    const { clock, simulation, seating } = this.#state.log;
    return clock !== undefined && !!simulation?.active.includes(seating.findSeat(player) ?? -1);
  }

  // Requests

  play(
    client: TableClient,
    { seen, action: input, step: targetStep }: RequestOf<'play'>,
    context: RequestContext,
  ): void {
    const { log } = this.#state;
    this.#requirePlayable();
    const subscriber = this.#requireSubscriber(client);
    const seat = this.#requireSeat(client);
    // An expired clock is applied before the action, even if its timer has not fired.
    if (log.clock) this.#tryChange((outbox) => this.#applyDueDeadline(outbox));
    try {
      this.#change((outbox) => {
        const simulation = this.#requireStarted();
        if (seen !== undefined && log.isStale(seat, seen)) {
          if (log.hasPlayed(seat, seen, input)) return outbox.reply(context);
          if (!simulation.outcome) refuse('stale', 'The turn that this action was meant for has passed.');
        }
        const { tickLoop, scheduler } = this.#state;
        if (!tickLoop) {
          const step = this.#runStep(outbox, () => simulation.play(seat, input));
          // A client that runs the rules takes the step as its acknowledgement, unless the schema changed the action.
          if (subscriber.runsRules && 'action' in step && isJsonEqual(step.action, input))
            outbox.refuseOnFailure(context);
          else outbox.reply(context);
          return;
        }
        this.#dependencies.committer.requireHealthy();
        const action = simulation.validateAction(seat, input);
        const isAcknowledgedByStep = subscriber.runsRules && isJsonEqual(action, input);
        tickLoop.enqueue(simulation, seat, { action, step: targetStep, context, isAcknowledgedByStep });
        const { lastTickAt } = tickLoop.timer;
        if (lastTickAt !== undefined) this.#getConduct().recordInput(seat, scheduler.now() - lastTickAt);
      });
    } catch (error) {
      if (error instanceof IllegalAction) this.#getConduct().recordRefusal(seat);
      throw error;
    }
  }

  /** Subscribes the client, also after a reconnection. `join` takes a free seat, unless the player has one. */
  subscribe(
    client: TableClient,
    { type, rules }: RequestOf<'join' | 'watch'>,
    context: RequestContext,
  ): void {
    const state = this.#state;
    const { log, subscribers, limits } = state;
    const { player } = client;
    this.#requirePlayable();
    this.#change((outbox) => {
      const isSeated = log.seating.findSeat(player.id) !== undefined;
      const takesSeat = type === 'join' && !isSeated;
      if (subscribers.size >= limits.viewersPerTable && !takesSeat && !isSeated) {
        refuse('too-many-viewers', `A table takes at most ${limits.viewersPerTable} viewers.`);
      }
      if (takesSeat) {
        this.#dependencies.committer.requireHealthy();
        this.#seatOccupant(createOccupant(player));
        state.players = [...state.players.filter(({ id }) => id !== player.id), player];
      }
      const isReturning = isSeated && !subscribers.has(player.id);
      const [wasPaused, oldLength] = [state.tickLoop?.isPaused, log.entries.length];
      const subscriber = this.#addSubscriber(outbox, client, rules);
      if (takesSeat) this.#announceSeating(outbox, subscriber);
      else if (isReturning || wasPaused !== state.tickLoop?.isPaused || log.entries.length > oldLength) {
        outbox.broadcastInfo(subscriber);
      }
      outbox.reply(context, buildWelcomeFrame(state, subscriber));
    });
  }

  peek(context: RequestContext): void {
    this.#change((outbox) => outbox.reply(context, this.getInfo()));
  }

  /** At a waiting table it also frees the player's seat, unless they are the host. */
  leave(client: TableClient, context: RequestContext): void {
    const { log, subscribers } = this.#state;
    const { id } = client.player;
    this.#changeAndReply(context, (outbox) => {
      const seat = log.seating.findSeat(id);
      this.#unsubscribe(outbox, client);
      if (
        seat !== undefined &&
        !subscribers.has(id) &&
        log.status === 'waiting' &&
        log.seating.settings.host !== id
      ) {
        this.#vacateSeat(outbox, seat);
      }
    });
  }

  addBot(client: TableClient, { bot, seat }: RequestOf<'addBot'>, context: RequestContext): void {
    this.#requirePlayable();
    this.#requireHost(client);
    this.#changeAndReply(context, (outbox) => {
      this.#seatOccupant(createBotOccupant(this.#state.log.game, bot), seat);
      this.#announceSeating(outbox);
    });
  }

  freeSeat(client: TableClient, { seat }: RequestOf<'freeSeat'>, context: RequestContext): void {
    const { status, seating } = this.#state.log;
    this.#requireHost(client);
    if (status !== 'waiting') refuse('not-possible', 'A seat can be freed only before the match starts.');
    if (seating.seats[seat]?.player === seating.settings.host)
      refuse('not-possible', 'The host keeps their seat.');
    this.#changeAndReply(context, (outbox) => {
      if (seating.seats[seat]) this.#vacateSeat(outbox, seat);
    });
  }

  /** Starts the match with the seats that are taken. */
  startEarly(client: TableClient, context: RequestContext): void {
    const { status, seating, ruleset } = this.#state.log;
    this.#requirePlayable();
    this.#requireHost(client);
    if (status === 'closed') refuse('table-closed', 'This table is closed.');
    this.#changeAndReply(context, (outbox) => {
      if (status !== 'waiting') return;
      const { min } = ruleset.seatRange;
      const count = seating.seats.filter((occupant) => occupant !== null).length;
      if (count < min)
        refuse('too-few-players', `The match needs at least ${min} players, and has ${count}.`);
      this.#startMatch(outbox);
    });
  }

  /** It is idempotent. A match that the server can no longer play ends as void. */
  resign(client: TableClient, context: RequestContext): void {
    const { simulation, status, detachment } = this.#state.log;
    const seat = this.#requireSeat(client);
    this.#changeAndReply(context, (outbox) => {
      if (status === 'waiting') this.#vacateSeat(outbox, seat);
      else if (detachment && status === 'playing') this.#endUnplayed(outbox, VOID_REASONS.rulesChanged);
      else if (simulation && !simulation.forfeited.includes(seat)) this.#forfeit(outbox, [seat], 'resigned');
    });
  }

  claimWin(client: TableClient, context: RequestContext): void {
    this.#requirePlayable();
    const [subscriber, seat] = [this.#requireSubscriber(client), this.#requireSeat(client)];
    const { seats, reason } = resolveClaim(this.#state, this.#requireStarted(), subscriber, seat);
    this.#changeAndReply(context, (outbox) => this.#forfeit(outbox, seats, reason));
  }

  /** Makes or accepts an offer. It takes effect once every player concerned has made it. */
  offer(client: TableClient, { kind }: RequestOf<'offer'>, context: RequestContext): void {
    const state = this.#state;
    const { log } = state;
    this.#requirePlayable();
    const seat = this.#requireSeat(client);
    this.#changeAndReply(context, (outbox) => {
      const { offers, rematchId } = log.seating;
      const proposer = offers[kind]?.[0] ?? seat;
      if (offers[kind]?.includes(seat) || (kind === 'rematch' && rematchId)) return;
      validateOffer(state, seat, kind, proposer);
      log.append({ type: 'offer', kind, seat });
      outbox.broadcastInfo();
      if (!isOfferAgreed(state, kind)) return;
      if (kind === 'takeback') {
        log.append({ type: 'takeback', step: log.findTakebackStep(proposer), at: state.scheduler.now() });
        this.#updatePresence();
        outbox.broadcastPosition();
        return;
      }
      if (kind === 'draw') this.#runStep(outbox, () => this.#requireStarted().stop('agreed-draw'));
      else log.append({ type: 'rematch', table: this.#openRematch() });
      outbox.broadcastInfo();
    });
  }

  decline(client: TableClient, { kind }: RequestOf<'decline'>, context: RequestContext): void {
    const { log } = this.#state;
    const seat = this.#requireSeat(client);
    this.#changeAndReply(context, (outbox) => {
      if (!log.seating.offers[kind]) return;
      if (kind !== 'rematch') requireNotForfeited(this.#state, seat);
      log.append({ type: 'decline', kind, seat });
      outbox.broadcastInfo();
    });
  }

  // Events from the registry, the router and the cluster

  /** The first change of a new table. */
  initialize(occupants: TableSettings['occupants'], creator?: TableCreator): void {
    this.#change((outbox) => {
      for (const [seat, occupant] of occupants.entries()) if (occupant) this.#seatOccupant(occupant, seat);
      this.#announceSeating(outbox);
      if (!creator) return;
      const subscriber = this.#addSubscriber(outbox, creator.client, creator.rules);
      outbox.reply(creator.context, buildWelcomeFrame(this.#state, subscriber));
    });
  }

  /** The connection has closed. If the server lost it, the player's clock waits and ticks count down again. */
  disconnect(client: TableClient, isServerFault = false): void {
    const { log, subscribers, scheduler } = this.#state;
    const seat = isServerFault ? log.seating.findSeat(client.player.id) : undefined;
    if (seat !== undefined) {
      const returnTimes = subscribers
        .getByPlayer(client.player.id)
        .filter(({ peer }) => peer !== client.peer)
        .map(({ since }) => since);
      const at = client.peer.getReadTime?.() ?? scheduler.now();
      const until = Math.min(...returnTimes, scheduler.now() + RECONNECT_WINDOW_MS);
      if (until > at) this.pauseClock({ seat, at, until });
    }
    this.#tryChange((outbox) => {
      if (seat !== undefined) this.#state.tickLoop?.timer.pause();
      this.#unsubscribe(outbox, client);
    });
    client.tables.delete(this);
  }

  updatePlayer(player: PlayerInfo): void {
    const state = this.#state;
    if (!state.players.some(({ id }) => id === player.id)) return;
    state.players = state.players.map((other) => (other.id === player.id ? player : other));
    this.#tryChange((outbox) => outbox.broadcastInfo());
  }

  /** Tells subscribers that clocks and ticks have stopped for an outage, or resumed. */
  broadcastOutageStatus(): void {
    if (this.#state.log.clock || this.#state.tickLoop) this.#tryChange((outbox) => outbox.broadcastInfo());
  }

  /** Postpones every deadline by `ms`, in which the players could not play. */
  postponeDeadlines(ms: number): void {
    const { log, tickLoop, reconnectTimers, scheduler } = this.#state;
    tickLoop?.timer.postpone(ms);
    reconnectTimers?.postpone(ms);
    if (!log.clock || log.status !== 'playing') return;
    const chargedMs = Math.max(0, scheduler.now() - log.clock.since);
    this.#tryChange((outbox) => {
      log.append({ type: 'credit', ms: Math.min(ms, chargedMs) });
      outbox.broadcastInfo();
    });
  }

  /** Stops the clock of `seat`, or of every seat, from `at` until its player subscribes or `until` passes. */
  pauseClock(pause: { seat?: Seat; at: number; until: number }): void {
    const { log } = this.#state;
    if (!log.seating.settings.clock || log.status !== 'playing') return;
    this.#tryChange((outbox) => {
      log.append({ type: 'pause', ...pause });
      outbox.broadcastInfo();
    });
  }

  /** For a table that has just been loaded, so that no request sees it as if there were still time. */
  applyOverdueDeadline(): void {
    if (this.#state.scheduler.now() < (getStoredDeadline(this.#state) ?? Number.POSITIVE_INFINITY)) return;
    this.#tryChange((outbox) => this.#applyDueDeadline(outbox));
  }

  /** Requests bots' actions, and then sets the timer for the next deadline or evicts the table. */
  scheduleWork(): void {
    if (this.#isEvicted) return;
    const { committer } = this.#dependencies;
    const { log, subscribers, scheduler, limits } = this.#state;
    const now = scheduler.now();
    if (log.simulation && committer.isHealthy) this.#bots?.requestActions(log.simulation);
    let at = getNextDeadline(this.#state);
    if (subscribers.size === 0 && !this.#writer.hasPendingCommit && at > now + WAKE_HORIZON_MS) {
      const evictAt = this.#shouldDelayEviction() ? this.#idleSince + limits.idleMs : now;
      if (evictAt > now) at = evictAt;
      else if (!this.#writer.hasDeadlineToWrite) this.evict();
      else if (committer.isHealthy) this.#writer.write();
    }
    if (this.#isEvicted) return;
    // Service time is stopped while commits fail, so this timer fires when they work again.
    if (!committer.isHealthy) this.#setTimer(now);
    else this.#setTimer(this.#failureCount > 0 ? Math.max(at, now + RETRY_MS) : at);
  }

  /** Removes the table from memory. It accepts no further change. */
  evict(): void {
    if (this.#isEvicted) return;
    this.#isEvicted = true;
    if (this.#timer) this.#timer.callback = undefined;
    this.#dependencies.onEvict(this);
  }

  // CommitParticipant

  takeAppend(): Append | undefined {
    return this.#isEvicted ? undefined : this.#writer.takeAppend();
  }

  handleCommit(append: Append | undefined): void {
    this.#writer.confirm(append);
    if (!this.#writer.hasPendingCommit && this.#state.subscribers.size === 0) this.scheduleWork();
  }

  /** Returns to the committed log, and sends every subscriber that position. */
  handleRollback(): void {
    const committedLength = this.#writer.reset();
    if (committedLength === 0) this.evict();
    this.#tryChange((outbox) => {
      this.#refuseInputs(outbox, []);
      this.#state.tickLoop = undefined;
      this.#truncateLog(committedLength);
      outbox.broadcastPosition();
    });
  }

  // Changes and steps

  /** Applies `change` completely or not at all. Every rule that runs for a loaded table runs inside this method. */
  #change(change: Change): void {
    const { committer } = this.#dependencies;
    const state = this.#state;
    const { log } = state;
    const oldLength = log.entries.length;
    const oldStep = log.status === 'playing' ? log.simulation?.step : undefined;
    const outbox = new Outbox(state);
    try {
      change(outbox);
      if (log.entries.length > oldLength) committer.requireHealthy();
    } catch (error) {
      const refusal = this.#toClientError(error);
      if (log.entries.length > oldLength || log.simulation?.isBroken) this.#truncateLog(oldLength);
      outbox.fail(refusal);
      this.scheduleWork();
      throw refusal;
    }
    if (log.entries.length > oldLength) {
      // Only a step postpones the expiry of a running match, so that offers cannot keep it alive.
      if (oldStep === undefined || oldStep !== log.simulation?.step) {
        state.expiresAt = state.scheduler.now() + state.limits.abandonedMs;
      }
      this.#writer.write();
    }
    if (!outbox.isEmpty) this.#writer.deliver(outbox);
    this.scheduleWork();
  }

  #changeAndReply(context: RequestContext, change: Change): void {
    this.#change((outbox) => {
      change(outbox);
      outbox.reply(context);
    });
  }

  /** For a change that no request waits on, such as a tick. It never throws; repeated errors void the match. */
  #tryChange(change: Change): void {
    if (this.#isEvicted) return;
    try {
      this.#change(change);
    } catch {
      if (!this.#dependencies.committer.isHealthy || ++this.#failureCount !== MAX_CONSECUTIVE_FAILURES)
        return;
      if (this.status === 'playing')
        this.#tryChange((outbox) => this.#endUnplayed(outbox, VOID_REASONS.gameError));
    }
  }

  /** Runs one step of the match, appends it to the log, and broadcasts it. */
  #runStep(outbox: Outbox, run: () => Step): Step {
    const { committer, counters } = this.#dependencies;
    const state = this.#state;
    const { log } = state;
    const simulation = log.simulation as Simulation;
    committer.requireHealthy();
    const wasActive = simulation.active;
    simulation.effects.wantsEvents = !log.ruleset.open || state.subscribers.lists.viewSubscribers.length > 0;
    const step = run();
    const now = state.scheduler.now();
    log.appendStep(step, wasActive, now);
    outbox.broadcastStep(step);
    counters.steps++;
    this.#failureCount = 0;
    if (simulation.active !== wasActive) this.#refuseInputs(outbox, simulation.active);
    if (simulation.outcome) {
      this.#finishMatch(outbox);
    } else if ('forfeit' in step) {
      this.#updatePresence();
      outbox.broadcastInfo();
    } else if (simulation.step >= state.limits.matchSteps) {
      this.#runStep(outbox, () => simulation.stop('too-long'));
    } else if (state.reconnectTimers?.update(simulation.active, now)) {
      outbox.broadcastInfo();
    }
    return step;
  }

  #runTick(outbox: Outbox, simulation: Simulation, tickLoop: TickLoop): void {
    const { counters } = this.#dependencies;
    const { timer } = tickLoop;
    const now = this.#state.scheduler.now();
    const { active, tickMs = 0 } = simulation;
    counters.ticks++;
    counters.tickLatenessSeconds += (now - (timer.dueAt ?? now)) / 1000;
    // Advanced before the step, so that a tick that throws is not retried at once.
    timer.advance(now, tickMs);
    const inputs = tickLoop
      .takeInputs(simulation, ({ context }) => context && outbox.reply(context))
      .map((input, seat) => input && this.#readmitInput(outbox, simulation, seat, input));
    this.#runStep(outbox, () => simulation.tick(inputs.map((input) => input?.action)));
    timer.postpone(Math.max(1, simulation.tickMs ?? 0) - Math.max(1, tickMs));
    for (const input of inputs)
      if (input?.context && !input.isAcknowledgedByStep) outbox.onCommit(() => input.context?.reply());
    if (simulation.active !== active && !simulation.outcome && this.#updateTickLoop(simulation)) {
      this.#updateReconnectTimers(simulation);
      outbox.broadcastInfo();
    }
  }

  /** An input was legal when it was queued, but ticks may have run since. Returns undefined if it is now illegal. */
  #readmitInput(outbox: Outbox, simulation: Simulation, seat: Seat, input: TickInput): TickInput | undefined {
    try {
      simulation.validateAction(seat, input.action);
    } catch (error) {
      input.context?.fail(this.#toClientError(error));
      return undefined;
    }
    if (input.context) outbox.refuseOnFailure(input.context);
    return input;
  }

  /** Refuses the queued inputs of every seat that is not in `active`. */
  #refuseInputs(outbox: Outbox, active: readonly Seat[]): void {
    for (const { context } of this.#state.tickLoop?.dropInputs(active) ?? []) {
      const refuseInput = (): void =>
        context?.refuse({ code: 'too-late', message: 'The input came too late.' });
      outbox.onCommit(refuseInput);
      outbox.onFailure(refuseInput);
    }
  }

  #applyBotDecision({ simulation, seat, seq, step, result }: BotDecision): void {
    const { log } = this.#state;
    if ('error' in result && this.#dependencies.committer.isHealthy)
      this.#logGameError(result.error, 'A bot failed.');
    this.#tryChange((outbox) => {
      if (log.simulation !== simulation || log.isStale(seat, seq) || !simulation.active.includes(seat))
        return;
      if ('error' in result) return this.#forfeit(outbox, [seat], 'bot-failed');
      const { tickLoop } = this.#state;
      const isCurrent = simulation.step === step;
      try {
        simulation.validateAction(seat, result.action);
      } catch (error) {
        if (!(error instanceof IllegalAction)) throw error;
        if (isCurrent) this.#forfeit(outbox, [seat], 'bot-failed');
        return;
      }
      if (!tickLoop) this.#runStep(outbox, () => simulation.play(seat, result.action));
      else if (isCurrent) tickLoop.enqueue(simulation, seat, result);
    });
  }

  #forfeit(outbox: Outbox, seats: readonly Seat[], reason: string): void {
    this.#runStep(outbox, () => this.#requireStarted().forfeit(seats, reason));
  }

  /** Closes a waiting table, or stops a running match with no winner. */
  #endUnplayed(outbox: Outbox, reason: string): void {
    const { log } = this.#state;
    if (log.status === 'playing') this.#runStep(outbox, () => this.#requireStarted().stop(reason));
    if (log.status !== 'waiting') return;
    log.append({ type: 'close' });
    outbox.broadcastInfo();
  }

  #finishMatch(outbox: Outbox): void {
    const { counters, store, onFinished } = this.#dependencies;
    const state = this.#state;
    const { id, log } = state;
    this.#updatePresence();
    if (this.#conduct) log.append({ type: 'conduct', seats: deepCopy(this.#conduct.seats) });
    const { counts } = getScoring(log);
    // A hidden game's options are now public, and an aborted or void match no longer counts.
    if (!log.ruleset.open || counts.length !== log.counts.length) outbox.broadcastInfo();
    outbox.onCommit(() => {
      counters.matchesFinished++;
      if (onFinished) callSafely(() => onFinished(buildFinishedMatch(state)));
      if (!counts.includes('rating') || state.subscribers.size === 0) return;
      store.getRatingChanges(id).then(
        (changes) => {
          state.ratingChanges = changes;
          this.#tryChange((next) => next.broadcastInfo());
        },
        // The ratings are committed, and the next load of the table reads them.
        () => undefined,
      );
    });
  }

  #truncateLog(length: number): void {
    this.#state.log.truncate(length);
    this.#updatePresence();
  }

  // Seats

  #seatOccupant(occupant: Occupant, requestedSeat?: Seat): void {
    const { log } = this.#state;
    const seat = requestedSeat ?? log.seating.seats.indexOf(null);
    if (log.status === 'closed') refuse('table-closed', 'This table was closed before its match began.');
    if (log.status !== 'waiting' || seat < 0)
      refuse('table-full', 'Every seat at this table is taken. You can watch.');
    if (log.seating.seats[seat] !== null) refuse('seat-taken', `Seat ${seat} is not free.`);
    log.append({ type: 'sit', seat, ...occupant });
  }

  /** Frees a seat at a waiting table, or closes the table if the seat is the host's. */
  #vacateSeat(outbox: Outbox, seat: Seat): void {
    const { log } = this.#state;
    const isHost = log.seating.seats[seat]?.player === log.seating.settings.host;
    log.append(isHost ? { type: 'close' } : { type: 'stand', seat });
    outbox.broadcastPosition();
  }

  /** Broadcasts the seating to all but `except`, and starts the match if the table is full. */
  #announceSeating(outbox: Outbox, except?: Subscriber): void {
    if (this.#state.log.seating.seats.includes(null)) outbox.broadcastPosition(except);
    else this.#startMatch(outbox, except);
  }

  #startMatch(outbox: Outbox, except?: Subscriber): void {
    const { log, subscribers, scheduler } = this.#state;
    log.start(scheduler.now(), (player) => subscribers.has(player));
    this.#updatePresence();
    outbox.broadcastPosition(except);
    outbox.onCommit(() => this.#dependencies.counters.matchesStarted++);
    if (log.status === 'over') this.#finishMatch(outbox);
  }

  /** The same players and settings, with the seats rotated by one. */
  #openRematch(): string {
    const { log, players } = this.#state;
    const { host, clock, listed, rated, publishesScore, onLeave } = log.seating.settings;
    const seats = log.seating.seats.map(
      (seat) => seat && { player: seat.player, program: seat.program, bot: seat.bot },
    );
    const occupants = [...seats.slice(-1), ...seats.slice(0, -1)];
    const settings = { host, clock, listed, rated, publishesScore, onLeave };
    return this.#dependencies.openRematch({ ruleset: log.ruleset, occupants, players, ...settings });
  }

  // Subscribers and presence

  #addSubscriber(outbox: Outbox, client: TableClient, rules: RuleVersions): Subscriber {
    const { log, subscribers, scheduler } = this.#state;
    const { peer, player } = client;
    const { game, open } = log.ruleset;
    const now = scheduler.now();
    const seat = log.seating.findSeat(player.id) ?? -1;
    const previous = subscribers.find(player.id, peer);
    const subscriber = {
      peer,
      player: player.id,
      isSpectator: seat < 0,
      runsRules: open && rules?.[game.id] === game.version,
      sawMatch: previous?.sawMatch || log.status !== 'over',
      since: previous?.since ?? now,
    };
    subscribers.add(subscriber);
    client.tables.add(this);
    if (!previous) outbox.onFailure(() => this.#removeSubscriber(client));
    if (log.status === 'playing') {
      if (log.seating.neverArrivedSeats?.includes(seat)) log.append({ type: 'arrive', seat });
      if ((log.clock?.resumesAt?.[seat] ?? 0) > now) log.append({ type: 'pause', seat, at: now, until: now });
    }
    this.#updatePresence();
    return subscriber;
  }

  /** When a player's last connection goes, the others are told, and an open rematch offer is declined. */
  #unsubscribe(outbox: Outbox, client: TableClient): void {
    const { log, subscribers } = this.#state;
    const seat = log.seating.findSeat(client.player.id);
    if (!this.#removeSubscriber(client) || seat === undefined || subscribers.has(client.player.id)) return;
    if (log.seating.offers.rematch && this.#dependencies.committer.isHealthy) {
      log.append({ type: 'decline', kind: 'rematch', seat });
    }
    outbox.broadcastInfo();
  }

  #removeSubscriber(client: TableClient): boolean {
    const { subscribers } = this.#state;
    const subscriber = subscribers.find(client.player.id, client.peer);
    if (!subscriber) return false;
    subscribers.remove(subscriber);
    client.tables.delete(this);
    this.#updatePresence();
    return true;
  }

  /** Call it when a subscriber is added or removed, and when the match starts, ends or loses a seat. */
  #updatePresence(): void {
    const state = this.#state;
    const { ruleset, status, seating } = state.log;
    const simulation = status === 'playing' ? state.log.simulation : undefined;
    state.tickLoop =
      simulation && ruleset.realTime
        ? (state.tickLoop ?? new TickLoop(ruleset.seats, this.index))
        : undefined;
    if (simulation) this.#updateTickLoop(simulation);
    if (simulation && seating.seats.some((seat) => seat?.bot !== undefined)) {
      this.#bots ??= new BotController(this.#dependencies.bots, state, (decision) =>
        this.#applyBotDecision(decision),
      );
    }
    this.#updateReconnectTimers(simulation);
    this.#idleSince = state.scheduler.now();
  }

  /**
   * Pauses ticks while every active player is absent, unless the match counts, and resumes them with a countdown.
   * The first countdown waits for every player. Returns whether it paused or resumed.
   */
  #updateTickLoop(simulation: Simulation): boolean {
    const state = this.#state;
    const { tickLoop, log, subscribers, scheduler, limits } = state;
    if (!tickLoop || (!tickLoop.isPaused && log.counts.length > 0)) return false;
    const seats = getPlayerSeats(state).filter((seat) => simulation.active.includes(seat));
    const shouldRun =
      seats.length > 0
        ? seats.some((seat) => isPresent(state, seat)) &&
          !seats.some((seat) => log.seating.neverArrivedSeats?.includes(seat))
        : subscribers.size > 0;
    if (shouldRun !== tickLoop.isPaused) return false;
    if (shouldRun) tickLoop.start(scheduler.now() + limits.countdownMs);
    else tickLoop.timer.pause();
    return true;
  }

  /** Reconnect timers run while another player is present, or while ticks go on with nobody present. */
  #updateReconnectTimers(simulation: Simulation | undefined): void {
    const state = this.#state;
    const seats = simulation
      ? getPlayerSeats(state).filter((seat) => !simulation.forfeited.includes(seat))
      : [];
    const absentSeats = seats.filter((seat) => !isPresent(state, seat));
    const timeoutMs = getReconnectTimeoutMs(state.log.seating.settings, state.limits.graceMs);
    const isAwaited = absentSeats.length < seats.length || state.tickLoop?.isPaused === false;
    if (!simulation || absentSeats.length === 0 || timeoutMs === null || !isAwaited) {
      state.reconnectTimers = undefined;
      return;
    }
    state.reconnectTimers ??= new ReconnectTimers(timeoutMs);
    state.reconnectTimers.update(simulation.active, state.scheduler.now(), absentSeats);
  }

  // Deadlines

  /** Applies the first deadline that has passed, if any has. */
  #applyDueDeadline(outbox: Outbox): void {
    const state = this.#state;
    const { log, tickLoop } = state;
    const { simulation, clock, status, detachment } = log;
    const now = state.scheduler.now();
    if (detachment?.mustEnd) this.#endUnplayed(outbox, VOID_REASONS.rulesChanged);
    if (detachment) return;
    if (status === 'waiting' && now >= state.expiresAt) this.#endUnplayed(outbox, VOID_REASONS.abandoned);
    if (!simulation || status !== 'playing') return;
    this.#notifyAbsentPlayers(now);
    const timeout = clock && getNextTimeout(clock, simulation.active);
    const absence = getAbsenceForfeit(state);
    if (timeout && now >= timeout.at) {
      if (hasReadUpTo(state, timeout)) this.#forfeit(outbox, timeout.seats, 'timeout');
    } else if (absence && now >= absence.at) {
      this.#forfeit(outbox, absence.seats, 'left');
    } else if (!clock && now >= state.expiresAt) {
      // A real-time match that counts is paused only by an outage, for which no player is to blame.
      const hasLoser = !tickLoop && log.counts.length > 0 && !getParticipation(log).isAborted;
      if (hasLoser) this.#forfeit(outbox, simulation.active, VOID_REASONS.abandoned);
      else this.#endUnplayed(outbox, VOID_REASONS.abandoned);
    } else if (tickLoop && now >= (tickLoop.timer.dueAt ?? Number.POSITIVE_INFINITY)) {
      this.#runTick(outbox, simulation, tickLoop);
    }
  }

  #notifyAbsentPlayers(now: number): void {
    const { id, log, reconnectTimers } = this.#state;
    if (!reconnectTimers) return;
    for (const seat of reconnectTimers.takeDueCalls(now)) {
      const forfeitsInMs = Math.max(0, (reconnectTimers.getDeadline(seat) ?? now) - now);
      const call = { type: 'call', table: id, game: this.gameId, forfeitsInMs } as const;
      this.#dependencies.callPlayer(log.seating.seats[seat]?.player ?? '', call);
    }
  }

  /** A timer that fires early is harmless, so it is replaced only by an earlier one. */
  #setTimer(at: number): void {
    if (at >= (this.#timer?.at ?? Number.POSITIVE_INFINITY)) return;
    const { scheduler } = this.#dependencies;
    if (this.#timer) this.#timer.callback = undefined;
    // A distant deadline is approached in stages, so that cancelled timers do not stay in the heap for days.
    this.#timer = scheduler.schedule(Math.min(at, scheduler.now() + WAKE_HORIZON_MS), () => {
      this.#timer = undefined;
      this.#tryChange((outbox) => this.#applyDueDeadline(outbox));
    });
  }

  /** A table with no subscribers is evicted at once, unless its log is long, it was loaded, or it has unstored state. */
  #shouldDelayEviction(): boolean {
    const { log, tickLoop } = this.#state;
    if (log.entries.length >= LONG_LOG_LENGTH || this.#wasLoaded) return true;
    return (
      log.status === 'playing' && (!!tickLoop || !!this.#conduct || !!log.seating.neverArrivedSeats?.length)
    );
  }

  // Preconditions and errors

  #requirePlayable(): void {
    const { detachment, status } = this.#state.log;
    if (detachment && (status === 'waiting' || status === 'playing'))
      refuse(detachment.refusal.code, detachment.refusal.message);
  }

  #requireStarted(): Simulation {
    return (
      this.#state.log.simulation ??
      refuse('not-started', 'The match has not started: the table is waiting for players.')
    );
  }

  #requireSubscriber({ player, peer }: TableClient): Subscriber {
    return (
      this.#state.subscribers.find(player.id, peer) ??
      refuse('not-following', 'Join this table before playing at it.')
    );
  }

  #requireSeat({ player }: TableClient): Seat {
    return (
      this.#state.log.seating.findSeat(player.id) ?? refuse('not-seated', 'You have no seat at this table.')
    );
  }

  #requireHost({ player }: TableClient): void {
    if (this.#state.log.seating.settings.host !== player.id)
      refuse('not-host', 'Only the host of a table can do that.');
  }

  #getConduct(): ConductRecorder {
    this.#conduct ??= new ConductRecorder();
    return this.#conduct;
  }

  /** An exception from the game's code is logged, and its text is not sent to the client. */
  #toClientError(error: unknown): GridplayError {
    if (
      error instanceof ServiceError ||
      (error instanceof IllegalAction && !this.#state.log.simulation?.isBroken)
    )
      return error;
    this.#dependencies.counters.gameErrors++;
    this.#logGameError(error, 'A game threw, and its step was undone.');
    return new GridplayError('game-error', 'The game failed on this step, which was undone.');
  }

  #logGameError(error: unknown, message: string): void {
    const { ruleset, simulation } = this.#state.log;
    // An error message may quote the state, so for a hidden game only the stack frames are logged.
    const stack = error instanceof Error ? error.stack?.slice(String(error).length).trim() : undefined;
    const fields = ruleset.open ? { err: error } : { stack };
    this.#dependencies.logger.error({ game: this.gameId, step: simulation?.step, ...fields }, message);
  }
}

function buildFinishedMatch({ id, log, players }: TableState): FinishedMatch {
  return {
    id,
    players: log.seating.seats.map((seat) => ({
      id: seat?.player,
      name: getOccupantName(seat ?? {}, players),
      bot: isAutomatic(seat),
    })),
    record: buildRecord(log.entries, players, log.simulation?.outcome),
  };
}
