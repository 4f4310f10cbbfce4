import { setTimeout as sleep } from 'node:timers/promises';
import type { Client, OfferKind, Table } from '../../../client/index.ts';
import {
  type AnyGame,
  GridplayError,
  getErrorMessage,
  getRuleset,
  Runner,
  type Seat,
} from '../../../core/index.ts';
import { describeStep, formatCommandLine } from '../../terminal/format.ts';
import { describeSteps, MAX_REBUILT_STEPS, MatchLog } from '../../terminal/match-log.ts';
import type { Board, Scene } from '../../terminal/scene.ts';
import { resolveSaveFile, type SaveFile } from '../files.ts';
import type { Commands, Session, SessionCommand } from '../session.ts';
import {
  buildInvitation,
  formatTableClocks,
  getOpenOffers,
  getPauseMessage,
  getTableNotices,
} from './notices.ts';

export interface OnlineSettings {
  readonly client: Client;
  readonly server: string;
  readonly board: Board | undefined;
  readonly file: SaveFile | undefined;
  /** Whether the table existed before this session. */
  readonly hasJoined: boolean;
  /** The game's path and the `--name`, if the user passed them, for the command that rejoins. */
  readonly module: string | undefined;
  readonly name: string | undefined;
}

const CLOSE_TIMEOUT_MS = 5000;
const MAX_TICKS_AHEAD = 3;
const TICKS_BETWEEN_PINGS = 20;

/** A match at a server's table. */
export class OnlineSession implements Session {
  readonly gameId: string;
  readonly title: string;
  readonly board: Board | undefined;
  readonly realTime: boolean;
  readonly hasHiddenViews = false;
  readonly commands: Commands;
  table: Table;
  /** The file to write the record to when the session ends. */
  file: SaveFile | undefined;
  readonly #settings: OnlineSettings;
  #logger!: TableLogger;
  #scene: Scene | undefined;
  #lastPlay: Promise<unknown> | undefined;
  #onChange = (): void => undefined;
  #onError = (_error: unknown): void => undefined;

  constructor(table: Table, settings: OnlineSettings) {
    this.table = table;
    this.gameId = table.info.game;
    this.title = table.game?.title ?? table.info.game;
    this.board = settings.board;
    this.realTime = table.info.realTime;
    this.file = settings.file;
    this.#settings = settings;
    this.commands = buildOnlineCommands(this);
  }

  get seats(): Seat[] {
    return this.table.seat === undefined ? [] : [this.table.seat];
  }

  get scene(): Scene {
    if (this.#scene) return this.#scene;
    const { game, events, names, seat, step, active, outcome } = this.table;
    // The server sends a hidden game's options only after the match ends.
    const options = this.table.options ?? (this.board && game && getRuleset(game).options);
    const view = this.table.predict(step + this.#getTicksAhead());
    this.#scene = { view, options, events, names, seat, step, active, outcome };
    return this.#scene;
  }

  get log(): MatchLog {
    return this.#logger.log;
  }

  get activeSeat(): Seat | undefined {
    return this.seats.find((seat) => this.table.active.includes(seat));
  }

  get pauseMessage(): string | undefined {
    return getPauseMessage(this.table);
  }

  get notices(): string[] {
    if (this.#settings.client.status === 'reconnecting') return ['The connection is lost. Reconnecting…'];
    if (this.table.status !== 'waiting') return getTableNotices(this.table);
    const isHost = this.table.info.host === this.#settings.client.player.id;
    const invitation = buildInvitation(this.table, this.#getLink(), isHost);
    if (!isHost || !this.#settings.hasJoined) return invitation;
    return [...invitation, 'This is your own table. To join it as someone else, give another --name.'];
  }

  get clockText(): string | undefined {
    return formatTableClocks(this.table);
  }

  start(onChange: () => void, onError: (error: unknown) => void): void {
    this.#onChange = onChange;
    this.#onError = onError;
    this.#settings.client.on('status', onChange);
    this.#subscribeToTable(this.table);
  }

  getActions(seat: Seat | undefined): readonly unknown[] {
    return seat === undefined ? [] : this.table.actions;
  }

  waitUntilIdle(): Promise<void> {
    return this.#logger.upToDate;
  }

  play(action: unknown): Promise<void> {
    const played = this.table.play(action);
    this.#lastPlay = played.catch(() => undefined);
    return played;
  }

  queueInput(_seat: Seat, action: unknown): void {
    const step = this.table.step + this.#getTicksAhead() + 1;
    // An input that the server refuses is dropped, as in a local match.
    this.table.play(action, { step }).catch(() => undefined);
  }

  async tick([action]: readonly unknown[]): Promise<void> {
    if (action !== null) return this.play(action);
    const { table } = this;
    const { step } = table;
    await new Promise<void>((resolve) => {
      const unsubscribe = table.on('change', () => {
        if (table.step === step && !table.outcome) return;
        unsubscribe();
        resolve();
      });
    });
  }

  pause(): void {}

  async rematch(): Promise<void> {
    const { table, file } = this;
    this.#subscribeToTable(await table.rematch());
    this.file = undefined;
    table.leave();
    file?.write(await table.record());
  }

  async close(): Promise<string[]> {
    const { client, module, name } = this.#settings;
    const timeout = sleep(client.status === 'online' ? CLOSE_TIMEOUT_MS : 0, undefined, { ref: false });
    await Promise.race([this.#lastPlay, timeout]);
    const saved = await this.#save(timeout);
    client.close();
    if (this.table.status === 'over' || this.table.status === 'closed' || this.seats.length === 0)
      return saved;
    const tableArguments = module === undefined ? [this.#getLink()] : [module, '--join', this.#getLink()];
    const rejoinCommand = formatCommandLine([
      'play',
      ...tableArguments,
      ...(name === undefined ? [] : ['--name', name]),
    ]);
    return [...saved, `Your seat is kept for a while. Come back with: ${rejoinCommand}`];
  }

  async #save(timeout: Promise<undefined>): Promise<string[]> {
    const { file } = this;
    if (!file) return [];
    try {
      const record = await Promise.race([this.table.record(), timeout]);
      if (!record) throw new Error('The server does not answer.');
      file.write(record);
      return [`Saved to ${file.path}.`];
    } catch (error) {
      process.exitCode ||= 1;
      return [`Not saved. ${getErrorMessage(error)}`];
    }
  }

  #subscribeToTable(table: Table): void {
    const onChange = (): void => {
      logger.update();
      this.#scene = undefined;
      if (table.status === 'closed') this.#onError(new Error('The table has been closed.'));
      else this.#onChange();
    };
    const logger = new TableLogger(table, onChange);
    this.table = table;
    this.#logger = logger;
    table.on('change', onChange);
    table.on(
      'step',
      ({ tickMs, step }) => tickMs && step % TICKS_BETWEEN_PINGS === 0 && this.#settings.client.ping(),
    );
    table.on('error', (error) => this.#onError(new Error(error.message)));
    onChange();
  }

  /** With high latency, the display predicts the first tick that an input sent now can reach. */
  #getTicksAhead(): number {
    const { tickMs } = this.table;
    if (!tickMs || this.activeSeat === undefined || this.pauseMessage !== undefined) return 0;
    return Math.min(MAX_TICKS_AHEAD, Math.round(this.#settings.client.roundTripMs / tickMs));
  }

  #getLink(): string {
    return `${this.#settings.server}/t/${this.table.id}`;
  }
}

function buildOnlineCommands(session: OnlineSession): Commands {
  const sendOffer: Readonly<Record<OfferKind, () => Promise<void>>> = {
    draw: () => session.table.offerDraw(),
    takeback: () => session.table.offerTakeback(),
    rematch: () => session.rematch(),
  };
  const save: SessionCommand = {
    help: 'keep the match in a file',
    argument: 'FILE',
    async run(path) {
      const file = resolveSaveFile(path, session.file);
      file.write(await session.table.record());
      session.file = file;
      return `Saved to ${file.path}.`;
    },
  };
  if (session.seats.length === 0) return { save };
  const takebacks: Commands = {
    takeback: { help: 'ask to take back your last move', run: sendOffer.takeback },
    undo: { help: 'the same as takeback', run: sendOffer.takeback },
  };
  return {
    bot: {
      help: 'as host, give a free seat to a bot',
      argument: 'NAME',
      run: (name) => session.table.addBot(name || undefined),
    },
    start: { help: 'as host, start with whoever has come', run: () => session.table.start() },
    free: {
      help: 'as host, remove whoever has that seat, counting from 0',
      argument: 'SEAT',
      run: (seat) => session.table.freeSeat(Number.parseInt(seat, 10)),
    },
    claim: {
      help: 'claim the win over a player who has left or stopped moving',
      run: () => session.table.claimWin(),
    },
    resign: { help: 'give up', run: () => session.table.resign() },
    draw: { help: 'offer a draw', run: sendOffer.draw },
    ...(!session.realTime && takebacks),
    again: { help: 'offer a rematch', key: 'r', run: sendOffer.rematch },
    accept: { help: 'agree to what is proposed', run: () => sendOffer[findOfferToAnswer(session, true)]() },
    decline: {
      help: 'turn it down, or withdraw your own',
      run: () => session.table.decline(findOfferToAnswer(session, false)),
    },
    save,
  };
}

function findOfferToAnswer({ table }: OnlineSession, excludeOwn: boolean): OfferKind {
  const offers = getOpenOffers(table);
  const opponentOffer = offers.find((kind) => !table.info.offers[kind]?.includes(table.seat as number));
  const kind = excludeOwn ? opponentOffer : (opponentOffer ?? offers[0]);
  if (kind) return kind;
  throw new GridplayError('refused', 'Nothing is proposed.');
}

/** Maintains a table's log. Steps from before the join, or from a disconnection, are read from its record. */
class TableLogger {
  readonly log = new MatchLog();
  /** Resolves once the log is up to date. */
  upToDate = Promise.resolve();
  readonly #table: Table;
  readonly #onCaughtUp: () => void;
  #loggedStep = -1;
  #isFetching = false;

  constructor(table: Table, onCaughtUp: () => void) {
    this.#table = table;
    this.#onCaughtUp = onCaughtUp;
  }

  update(): void {
    const { game, step, status, info, simulation, lastStep, names, events } = this.#table;
    if (status === 'waiting' || step === this.#loggedStep || this.#isFetching) return;
    const hasGap = step > this.#loggedStep + 1 || (step > 0 && !lastStep);
    if (step < this.#loggedStep) this.log.add([`Taken back to step ${step}.`]);
    else if (game && simulation && hasGap && !info.realTime)
      this.upToDate = this.#fetchMissedSteps(game, this.#loggedStep + 1);
    else this.log.add(describeStep(game, names, events, lastStep));
    this.#loggedStep = step;
  }

  async #fetchMissedSteps(game: AnyGame, firstStep: number): Promise<void> {
    this.#isFetching = true;
    try {
      const runner = Runner.fromRecord(game, await this.#table.record());
      this.log.add([
        ...describeSteps(runner, this.#table.seat, Math.max(firstStep, runner.step - MAX_REBUILT_STEPS)),
      ]);
      this.#loggedStep = runner.step;
    } catch {
      // The board is correct without the missed log lines.
    }
    this.#isFetching = false;
    this.#onCaughtUp();
  }
}
