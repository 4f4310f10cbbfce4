import { CsvError, parse } from 'csv-parse/browser/esm/sync';
import {
  type BoardDraft,
  type JumpField,
  type JumpType,
  parseFieldName,
  parseJumpType,
  parseSettingName,
} from './draft.ts';

/** The column indices of one jump's fields. A table with snakes and ladders side by side has two sets. */
interface Columns extends Partial<Record<JumpField, number>> {
  readonly type: JumpType;
}

interface Header {
  readonly columns: readonly Columns[];
  readonly width: number;
}

interface Row {
  readonly line: number;
  readonly fields: string[];
}

const DELIMITERS = ['\t', ';', '|', ','];

/** One jump a row, with or without a header. A row may also be a setting, or a heading such as "Snakes". */
export function readTable(text: string, draft: BoardDraft): void {
  let header: Header | undefined;
  let heading: JumpType = {};
  let isInTitle = true;
  for (const row of parseRows(text, draft)) {
    const { line, fields } = row;
    const filled = fields.filter(Boolean);
    const hasNumber = filled.some(isNumber);
    const columns = hasNumber ? undefined : parseHeader(fields);
    const setting = filled.length > 1 ? parseSettingName(filled[0]) : undefined;
    const type = filled.length === 1 ? parseJumpType(filled[0]) : undefined;
    if (columns) {
      header = { columns, width: fields.findLastIndex(Boolean) + 1 };
      isInTitle = false;
      draft.beginJumps();
    } else if (type) {
      heading = type;
    } else if (setting && !(setting === 'twoWay' && filled.length === 3 && hasNumber)) {
      draft.setOption(line, setting, filled.slice(1));
    } else if (isInTitle && looksLikeSetting(filled)) {
      throw draft.createUnknownOptionError(line, filled[0]);
    } else if (hasNumber || !isInTitle) {
      isInTitle = false;
      if (header) readRowWithHeader(row, header, heading, draft);
      else readHeaderlessRow(line, filled, heading, draft);
    }
  }
}

function isNumber(field: string): boolean {
  return /^[+-]?\p{Nd}[\p{Nd}.,]*(e\+?\d+)?$/iu.test(field);
}

/** Distinguishes a misspelled setting from a title row, which is skipped. */
function looksLikeSetting([name, value, ...rest]: readonly string[]): boolean {
  if (value === undefined || rest.length > 0 || /\d/.test(name) || parseJumpType(name)) return false;
  return isNumber(value) || /^(true|false|yes|no|stay|bounce|pass|again|three.+)$/i.test(value);
}

function readHeaderlessRow(
  line: number,
  fields: readonly string[],
  heading: JumpType,
  draft: BoardDraft,
): void {
  const types = fields.map(parseJumpType);
  const typeIndex = types.findIndex(Boolean);
  draft.addJump(line, typeIndex < 0 ? fields : fields.toSpliced(typeIndex, 1), types[typeIndex] ?? heading);
}

function readRowWithHeader(
  { line, fields }: Row,
  header: Header,
  heading: JumpType,
  draft: BoardDraft,
): void {
  const getField = (column: number | undefined): string =>
    column === undefined ? '' : (fields[column] ?? '');
  // An unquoted 1,200 would otherwise be read as 1.
  const extraNumber = fields.slice(header.width).find(isNumber);
  if (extraNumber)
    throw draft.createError(line, `The number ${extraNumber} stands beyond the last column of the header.`);
  const used = header.columns.filter(({ from, to }) => getField(from) || getField(to));
  for (const columns of used.length > 0 ? used : header.columns) {
    const type = draft.resolveJumpType(
      line,
      { ...heading, ...columns.type },
      getField(columns.kind),
      getField(columns.twoWay),
    );
    draft.addJump(line, [getField(columns.from), getField(columns.to)], type);
  }
}

/** Undefined unless the row is a header. Columns of other names, such as notes, are ignored. */
function parseHeader(fields: readonly string[]): Columns[] | undefined {
  const byKind = new Map<JumpType['kind'], Columns>();
  fields.forEach((text, column) => {
    const headerField = parseFieldName(text);
    if (!headerField) return;
    const { field, kind } = headerField;
    byKind.set(kind, { [field]: column, type: kind ? { kind } : {}, ...byKind.get(kind) });
  });
  const complete = [...byKind.values()].filter(({ from, to }) => from !== undefined && to !== undefined);
  return complete.length > 0 ? complete : undefined;
}

/** Returns the non-empty rows. */
function parseRows(text: string, draft: BoardDraft): Row[] {
  const lines = text.split('\n');
  const delimiterCounts = DELIMITERS.map(
    (delimiter) => lines.filter((line) => line.includes(delimiter)).length,
  );
  const spaceCount = lines.filter((line) => /\d +\d/.test(line)).length;
  const maxCount = Math.max(...delimiterCounts);
  const delimiter = maxCount >= spaceCount ? DELIMITERS[delimiterCounts.indexOf(maxCount)] : ' ';
  const rows: Row[] = [];
  const collapseSpaces = (part: string): string =>
    delimiter === ' ' ? part.replace(/ +/g, ' ').replace(/^ /gm, '') : part;
  // csv-parse builds an expensive error for each row whose width differs from the first, so prepend an empty
  // row of typical width.
  const paddingRow = delimiter.repeat(collapseSpaces(lines[lines.length >> 1]).split(delimiter).length - 1);
  try {
    parse(`${paddingRow}\n${collapseSpaces(text)}`, {
      delimiter,
      record_delimiter: '\n',
      comment: '#',
      comment_no_infix: true,
      relax_column_count: true,
      relax_quotes: true,
      skip_empty_lines: true,
      on_record(record: string[], { lines: line }) {
        const fields = record.map((field) => field.trim());
        if (fields.some(Boolean)) rows.push({ line: line - 1, fields });
        return null;
      },
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw draft.createError((rows.at(-1)?.line ?? 0) + 1, 'A quotation mark is never closed.');
  }
  return rows;
}
