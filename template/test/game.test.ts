import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Match } from 'gridplay';
import { checkGame } from 'gridplay/testkit';
import { game } from '../src/game.ts';

test('the rules keep the contract', () => {
  checkGame(game);
});

test('four in a column wins', () => {
  let match = Match.start(game);
  for (const column of [0, 1, 0, 1, 0, 1, 0]) match = match.play(column);
  assert.deepEqual(match.outcome?.winners, [0]);
});
