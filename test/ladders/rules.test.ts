import * as fc from 'fast-check';
import { defineGame, Match, Runner, seeded } from 'gridplay';
import { fixedDice, ladders, laddersRules } from 'gridplay/ladders';
import { checkGame } from 'gridplay/testkit';
import { describe, expect, test } from 'vitest';
import { createOptionsArbitrary, describeEvents, isPlayable, playFaces } from './play.ts';

const getPositions = (match) => match.view().positions;

test('by default two players start on cell 1 of the classic board, whose first ladder does not fire', () => {
  const match = Match.start(ladders);
  expect(getPositions(match)).toEqual([1, 1]);
  expect(match.options).toMatchObject({ cells: 100, overshoot: 'stay', jumps: { 1: 38, 98: 78 } });
  expect(match.actions()).toEqual(['roll']);
});

test('fixed dice refuse a face that no die has', () => {
  expect(() => fixedDice([3, 7])).toThrow('from 1 to 6, not 7');
});

describe('events', () => {
  test('a throw carries its whole path', () => {
    const match = playFaces(
      { cells: 10, jumps: { 2: 7, 8: 3, 3: 5 }, overshoot: 'bounce', chain: true },
      [1, 5],
      1,
    );
    expect(match.events[0].path).toEqual([
      { kind: 'walk', from: 7, to: 10 },
      { kind: 'bounce', from: 10, to: 8 },
      { kind: 'snake', from: 8, to: 3 },
      { kind: 'ladder', from: 3, to: 5 },
    ]);
    expect(describeEvents(match)).toEqual([
      'Red rolled a 5 and moved from 7 to 5, bouncing back off 10, down the snake at 8, up the ladder at 3.',
    ]);
  });

  test.each([
    [{ six: 'again' }, [6], 'Red rolled a 6 and moved from 1 to 7. Red rolls again.'],
    [{ dice: 2 }, [2, 4], 'Red rolled 2 + 4 and moved from 1 to 7.'],
    [{ cells: 4 }, [5], 'Red rolled a 5, too many to finish, and stayed on 1.'],
    [{ start: 0, enterOn: [6] }, [2], 'Red rolled a 2, which does not enter the board.'],
    [{ six: 'three-cancel' }, [1, 6, 6, 6], 'Red rolled a third 6 and went back to 2.'],
    [{ six: 'three-restart' }, [1, 6, 6, 6], 'Red rolled a third 6 and went back to 1.'],
    [{ cells: 4 }, [3], 'Red rolled a 3 and moved from 1 to 4. Red wins the game.'],
  ])('under %j, %j reads "%s"', (options, faces, log) => {
    expect(describeEvents(playFaces(options, faces, 1)).join(' ')).toBe(log);
  });
});

describe('two-way snakes', () => {
  const options = { cells: 20, jumps: { 7: 3, 9: 4, 2: 3 }, twoWay: [7], chain: true };

  test('either end leads to the other, once', () => {
    expect(getPositions(playFaces(options, [6, 2]))).toEqual([3, 7]);
    expect(describeEvents(playFaces(options, [2]))).toEqual([
      'Red rolled a 2 and moved from 1 to 7, up the snake at 3.',
    ]);
  });

  test('a chain can lead into one, and other snakes stay one-way', () => {
    expect(getPositions(playFaces(options, [1, 3]))).toEqual([7, 4]);
  });

  test('true makes every snake two-way', () => {
    expect(getPositions(playFaces({ twoWay: true }, [5]))).toEqual([16, 1]);
  });
});

describe('bumping', () => {
  const options = { cells: 30, jumps: { 2: 6 }, bump: true };

  test('a piece that is landed on goes back to the start, even after a jump', () => {
    const match = playFaces(options, [5, 1]);
    expect(getPositions(match)).toEqual([1, 6]);
    expect(describeEvents(match)[1]).toBe('Blue bumped Red from 6 back to 1.');
  });

  test('passing a piece, or the start, bumps nobody', () => {
    expect(getPositions(playFaces(options, [3, 4]))).toEqual([4, 5]);
    expect(playFaces({ ...options, jumps: { 3: 1 } }, [2]).events).toHaveLength(1);
  });

  test('a piece bumped off the board must enter again', () => {
    expect(getPositions(playFaces({ ...options, start: 0, enterOn: [6] }, [6, 6, 3]))).toEqual([0, 6]);
  });

  test('a cancelled turn does not undo its bumps', () => {
    expect(getPositions(playFaces({ ...options, six: 'three-cancel' }, [3, 2, 3, 6, 6, 6]))).toEqual([7, 3]);
    expect(getPositions(playFaces({ ...options, six: 'three-cancel' }, [3, 2, 5, 6, 6, 6]))).toEqual([1, 3]);
  });

  test('pieces that finished or left are not bumped', () => {
    expect(getPositions(playFaces({ cells: 4, bump: true, playOn: true }, [3, 3], 3))).toEqual([4, 4, 1]);
    const match = Match.start(ladders, { options, seats: 3, random: fixedDice([3, 3]) });
    expect(getPositions(match.play('roll').forfeit(0).play('roll'))).toEqual([4, 4, 1]);
  });
});

describe('ranks', () => {
  test('the first to finish wins at once, and the others rank by position', () => {
    expect(playFaces({ cells: 7 }, [2, 4, 2, 6], 4).outcome).toEqual({
      ranks: [3, 2, 3, 1],
      scores: [3, 5, 3, 7],
      winners: [3],
      reason: 'finished',
    });
  });

  test('playing on skips those who finished, and stops when one is left', () => {
    const match = playFaces({ cells: 7, playOn: true }, [1, 6, 1, 1, 5], 3);
    expect(match.at(4).active).toEqual([2]);
    expect(match.outcome).toMatchObject({ ranks: [3, 1, 2], winners: [1] });
    expect(describeEvents(match)[1]).toBe('Green finishes second.');
  });
});

describe('forfeits', () => {
  test('the others play on, and the last one wins wherever it stands', () => {
    const match = playFaces({}, [5], 3).forfeit(1);
    expect(match.active).toEqual([2]);
    expect(match.forfeit(0).outcome).toMatchObject({ ranks: [2, 3, 1], winners: [2], reason: 'resigned' });
  });

  test('the next seat does not inherit the sixes of one that leaves in mid-turn', () => {
    const start = Match.start(ladders, {
      options: { six: 'three-cancel' },
      seats: 3,
      random: fixedDice([6, 6, 6]),
    });
    expect(getPositions(start.play('roll').play('roll').forfeit(0).play('roll'))).toEqual([13, 7, 1]);
  });

  test('a seat that already finished keeps its rank', () => {
    const match = playFaces({ cells: 7, playOn: true }, [6], 3).forfeit(0);
    expect(match.active).toEqual([1]);
    expect(match.forfeit(1).outcome).toMatchObject({ ranks: [1, 3, 2], winners: [0] });
  });

  test('a lone player who leaves does not win', () => {
    expect(playFaces({}, [], 1).forfeit(0).outcome.winners).toEqual([]);
  });
});

test('a wrapper around the rules makes a new game', () => {
  const sprint = defineGame({
    ...ladders,
    id: 'sprint',
    module: import.meta.url,
    rules(options, seats) {
      const rules = laddersRules(options, seats);
      const leader = ({ positions }) => positions.indexOf(Math.max(...positions));
      return {
        ...rules,
        outcome: (state) =>
          rules.outcome(state) ??
          (state.round > 10 ? { winners: [leader(state)], reason: 'time' } : undefined),
      };
    },
  });
  const runner = Runner.start(sprint, { random: fixedDice(Array(20).fill(1).with(19, 2)) });
  while (!runner.outcome) runner.play('roll');
  expect([runner.step, runner.outcome.reason, runner.outcome.winners]).toEqual([20, 'time', [1]]);
});

test.each(Object.keys(ladders.presets))('the %s preset satisfies the game contract', (preset) => {
  expect(checkGame(ladders, { options: { preset }, seats: 3, playouts: 4, maxSteps: 60 }).playouts).toBe(4);
});

test('any mix of options satisfies the game contract', async () => {
  await fc.assert(
    fc.property(createOptionsArbitrary(), fc.integer({ min: 1, max: 8 }), (options, seats) => {
      fc.pre(isPlayable(options, seats));
      checkGame(ladders, { options, seats, playouts: 4, maxSteps: 25 });
    }),
    { numRuns: 40 },
  );
});

test('under any options, paths are contiguous, and the events alone give the positions', async () => {
  await fc.assert(
    fc.property(createOptionsArbitrary(), fc.nat(), (options, seed) => {
      fc.pre(isPlayable(options, 3));
      const runner = Runner.start(ladders, { options, seats: 3, random: seeded(seed) });
      const drawn = [...getPositions(runner)];
      while (!runner.outcome && runner.step < 60) {
        for (const event of runner.play('roll').events) {
          for (const leg of event.type === 'bump' ? [event] : (event.path ?? [])) {
            expect(leg.from).toBe(drawn[event.seat]);
            drawn[event.seat] = leg.to;
          }
        }
        expect(drawn).toEqual(getPositions(runner));
      }
    }),
  );
});
