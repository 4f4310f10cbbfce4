import { readFileSync, statSync } from 'node:fs';
import { InvalidArgumentError } from 'commander';
import { GridplayError, getErrorMessage } from '../core/index.ts';
import { isObject } from '../core/json.ts';

const MAX_FILE_MIB = 256;

export function readText(path: string): string {
  try {
    if (statSync(path).size > MAX_FILE_MIB * 2 ** 20) throw new Error(`it is over ${MAX_FILE_MIB} MiB`);
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path));
  } catch (error) {
    throw new GridplayError('unreadable-file', `Cannot read ${path}: ${getErrorMessage(error)}`);
  }
}

export function readJson(path: string): unknown {
  return parseJson(readText(path), path);
}

/** Parses the value of `--options`: JSON text, or the path of a JSON file. */
export function readOptions(textOrPath = '{}'): Record<string, unknown> {
  const value = /^\s*[{[]/.test(textOrPath) ? parseJson(textOrPath, '--options') : readJson(textOrPath);
  if (isObject(value)) return value;
  throw new GridplayError('invalid-options', '--options must hold a JSON object, such as {"preset":"…"}.');
}

/** Creates a commander parser for an integer from `min` to `max`. */
export function createIntegerParser(min: number, max = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    const value = /^\s*-?\d+\s*$/.test(text) ? Number(text) : Number.NaN;
    if (value >= min && value <= max) return value;
    const range = max === Number.MAX_SAFE_INTEGER ? `of at least ${min}` : `from ${min} to ${max}`;
    throw new InvalidArgumentError(`It must be a whole number ${range}.`);
  };
}

/** A commander parser for a flag that may be repeated. */
export function collectValues(value: string, previous: readonly string[] = []): string[] {
  return [...previous, value];
}

function parseJson(text: string, source: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new GridplayError('bad-json', `${source} is not valid JSON: ${getErrorMessage(error)}`);
  }
}
