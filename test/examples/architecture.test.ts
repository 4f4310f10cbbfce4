import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

const readRepositoryFile = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8');

test('every component and function that architecture.md traces is declared in the file that it names', () => {
  const rows = [
    ...readRepositoryFile('docs/architecture.md').matchAll(/^\| `(\w+)` +\| `(\S+\.ts)` +\| `(#?\w+)` +\|/gm),
  ];
  expect(rows.length).toBeGreaterThanOrEqual(15);
  for (const [, component, path, method] of rows) {
    const source = readRepositoryFile(`src/${path}`);
    expect(source, path).toMatch(new RegExp(`^export (class|interface) ${component}\\b`, 'm'));
    expect(source, path).toMatch(new RegExp(`^  (async )?${method}\\(`, 'm'));
  }
});
