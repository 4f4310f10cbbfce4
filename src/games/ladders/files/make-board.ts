import { InvalidOptions } from '../../../core/index.ts';
import { type Jump, jumpsOf } from '../jump-list.ts';
import { buildBoard, PRESETS } from '../options.ts';
import type { LaddersInput, LaddersOptions } from '../types.ts';
import { INTERVIEW_CELLS, INTERVIEW_RULES } from './interview.ts';
import type { BoardFormat } from './parse-board.ts';

/**
 * The inverse of `parseBoard`. CSV omits `names`. The interview format has fixed rules, so it stores only the
 * board and `names`.
 */
export function makeBoard(input: LaddersInput, format: BoardFormat, names: readonly string[] = []): string {
  const { options } = buildBoard(input);
  const players = names.length > 0 ? { players: names } : {};
  switch (format) {
    case 'json':
      return `${JSON.stringify({ ...getSettings(options), jumps: options.jumps, ...players }, null, 2)}\n`;
    case 'yaml':
      return joinLines(buildYamlLines({ ...getSettings(options), ...players }, jumpsOf(options)));
    case 'csv':
      return joinLines(buildCsvLines(options));
    case 'interview':
      return joinLines(buildInterviewLines(options, names));
    default:
      throw new InvalidOptions(`A board's format is json, yaml, csv or interview, not "${format}".`);
  }
}

/** Returns `cells` and the options that differ from the defaults. */
function getSettings(options: LaddersOptions): Record<string, unknown> {
  return { cells: options.cells, ...selectChangedRules(options) };
}

/** The rules that `parseOptions` needs besides `cells` and `jumps` to give `options` again. */
export function selectChangedRules({ cells: _cells, jumps: _jumps, ...rules }: LaddersOptions): LaddersInput {
  const isChanged = (name: keyof typeof rules): boolean =>
    rules[name] !== PRESETS.classic.options[name] || (name === 'start' && rules.enterOn !== null);
  return Object.fromEntries(Object.entries(rules).filter(([name]) => isChanged(name as keyof typeof rules)));
}

function buildYamlLines(settings: Record<string, unknown>, jumps: readonly Jump[]): string[] {
  const buildSection = (kind: Jump['kind']): string[] => {
    const lines = jumps.filter((jump) => jump.kind === kind).map(({ from, to }) => `  ${from}: ${to}`);
    return [`${kind}s:`, ...lines];
  };
  const settingLines = Object.entries(settings).map(([name, value]) => `${name}: ${JSON.stringify(value)}`);
  return [...settingLines, ...buildSection('ladder'), ...buildSection('snake')];
}

function buildCsvLines(options: LaddersOptions): string[] {
  const twoWay = options.twoWay === true;
  const settings = Object.entries(getSettings({ ...options, twoWay })).map(
    ([name, value]) => `${name},${value}`,
  );
  const jumps = jumpsOf(options).map(
    (jump) => `${jump.twoWay && !twoWay ? 'two-way ' : ''}${jump.kind},${jump.from},${jump.to}`,
  );
  return [...settings, 'type,from,to', ...jumps];
}

function buildInterviewLines(options: LaddersOptions, names: readonly string[]): string[] {
  const jumps = jumpsOf(buildBoard({ ...options, ...INTERVIEW_RULES }).options);
  if (jumps.some(({ twoWay }) => twoWay)) {
    throw new InvalidOptions('The interview format cannot hold two-way snakes.');
  }
  const prependCount = (lines: readonly string[]): string[] => [String(lines.length), ...lines];
  const buildSection = (kind: Jump['kind']): string[] =>
    prependCount(jumps.filter((jump) => jump.kind === kind).map(({ from, to }) => `${from} ${to}`));
  const players = (names.length > 0 ? names : ['', '']).map(
    (name, seat) => name.replace(/\s+/g, ' ').trim() || `Player ${seat + 1}`,
  );
  const size = options.cells === INTERVIEW_CELLS ? [] : [String(options.cells)];
  return [...size, ...buildSection('snake'), ...buildSection('ladder'), ...prependCount(players)];
}

function joinLines(lines: readonly string[]): string {
  return `${lines.join('\n')}\n`;
}
