import { isMap, isNode, isScalar, isSeq, LineCounter, type Pair, parseDocument } from 'yaml';
import {
  type BoardDraft,
  type JumpField,
  type JumpType,
  normalizeWord,
  parseFieldName,
  parseInteger,
  parseJumpType,
  parseSettingName,
  quoteText,
  splitItems,
} from './draft.ts';

const GROUP_KEYS = ['board', 'options', 'rules'];
const IGNORED_KEYS = ['name', 'title', 'description', 'comment', 'notes', 'schema'];

/**
 * JSON is a subset of YAML, so one parser handles both. Unlike `JSON.parse`, it reports duplicate keys and line
 * numbers.
 */
export function readTree(text: string, format: 'json' | 'yaml', draft: BoardDraft): void {
  const lineCounter = new LineCounter();
  const settings = { lineCounter, schema: 'failsafe', uniqueKeys: false, prettyErrors: false };
  const { contents, errors } = parseDocument(text, settings);
  if (errors.length > 0) {
    const [{ pos, message }] = errors;
    throw draft.createError(
      lineCounter.linePos(pos[0]).line,
      `This is not valid ${format.toUpperCase()}. ${message.split('\n')[0]}.`,
    );
  }
  if (contents) new TreeReader(draft, lineCounter).readBoard(contents);
}

class TreeReader {
  readonly #draft: BoardDraft;
  readonly #lines: LineCounter;

  constructor(draft: BoardDraft, lines: LineCounter) {
    this.#draft = draft;
    this.#lines = lines;
  }

  readBoard(node: unknown): void {
    if (isMap(node)) for (const pair of node.items) this.#readEntry(pair);
    else this.#readJumps(node, {});
  }

  #readEntry(pair: Pair): void {
    const key = this.#getText(pair.key);
    const line = this.#getLine(pair.key);
    const { value } = pair;
    const setting = parseSettingName(key);
    const type = parseJumpType(key);
    if (setting === 'players') this.#readPlayers(line, value);
    else if (setting) this.#draft.setOption(line, setting, this.#getTexts(value));
    else if (type) this.#readJumps(value, type);
    else if (parseInteger(key) !== undefined) this.#readPair(pair, {});
    else if (GROUP_KEYS.includes(normalizeWord(key))) this.readBoard(value);
    else if (!IGNORED_KEYS.includes(normalizeWord(key)))
      throw this.#draft.createUnknownOptionError(line, key);
  }

  #readPlayers(line: number, node: unknown): void {
    if (!isSeq(node)) throw this.#draft.createError(line, 'The players must be a list of names.');
    for (const player of node.items) {
      const name = isMap(player) ? player.get('name', true) : undefined;
      this.#draft.addName(this.#getLine(player), this.#getText(name ?? player));
    }
  }

  #readJumps(node: unknown, type: JumpType): void {
    this.#draft.beginJumps();
    if (isMap(node)) for (const pair of node.items) this.#readPair(pair, type);
    else if (isSeq(node)) for (const item of node.items) this.#readJump(item, type);
    else if (!['', 'null'].includes(normalizeWord(this.#getText(node)))) this.#readJump(node, type);
  }

  /** `16: 6`. Without its space, YAML reads that as a key alone. */
  #readPair({ key, value }: Pair, type: JumpType): void {
    const ends = value ? [this.#getText(key), this.#getText(value)] : splitItems(this.#getText(key));
    this.#draft.addJump(this.#getLine(key), ends, type);
  }

  /** `[16, 6]`, `16 6`, `{ 16: 6 }` or `{ from: 16, to: 6 }`. */
  #readJump(node: unknown, type: JumpType): void {
    const line = this.#getLine(node);
    if (!isMap(node)) {
      this.#draft.addJump(line, isSeq(node) ? this.#getTexts(node) : splitItems(this.#getText(node)), type);
    } else if (node.items.every(({ key }) => /^\d/.test(this.#getText(key)))) {
      this.#readJumps(node, type);
    } else {
      const { from = '', to = '', kind, twoWay } = this.#readFields(node.items);
      this.#draft.addJump(line, [from, to], this.#draft.resolveJumpType(line, type, kind, twoWay));
    }
  }

  #readFields(pairs: readonly Pair[]): Partial<Record<JumpField, string>> {
    const fields: Partial<Record<JumpField, string>> = {};
    for (const { key, value } of pairs) {
      const name = this.#getText(key);
      const field = parseFieldName(name)?.field;
      if (field && !(field in fields)) fields[field] = this.#getText(value);
      else if (!IGNORED_KEYS.includes(normalizeWord(name))) {
        const message = `A jump has one each of from, to, kind and twoWay, so ${quoteText(name)} has no place.`;
        throw this.#draft.createError(this.#getLine(key), message);
      }
    }
    return fields;
  }

  #getTexts(node: unknown): string[] {
    return (isSeq(node) ? node.items : [node]).map((item) => this.#getText(item));
  }

  #getText(node: unknown): string {
    if (isScalar(node)) return String(node.value ?? '');
    if (!node) return '';
    throw this.#draft.createError(this.#getLine(node), 'Expected a plain number or word here.');
  }

  #getLine(node: unknown): number {
    return this.#lines.linePos((isNode(node) && node.range?.[0]) || 0).line;
  }
}
