import { createInterface, type Interface } from 'node:readline';
import { setImmediate } from 'node:timers/promises';
import { GridplayError } from '../../core/index.ts';
import { runInterruptibly } from '../terminal/interrupt.ts';
import { createLine, type Line, printLines, renderLine } from '../terminal/line.ts';
import { drawScene, getPrintedSize } from '../terminal/scene.ts';
import { LineInterpreter } from './line-interpreter.ts';
import { getStatusLine, type Session } from './session.ts';

/** Plays a match as plain lines, for pipes, scripts and screen readers. An input line is one action or one tick. */
export class LineMode {
  readonly #session: Session;
  readonly #interpreter: LineInterpreter;
  /** With `--json`, standard output is reserved for the result: the log is omitted, and replies go to standard error. */
  readonly #isQuiet: boolean;
  #input: Interface | undefined;
  #isDone = false;
  #printedNotices: readonly string[] = [];
  #drawnStep: number | undefined;
  #notifyWaiter = (): void => undefined;

  constructor(session: Session, isQuiet: boolean) {
    this.#session = session;
    this.#isQuiet = isQuiet;
    const quit = (): void => {
      this.#isDone = true;
    };
    this.#interpreter = new LineInterpreter(session, {
      board: { help: 'show the board again', run: () => this.#drawBoard() },
      quit: { help: 'leave', run: quit },
    });
  }

  async run(): Promise<void> {
    try {
      await runInterruptibly(
        () =>
          new Promise<void>((resolve, reject) => {
            this.#session.start(() => this.#handleChange(), reject);
            this.#handleChange();
            (this.#session.seats.length > 0 ? this.#readInput() : this.#waitUntil(() => false)).then(
              resolve,
              reject,
            );
          }),
      );
    } finally {
      this.#isDone = true;
      process.stdin.destroy();
    }
  }

  async #readInput(): Promise<void> {
    const session = this.#session;
    await session.waitUntilIdle();
    if (session.scene.outcome) return;
    this.#printOutput([createLine(this.#getInputHelp(), { color: 'gray' })]);
    this.#drawIfAwaited();
    this.#input = createInterface({ input: process.stdin, crlfDelay: Number.POSITIVE_INFINITY });
    for await (const line of this.#input) {
      await this.#executeLine(line);
      await session.waitUntilIdle();
      // Signals and a closed output pipe are detected only between iterations of the event loop.
      await setImmediate();
      if (this.#isDone || session.scene.outcome) return;
      this.#drawIfAwaited();
    }
  }

  async #executeLine(line: string): Promise<void> {
    const session = this.#session;
    try {
      if (!this.#interpreter.parseCommand(line)) {
        await this.#waitUntil(() => session.activeSeat !== undefined);
        if (session.scene.outcome) return;
        if (session.realTime) return await session.tick(this.#parseTickInputs(line));
      }
      const reply = await this.#interpreter.execute(line);
      if (reply !== undefined) this.#printReply(reply.split('\n').map((text) => createLine(text)));
    } catch (error) {
      if (!(error instanceof GridplayError)) throw error;
      this.#printReply([createLine(error.message, { color: 'red' })]);
    }
  }

  /** Parses one word for each human. A dash or a missing word means no input. */
  #parseTickInputs(line: string): unknown[] {
    const { seats } = this.#session;
    const words = seats.length === 1 ? [line.trim()] : line.trim().split(/\s*,\s*|\s+/);
    if (words.length > seats.length) {
      throw new GridplayError('bad-inputs', `A tick takes ${seats.length} inputs, not ${words.length}.`);
    }
    return seats.map((seat, playerIndex) =>
      !words[playerIndex] || words[playerIndex] === '-'
        ? null
        : this.#interpreter.parseAction(words[playerIndex], seat),
    );
  }

  /** Resolves when `predicate` is true or the match is over. */
  async #waitUntil(predicate: () => boolean): Promise<void> {
    while (!predicate() && !this.#session.scene.outcome) {
      await new Promise<void>((resolve) => {
        this.#notifyWaiter = resolve;
      });
    }
  }

  #handleChange(): void {
    const { log, notices } = this.#session;
    if (this.#session.activeSeat === undefined) this.#drawnStep = undefined;
    this.#printOutput(log.takeUnread().map((text) => createLine(text)));
    const newNotices = notices.filter((notice) => !this.#printedNotices.includes(notice));
    this.#printReply(newNotices.map((notice) => createLine(notice, { color: 'yellow' })));
    this.#printedNotices = notices;
    if (this.#input && !this.#session.realTime) this.#drawIfAwaited();
    if (this.#session.scene.outcome) this.#input?.close();
    this.#notifyWaiter();
  }

  #drawIfAwaited(): void {
    const { activeSeat, scene } = this.#session;
    if (!this.#isQuiet && activeSeat !== undefined && scene.step !== this.#drawnStep) this.#drawBoard();
  }

  #drawBoard(): void {
    const { board, scene, clockText } = this.#session;
    const footer = [
      board ? undefined : this.#interpreter.listActions(),
      clockText,
      getStatusLine(this.#session),
    ];
    this.#drawnStep = scene.step;
    this.#printOutput([
      ...drawScene(board, scene, getPrintedSize()),
      ...footer.flatMap((text) => (text ? [createLine(text)] : [])),
    ]);
  }

  #getInputHelp(): string {
    const { realTime } = this.#session;
    const advice = realTime
      ? 'Each line is one tick: a move, or nothing to carry on.'
      : this.#interpreter.inputHelp;
    return `${advice} Or type "help".`;
  }

  #printOutput(lines: readonly Line[]): void {
    if (!this.#isQuiet) printLines(lines);
  }

  #printReply(lines: readonly Line[]): void {
    if (!this.#isQuiet) printLines(lines);
    else for (const line of lines) console.error(renderLine(line.map(({ text }) => ({ text }))));
  }
}
