import { inspect } from 'node:util';
import type { AnyGame, Match, Outcome, Runner, Seat, TextBoard, TextScene } from '../../core/index.ts';
import { isJsonEqual } from '../../core/json.ts';
import { createLine, getLineWidth, type Line, wrapLine } from './line.ts';
import { getWindowSize, type Size } from './screen.ts';

/** A match at one step, as one seat or a spectator sees it. */
export interface Scene extends Omit<TextScene<AnyGame>, 'columns' | 'rows'> {
  readonly step: number;
  readonly active: readonly Seat[];
  readonly outcome: Outcome | undefined;
}

export type Board = TextBoard<AnyGame>;

/** Printed output scrolls, so it may exceed the window's height. This limits very large boards. */
const MAX_PRINTED_ROWS = 60;

export function buildScene(match: Match | Runner, seat: Seat | undefined): Scene {
  const { options, names, step, active, outcome } = match;
  return {
    view: match.view(seat),
    events: match.eventsFor(seat),
    options,
    names,
    seat,
    step,
    active,
    outcome,
  };
}

/** Draws the game's text board, or without one the view as data. */
export function drawScene(board: Board | undefined, scene: Scene, { columns, rows }: Size): Line[] {
  if (board) return board.draw({ ...scene, columns, rows });
  const text = inspect(scene.view, { breakLength: columns, depth: 8, maxArrayLength: 1000 });
  return text.split('\n').map((line) => createLine(line));
}

export function getPrintedSize(): Size {
  return { columns: getWindowSize().columns, rows: MAX_PRINTED_ROWS };
}

/** The object that `--json` prints. */
export function buildSummary(
  game: string,
  stepCount: number,
  { names, step, active, view, outcome }: Scene,
): object {
  return { game, names, steps: stepCount, step, active, view: view ?? null, outcome: outcome ?? null };
}

export interface LayoutParts {
  readonly header: Line;
  /** Undefined while the board must not be seen. */
  readonly scene: Scene | undefined;
  readonly log: readonly string[];
  /** Never truncated: a long footer covers the bottom of the board. */
  readonly footer: readonly Line[];
}

const GAP_COLUMNS = 3;
const MIN_LOG_COLUMNS = 24;
const MAX_LOG_ROWS_BELOW = 6;

/** Lays out a match in a window. The log is beside the board if the width allows, and otherwise below it. */
export class Layout {
  readonly #board: Board | undefined;
  readonly #footerRows: number;
  #cachedBoard: { scene: Scene; size: Size; lines: Line[]; width: number } | undefined;

  /** `footerRows` is a fixed reservation, so that the board's size does not depend on the footer's length. */
  constructor(board: Board | undefined, footerRows: number) {
    this.#board = board;
    this.#footerRows = footerRows;
  }

  arrange({ header, scene, log, footer }: LayoutParts, { columns, rows }: Size): Line[] {
    const footerLines = footer.flatMap((line) => wrapLine(line, columns));
    const bodyRows = Math.max(1, rows - 1 - this.#footerRows);
    const body = scene ? this.#drawBody(scene, log, { columns, rows: bodyRows }) : [];
    const visibleLines = body.slice(0, Math.max(0, rows - 1 - footerLines.length));
    return [wrapLine(header, columns)[0], ...visibleLines, ...footerLines];
  }

  #drawBody(scene: Scene, log: readonly string[], size: Size): Line[] {
    const { lines, width } = this.#drawBoard(scene, size);
    const logColumns = size.columns - width - GAP_COLUMNS;
    if (logColumns < MIN_LOG_COLUMNS || !this.#board) {
      const height = Math.max(0, Math.min(MAX_LOG_ROWS_BELOW, size.rows - lines.length));
      const entries = getLatestLogLines(log, size.columns, height);
      return [...lines, ...Array.from({ length: height }, (_, row) => entries[row] ?? [])];
    }
    const height = Math.max(lines.length, Math.min(size.rows, MAX_LOG_ROWS_BELOW));
    const entries = getLatestLogLines(log, logColumns, height);
    return Array.from({ length: height }, (_, row) => {
      const line = lines[row] ?? [];
      return entries[row]
        ? [...line, { text: ' '.repeat(width + GAP_COLUMNS - getLineWidth(line)) }, ...entries[row]]
        : line;
    });
  }

  #drawBoard(scene: Scene, size: Size): { lines: Line[]; width: number } {
    const sameSize = isJsonEqual(this.#cachedBoard?.size, size) ? this.#cachedBoard : undefined;
    if (sameSize?.scene === scene) return sameSize;
    const lines = drawScene(this.#board, scene, size);
    // The width never shrinks, so that the log stays in its column when the board's widest line changes.
    const width = lines.reduce(
      (maxWidth, line) => Math.max(maxWidth, getLineWidth(line)),
      sameSize?.width ?? 0,
    );
    this.#cachedBoard = { scene, size, lines, width };
    return this.#cachedBoard;
  }
}

/** As many complete entries from the end of `log` as fit in `rows`. All but the last two are gray. */
function getLatestLogLines(log: readonly string[], columns: number, rows: number): Line[] {
  const lines: Line[] = [];
  for (const [age, text] of log.toReversed().entries()) {
    const sentence = wrapLine(createLine(text, age < 2 ? {} : { color: 'gray' }), columns);
    if (age > 0 && lines.length + sentence.length > rows) break;
    lines.unshift(...sentence);
  }
  return lines.slice(0, rows);
}
