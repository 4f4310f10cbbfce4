import { styleText } from 'node:util';
import stringWidth from 'fast-string-width';
import { wrapAnsi } from 'fast-wrap-ansi';
import { type Span, type TextColor, toPrintable } from '../../core/index.ts';

export type Line = readonly Span[];
export type Style = Omit<Span, 'text'>;

type Format = Extract<Parameters<typeof styleText>[0], string>;

/** Node's colour detection, from `NO_COLOR`, `FORCE_COLOR`, `TERM` and whether the output is a terminal. */
const hasColors = styleText('red', '.') !== '.';

const BACKGROUNDS: Readonly<Record<TextColor, Format>> = {
  black: 'bgBlack',
  red: 'bgRed',
  green: 'bgGreen',
  yellow: 'bgYellow',
  blue: 'bgBlue',
  magenta: 'bgMagenta',
  cyan: 'bgCyan',
  white: 'bgWhite',
  gray: 'bgGray',
};

/** Renders `line` for the terminal. The result has no control codes except colours. */
export function renderLine(line: Line): string {
  if (!hasColors) return toPrintable(getLineText(line)).trimEnd();
  let rendered = '';
  let run = '';
  line.forEach((span, index) => {
    run += span.text;
    const next = line[index + 1];
    if (next && next.color === span.color && next.background === span.background && next.bold === span.bold)
      return;
    const formats = [span.color, span.background && BACKGROUNDS[span.background], span.bold && 'bold'];
    rendered += styleText(formats.filter(Boolean) as Format[], toPrintable(run), { validateStream: false });
    run = '';
  });
  return rendered;
}

export function printLines(lines: readonly Line[]): void {
  if (lines.length > 0) process.stdout.write(`${lines.map(renderLine).join('\n')}\n`);
}

export function createLine(text: string, style?: Style): Line {
  return [{ text, ...style }];
}

/** In columns: a Chinese character or an emoji takes two. */
export function getLineWidth(line: Line): number {
  return stringWidth(toPrintable(getLineText(line)));
}

/** Wraps a single-span line at word boundaries. A line with several spans is left for the terminal to truncate. */
export function wrapLine(line: Line, columns: number): Line[] {
  if (line.length !== 1 || getLineWidth(line) <= columns) return [line];
  const wrapped = wrapAnsi(toPrintable(line[0].text), columns, { hard: true });
  return wrapped.split('\n').map((text) => [{ ...line[0], text }]);
}

function getLineText(line: Line): string {
  return line.map(({ text }) => text).join('');
}
