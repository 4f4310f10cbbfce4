import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { checkTypes } from '../support/type-check.ts';

test('types are inferred from a game to the client, and a wrong action does not compile', async () => {
  const file = fileURLToPath(new URL('types/inference.ts', import.meta.url));
  expect(await checkTypes([file])).toEqual({ errors: [], checkedFiles: expect.arrayContaining([file]) });
});
