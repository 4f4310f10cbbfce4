import { createInterface, type Interface, type Key } from 'node:readline';
import { PassThrough } from 'node:stream';
import { createLine, getLineWidth, type Line } from './line.ts';

const PROMPT = '> ';

/** Node's line editor, with its history and Emacs keys, with its output discarded so that `draw` renders it. */
export class LineEditor {
  readonly #readline: Interface;

  constructor(onLine: (text: string) => void, onClose: () => void) {
    this.#readline = createInterface({
      input: new PassThrough(),
      output: new PassThrough().resume(),
      terminal: true,
    });
    this.#readline.on('line', onLine).on('close', onClose);
  }

  get text(): string {
    return this.#readline.line;
  }

  set text(text: string) {
    this.#readline.write(null, { ctrl: true, name: 'e' });
    this.#readline.write(null, { ctrl: true, name: 'u' });
    this.#readline.write(text);
  }

  handleKey(key: Key): void {
    const isText = !key.sequence?.startsWith('\x1b');
    this.#readline.write(isText ? (key.sequence ?? '') : '', key);
  }

  /** Text too long for the window scrolls, so that the cursor stays visible. */
  draw(columns: number): { line: Line; cursor: number } {
    const { line, cursor } = this.#readline;
    const before = [...line.slice(0, cursor)].slice(-columns);
    const getCursorColumn = (): number => getLineWidth(createLine(PROMPT + before.join('')));
    while (before.length > 0 && getCursorColumn() >= columns) before.shift();
    const text = before.join('') + line.slice(cursor);
    return { line: [{ text: PROMPT, color: 'cyan', bold: true }, { text }], cursor: getCursorColumn() };
  }
}
