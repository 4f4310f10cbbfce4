import * as fc from 'fast-check';
import { getRuleset, Match } from 'gridplay';
import { fixedDice, ladders } from 'gridplay/ladders';

/** Returns the match after rolling `faces`. */
export function playFaces(options, faces, seats = 2) {
  const names = ['Red', 'Blue', 'Green', 'Gold'].slice(0, seats);
  let match = Match.start(ladders, { options, names, random: fixedDice(faces) });
  for (let used = 0; used < faces.length; used += match.options.dice) match = match.play('roll');
  return match;
}

export const describeEvents = (match) => match.events.map((event) => ladders.describe(event, match.names));

/** Returns jumps from `count` consecutive cells, starting at `first`, to the cell `to`. */
export const createJumpRun = (first, count, to) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [first + index, to]));

export function isPlayable(options, seats = 1) {
  try {
    return Boolean(getRuleset(ladders, options, seats));
  } catch (error) {
    if (error.code !== 'invalid-options') throw error;
    return false;
  }
}

/** Generates small boards with any rules, often with runs of snakes. Some are invalid. */
export const createOptionsArbitrary = (maxCells = 40) =>
  fc.integer({ min: 12, max: maxCells }).chain((cells) => {
    const cell = fc.integer({ min: 1, max: cells - 1 });
    const run = fc.tuple(cell, fc.constantFrom(1, 1, 1, 5, 6, 11), cell);
    const jumps = fc.array(run, { maxLength: 5 }).map((runs) => {
      const all = runs.flatMap(([first, count, to]) => Object.entries(createJumpRun(first, count, to)));
      return Object.fromEntries(all.filter(([from, to]) => Number(from) < cells && Number(from) !== to));
    });
    return fc
      .record({
        cells: fc.constant(cells),
        jumps,
        twoWay: fc.constantFrom(false, false, false, true),
        start: fc.constantFrom(0, 1),
        overshoot: fc.constantFrom('stay', 'bounce', 'pass'),
        six: fc.constantFrom('none', 'none', 'again', 'three-cancel', 'three-restart'),
        dice: fc.constantFrom(1, 2),
        chain: fc.boolean(),
        enterOn: fc.constantFrom(null, [6], [1, 4]),
        bump: fc.boolean(),
        playOn: fc.boolean(),
      })
      .map((options) => ({
        ...options,
        dice: options.six === 'none' ? options.dice : 1,
        enterOn: options.start === 0 ? options.enterOn : null,
      }));
  });
