import { TRANSIENT_ERROR_CODES } from '../../client/connection.ts';
import type { Client, GridplayError, Table } from '../../client/index.ts';
import { Emitter } from '../../core/emitter.ts';
import { Match, type Seat } from '../../core/index.ts';
import type { GameKit } from '../games/kit.ts';
import { MatchLog } from '../play/match-log.ts';
import type { Player, Session, SessionScene } from '../play/session.ts';
import { showToast } from '../shell/toast.tsx';
import { getEarliestLossMs } from './deadlines.ts';
import { PredictionClock } from './prediction-clock.ts';

const PING_INTERVAL_MS = 700;
/** How long a move may be unacknowledged before "Sending your move" is shown. */
const SENDING_DELAY_MS = 300;
/**
 * With no response to a move for this long, the connection is treated as lost. The client's own check takes 15
 * s.
 */
const MOVE_RESPONSE_TIMEOUT_MS = 2500;

/** The session of an online table. */
export class OnlineSession extends Emitter<{ change: undefined }> implements Session {
  readonly kit: GameKit;
  readonly client: Client;
  readonly table: Table;
  readonly log: MatchLog;
  scene!: SessionScene;
  /** Set once the subscription to the table has failed permanently. */
  error: GridplayError | undefined;
  /** Set while the table's state is not current. `deadline` is the earliest loss, as `performance.now()`. */
  disconnection: { readonly deadline: number } | undefined;
  isSending = false;
  /** False if the page loaded or reconnected during the turn, so the turn's elapsed time is unknown. */
  hasSeenTurnStart = false;
  /** The player had a seat, and it was freed before the start. */
  hasLostSeat = false;
  readonly #predictionClock: PredictionClock;
  readonly #disposers: (() => void)[];
  #loggedStep = 0;
  #hasHadSeat = false;

  constructor(kit: GameKit, client: Client, table: Table) {
    super();
    this.kit = kit;
    this.client = client;
    this.table = table;
    this.log = new MatchLog(kit.game);
    this.#predictionClock = new PredictionClock(
      () => client.roundTripMs,
      () => this.#emitChange(),
    );
    const pingTimer = setInterval(() => this.#isPredicting && client.ping(), PING_INTERVAL_MS);
    this.#disposers = [
      table.on('step', () => this.#handleStep()),
      table.on('change', () => {
        this.disconnection = undefined;
        this.#syncWithTable();
      }),
      client.on('status', () => {
        if (client.status !== 'online') this.#markDisconnected();
        this.#syncWithTable();
      }),
      table.on('error', (error) => {
        this.error = error;
        this.#emitChange();
      }),
      () => clearInterval(pingTimer),
    ];
    client.ping();
    this.#syncWithTable();
  }

  get countdownMs(): number {
    return this.disconnection || this.table.outcome ? 0 : this.table.countdownMs;
  }

  get isAborted(): boolean {
    return this.table.info.aborted === true;
  }

  /** Whether this player has a seat in a running match, and has not forfeited it. */
  get isInPlay(): boolean {
    const { seat, status, players } = this.table;
    return seat !== undefined && status === 'playing' && !players[seat]?.forfeited;
  }

  getPlayer(seat: Seat): Player {
    const { table } = this;
    const { bot, present, forfeited } = table.players[seat] ?? {};
    const isTimeUnknown = this.disconnection && table.info.clock && !table.outcome;
    return {
      bot,
      away: !present,
      hasForfeited: forfeited,
      timeLeftMs: isTimeUnknown ? null : table.timeLeftMs(seat),
      rating: table.info.ratingChanges?.[seat],
    };
  }

  async play(action: unknown): Promise<void> {
    const { table } = this;
    // Ignore input while a move is pending: it must not be queued for the next turn.
    if (!table.info.realTime && table.pending.length > 0) return;
    // Validate locally, which throws the same error as the server without a round trip.
    if (table.seat !== undefined) table.simulation?.validateAction(table.seat, action);
    const acknowledgement = table.play(action, { step: this.#predictionClock.step });
    this.#emitChange();
    await (table.info.realTime ? acknowledgement : this.#awaitMove(acknowledgement)).finally(() =>
      this.#emitChange(),
    );
  }

  close(): void {
    for (const dispose of this.#disposers) dispose();
    this.#predictionClock.stop();
  }

  /** Rejects only with an error that still applies to the displayed position. */
  async #awaitMove(acknowledgement: Promise<void>): Promise<void> {
    const { table } = this;
    const { step } = table;
    const timers = [
      setTimeout(() => {
        this.isSending = true;
        this.#emitChange();
      }, SENDING_DELAY_MS),
      setTimeout(() => {
        this.#markDisconnected(MOVE_RESPONSE_TIMEOUT_MS);
        this.#emitChange();
      }, MOVE_RESPONSE_TIMEOUT_MS),
    ];
    try {
      await acknowledgement;
    } catch (error) {
      const { code, message } = error as GridplayError;
      if (table.outcome || ['left', 'closed', 'signed-out'].includes(code)) return;
      if (table.step === step && code !== 'stale' && !TRANSIENT_ERROR_CODES.includes(code)) throw error;
      showToast(`Your move was not played. ${message}`);
    } finally {
      for (const timer of timers) clearTimeout(timer);
      this.isSending = false;
      if (this.client.status === 'online') this.disconnection = undefined;
    }
  }

  #markDisconnected(elapsedMs = 0): void {
    const lossMs = this.isInPlay ? getEarliestLossMs(this.table, elapsedMs) : Number.POSITIVE_INFINITY;
    this.disconnection ??= { deadline: performance.now() + lossMs };
    this.hasSeenTurnStart = false;
  }

  get #isPredicting(): boolean {
    const { info, active, seat, simulation } = this.table;
    const isLive = info.realTime && !info.paused && this.client.status === 'online';
    return isLive && simulation !== undefined && seat !== undefined && active.includes(seat);
  }

  #handleStep(): void {
    const { step, events, names, tickMs = 0, lastStep } = this.table;
    this.hasSeenTurnStart = true;
    this.log.appendStep(step, events, names, lastStep);
    if (step === this.#loggedStep + 1) this.#loggedStep = step;
    if (!this.#isPredicting) return;
    // A forfeit is a step between two ticks.
    if (lastStep && 'inputs' in lastStep) this.#predictionClock.observeTick(step, tickMs);
    else this.#predictionClock.stop();
  }

  #syncWithTable(): void {
    const { step, seat, countdownMs, tickMs = 0 } = this.table;
    this.#hasHadSeat ||= seat !== undefined;
    this.hasLostSeat = this.#hasHadSeat && seat === undefined;
    if (!this.#isPredicting) this.#predictionClock.stop();
    else if (countdownMs > 0) this.#predictionClock.scheduleStart(step, tickMs, countdownMs);
    // A failure to fetch the record only leaves the log incomplete.
    if (step > this.#loggedStep) this.#backfillLog().catch(() => {});
    this.log.truncateAfter(step);
    this.#loggedStep = step;
    this.#emitChange();
  }

  /** Adds the steps that were played before the page loaded or while it was disconnected. */
  async #backfillLog(): Promise<void> {
    const { game } = this.kit;
    if (!game || this.table.info.realTime) return;
    const match = Match.fromRecord(game, await this.table.record());
    const laterLines = this.log.lines.filter(({ step }) => step > match.step);
    this.log.rebuildFromMatch(match.at(Math.min(match.step, this.table.step)));
    this.log.lines = [...this.log.lines, ...laterLines];
    this.#emitChange();
  }

  #emitChange(): void {
    const { table } = this;
    const { view, options, step, events, names, seat, active, outcome, tickMs, info } = table;
    const predictedStep = this.#predictionClock.step;
    this.scene = {
      ...{ view, options, step, events, names, active, outcome, tickMs },
      seats: seat === undefined ? [] : [seat],
      actions: info.realTime || table.pending.length === 0 ? table.actions : [],
      predicted:
        predictedStep === undefined || predictedStep <= step
          ? undefined
          : { view: table.predict(predictedStep), step: predictedStep },
    };
    this.emit('change', undefined);
  }
}
