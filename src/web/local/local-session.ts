import type { BotRequest } from '../../bots/index.ts';
import { Emitter } from '../../core/emitter.ts';
import { getErrorMessage, type Match, type Seat } from '../../core/index.ts';
import { isJsonEqual } from '../../core/json.ts';
import { createMatchController, type MatchController } from '../../local/index.ts';
import type { LocalKit } from '../games/kit.ts';
import { MatchLog } from '../play/match-log.ts';
import { buildScene, type Player, type Session, type SessionScene } from '../play/session.ts';
import { WorkerClient } from '../worker/worker-client.ts';
import type { OpenedSave } from './open-save.tsx';
import { addSave, readSaveText, subscribeToSaves, writeSave } from './saves.ts';

const COUNTDOWN_MS = 3000;
/** The minimum duration of a bot's turn: an instant reply is hard to follow. */
const BOT_DELAY_MS = 350;
const TICKS_PER_SAVE = 50;

/** A local match. A `MatchController` runs it; this class adds the scene, the log, the hint and the save. */
export class LocalSession extends Emitter<{ change: undefined }> implements Session {
  readonly kit: LocalKit;
  readonly id: string;
  readonly controller: MatchController;
  readonly log: MatchLog;
  readonly copiedStepCount: number | undefined;
  scene: SessionScene;
  /** True once another tab has written the save. This session is then closed, and never writes it again. */
  isStale = false;
  readonly #warnings: { save?: string; bot?: string; rules?: string } = {};
  readonly #workerClient: WorkerClient;
  readonly #loadedBots = new Set<string>();
  readonly #unsubscribe: () => void;
  #hint: { match: Match; action?: unknown } | undefined;
  #loggedMatch: Match;
  /** The match whose last step the board has finished animating. */
  #displayedMatch: Match | undefined;
  #onDisplayed: (() => void) | undefined;
  #saved: { match: Match; isLost: boolean; remainingMs: readonly number[] | undefined };
  #savedText: string | undefined;
  #isClosed = false;

  constructor(save: OpenedSave) {
    super();
    const { id, kit, bots, clock, clockState, isLost = false } = save;
    const match = save.match.at(save.step ?? save.match.length);
    this.kit = kit;
    this.id = id;
    this.copiedStepCount = save.copiedStepCount;
    this.log = new MatchLog(kit.game);
    this.log.rebuildFromMatch(match);
    this.#loggedMatch = match;
    this.#workerClient = new WorkerClient(kit.rulesUrl ?? kit.game.id);
    this.controller = createMatchController(kit.game, {
      match,
      bots,
      clock,
      clockState,
      botExecutor: { choose: (_game, request) => this.#runBot(request) },
      botDelayMs: BOT_DELAY_MS,
      beforeBotTurn: () => this.#waitUntilDisplayed(),
      countdownMs: COUNTDOWN_MS,
      paused: match.ruleset.realTime && match.step > 0,
    });
    this.#saved = { match, isLost, remainingMs: clockState?.remainingMs };
    this.#savedText = save.text;
    this.scene = this.#buildScene();
    this.controller.on('change', () => this.#handleChange());
    this.controller.on('error', (error) => {
      this.#warnings.rules = `The game broke down. ${getErrorMessage(error)}`;
      reportError(error);
    });
    this.#unsubscribe = subscribeToSaves((changedId) => changedId === id && this.#closeIfStale());
    // Loaded now, in case the connection is lost before they are needed. `#runBot` reports a failure.
    for (const bot of new Set([...this.controller.bots, kit.hintBot]))
      if (bot) this.#loadBot(bot).catch(() => {});
  }

  get countdownMs(): number {
    return this.controller.countdownMs;
  }

  /** Whether only bots are left in a real-time match. */
  get isLost(): boolean {
    const { match, humanSeats } = this.controller;
    return (
      match.ruleset.realTime && !match.outcome && !humanSeats.some((seat) => match.active.includes(seat))
    );
  }

  get canHint(): boolean {
    const { match, isPaused } = this.controller;
    return this.scene.actions.length > 0 && !isPaused && this.#hint?.match !== match;
  }

  /** The warnings that currently apply, as text for the player. */
  get warnings(): string[] {
    const botErrors = this.controller.match.names.flatMap((name, seat) => {
      const error = this.controller.getBotError(seat);
      return error === undefined ? [] : `${name} broke down. ${getErrorMessage(error)}`;
    });
    return [...Object.values(this.#warnings).filter((text) => text !== undefined), ...botErrors];
  }

  getPlayer(seat: Seat): Player {
    return { bot: this.controller.bots[seat] !== null, timeLeftMs: this.controller.getRemainingMs(seat) };
  }

  async play(action: unknown, seat: Seat): Promise<void> {
    const { controller } = this;
    // During the countdown, the last key decides the starting direction.
    if (!controller.isTicking) controller.clearInputs(seat);
    controller.play(action, seat);
    if (!controller.match.ruleset.realTime && !this.#isClosed) controller.resume();
  }

  async requestHint(): Promise<void> {
    const { match } = this.controller;
    if (!this.kit.hintBot || !this.canHint) return;
    this.#hint = { match };
    this.#emitChange();
    try {
      const action = await this.controller.requestHint(this.kit.hintBot, match.active[0]);
      if (action !== undefined) this.#hint = { match, action };
    } catch (error) {
      this.#hint = undefined;
      this.#warnings.bot ??= `There is no hint. ${getErrorMessage(error)}`;
    }
    if (!this.#isClosed) this.#emitChange();
  }

  onSceneDisplayed(): void {
    this.#displayedMatch = this.controller.match;
    this.#onDisplayed?.();
  }

  close(): void {
    this.#isClosed = true;
    this.controller.close();
    this.#save();
    this.#unsubscribe();
    this.#workerClient.stop();
  }

  #handleChange(): void {
    const { match, isTicking } = this.controller;
    const previous = this.#loggedMatch;
    this.#loggedMatch = match;
    if (match.step === previous.step + 1)
      this.log.appendStep(match.step, match.eventsFor(), match.names, match.lastStep);
    else if (match !== previous) this.log.rebuildFromMatch(match);
    if (!isTicking || match.step % TICKS_PER_SAVE === 0 || this.isLost !== this.#saved.isLost) this.#save();
    this.#emitChange();
  }

  #emitChange(): void {
    this.scene = this.#buildScene();
    this.emit('change', undefined);
  }

  #buildScene(): SessionScene {
    const { match, humanSeats, isTicking } = this.controller;
    const scene = buildScene(match, humanSeats);
    if (!isTicking) return { ...scene, hint: this.#hint?.match === match ? this.#hint.action : undefined };
    const prediction = this.controller.predictTick();
    return { ...scene, predicted: { view: prediction.view(), step: prediction.step } };
  }

  async #waitUntilDisplayed(): Promise<void> {
    if (this.#displayedMatch === this.controller.match) return;
    const { promise, resolve } = Promise.withResolvers<void>();
    this.#onDisplayed = resolve;
    await promise;
  }

  /** A bot whose code cannot be downloaded has not failed: the pause drops this request, and resuming retries. */
  async #runBot(request: BotRequest): Promise<unknown> {
    try {
      await this.#loadBot(request.bot);
      this.#warnings.bot = undefined;
    } catch (error) {
      // A worker caches a failed import, so the retry needs a new one.
      this.#workerClient.stop();
      this.#loadedBots.clear();
      this.#warnings.bot = 'The computer player could not be loaded. Check the connection, then resume.';
      this.controller.pause();
      throw error;
    }
    if (this.#isClosed) return undefined;
    return this.#workerClient.run('answer', request);
  }

  async #loadBot(bot: string): Promise<void> {
    if (!this.#loadedBots.has(bot)) await this.#workerClient.run('prepare', bot);
    this.#loadedBots.add(bot);
  }

  #save(): void {
    const { copiedStepCount, isLost } = this;
    const { match, bots, clock } = this.controller;
    const clockState = this.controller.getClockState();
    const previous = this.#saved;
    const remainingMs = clockState?.remainingMs;
    if (
      previous.match === match &&
      previous.isLost === isLost &&
      isJsonEqual(previous.remainingMs, remainingMs)
    )
      return;
    // A frozen or cached page gets no storage event.
    this.#closeIfStale();
    if (this.isStale) return;
    const record = match.at(match.length).toRecord();
    const previousEnd = previous.match.at(previous.match.length);
    // A move after an undo replaces the end of the match, so the finished match becomes a save of its own.
    const finishedRecord = previousEnd.outcome && previousEnd.toRecord();
    if (finishedRecord && !isJsonEqual(finishedRecord, record)) {
      addSave({ record: finishedRecord, bots, copiedStepCount });
    }
    const step = match.step < match.length ? match.step : undefined;
    const isPersisted = writeSave(this.id, {
      bots,
      record,
      step,
      copiedStepCount,
      isLost,
      clock,
      clockState,
    });
    this.#saved = { match, isLost, remainingMs };
    this.#savedText = readSaveText(this.id);
    this.#warnings.save = isPersisted
      ? undefined
      : 'This browser will not store the game, so a reload would lose it.';
  }

  /** A save that another tab has deleted is no conflict: the next write restores it. */
  #closeIfStale(): void {
    const text = readSaveText(this.id);
    if (this.isStale || text === undefined || text === this.#savedText) return;
    this.isStale = true;
    this.close();
    this.#emitChange();
  }
}
