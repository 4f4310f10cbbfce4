import { Match } from 'gridplay';
import { jungle } from 'gridplay/jungle';
import { checkGame } from 'gridplay/testkit';
import { expect, test } from 'vitest';
import { jungleNine } from '../../examples/jungle-nine.ts';
import { jungleThicket } from '../../examples/jungle-thicket.ts';
import { PRESETS, playRandomMoves } from './positions.ts';

test.each(PRESETS)('%s satisfies the game contract', (preset) => {
  const fen = '7/2c1d2/1l1r1t1/e6/1R1p3/E2D2W/1T3L1/2C1P2/7 w';
  expect(checkGame(jungle, { options: { preset, fen }, playouts: 2, maxSteps: 50 }).steps).toBeGreaterThan(
    20,
  );
});

test.each(['draw', 'forbidden'])(
  'with repetition: %s, a restored match has its position history',
  (repetition) => {
    const variant = { board: ['...', '~~~', '...'], start: 'c2/3/C2 w' };
    expect(checkGame(jungle, { options: { variant, repetition }, playouts: 4 }).finished).toBe(4);
  },
);

test.each([jungleNine, jungleThicket])('$id satisfies the game contract', (game) => {
  expect(checkGame(game, { playouts: 2, maxSteps: 60 }).steps).toBe(120);
});

test('only the test preset is missing from those offered', () => {
  expect(Object.values(jungle.presets).map(({ options, rated }) => rated && options.preset)).toEqual(
    PRESETS.slice(0, -1),
  );
});

// `npx vitest run test/jungle -u` regenerates these snapshots. A changed snapshot requires a new game version.
test.each(PRESETS)('%s plays and replays its golden record', async (preset) => {
  const match = playRandomMoves(Match.start(jungle, { options: { preset } }), Infinity, preset);
  const golden = JSON.stringify({ fen: match.state.fen, record: match.toRecord() });
  await expect(`${golden}\n`).toMatchFileSnapshot(`data/golden/${preset}.json`);
  expect(Match.fromRecord(jungle, JSON.parse(golden).record).state).toEqual(match.state);
});
