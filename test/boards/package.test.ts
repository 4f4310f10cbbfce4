import { fileURLToPath } from 'node:url';
import * as boards from 'gridplay/boards';
import { build } from 'vite';
import { expect, test } from 'vitest';

const INDEX = fileURLToPath(new URL('../../dist/boards/index.js', import.meta.url));

/** The files that remain after tree shaking when only `name` is imported. */
async function listBundledFiles(name) {
  const entry = {
    name: 'entry',
    resolveId: (id) => (id === 'entry' ? id : undefined),
    load: (id) =>
      id === 'entry' ? `import { ${name} } from ${JSON.stringify(INDEX)}; ${name}();` : undefined,
  };
  const settings = { write: false, modulePreload: false, rolldownOptions: { input: 'entry' } };
  const { output } = await build({
    configFile: false,
    logLevel: 'silent',
    plugins: [entry],
    build: settings,
  });
  return output[0].moduleIds.filter((id) => id !== 'entry').map((id) => id.split('/dist/').at(-1));
}

test.each([
  ['createSnakeBoard', 'snake'],
  ['createLaddersBoard', 'ladders'],
  ['createJungleBoard', 'jungle'],
])('%s bundles no other board, no rules and no library', async (name, directory) => {
  const files = await listBundledFiles(name);
  const allowedFiles = new RegExp(`^(boards/(${directory}/)?[a-z-]+|games/ladders/jump-list)\\.js$`);
  expect(files).toContain(`boards/${directory}/board.js`);
  expect(files.filter((file) => !allowedFiles.test(file))).toEqual([]);
});

test('eight seats differ in both colour and mark, and seatStyle needs no DOM', () => {
  const styles = Array.from({ length: 8 }, (_, seat) => boards.seatStyle(seat));
  expect(new Set(styles.map(({ color }) => color)).size).toBe(8);
  expect(new Set(styles.map(({ mark }) => mark)).size).toBe(8);
});
