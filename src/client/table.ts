import { Emitter } from '../core/emitter.ts';
import { GridplayError } from '../core/errors.ts';
import type {
  ActionOf,
  AnyGame,
  EventOf,
  MatchRecord,
  OptionsOf,
  Outcome,
  QueuedInput,
  Seat,
  Simulation,
  Step,
  ViewOf,
} from '../core/index.ts';
import { isJsonEqual } from '../core/json.ts';
import { parseBriefOptions } from '../protocol/brief-options.ts';
import { parseShortStep } from '../protocol/compact-frames.ts';
import type { TableFrame } from '../protocol/frames.ts';
import {
  DEFAULT_MOVE_TIMEOUT_MS,
  type SeatInfo,
  type Sight,
  type TableInfo,
  type TableStatus,
} from '../protocol/frames.ts';
import type { OfferKind } from '../protocol/requests.ts';
import type { Connection, PushedFrame, ReplyHandler } from './connection.ts';
import { MatchReplica } from './match-replica.ts';

/** The client's state of a table, built from the frames received. */
export class TableState<G extends AnyGame, Events> extends Emitter<Events> {
  /** The rules, if this client has them. */
  game: G | undefined;
  /** Players, offers, clock settings and the like. */
  info: TableInfo;
  /** Undefined for a spectator. */
  seat: Seat | undefined;
  protected seq = 0;
  protected replica: MatchReplica<G> | undefined;
  readonly #playerId: string;
  #sight!: Sight;
  #infoReceivedAt = 0;
  /** When the position last changed: by a step, a takeback or a reconnection. */
  #positionReceivedAt = 0;
  #times: { readonly ms: readonly number[]; readonly at: number } | undefined;

  constructor(game: G | undefined, info: TableInfo, playerId: string) {
    super();
    this.game = game;
    this.info = info;
    this.#playerId = playerId;
  }

  get id(): string {
    return this.info.id;
  }

  get status(): TableStatus {
    return this.outcome ? 'over' : this.info.status;
  }

  /** Undefined while a hidden game runs. */
  get options(): OptionsOf<G> | undefined {
    return this.info.options;
  }

  get players(): readonly (SeatInfo | null)[] {
    return this.info.players;
  }

  get names(): string[] {
    return this.players.map((player, seat) => player?.name ?? `Player ${seat + 1}`);
  }

  get step(): number {
    return this.#sight.step;
  }

  /** Empty until the match starts, and once it is over. */
  get active(): readonly Seat[] {
    return this.info.status === 'playing' ? this.#sight.active : [];
  }

  /** This seat's legal actions. */
  get actions(): readonly ActionOf<G>[] {
    return this.info.status === 'playing' ? this.#sight.actions : [];
  }

  /** While the table waits for players, this is the view of a sample match. */
  get view(): ViewOf<G> {
    return this.#sight.view;
  }

  /** The events of the last step. A change that is not a step leaves these and `step` unchanged. */
  get events(): readonly EventOf<G>[] {
    return this.info.status === 'waiting' || this.info.status === 'closed' ? [] : this.#sight.events;
  }

  get outcome(): Outcome | undefined {
    return this.info.status === 'waiting' ? undefined : this.#sight.outcome;
  }

  get tickMs(): number | undefined {
    return this.#sight.tickMs;
  }

  /** Defined only if this client runs the rules. */
  get lastStep(): Step<ActionOf<G>> | undefined {
    return this.replica?.lastStep;
  }

  /** Defined only if this client runs the rules. Callers may read or fork it, but not advance it. */
  get simulation(): Simulation<G> | undefined {
    return this.replica?.simulation;
  }

  /** The time until a real-time match begins or resumes; 0 otherwise. */
  get countdownMs(): number {
    return this.#getRemainingMs(this.info.countdownMs ?? 0, this.#infoReceivedAt);
  }

  /** Returns the current remaining time on the clock of `seat`. */
  timeLeftMs(seat: Seat): number | undefined {
    if (!this.#times) return undefined;
    const { ms, at } = this.#times;
    if (!this.active.includes(seat) || this.info.paused) return ms[seat];
    return this.#getRemainingMs(
      ms[seat],
      Math.max(at, this.#infoReceivedAt + (this.players[seat]?.clockPausedMs ?? 0)),
    );
  }

  /** Returns the current remaining time for an absent player to reconnect. */
  forfeitsInMs(seat: Seat): number | undefined {
    const ms = this.players[seat]?.forfeitsInMs;
    return ms === undefined || this.outcome ? undefined : this.#getRemainingMs(ms, this.#infoReceivedAt);
  }

  /** The time until a waiting player may claim a win over this seat, for being absent or for not moving. */
  getClaimableInMs(seat: Seat): number | undefined {
    const { leaderboards, clock, realTime, onLeave, moveTimeoutMs = DEFAULT_MOVE_TIMEOUT_MS } = this.info;
    if (!this.active.includes(seat)) return undefined;
    const absenceMs = onLeave && this.forfeitsInMs(seat);
    const moveMs =
      leaderboards && !clock && !realTime
        ? this.#getRemainingMs(moveTimeoutMs, this.#positionReceivedAt)
        : undefined;
    return absenceMs === undefined ? moveMs : Math.min(absenceMs, moveMs ?? absenceMs);
  }

  /**
   * Applies `frame`, and returns the step that it ran, if any. Throws if the local rules disagree with the
   * server's.
   */
  protected applyFrame(frame: PushedFrame): Step | undefined {
    // Any step withdraws every offer.
    if (Object.keys(this.info.offers).length > 0) this.info = { ...this.info, offers: {} };
    if (!('info' in frame) || frame.sight || frame.setup || frame.checkpoint)
      this.#positionReceivedAt = performance.now();
    if (!('type' in frame)) {
      this.seq++;
      return this.replica?.apply(parseShortStep(this.replica.simulation.ruleset, frame));
    }
    this.seq = frame.seq;
    if (frame.timesMs) this.#times = { ms: frame.timesMs, at: performance.now() };
    if (frame.type === 'step') return this.replica?.apply(frame.step);
    if (frame.sight) {
      this.replica = undefined;
      this.#sight = frame.sight;
    }
    if (frame.type === 'table') {
      const { game } = this;
      const { briefOptions } = frame;
      const options =
        briefOptions && game
          ? parseBriefOptions(game, briefOptions, frame.info.players.length)
          : frame.info.options;
      const info = { ...frame.info, options: options ?? this.info.options };
      const seat = info.players.findIndex((player) => player?.id === this.#playerId);
      this.info = info;
      this.#infoReceivedAt = performance.now();
      this.seat = seat < 0 ? undefined : seat;
      if (game && (frame.setup || frame.checkpoint)) {
        this.replica = new MatchReplica(game, { ...frame, info }, this.seat);
        this.#sight = this.replica;
      }
    }
    return undefined;
  }

  #getRemainingMs(ms: number, since: number): number {
    return Math.max(0, ms - Math.max(0, performance.now() - since));
  }
}

/** The operations that a table needs from its client. */
export interface TableOwner {
  readonly connection: Connection;
  readonly playerId: string;
  /** Resubscribes in view mode, after the local rules disagreed with the server's. */
  resync(table: Table): void;
  unsubscribe(table: Table): void;
  join(id: string): Promise<Table>;
}

export interface TableEvents<G extends AnyGame> {
  /** Anything changed: a step, the players, an offer, a takeback or a reconnection. */
  change: Table<G>;
  /** A step was played. `change` follows. Steps missed while offline are skipped. */
  step: Table<G>;
  /** The subscription has ended, and the table will not update again. */
  error: GridplayError;
}

interface PendingAction<G extends AnyGame> extends QueuedInput<G>, ReplyHandler<void> {
  /** The request's id, once it has been sent. */
  id?: number;
}

/** A subscribed table. Its fields show only state that the server has committed. */
export class Table<G extends AnyGame = AnyGame> extends TableState<G, TableEvents<G>> {
  /** @internal The number that identifies the table in this connection's frames. */
  channel = -1;
  readonly #owner: TableOwner;
  #pendingActions: PendingAction<G>[] = [];
  /** The reason why the subscription ended. */
  #closeReason: GridplayError | undefined;
  #rematch: ReplyHandler<string> | undefined;

  /** @internal */
  constructor(owner: TableOwner, game: G | undefined, info: TableInfo) {
    super(game, info, owner.playerId);
    this.#owner = owner;
  }

  /** This seat's actions that the server has yet to apply. */
  get pending(): readonly QueuedInput<G>[] {
    return this.#pendingActions;
  }

  /**
   * Resolves when the action is committed. A turn is resent after a reconnection, and is applied exactly once. A
   * real-time input applies to the next free tick, at or after `step`, and is never resent.
   */
  play(action: ActionOf<G>, { step }: { step?: number } = {}): Promise<void> {
    return new Promise((resolve, reject) => {
      if (this.#closeReason) throw this.#closeReason;
      // A JSON round trip gives the value that the server will receive, and throws if `action` is not
      // serializable.
      const play = { action: JSON.parse(JSON.stringify(action ?? null)), step, resolve, reject };
      if (this.info.realTime && this.#owner.connection.status === 'reconnecting') {
        reject(
          new GridplayError('interrupted', 'There is no connection, and the input would come too late.'),
        );
        return;
      }
      this.#pendingActions.push(play);
      // The server identifies a turn by the log length that its sender had seen, so only one may be in flight.
      if (this.info.realTime || this.#pendingActions.length === 1) this.#send(play);
    });
  }

  /**
   * In a real-time game: predicts the view at a later `step` from this seat's pending inputs. Random draws are
   * guessed.
   */
  predict(step: number): ViewOf<G> {
    return this.replica && this.info.realTime && step > this.step
      ? this.replica.predict(step, this.#pendingActions)
      : this.view;
  }

  /** Resigns. Before the match starts this frees the seat, or closes the table if called by the host. */
  resign(): Promise<void> {
    return this.#owner.connection.request('resign', { table: this.id });
  }

  /** Forfeits the awaited players whose `getClaimableInMs` has reached 0. */
  claimWin(): Promise<void> {
    return this.#owner.connection.request('claimWin', { table: this.id }, false);
  }

  /** Offers a draw, or accepts the one on offer. */
  offerDraw(): Promise<void> {
    return this.#offer('draw');
  }

  /** Requests a takeback of this seat's last action, or accepts another seat's request. */
  offerTakeback(): Promise<void> {
    return this.#offer('takeback');
  }

  /** Declines an offer, or withdraws this seat's own. */
  decline(kind: OfferKind): Promise<void> {
    return this.#owner.connection.request('decline', { table: this.id, kind }, false);
  }

  /** Offers or accepts a rematch, and resolves to its table once everyone has agreed. */
  async rematch(): Promise<Table<G>> {
    if (!this.info.next) await this.#offer('rematch');
    const next = await new Promise<string>((resolve, reject) => {
      this.#rematch?.reject(new GridplayError('superseded', 'The rematch was asked for again.'));
      this.#rematch = { resolve, reject };
      this.#settleRematch();
    });
    return this.#owner.join(next) as unknown as Promise<Table<G>>;
  }

  /** For the host: adds a bot. Defaults to the game's default bot and the first free seat. */
  addBot(bot?: string, seat?: Seat): Promise<void> {
    return this.#owner.connection.request('addBot', { table: this.id, bot, seat }, false);
  }

  /** For the host: removes a bot or a player before the match starts. */
  freeSeat(seat: Seat): Promise<void> {
    return this.#owner.connection.request('freeSeat', { table: this.id, seat }, false);
  }

  /** For the host: starts the match with the seats that are occupied. */
  start(): Promise<void> {
    return this.#owner.connection.request('start', { table: this.id });
  }

  record(): Promise<MatchRecord<G>> {
    return this.#owner.connection.request('record', { table: this.id }) as Promise<MatchRecord<G>>;
  }

  /** Unsubscribes. In a running match the seat is reserved until the reconnect timeout. */
  leave(): void {
    this.#owner.unsubscribe(this as unknown as Table);
    this.#rejectPending(
      new GridplayError('left', 'You left the table. An action that was on its way may still count.'),
    );
  }

  /** @internal */
  receive(frame: PushedFrame): void {
    const previousSeq = this.seq;
    let step: Step | undefined;
    try {
      step = this.applyFrame(frame);
    } catch {
      this.#owner.resync(this as unknown as Table);
      this.#recoverPendingActions();
      return;
    }
    if (step) this.#acknowledge(step);
    this.#settleRematch();
    if (this.seq > previousSeq && (frame as TableFrame).type !== 'table') this.emit('step', this);
    this.emit('change', this);
  }

  /** @internal */
  fail(error: GridplayError): void {
    this.#rejectPending(error);
    if (error.code !== 'closed') this.emit('error', error);
  }

  #rejectPending(error: GridplayError): void {
    this.#closeReason = error;
    this.#rematch?.reject(error);
    for (const play of this.#pendingActions.splice(0)) {
      if (play.id !== undefined) this.#owner.connection.cancel(play.id, error);
      play.reject(error);
    }
  }

  /**
   * Resends pending turns and rejects pending real-time inputs, because the steps that acknowledge them could not
   * be applied.
   */
  #recoverPendingActions(): void {
    const { connection } = this.#owner;
    const error = new GridplayError(
      'interrupted',
      'The table had to be fetched again. The input may still count.',
    );
    for (const { id } of this.#pendingActions) {
      if (id !== undefined && this.info.realTime) connection.cancel(id, error);
      else if (id !== undefined) connection.resend(id);
    }
  }

  #offer(kind: OfferKind): Promise<void> {
    return this.#owner.connection.request('offer', { table: this.id, kind }, false);
  }

  #send(play: PendingAction<G>): void {
    const { realTime } = this.info;
    const params = {
      table: this.id,
      action: play.action,
      ...(realTime ? { step: play.step } : { seen: this.seq }),
    };
    const dequeueAction = (): void => {
      this.#pendingActions = this.#pendingActions.filter((other) => other !== play);
      if (!realTime && this.#pendingActions.length > 0) this.#send(this.#pendingActions[0]);
    };
    play.id = this.#owner.connection.send('play', params, !realTime, {
      resolve: () => {
        dequeueAction();
        play.resolve();
      },
      reject: (error) => {
        dequeueAction();
        play.reject(error);
      },
    });
  }

  /** A step that contains this seat's action acknowledges it, so the server sends no separate reply. */
  #acknowledge(step: Step): void {
    const { seat } = this;
    if (seat === undefined || this.#pendingActions.length === 0) return;
    const ownAction =
      'inputs' in step ? step.inputs[seat] : 'action' in step && step.seat === seat ? step.action : null;
    const play = this.#pendingActions.find(
      ({ id, action }) => id !== undefined && isJsonEqual(action, ownAction),
    );
    if (play?.id !== undefined) this.#owner.connection.resolve(play.id);
  }

  #settleRematch(): void {
    const { next, offers } = this.info;
    if (!this.#rematch || (!next && offers.rematch)) return;
    if (next) this.#rematch.resolve(next);
    else this.#rematch.reject(new GridplayError('declined', 'The rematch was declined.'));
    this.#rematch = undefined;
  }
}
