import * as fc from 'fast-check';
import { InvalidRecord, Match, scripted, seeded } from 'gridplay';
import { expect, test } from 'vitest';
import { bids, race } from '../support/games.ts';

const played = Match.start(race, { names: ['Ann', 'Bo'], random: scripted([3, 4]) })
  .play('die')
  .play('one')
  .play('die');

test('a record is plain JSON in a fixed format', () => {
  expect(played.toRecord()).toEqual({
    format: 'gridplay-record',
    formatVersion: 1,
    game: 'race',
    gameVersion: 1,
    options: { target: 10 },
    seats: 2,
    names: ['Ann', 'Bo'],
    setupDraws: [],
    steps: [
      { seat: 0, action: 'die', draws: [3] },
      { seat: 1, action: 'one' },
      { seat: 0, action: 'die', draws: [4] },
    ],
    outcome: { ranks: [1, 2], scores: [10, 0], winners: [0], reason: 'reached' },
  });
});

test('it replays exactly, setup draws included, and later steps use the random setting', () => {
  const dealt = Match.start(bids, { random: seeded(7) });
  expect(Match.fromRecord(bids, dealt.toRecord()).state).toEqual(dealt.state);
  const resumed = Match.fromRecord(race, played.undo().toRecord(), { random: scripted([0]) });
  expect(resumed.play('die').state.total).toBe(6);
});

test.each([
  ['not-a-record', undefined, (record) => delete record.format],
  ['unknown-format-version', undefined, (record) => record.formatVersion++],
  ['wrong-game', undefined, (record) => Object.assign(record, { game: 'chess' })],
  ['unknown-game-version', undefined, (record) => record.gameVersion++],
  ['malformed-record', undefined, (record) => record.names.pop()],
  ['invalid-options', undefined, (record) => Object.assign(record.options, { target: 'far' })],
  ['bad-draws', 0, (record) => record.setupDraws.push(1)],
  ['bad-draws', 1, (record) => record.steps[0].draws.fill(6)],
  ['bad-draws', 1, (record) => record.steps[0].draws.pop()],
  ['not-your-turn', 2, (record) => record.steps[1].seat--],
  ['malformed-step', 2, (record) => record.steps.splice(1, 1, null)],
  ['rule-threw', 2, (record) => Object.assign(record.steps[1], { action: 'boom' })],
  ['match-over', 4, (record) => record.steps.push({ seat: 1, action: 'one' })],
  ['wrong-outcome', 2, (record) => record.steps.pop()],
])('a corrupt record is rejected as %s at step %s', (code, step, corruptRecord) => {
  const record = played.toRecord();
  corruptRecord(record);
  expect(() => Match.fromRecord(race, record)).toThrow(
    expect.objectContaining({ name: 'InvalidRecord', code, step }),
  );
});

test('a record with any field replaced either loads or throws InvalidRecord', async () => {
  const paths = ['options', 'seats', 'names', 'steps', 'outcome', 'steps.0', 'steps.0.draws', 'steps.1.seat'];
  await fc.assert(
    fc.property(fc.constantFrom(...paths), fc.jsonValue(), (path, value) => {
      const record = played.toRecord();
      const keys = path.split('.');
      keys.slice(0, -1).reduce((part, key) => part[key], record)[keys.at(-1)] = value;
      try {
        Match.fromRecord(race, record);
      } catch (error) {
        expect(error).toBeInstanceOf(InvalidRecord);
      }
    }),
    { numRuns: 500 },
  );
});
