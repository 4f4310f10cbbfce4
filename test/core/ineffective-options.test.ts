import { getRuleset, Match, Runner } from 'gridplay';
import { runArena } from 'gridplay/arena';
import { jungle } from 'gridplay/jungle';
import { analyze, BoardBuilder, fixedDice, ladders, makeBoard, parseBoard } from 'gridplay/ladders';
import { snake } from 'gridplay/snake';
import { expect, test } from 'vitest';
import { connectClient, startServer } from '../support/server.ts';

const GAMES = { snake, ladders, jungle };
const INEFFECTIVE_ENTRY = { start: 1, enterOn: [6] };
const ENTRY_MESSAGE = 'enterOn has no effect while start is 1.';

test('enterOn starts the pieces off the board, and start 1 drops the enterOn of a preset', () => {
  const match = Match.start(ladders, { options: { enterOn: [6] }, random: fixedDice([3, 6]) });
  expect(match.play('roll').play('roll').view().positions).toEqual([0, 6]);
  expect(Match.start(ladders, { options: { preset: 'sixes', start: 1 } }).options.enterOn).toBeNull();
});

test.each([
  ['ladders', INEFFECTIVE_ENTRY, 'enterOn', 'start'],
  ['snake', { spawn: 'none', foodCount: 5 }, 'foodCount', 'spawn'],
  ['snake', { foodChance: 50 }, 'foodChance', 'spawn'],
  ['snake', { spawn: 'uniform', weights: { bonus: 1 } }, 'weights', 'spawn'],
  ['snake', { spawn: 'uniform', queue: [{ x: 0, y: 0 }] }, 'queue', 'spawn'],
  ['snake', { afterQueue: 'random' }, 'afterQueue', 'spawn'],
  ['snake', { preset: 'plain', lifetime: 9 }, 'lifetime', 'spawn'],
  ['snake', { growth: 'always', hunger: true }, 'hunger', 'growth'],
  ['snake', { hazardDamage: 50 }, 'hazardDamage', 'shrinkEvery'],
  ['snake', { tickMs: 50, speedUp: 3 }, 'speedUp', 'minTickMs'],
  ['snake', { spawn: 'none', speedUp: 3 }, 'speedUp', 'spawn'],
  ['snake', { minTickMs: 30 }, 'minTickMs', 'speedUp'],
  [
    'jungle',
    { preset: 'leiden', elephantTakesTrappedRat: false },
    'elephantTakesTrappedRat',
    'elephantTakesRat',
  ],
  ['jungle', { moveLimit: 7, repetition: 'forbidden' }, 'repetition', 'moveLimit'],
  ['jungle', { dogSwims: true, variant: { animals: { dog: { swims: false } } } }, 'dogSwims', 'variant'],
  ['jungle', { trappedCanCapture: false, variant: { without: ['trapped'] } }, 'trappedCanCapture', 'variant'],
])('a new match of %s refuses %j, and a stored one replays', (id, options, option, cause) => {
  const game = GAMES[id];
  const fullOptions = getRuleset(game, options).options;
  const message = `${option} has no effect while ${cause} is`;
  expect(() => Match.start(game, { options })).toThrow(message);
  expect(() => Runner.start(game, { options: fullOptions })).toThrow(message);
  const record = { ...Match.start(game).toRecord(), options: fullOptions };
  // The set-up of Snake draws a random result for each piece of food that it places.
  if (['none', 'queue'].includes(fullOptions.spawn)) record.setupDraws = [];
  expect(Match.fromRecord(game, record).options).toEqual(fullOptions);
});

test('a stored match with an ineffective enterOn is still played from cell 1 with any throw', () => {
  const played = Match.start(ladders, { random: fixedDice([2, 4]) })
    .play('roll')
    .play('roll');
  const record = { ...played.toRecord(), options: { ...played.options, enterOn: [6] } };
  expect(Match.fromRecord(ladders, record).view().positions).toEqual([3, 5]);
});

test('no preset has an ineffective option', () => {
  for (const game of Object.values(GAMES)) {
    for (const { options } of Object.values(game.presets))
      expect(game.findIneffectiveOptions(getRuleset(game, options).options)).toEqual([]);
  }
});

test('the server, the arena, the builder, the analysis and a written file apply the same validation', async () => {
  const client = await connectClient((await startServer({ games: [ladders] })).url);
  await expect(client.create(ladders, { options: INEFFECTIVE_ENTRY })).rejects.toThrow(ENTRY_MESSAGE);
  await expect(runArena(ladders, { bots: ['random', 'random'], options: INEFFECTIVE_ENTRY })).rejects.toThrow(
    ENTRY_MESSAGE,
  );
  expect(() => new BoardBuilder().rules(INEFFECTIVE_ENTRY).build()).toThrow(ENTRY_MESSAGE);
  expect(() => analyze(INEFFECTIVE_ENTRY)).toThrow(ENTRY_MESSAGE);
  expect((await parseBoard(makeBoard(INEFFECTIVE_ENTRY, 'json'))).options).toMatchObject(INEFFECTIVE_ENTRY);
});
