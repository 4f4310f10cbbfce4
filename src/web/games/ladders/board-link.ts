import { getErrorMessage, getRuleset, InvalidOptions } from '../../../core/index.ts';
import { selectChangedRules } from '../../../games/ladders/files/make-board.ts';
import { type LaddersOptions, ladders } from '../../../games/ladders/index.ts';
import { buildBoard, parseOptions } from '../../../games/ladders/options.ts';

// Encodes a board as a URL fragment that fits a QR code: `jumps=4-14_16-6&cells=36&bump=true`.

export const DEFAULT_OPTIONS = getRuleset(ladders).options;

export function buildBoardLink(options: LaddersOptions): string {
  const { cells, jumps } = options;
  const changed = Object.entries({
    ...(cells !== DEFAULT_OPTIONS.cells && { cells }),
    ...selectChangedRules(options),
  });
  const pairs = Object.entries(jumps).map((jump) => jump.join('-'));
  return String(
    new URLSearchParams([
      ['jumps', pairs.join('_')],
      ...changed.map(([name, value]) => [name, JSON.stringify(value)]),
    ]),
  );
}

/** The result may be invalid in any way that the editor can produce, but every jump is within the board. */
export function parseBoardLink(text: string): LaddersOptions {
  try {
    const { jumps, ...rules } = Object.fromEntries(new URLSearchParams(text));
    const pairs = jumps
      ?.split('_')
      .filter(Boolean)
      .map((pair) => pair.split('-'));
    const options = parseOptions({
      ...Object.fromEntries(Object.entries(rules).map(([name, value]) => [name, JSON.parse(value)])),
      jumps: pairs && Object.fromEntries(pairs.map(([from, to]) => [from, Number(to)])),
    });
    const isCell = (cell: number): boolean => cell >= 1 && cell <= options.cells;
    const isDrawable = Object.entries(options.jumps).every(
      ([from, to]) => isCell(Number(from)) && isCell(to) && Number(from) !== to,
    );
    return isDrawable ? options : buildBoard(options).options;
  } catch (error) {
    throw new InvalidOptions(`The board in this link is damaged. ${getErrorMessage(error)}`);
  }
}
