import { createDraw, seeded } from 'gridplay';

export function createRandomSource(seed) {
  const draw = createDraw(seeded(seed));
  const sampleUniform = () => (draw(1_000_000) + 0.5) / 1_000_000;
  const sampleNormal = () =>
    Math.sqrt(-2 * Math.log(sampleUniform())) * Math.cos(2 * Math.PI * sampleUniform());
  return {
    draw,
    sampleNormal,
    sampleBoolean: (share) => sampleUniform() < share,
    sampleRange: (low, high) => low + (high - low) * sampleUniform(),
    pick: (items) => items[draw(items.length)],
    /** Log-normal, as thinking times are. */
    sampleLogNormal: (median, spread) => median * Math.exp(spread * sampleNormal()),
  };
}
