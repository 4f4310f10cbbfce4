import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';
import { runCli } from '../support/cli.ts';

export const HOSTILE_NAME = 'Eve\x1b]0;owned\x07\x9b2J\u202e\nX';
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what must not be printed
export const CONTROL_CODE = /[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]/;

export const getGamePath = (name) => fileURLToPath(new URL(`games/${name}`, import.meta.url));

export const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

/** Pipes lines to `gridplay play --json`, and returns what it prints. */
export async function playLines(args, lines = [], settings = {}) {
  const input = lines.map((line) => `${line}\n`).join('');
  const { code, stdout, stderr } = await runCli(['play', ...args, '--json'], { ...settings, input });
  expect(code, stderr).toBe(0);
  return { ...JSON.parse(stdout), stderr };
}
