import { GridplayError } from '../../../core/index.ts';
import { addJumps } from '../builder.ts';
import { SEATS } from '../game.ts';
import type { Jump } from '../jump-list.ts';
import { InvalidJumps } from '../jumps.ts';
import { buildBoard, InvalidOption, OPTION_NAMES } from '../options.ts';
import type { LaddersInput } from '../types.ts';

/** The options that a board file states, and its players if it lists any. */
export interface BoardFile {
  readonly options: LaddersInput;
  readonly names?: readonly string[];
}

export class InvalidBoardFile extends GridplayError {
  override readonly name = 'InvalidBoardFile';
  /** Counted from 1. Undefined if the error has no specific line. */
  readonly line: number | undefined;

  constructor(fileName: string | undefined, line: number | undefined, message: string) {
    const location = [fileName, line && `${fileName ? 'line' : 'Line'} ${line}`].filter(Boolean).join(', ');
    super('invalid-board-file', location ? `${location}: ${message}` : message);
    this.line = line;
  }
}

/** Accumulates the jumps, options and names from any format's parser, with their line numbers for errors. */
export class BoardDraft {
  readonly #fileName: string | undefined;
  readonly #jumpLines = new Map<Jump, number>();
  readonly #settingLines = new Map<string, number>();
  readonly #settings: Record<string, unknown> = {};
  readonly #names: string[] = [];
  #hasJumpList = false;

  constructor(fileName: string | undefined) {
    this.#fileName = fileName;
  }

  createError(line: number | undefined, message: string): InvalidBoardFile {
    return new InvalidBoardFile(this.#fileName, line, message);
  }

  createUnknownOptionError(line: number, name: string): InvalidBoardFile {
    const validNames = [...OPTION_NAMES, 'players'].join(', ');
    return this.createError(line, `There is no option ${quoteText(name)}. The options are ${validNames}.`);
  }

  /** The file has a list of jumps, which replaces the preset's even if it is empty. */
  beginJumps(): void {
    this.#hasJumpList = true;
  }

  addJump(line: number, ends: readonly string[], { kind, twoWay = false }: JumpType): void {
    if (ends.length !== 2 || ends.includes('')) {
      throw this.createError(
        line,
        `A ${kind ?? 'jump'} needs two cells, from and to, not ${quoteText(ends.join(' ').trim())}.`,
      );
    }
    const [from, to] = ends.map((end) => this.requireInteger(line, end, 'a cell'));
    const jump = { kind: kind ?? (to < from ? 'snake' : 'ladder'), from, to, twoWay };
    if (twoWay && jump.kind === 'ladder') {
      throw this.createError(line, `The ladder from ${from} to ${to} cannot be two-way: only a snake can.`);
    }
    this.beginJumps();
    this.#jumpLines.set(jump, line);
  }

  /** Resolves a jump's type from its `kind` and `twoWay` fields. An empty field defaults to `inherited`. */
  resolveJumpType(line: number, inherited: JumpType, kind = '', twoWay = ''): JumpType {
    const type = kind ? parseJumpType(kind) : inherited;
    if (!type) throw this.createError(line, `Expected "snake" or "ladder", not ${quoteText(kind)}.`);
    if (!twoWay) return type;
    const isTwoWay = parseBoolean(twoWay);
    if (isTwoWay === undefined) throw this.createError(line, `Expected yes or no, not ${quoteText(twoWay)}.`);
    return { ...type, twoWay: isTwoWay };
  }

  requireInteger(line: number, text: string, description: string): number {
    const number = parseInteger(text);
    if (number !== undefined) return number;
    throw this.createError(
      line,
      `Expected ${description} as a whole number in plain digits, not ${quoteText(text)}.`,
    );
  }

  /** `values` holds one text, or the items of a list. */
  setOption(line: number, setting: Setting, values: readonly string[]): void {
    if (setting === 'players') {
      for (const name of values) this.addName(line, name);
      return;
    }
    const previousLine = this.#settingLines.get(setting);
    if (previousLine) throw this.createError(line, `"${setting}" is already set on line ${previousLine}.`);
    this.#settingLines.set(setting, line);
    this.#settings[setting] = parseSetting(setting, values);
  }

  addName(line: number, name: string): void {
    if (this.#names.push(name) > SEATS.max)
      throw this.createError(line, `At most ${SEATS.max} players can play.`);
  }

  /** Validates the board, except for reachability of the last cell. */
  build(overrides: LaddersInput): BoardFile {
    if (!this.#hasJumpList && this.#settingLines.size === 0) {
      throw this.createError(undefined, 'There is no board here: no snakes, ladders or options were found.');
    }
    try {
      const settings = { ...this.#settings, ...overrides };
      const options = this.#hasJumpList ? addJumps(settings, [...this.#jumpLines.keys()]) : settings;
      buildBoard({ ...options, ...overrides });
      return { options: { ...options, ...overrides }, ...(this.#names.length > 0 && { names: this.#names }) };
    } catch (error) {
      throw this.#addLineNumber(error, overrides);
    }
  }

  #addLineNumber(error: unknown, overrides: LaddersInput): unknown {
    if (error instanceof InvalidOption && !(error.option in overrides)) {
      return this.createError(this.#settingLines.get(error.option), error.message);
    }
    if (!(error instanceof InvalidJumps)) return error;
    // A jump that was validated in `{ from: to }` form is a different object, so look it up by `from`.
    const lineByStart = new Map([...this.#jumpLines].map(([{ from }, line]) => [from, line]));
    const lines = error.jumps.map((jump) => this.#jumpLines.get(jump) ?? lineByStart.get(jump.from));
    const [first, last] = [lines[0], lines.at(-1)];
    return this.createError(
      last,
      first === last ? error.message : `${error.message} See also line ${first}.`,
    );
  }
}

/** Truncates and quotes `text` for an error message. */
export function quoteText(text: string): string {
  return JSON.stringify(text.length > 40 ? `${text.slice(0, 39)}…` : text);
}

/** An unparsable value is returned as text, for the options schema to reject. */
function parseSetting(setting: Setting, values: readonly string[]): unknown {
  const text = values.join(' ').trim();
  const parseNumbers = (): unknown[] => values.flatMap(splitItems).map((item) => parseInteger(item) ?? item);
  switch (setting) {
    case 'cells': {
      const [, columns, rows] = /^(\d+) ?[x×] ?(\d+)$/i.exec(text) ?? [];
      return columns ? Number(columns) * Number(rows) : (parseInteger(text) ?? text);
    }
    case 'start':
    case 'dice':
      return parseInteger(text) ?? text;
    case 'enterOn':
      return ['', 'null', 'any'].includes(normalizeWord(text)) ? null : parseNumbers();
    case 'twoWay':
      return /\d/.test(text) ? parseNumbers() : (parseBoolean(text) ?? parseNumbers());
    case 'chain':
    case 'bump':
    case 'playOn':
      return parseBoolean(text) ?? text;
    default:
      return text.toLowerCase().replace(/[\s_]+/g, '-');
  }
}

/** The jump property that a field or column holds. */
export type JumpField = 'from' | 'to' | 'kind' | 'twoWay';

export type Setting = Exclude<keyof LaddersInput, 'jumps'> | 'players';

/** The kind of a jump as a file states it. Without `kind`, its direction decides. */
export interface JumpType {
  readonly kind?: Jump['kind'];
  readonly twoWay?: boolean;
}

function indexSynonyms<T extends string>(words: Partial<Record<T, string>>): Map<string, T> {
  const entries = Object.entries(words) as [T, string][];
  return new Map(
    entries.flatMap(([canonical, synonyms]) => synonyms.split(' ').map((word) => [word, canonical] as const)),
  );
}

const FIELDS = indexSynonyms<JumpField>({
  from: 'from start source origin head mouth foot bottom base',
  to: 'to end destination dest target tail top',
  kind: 'kind type',
  twoWay: 'twoway bidirectional',
});

const SETTINGS = indexSynonyms<Setting>({
  ...Object.fromEntries(
    OPTION_NAMES.filter((name) => name !== 'jumps').map((name) => [name, normalizeWord(name)]),
  ),
  cells: 'cells size boardsize squares',
  players: 'players player names',
});

const BOOLEANS = indexSynonyms({ true: 'true yes y on x 1', false: 'false no n off 0' });

/** Removes case, spaces and punctuation, so that `Enter on` equals `enter_on`. */
export function normalizeWord(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
}

export function parseSettingName(text: string): Setting | undefined {
  return SETTINGS.get(normalizeWord(text));
}

/** Reads `from`, `Start cell`, or with a kind, `Snake head`. */
export function parseFieldName(text: string): { field: JumpField; kind?: Jump['kind'] } | undefined {
  const word = normalizeWord(text).replace(/(cell|square|pos|position)$/, '');
  const kind = (['snake', 'ladder'] as const).find((prefix) => word.startsWith(prefix));
  const field = FIELDS.get(word.slice(kind?.length));
  return field && { field, kind };
}

/** Reads `snake`, `Ladders`, `two-way snake` and the like. */
export function parseJumpType(text: string): JumpType | undefined {
  const word = normalizeWord(text);
  if (/^(twoway|bidirectional)(snakes?)?$/.test(word)) return { kind: 'snake', twoWay: true };
  if (/^(s|snakes?|chutes?)$/.test(word)) return { kind: 'snake' };
  if (/^(l|ladders?)$/.test(word)) return { kind: 'ladder' };
  return word === 'jump' || word === 'jumps' ? {} : undefined;
}

function parseBoolean(text: string): boolean | undefined {
  const value = BOOLEANS.get(normalizeWord(text));
  return value && value === 'true';
}

/**
 * Parses `16`, `16.0`, `10 000` and `1E+06`. `1,000` and `1.000` are rejected, because their value depends on
 * the locale.
 */
export function parseInteger(text: string): number | undefined {
  const normalized = text.normalize('NFKC').trim();
  const [, digits] =
    /^([+-]?\d{1,15}|\d{1,3}(?:[ '’_]\d{3}){1,4})(?:[.,]00?)?$/.exec(normalized) ??
    /^(\d(?:\.\d+)?e\+?\d\d?)$/i.exec(normalized) ??
    [];
  const number = Number(digits?.replace(/[ '’_]/g, ''));
  return Number.isSafeInteger(number) ? number : undefined;
}

/** The items of a list typed on one line: `16 6`, `16, 6` or `16 -> 6`. */
export function splitItems(text: string): string[] {
  return text.split(/[\s,;:|>→]|(?<=[\d\s])-(?=[\d>\s])/).filter(Boolean);
}
