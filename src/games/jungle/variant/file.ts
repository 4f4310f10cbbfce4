import { parse } from 'yaml';
import { getErrorMessage, InvalidOptions } from '../../../core/index.ts';
import { splitVariant } from '../define-variant.ts';
import type { JungleInput } from '../options.ts';

const MAX_FILE_LENGTH = 200_000;

/** Parses a variant from JSON or YAML. JSON is a subset of YAML, so one parser handles both. */
export function readVariant(text: string, path: string): { options: JungleInput } {
  try {
    if (text.length > MAX_FILE_LENGTH)
      throw new Error(`A variant has at most ${MAX_FILE_LENGTH} characters.`);
    const { baseOptions, data } = splitVariant(parse(text.replace(/\r\n?/g, '\n'), { logLevel: 'error' }));
    return { options: { ...baseOptions, variant: data } };
  } catch (error) {
    throw new InvalidOptions(`${path}: ${getErrorMessage(error)}`);
  }
}
