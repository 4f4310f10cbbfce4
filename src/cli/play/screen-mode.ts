import type { Key } from 'node:readline';
import { GridplayError, type Seat } from '../../core/index.ts';
import { formatAction } from '../terminal/format.ts';
import { createLine, type Line } from '../terminal/line.ts';
import { LineEditor } from '../terminal/line-editor.ts';
import { Layout, type Scene } from '../terminal/scene.ts';
import { type Frame, type Page, Screen, type Size } from '../terminal/screen.ts';
import { LineInterpreter } from './line-interpreter.ts';
import { getStatusLine, type Session } from './session.ts';

const CLOCK_REFRESH_MS = 100;

/** Plays a match in full-screen mode. Turns are typed at a prompt; a real-time match takes single keys. */
export class ScreenMode implements Page {
  readonly #session: Session;
  readonly #interpreter: LineInterpreter;
  readonly #screen = new Screen(this);
  readonly #layout: Layout;
  readonly #editor = new LineEditor(
    (line) => this.#enqueueLine(line),
    () => this.#quit(),
  );
  #quit!: () => void;
  #fail!: (error: unknown) => void;
  #inputChain = Promise.resolve();
  #reply: Line[] = [];
  #replyStep = 0;
  /** Whether a real-time match has its prompt open. */
  #isTyping = false;
  /** With hidden views, the seat whose player has confirmed taking the keyboard. */
  #revealedSeat: Seat | undefined;
  #flippedScene: { from: Scene; to: Scene } | undefined;
  #isFlipped = false;

  constructor(session: Session) {
    this.#session = session;
    this.#layout = new Layout(session.board, session.realTime ? 2 : 3);
    const flip = (): void => {
      this.#isFlipped = !this.#isFlipped;
    };
    this.#interpreter = new LineInterpreter(
      session,
      {
        ...(session.board &&
          !session.realTime && { flip: { help: "see it from the next seat's side", run: flip } }),
        quit: { help: 'leave', key: 'q', run: () => this.#quit() },
      },
      { hasHotkeys: session.realTime },
    );
  }

  async run(): Promise<void> {
    const done = new Promise<void>((resolve, reject) => {
      this.#quit = resolve;
      this.#fail = reject;
    });
    const refresh = (): void => this.#screen.refresh();
    const refreshTimer = setInterval(refresh, CLOCK_REFRESH_MS);
    try {
      this.#session.start(refresh, this.#fail);
      await this.#screen.show(done);
    } finally {
      clearInterval(refreshTimer);
    }
  }

  draw(size: Size): Frame {
    const { title, scene, log, notices, clockText, realTime } = this.#session;
    const headerParts = [title, !realTime && `step ${scene.step}`, clockText];
    const header = createLine(headerParts.filter(Boolean).join(' · '), { bold: true });
    if (this.#isViewHidden()) {
      const footer = [
        [],
        createLine(`Pass the keyboard to ${scene.names[scene.seat as Seat]}, then press Enter.`),
      ];
      return { lines: this.#layout.arrange({ header, scene: undefined, log: [], footer }, size) };
    }
    if (!realTime && scene.step !== this.#replyStep) this.#reply = [];
    const prompt = this.#hasPrompt() ? this.#editor.draw(size.columns) : undefined;
    const footer = [
      ...notices.map((notice) => createLine(notice, { color: 'yellow' })),
      createLine(getStatusLine(this.#session), { bold: true }),
      ...(this.#reply.length > 0 ? this.#reply : this.#getHelpLines()),
      ...(prompt ? [prompt.line] : []),
    ];
    const lines = this.#layout.arrange(
      { header, scene: this.#orientScene(scene), log: log.lines, footer },
      size,
    );
    return { lines, cursor: prompt?.cursor };
  }

  handleKey(key: Key): void {
    if (this.#isViewHidden()) {
      if (key.name === 'return' || key.name === 'enter') this.#revealedSeat = this.#session.scene.seat;
    } else if (!this.#hasPrompt()) {
      this.#handleRealTimeKey(key);
    } else if (key.name === 'escape') {
      this.#editor.text = '';
      this.#isTyping = false;
      this.#reply = [];
    } else {
      this.#editor.handleKey(key);
    }
  }

  handleSuspend(): void {
    this.#session.pause();
  }

  #handleRealTimeKey(key: Key): void {
    const name = key.name ?? key.sequence;
    const binding = getKeyBindings(this.#session).find((candidate) => candidate.key === name);
    const hotkey = name === 'space' ? 'p' : name;
    const command = Object.keys(this.#interpreter.commands).find(
      (it) => this.#interpreter.commands[it].key === hotkey,
    );
    if (key.ctrl) return;
    this.#reply = [];
    if (binding) {
      this.#session.queueInput(binding.seat, binding.action);
    } else if (command) {
      if (command === 'help') this.#session.pause();
      this.#executeLine(`/${command}`);
    } else if (name === '/' || name === ':') {
      this.#session.pause();
      this.#isTyping = true;
    }
  }

  /** An action typed during a bot's turn waits for that turn to end. Later lines stay in order behind it. */
  #enqueueLine(line: string): void {
    this.#isTyping = false;
    this.#inputChain = this.#inputChain
      .then(async () => {
        if (!this.#interpreter.parseCommand(line) && this.#session.seats.length > 0)
          await this.#session.waitUntilIdle();
        if (!this.#isViewHidden()) this.#executeLine(line);
      })
      .catch(this.#fail);
  }

  #executeLine(line: string): void {
    const showReply = (text: string | undefined, color?: 'red'): void => {
      if (text === undefined) return;
      this.#reply = text.split('\n').map((part) => createLine(part, { color }));
      this.#replyStep = this.#session.scene.step;
      this.#screen.refresh();
    };
    this.#reply = [];
    this.#screen.refresh();
    this.#interpreter
      .execute(line)
      .then(showReply, (error) =>
        error instanceof GridplayError ? showReply(error.message, 'red') : this.#fail(error),
      );
  }

  #getHelpLines(): Line[] {
    const { board, scene, activeSeat, realTime, commands } = this.#session;
    const createGrayLine = (text: string): Line => createLine(text, { color: 'gray' });
    if (this.#hasPrompt()) {
      if (scene.outcome)
        return [createGrayLine(`Type ${commands.again ? '"again", ' : ''}"save FILE" or "quit".`)];
      if (activeSeat === undefined || realTime) return [createGrayLine('Type "help" for the commands.')];
      const advice = createGrayLine(`${this.#interpreter.inputHelp} Or type "help".`);
      return board ? [advice] : [createLine(this.#interpreter.listActions() ?? ''), advice];
    }
    const commandNames = scene.outcome ? ['again', 'quit', 'help'] : ['pause', 'quit', 'help'];
    const hotkeys = commandNames.flatMap((name) => {
      const command = this.#interpreter.commands[name];
      return command ? `${command.key} ${name}` : [];
    });
    const keys = scene.outcome ? [] : describeKeyBindings(this.#session);
    return [createGrayLine([...keys, ...hotkeys, '/ command'].join(' · '))];
  }

  #hasPrompt(): boolean {
    return !this.#session.realTime || this.#isTyping;
  }

  #isViewHidden(): boolean {
    const { hasHiddenViews, scene } = this.#session;
    return hasHiddenViews && scene.seat !== undefined && scene.seat !== this.#revealedSeat;
  }

  #orientScene(scene: Scene): Scene {
    if (!this.#isFlipped) return scene;
    const seat = ((scene.seat ?? 0) + 1) % scene.names.length;
    if (this.#flippedScene?.from !== scene) this.#flippedScene = { from: scene, to: { ...scene, seat } };
    return this.#flippedScene.to;
  }
}

interface KeyBinding {
  readonly key: string;
  readonly seat: Seat;
  readonly action: unknown;
}

const ARROW_SYMBOLS: Readonly<Record<string, string>> = { up: '↑', down: '↓', left: '←', right: '→' };

/** The key bindings of a real-time match. A single player gets every key set. */
function getKeyBindings(session: Session): KeyBinding[] {
  const { seats, board } = session;
  if (!board?.keys) return seats.length > 0 ? getDefaultKeyBindings(session, seats[0]) : [];
  return board.keys.flatMap((keys, playerIndex) => {
    const seat = seats[seats.length === 1 ? 0 : playerIndex];
    return seat === undefined ? [] : Object.entries(keys).map(([key, action]) => ({ key, seat, action }));
  });
}

function describeKeyBindings(session: Session): string[] {
  const { seats, board, scene } = session;
  const bindings = getKeyBindings(session);
  if (!board?.keys)
    return bindings.map(({ key, action }) => `${ARROW_SYMBOLS[key] ?? key} ${formatAction(action)}`);
  return seats.map((seat) => {
    const keys = bindings
      .filter((binding) => binding.seat === seat)
      .map(({ key }) => ARROW_SYMBOLS[key] ?? key);
    return `${keys.join('')} ${seats.length > 1 ? scene.names[seat] : 'steer'}`;
  });
}

/** For a game that names no keys: an arrow for an action of that name, and digits for the others. */
function getDefaultKeyBindings(session: Session, seat: Seat): KeyBinding[] {
  return session
    .getActions(seat)
    .slice(0, 9)
    .map((action, index) => {
      const text = formatAction(action);
      return { key: Object.hasOwn(ARROW_SYMBOLS, text) ? text : String(index + 1), seat, action };
    });
}
