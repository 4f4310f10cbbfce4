import { existsSync, readFileSync } from 'node:fs';
import { SnakeGame, stepBattlesnake } from 'gridplay/snake';
import { expect, test } from 'vitest';

const classic = JSON.parse(readFileSync(new URL('data/classic.json', import.meta.url), 'utf8'));
const OFFICIAL = new URL('../../../shared/data/snake/battlesnake-cases.jsonl', import.meta.url);

test.each(classic)('LeetCode 353: $id', ({ width, height, food, moves, expected }) => {
  const game = new SnakeGame(width, height, food);
  expect([...moves].slice(0, expected.length).map((move) => game.move(move))).toEqual(expected);
});

test.skipIf(!existsSync(OFFICIAL))(
  'every reference turn has the same result as under the official Battlesnake rules',
  () => {
    const cases = readFileSync(OFFICIAL, 'utf8').trim().split('\n');
    const toComparable = ({ food, snakes }) => ({
      food,
      snakes: snakes.map(({ body, health, ...rest }) =>
        rest.eliminatedCause ? rest : { ...rest, body, health },
      ),
    });
    expect(cases.length).toBeGreaterThan(0);
    for (const line of cases) {
      const { id, state, moves, expected, ...settings } = JSON.parse(line);
      expect(toComparable(stepBattlesnake(state, moves, settings)), id).toEqual(toComparable(expected));
    }
  },
);
