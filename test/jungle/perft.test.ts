import { readFileSync } from 'node:fs';
import { Match } from 'gridplay';
import { jungle, perft } from 'gridplay/jungle';
import { describe, expect, test } from 'vitest';

const { presets } = JSON.parse(readFileSync(new URL('data/perft.json', import.meta.url), 'utf8'));

describe.each(Object.keys(presets))('%s', (preset) => {
  const { flags, startPerft, positions } = presets[preset];

  test('has the reference flags', () => {
    expect(Match.start(jungle, { options: { preset } }).options).toMatchObject(flags);
  });

  test('counts the reference paths from the start', () => {
    const match = Match.start(jungle, { options: { preset } });
    expect(startPerft.map((_, index) => perft(match, index + 1))).toEqual(startPerft);
  });

  test('lists the reference moves and counts their paths, from its flags alone', () => {
    for (const { fen, moves, perft: counts } of positions) {
      const match = Match.start(jungle, { options: { ...flags, fen } });
      expect(match.view().fen).toBe(fen);
      expect(match.actions().sort(), fen).toEqual(moves);
      expect(
        counts.map((_, index) => perft(match, index + 1)),
        fen,
      ).toEqual(counts);
    }
  });
});
