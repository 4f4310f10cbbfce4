import { createDraw, cryptographic, seeded } from 'gridplay';
import { expect, test } from 'vitest';

const drawMany = (random, bound, count) =>
  Array.from({ length: count }, createDraw(random).bind(null, bound));

test('equal seeds give equal results, and different seeds differ', () => {
  expect(drawMany(seeded(1), 1000, 20)).toEqual(drawMany(seeded(1), 1000, 20));
  expect(drawMany(seeded(1), 1000, 20)).not.toEqual(drawMany(seeded(2), 1000, 20));
});

test.each([
  ['seeded', seeded('dice')],
  ['cryptographic', cryptographic],
])('%s results are uniform, in pairs too, and under a bound that does not divide 2^32', (_name, random) => {
  const faces = drawMany(random, 6, 72_000);
  const pairs = Array(36).fill(0);
  for (let index = 0; index < faces.length; index += 2) pairs[faces[index] * 6 + faces[index + 1]]++;
  const chiSquared = pairs.reduce((sum, count) => sum + (count - 1000) ** 2 / 1000, 0);
  expect(chiSquared).toBeLessThan(120);
  const low = drawMany(random, 3 * 2 ** 30, 9000).filter((result) => result < 2 ** 30);
  expect(Math.abs(low.length - 3000)).toBeLessThan(350);
});
