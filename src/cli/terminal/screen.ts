import { emitKeypressEvents, type Key } from 'node:readline';
import { runInterruptibly } from './interrupt.ts';
import { type Line, renderLine } from './line.ts';

export interface Size {
  readonly columns: number;
  readonly rows: number;
}

export interface Frame {
  readonly lines: readonly Line[];
  /** The cursor's column on the last line. Without it the cursor is hidden. */
  readonly cursor?: number;
}

/** The content and key handler of an open `Screen`. */
export interface Page {
  draw(size: Size): Frame;
  handleKey(key: Key): void;
  handleSuspend?(): void;
}

const CSI = '\x1b[';
const HIDE_CURSOR = `${CSI}?25l`;
const SHOW_CURSOR = `${CSI}?25h`;
/** The alternate screen, with long lines cut at the edge rather than wrapped. */
const ENTER_SCREEN = `${CSI}?1049h${CSI}?7l`;
const LEAVE_SCREEN = `${CSI}0m${CSI}?7h${CSI}?1049l${SHOW_CURSOR}`;

const { stdin, stdout } = process;

/** Whether standard input and output are both a terminal that supports cursor movement. */
export function hasScreen(): boolean {
  return Boolean(stdin.isTTY && stdout.isTTY) && process.env.TERM !== 'dumb';
}

export function getWindowSize(): Size {
  return { columns: stdout.columns || 80, rows: stdout.rows || 24 };
}

/** The whole terminal, in raw mode. Only the lines that changed are written, so nothing flickers. */
export class Screen {
  readonly #page: Page;
  #isOpen = false;
  #displayedLines: string[] | undefined;
  #cursor = '';
  #pendingRedraw: NodeJS.Immediate | undefined;

  constructor(page: Page) {
    this.#page = page;
  }

  /** Shows the page until `done` settles or the process is interrupted, and always restores the terminal. */
  async show(done: Promise<void>): Promise<void> {
    const listeners: [NodeJS.EventEmitter, string, Parameters<NodeJS.EventEmitter['on']>[1]][] = [
      [stdin, 'keypress', (_text: string, key: Key) => this.#handleKey(key)],
      [stdin, 'end', () => process.emit('SIGHUP')],
      [stdout, 'resize', () => this.#repaint()],
      [process, 'SIGCONT', () => this.#reopen()],
      [process, 'SIGTSTP', () => this.#suspend(process.pid)],
    ];
    // A terminal that has hung up fails every call, and there is nothing left to restore.
    stdin.on('error', () => process.emit('SIGHUP'));
    emitKeypressEvents(stdin);
    for (const [source, event, listener] of listeners) source.on(event, listener);
    const leave = (): void => this.#leave();
    process.on('exit', leave);
    try {
      await runInterruptibly(() => {
        this.#enter();
        return done;
      });
    } finally {
      leave();
      process.off('exit', leave);
      for (const [source, event, listener] of listeners) source.off(event, listener);
      stdin.pause();
    }
  }

  /** Draws the page again, once for all calls in one iteration of the event loop. */
  refresh(): void {
    this.#pendingRedraw ??= setImmediate(() => {
      this.#pendingRedraw = undefined;
      if (this.#isOpen) this.#draw();
    });
  }

  #enter(): void {
    this.#isOpen = true;
    stdin.setRawMode(true);
    stdin.resume();
    stdout.write(ENTER_SCREEN);
    this.#repaint();
  }

  #leave(): void {
    if (!this.#isOpen) return;
    this.#isOpen = false;
    stdout.write(LEAVE_SCREEN);
    stdin.setRawMode(false);
  }

  /** The shell resets the terminal's mode when a job stops, and Node sets it again only after a change. */
  #reopen(): void {
    this.#leave();
    this.#enter();
  }

  #suspend(pid: number): void {
    const listeners = process.listeners('SIGTSTP');
    this.#page.handleSuspend?.();
    this.#leave();
    process.removeAllListeners('SIGTSTP');
    process.kill(pid, 'SIGTSTP');
    for (const listener of listeners) process.on('SIGTSTP', listener);
    this.#enter();
  }

  /** In raw mode the terminal sends no signals, so their keys are handled here. */
  #handleKey(key: Key): void {
    if (key.ctrl && key.name === 'c') process.emit('SIGINT');
    // Process id 0 is the whole process group, which includes a parent `npx`.
    else if (key.ctrl && key.name === 'z' && process.platform !== 'win32') this.#suspend(0);
    else if (key.ctrl && key.name === 'l') this.#repaint();
    else this.#page.handleKey(key);
    this.refresh();
  }

  #repaint(): void {
    this.#displayedLines = undefined;
    this.refresh();
  }

  #draw(): void {
    const size = getWindowSize();
    const frame = this.#page.draw(size);
    const lines = frame.lines.slice(-size.rows).map(renderLine);
    const previousLines = this.#displayedLines ?? [];
    let changes = this.#displayedLines ? '' : `${CSI}2J`;
    for (let row = 0; row < Math.max(lines.length, previousLines.length); row++) {
      if (lines[row] !== previousLines[row]) changes += `${CSI}${row + 1}H${CSI}K${lines[row] ?? ''}`;
    }
    const cursor =
      frame.cursor === undefined ? '' : `${CSI}${lines.length};${frame.cursor + 1}H${SHOW_CURSOR}`;
    // Terminals that support synchronized output show the whole frame at once.
    if (changes || cursor !== this.#cursor)
      stdout.write(`${CSI}?2026h${HIDE_CURSOR}${changes}${cursor}${CSI}?2026l`);
    this.#displayedLines = lines;
    this.#cursor = cursor;
  }
}
