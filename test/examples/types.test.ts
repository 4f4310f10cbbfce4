import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { checkTypes } from '../support/type-check.ts';

const resolveRepoPath = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const examples = readdirSync(resolveRepoPath('examples'))
  .filter((name) => name.endsWith('.ts'))
  .map((name) => resolveRepoPath(`examples/${name}`));

test('the examples import only public subpaths of the package', () => {
  for (const file of examples) expect(readFileSync(file, 'utf8')).not.toMatch(/from '\.\.\//);
});

test('the examples and the hooks are typed from their games', async () => {
  const files = [...examples, resolveRepoPath('test/react/types.ts')];
  expect(await checkTypes(files)).toEqual({ errors: [], checkedFiles: expect.arrayContaining(files) });
});
