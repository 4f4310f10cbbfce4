import type { LaddersOptions } from '../types.ts';
import { type BoardDraft, quoteText, type Setting, splitItems } from './draft.ts';

interface Line {
  readonly line: number;
  readonly text: string;
}

export const INTERVIEW_CELLS = 100;

export const INTERVIEW_RULES = {
  start: 0,
  overshoot: 'stay',
  dice: 1,
  six: 'none',
  chain: true,
  enterOn: null,
} as const satisfies Partial<LaddersOptions>;

/**
 * Whether the first line that starts with a digit is a single integer, which is unique to the interview format.
 */
export function isInterviewText(text: string): boolean {
  const first = listLines(text)[0];
  return first !== undefined && /^\d+$/.test(stripComment(first.text));
}

/** An optional board size, then snakes, ladders and players: each a count, followed by that many lines. */
export function readInterview(text: string, draft: BoardDraft): void {
  const lines = listLines(text);
  let next = 0;
  const readLine = (description: string): Line => {
    if (next < lines.length) return lines[next++];
    throw draft.createError(lines.at(-1)?.line, `The file ends before ${description}.`);
  };
  const readSection = (itemName: string, readItem: (item: Line) => void): void => {
    const { line, text } = readLine(`the number of ${itemName}`);
    const count = draft.requireInteger(line, stripComment(text), `the number of ${itemName}`);
    if (count < 0) throw draft.createError(line, `The number of ${itemName} cannot be ${count}.`);
    for (let index = 0; index < count; index++)
      readItem(readLine(`all ${count} ${itemName} of line ${line} are listed`));
  };

  const [first, second] = lines.slice(0, 2).map(({ text }) => stripComment(text));
  const hasSize = Number(first) > 0 && /^\d+$/.test(second);
  const firstLine = lines[0]?.line ?? 1;
  draft.setOption(firstLine, 'cells', [hasSize ? first : String(INTERVIEW_CELLS)]);
  if (hasSize) next++;
  for (const [rule, value] of Object.entries(INTERVIEW_RULES))
    draft.setOption(firstLine, rule as Setting, [`${value}`]);
  draft.beginJumps();
  for (const kind of ['snake', 'ladder'] as const) {
    readSection(`${kind}s`, ({ line, text }) =>
      draft.addJump(line, splitItems(stripComment(text)), { kind }),
    );
  }
  if (next < lines.length) readSection('players', ({ line, text }) => draft.addName(line, text));
  if (next < lines.length) {
    throw draft.createError(
      lines[next].line,
      `${quoteText(lines[next].text)} follows the last player that was counted.`,
    );
  }
}

/** Omits the title, blank lines, comments, and the trailing separators of a spreadsheet export. */
function listLines(text: string): Line[] {
  const lines = text
    .split('\n')
    .map((raw, index) => ({ line: index + 1, text: raw.replace(/(?<![\s,;])[\s,;]+$/, '').trim() }))
    .filter(({ text }) => text !== '' && !/^#(\s|$)/.test(text));
  const first = lines.findIndex(({ text }) => /^\d/.test(text));
  return first < 0 ? [] : lines.slice(first);
}

function stripComment(text: string): string {
  return text.split(/#|\/\//)[0].trim();
}
