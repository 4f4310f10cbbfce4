import { readFileSync } from 'node:fs';
import { Match } from 'gridplay';
import { jungle } from 'gridplay/jungle';
import { expect, test } from 'vitest';
import { readVariant } from '../../dist/games/jungle/variant/file.js';
import { getRefusal } from './positions.ts';

const page = readFileSync(new URL('../../docs/jungle.md', import.meta.url), 'utf8');

test('the page names every option and preset', () => {
  const names = [...Object.keys(Match.start(jungle).options), ...Object.keys(jungle.presets)];
  expect(names.filter((name) => !page.includes(`\`${name}\``))).toEqual([]);
});

test('its variant in YAML plays as written', () => {
  const [, yaml] = /```yaml\n([^`]*)```/.exec(page);
  const match = Match.start(jungle, readVariant(yaml, 'the page')).play('e1e2').play('e5e4');
  expect(getRefusal(match, 'e2e3')?.message).toBe('The lion will not get its paws dirty.');
});
