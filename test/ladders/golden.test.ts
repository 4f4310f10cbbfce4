import { Match, Runner, seeded } from 'gridplay';
import { ladders } from 'gridplay/ladders';
import { expect, test } from 'vitest';
import { describeEvents } from './play.ts';
import { readCases } from './reference.ts';

// A change here means that old records replay differently: raise the game's version before updating the files.
test.each(Object.keys(ladders.presets))('the golden record of %s', async (preset) => {
  const runner = Runner.start(ladders, { options: { preset }, seats: 3, random: seeded(preset) });
  const log = [];
  while (!runner.outcome) log.push(...describeEvents(runner.play('roll')));
  await expect(`${log.join('\n')}\n`).toMatchFileSnapshot(`data/golden/${preset}.txt`);
  const record = readCases(`golden/${preset}.json`);
  expect(runner.toRecord()).toEqual(record);
  expect(Match.fromRecord(ladders, record).view()).toEqual(runner.view());
});
