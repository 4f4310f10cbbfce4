import * as fc from 'fast-check';
import { createDraw, deal, inPhases, nextSeat, pick, scripted, seatsWhere, shuffled } from 'gridplay';
import { expect, test } from 'vitest';

test('nextSeat wraps in both directions and skips seats', () => {
  expect([0, 1, 2].map((seat) => nextSeat(seat, 3))).toEqual([1, 2, 0]);
  expect([0, 1, 2].map((seat) => nextSeat(seat, 3, { direction: -1 }))).toEqual([2, 0, 1]);
  expect(nextSeat(2, 4, { skip: (seat) => seat === 3 || seat === 0 })).toBe(1);
  expect(nextSeat(2, 4, { skip: () => true })).toBe(2);
  expect(seatsWhere([null, 4, null], (bid) => bid === null)).toEqual([0, 2]);
});

test('the six draw sequences give the six permutations of three cards', () => {
  const scripts = [0, 1, 2].flatMap((first) => [0, 1].map((second) => [first, second]));
  const orders = scripts.map((script) => shuffled([...'abc'], createDraw(scripted(script))).join(''));
  expect(orders.sort()).toEqual(['abc', 'acb', 'bac', 'bca', 'cab', 'cba']);
});

test('deal is round-robin, and preserves every card', async () => {
  const deck = [1, 2, 3, 4, 5];
  expect([deal(deck, 2, 2), deck]).toEqual([
    [
      [1, 3],
      [2, 4],
    ],
    [5],
  ]);
  await fc.assert(
    fc.property(fc.array(fc.nat()), fc.integer({ min: 1, max: 6 }), (cards, hands) => {
      expect(
        deal([...cards], hands)
          .flat()
          .sort(),
      ).toEqual(cards.toSorted());
    }),
  );
});

test('too few cards, an empty list and an unknown phase throw descriptive errors', () => {
  expect(() => deal([1, 2, 3], 2, 2)).toThrow('Cannot deal 4 cards from a deck of 3.');
  expect(() => pick([], () => 0)).toThrow('nothing to pick');
  expect(() => inPhases({ bidding: {} }).active({ phase: 'biding' })).toThrow(
    'no phase "biding", only bidding',
  );
});
