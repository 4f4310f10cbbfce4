import { expect, test } from 'vitest';
import { solveDuel } from './duels.ts';

const LETTERS = [...'RCDWPTLE'];

test.each([
  ['chinese', { wins: 82_717, losses: 64_461, draws: 12_890, longest: 34 }],
  ['leiden', { wins: 82_852, losses: 64_501, draws: 12_715, longest: 34 }],
])('one piece a side has the known results under %s', (preset, expected) => {
  const actual = { wins: 0, losses: 0, draws: 0, longest: 0 };
  for (const pair of LETTERS.flatMap((white) => LETTERS.map((black) => white + black))) {
    for (const { plies } of solveDuel(preset, pair).filter(({ turn }) => turn === 0)) {
      actual[plies === undefined ? 'draws' : ['losses', 'wins'][plies % 2]]++;
      actual.longest = Math.max(actual.longest, plies ?? 0);
    }
  }
  expect(actual).toEqual(expected);
});
