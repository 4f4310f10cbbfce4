import type { LaddersInput } from '../types.ts';
import { BoardDraft, type BoardFile } from './draft.ts';
import { isInterviewText, readInterview } from './interview.ts';

export type BoardFormat = 'json' | 'yaml' | 'csv' | 'interview';

const MAX_FILE_LENGTH = 8_000_000;

/**
 * Parses a board in any format, or throws `InvalidBoardFile` with the line number. `fileName` is used for
 * format detection and in errors. `overrides` replace the file's values before validation.
 */
export async function parseBoard(
  text: string,
  fileName?: string,
  overrides: LaddersInput = {},
): Promise<BoardFile> {
  const draft = new BoardDraft(fileName);
  if (text.length > MAX_FILE_LENGTH) {
    throw draft.createError(undefined, `A board file may hold up to ${MAX_FILE_LENGTH} characters.`);
  }
  const normalized = text
    .replace(/^\ufeff/, '')
    .replace(/\r\n?/g, '\n')
    .replace(/^(```|[ \t]*\/\/).*/gm, '');
  const format = detectFormat(normalized, fileName);
  // The CSV and YAML parsers are larger than the whole game, so they are loaded lazily.
  if (format === 'interview') readInterview(normalized, draft);
  else if (format === 'csv') (await import('./csv.ts')).readTable(normalized, draft);
  else (await import('./yaml.ts')).readTree(normalized, format, draft);
  return draft.build(overrides);
}

function detectFormat(text: string, fileName = ''): BoardFormat {
  if (/\.json$/i.test(fileName) || /^\s*[{[]/.test(text)) return 'json';
  if (/\.ya?ml$/i.test(fileName)) return 'yaml';
  if (isInterviewText(text)) return 'interview';
  if (/\.[ct]sv$/i.test(fileName)) return 'csv';
  // Any format can start with a title, so the last line is a better indicator than the first.
  const lastLine = text.split('\n').findLast((line) => /^\s*[^\s#]/.test(line)) ?? '';
  return /^\s*- |[:\]}]/.test(lastLine) ? 'yaml' : 'csv';
}
