import { getDefaultBotName } from '../../../bots/index.ts';
import {
  GridplayError,
  getErrorMessage,
  IllegalAction,
  Match,
  type Random,
  type Seat,
} from '../../../core/index.ts';
import { BotPool } from '../../../loader/bot-pool.ts';
import {
  type ClockSettings,
  type ClockState,
  createMatchController,
  type MatchController,
} from '../../../local/index.ts';
import { printError } from '../../output.ts';
import { formatAction, formatClocks, formatCommandLine } from '../../terminal/format.ts';
import { describeLastStep, MatchLog } from '../../terminal/match-log.ts';
import { type Board, buildScene, type Scene } from '../../terminal/scene.ts';
import { resolveSaveFile } from '../files.ts';
import type { PlayFlags, Seating } from '../flags.ts';
import type { Commands, Session } from '../session.ts';
import type { SaveManager } from './saves.ts';

export interface LocalSettings {
  /** The game's id or path, as the user typed it. */
  readonly gameArgument: string;
  readonly board: Board | undefined;
  readonly seating: Seating;
  readonly saves: SaveManager;
  readonly random: Random | undefined;
  readonly flags: PlayFlags;
  /** False in line mode, where each input line is a tick and bots play without delay. */
  readonly isFullScreen: boolean;
  readonly clock: ClockSettings | undefined;
  readonly clockState: ClockState | undefined;
}

/** The fields that a save file has besides those of a record. */
export interface SaveFields {
  readonly bots: Seating;
  readonly clock?: ClockSettings;
  readonly clockState?: ClockState;
}

const COUNTDOWN_MS = 3000;
/** The minimum duration of a bot's turn, so that the user can follow the match. */
const BOT_DELAY_MS = 500;
const SAVE_DELAY_MS = 500;
const REAL_TIME_SAVE_DELAY_MS = 10_000;

/** A match in this process. A `MatchController` runs it; this class adds the log, the commands and the saves. */
export class LocalSession implements Session {
  readonly gameId: string;
  readonly title: string;
  readonly board: Board | undefined;
  readonly realTime: boolean;
  readonly seats: readonly Seat[];
  readonly hasHiddenViews: boolean;
  readonly commands: Commands;
  readonly #settings: LocalSettings;
  readonly #botPool = new BotPool();
  #controller: MatchController;
  #cachedScene: { match: Match; scene: Scene } | undefined;
  #logs = new Map<Seat | undefined, MatchLog>();
  #saveTimer: NodeJS.Timeout | undefined;
  #onChange = (): void => undefined;
  #onError = (_error: unknown): void => undefined;

  constructor(match: Match, settings: LocalSettings) {
    const { game, realTime, open } = match.ruleset;
    this.gameId = game.id;
    this.title = game.title;
    this.board = settings.board;
    this.realTime = realTime;
    this.#settings = settings;
    this.#controller = this.#createController(match, settings.clockState);
    this.seats = this.#controller.humanSeats;
    this.hasHiddenViews = !open && !realTime && this.seats.length > 1;
    this.commands = this.#buildCommands();
    this.#rebuildLogs();
  }

  get scene(): Scene {
    const { match } = this.#controller;
    if (this.#cachedScene?.match !== match)
      this.#cachedScene = { match, scene: buildScene(match, this.#getViewer()) };
    return this.#cachedScene.scene;
  }

  get log(): MatchLog {
    return this.#logs.get(this.#getViewer()) as MatchLog;
  }

  get activeSeat(): Seat | undefined {
    return this.#controller.match.active.find((seat) => this.seats.includes(seat));
  }

  get pauseMessage(): string | undefined {
    const { isPaused, countdownMs } = this.#controller;
    if (isPaused) return `Paused. ${this.realTime ? 'Press p' : 'Type "pause"'} to go on.`;
    return countdownMs > 0 ? `Get ready: ${Math.ceil(countdownMs / 1000)}` : undefined;
  }

  get notices(): string[] {
    const { errorMessage } = this.#settings.saves;
    return [...this.#describeBotFailures(), ...(errorMessage ? [errorMessage] : [])];
  }

  get clockText(): string | undefined {
    return formatClocks(this.#controller.match.names, (seat) => this.#controller.getRemainingMs(seat));
  }

  start(onChange: () => void, onError: (error: unknown) => void): void {
    this.#controller.resume();
    this.#onChange = onChange;
    this.#onError = onError;
  }

  getActions(seat: Seat | undefined): unknown[] {
    return seat === undefined ? [] : this.#controller.match.actions(seat);
  }

  waitUntilIdle(): Promise<void> {
    return this.#controller.waitUntilIdle();
  }

  play(action: unknown): void {
    // A paused controller drops a real-time input, and a refused turn must leave the match paused.
    if (this.realTime) this.#controller.resume();
    this.#controller.play(action, this.activeSeat);
    this.#controller.resume();
  }

  queueInput(seat: Seat, action: unknown): void {
    if (this.#controller.match.active.includes(seat)) this.#controller.play(action, seat);
  }

  tick(inputs: readonly unknown[]): Promise<void> {
    return this.#controller.tick(this.#settings.seating.map((_, seat) => inputs[this.seats.indexOf(seat)]));
  }

  pause(): void {
    if (this.realTime || this.#controller.clock) this.#controller.pause();
  }

  buildSave(): { game: string } & SaveFields {
    const { match, bots, clock } = this.#controller;
    const state = this.#controller.getClockState();
    // A record has no undone steps.
    const clockState = state && {
      ...state,
      remainingMsByStep: state.remainingMsByStep.slice(0, match.step + 1),
    };
    return { ...match.toRecord(), bots, clock, clockState };
  }

  async close(): Promise<string[]> {
    const { saves, gameArgument } = this.#settings;
    this.#controller.close();
    const path = this.#save();
    await this.#botPool.close();
    const botFailures = this.#describeBotFailures();
    for (const message of botFailures) printError(message);
    if (saves.errorMessage || botFailures.length > 0) process.exitCode ||= 1;
    const warnings = saves.errorMessage ? [saves.errorMessage] : [];
    if (path === undefined) return warnings;
    const isNamed = saves.file !== undefined;
    const gameFlags = gameArgument === this.gameId ? [] : ['--game', gameArgument];
    const nextCommand = this.#controller.match.outcome
      ? `See it again with: ${formatCommandLine(['replay', path, ...gameFlags])}`
      : `Go on with: ${formatCommandLine(['play', gameArgument, '--resume', ...(isNamed ? [path] : [])])}`;
    return [...warnings, `Saved${isNamed ? ` to ${path}` : ''}. ${nextCommand}`];
  }

  #createController(match: Match, clockState?: ClockState): MatchController {
    const { seating, clock, flags, isFullScreen } = this.#settings;
    const controller = createMatchController(match.game, {
      match,
      clock,
      clockState,
      bots: seating,
      botExecutor: this.#botPool,
      botBudget: { ms: flags.think, nodes: flags.nodes },
      botSeed: flags.seed,
      botDelayMs: isFullScreen ? BOT_DELAY_MS : 0,
      speed: flags.speed,
      countdownMs: COUNTDOWN_MS,
      manualTicks: !isFullScreen,
      paused: true,
    });
    // The controller only logs what a listener throws, and an error in a game's own code must end the command.
    const forwardErrors = (listener: () => void) => (): void => {
      try {
        listener();
      } catch (error) {
        this.#onError(error);
      }
    };
    const logStep = (): void => {
      for (const [seat, log] of this.#logs) log.add(describeLastStep(controller.match, seat));
      this.#scheduleSave();
    };
    controller.on('step', forwardErrors(logStep));
    controller.on(
      'change',
      forwardErrors(() => this.#onChange()),
    );
    controller.on('error', (error) => this.#onError(error));
    return controller;
  }

  #buildCommands(): Commands {
    const { seats, realTime } = this;
    const { isFullScreen, seating, clock } = this.#settings;
    const playerCommands: Commands = {
      hint: { help: 'ask the strongest bot for a move', run: () => this.#requestHint() },
      undo: {
        help: realTime ? 'go back a tick' : 'take back your last move',
        key: 'u',
        run: () => this.#undo(),
      },
      redo: { help: 'play again what was undone', run: () => this.#redo() },
      resign: { help: 'give up', run: () => this.#resign() },
    };
    const draw = { help: 'agree on a draw', run: () => this.#controller.stop() };
    const pause = { help: 'stop the match, or go on', key: 'p', run: () => this.#togglePause() };
    const again = { help: 'start a new match', key: 'r', run: () => this.#restart() };
    const canPause = isFullScreen ? realTime || seats.length === 0 || clock : clock && seats.length > 0;
    return {
      ...(seats.length > 0 && playerCommands),
      ...(seats.length > 1 && seats.length === seating.length && { draw }),
      ...(canPause && { pause }),
      ...(isFullScreen && { again }),
      save: { help: 'keep the match in a file', argument: 'FILE', run: (path) => this.#saveAs(path) },
    };
  }

  async #requestHint(): Promise<string | undefined> {
    const { game } = this.#controller.match;
    if (this.activeSeat === undefined) throw createRefusal('There is no move of yours to hint at.');
    const bot = game.bots?.names.at(-1) ?? getDefaultBotName(game);
    if (bot === 'random' && !game.bots)
      throw createRefusal(`${game.title} has no bot that could give a hint.`);
    const action = await this.#controller.requestHint(bot, this.activeSeat).catch((cause) => {
      throw new Error(describeBotFailure(bot, cause), { cause });
    });
    return action === undefined ? undefined : `Hint: ${formatAction(action)}`;
  }

  #undo(): string {
    if (!this.#controller.undo()) throw createRefusal('There is nothing to undo.');
    this.#handleSeek();
    return `Back at step ${this.#controller.match.step}.`;
  }

  #redo(): string {
    if (!this.#controller.redo()) throw createRefusal('There is nothing to redo.');
    this.#handleSeek();
    return `On at step ${this.#controller.match.step}.`;
  }

  #resign(): void {
    this.#controller.forfeit(this.activeSeat ?? this.seats[0]);
    this.#controller.resume();
  }

  #togglePause(): string | undefined {
    if (this.#controller.isPaused) this.#controller.resume();
    else this.#controller.pause();
    // Line mode has no status line that would show the pause.
    return this.#settings.isFullScreen ? undefined : this.pauseMessage;
  }

  /** Starts a new match with the same rules, players and clock. */
  #restart(): void {
    const { game, options, names, outcome } = this.#controller.match;
    if (!outcome) throw createRefusal('The match is not over yet. To end it, resign.');
    const match = Match.start(game, { options, names, random: this.#settings.random });
    this.#controller.close();
    this.#save();
    this.#settings.saves.detach();
    this.#controller = this.#createController(match);
    this.#handleSeek();
    this.#controller.resume();
  }

  #saveAs(path: string): string {
    const { saves } = this.#settings;
    const file = resolveSaveFile(path, saves.file);
    saves.saveAs(file, this.buildSave());
    return `Saved to ${file.path}.`;
  }

  #handleSeek(): void {
    this.#rebuildLogs();
    this.#scheduleSave();
    this.#onChange();
  }

  #rebuildLogs(): void {
    const viewers = this.hasHiddenViews ? [undefined, ...this.seats] : [this.#getViewer()];
    this.#logs = new Map(viewers.map((seat) => [seat, MatchLog.fromMatch(this.#controller.match, seat)]));
  }

  /** Players who share a keyboard see the spectator's view, unless the game has hidden information. */
  #getViewer(): Seat | undefined {
    if (this.seats.length === 1) return this.seats[0];
    return this.hasHiddenViews ? this.activeSeat : undefined;
  }

  #describeBotFailures(): string[] {
    return this.#settings.seating.flatMap((bot, seat) => {
      const error = this.#controller.getBotError(seat);
      return error === undefined ? [] : describeBotFailure(bot as string, error);
    });
  }

  #scheduleSave(): void {
    const delayMs = this.realTime ? REAL_TIME_SAVE_DELAY_MS : SAVE_DELAY_MS;
    this.#saveTimer ??= setTimeout(() => this.#save(), delayMs).unref();
  }

  /** Returns the path of the file that holds the match, if any does. */
  #save(): string | undefined {
    clearTimeout(this.#saveTimer);
    this.#saveTimer = undefined;
    const { step, outcome } = this.#controller.match;
    return this.#settings.saves.save(() => this.buildSave(), step > 0 && !outcome && this.seats.length > 0)
      ?.path;
  }
}

function describeBotFailure(bot: string, error: unknown): string {
  const summary = error instanceof IllegalAction ? 'A bot chose an illegal move' : `The bot "${bot}" failed`;
  return `${summary}: ${getErrorMessage(error)}`;
}

function createRefusal(message: string): GridplayError {
  return new GridplayError('refused', message);
}
