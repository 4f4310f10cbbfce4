import { Match, seeded } from 'gridplay';
import { jungle } from 'gridplay/jungle';
import { ladders } from 'gridplay/ladders';
import { snake } from 'gridplay/snake';
import { expect, test } from 'vitest';
import { findPresetName } from '../../src/web/games/kit.ts';
import { BestScore } from '../../src/web/local/best-score.ts';
import { addSave, getSaveStatus, listSaves } from '../../src/web/local/saves.ts';
import { writeStored } from '../../src/web/shell/storage.ts';
import { WAIT_OPTIONS } from '../support/cli.ts';
import {
  buildSetupPath,
  checkRadio,
  clickControl,
  describeInBrowser,
  getSharedUrl,
  navigateInApp,
  openApp,
  openBrowserPage,
  playJungleMove,
  readSavedRecord,
  storeSave,
  waitForPlayStep,
  waitForText,
} from './app.ts';
import { BLUNDER_MOVES, NEAR_DEN_FEN } from './matches.ts';

const BOTS = [null, 'random'];
const countSaves = (status) =>
  listSaves().filter(({ save }) => save && getSaveStatus(save) === status).length;

test('old finished games are evicted, but unfinished and damaged ones never are', () => {
  const started = Match.start(ladders).play('roll');
  writeStored('save.damaged', '{"version":');
  const unfinished = addSave({ record: started.toRecord(), bots: BOTS });
  for (let count = 0; count < 50; count++) addSave({ record: started.stop().toRecord(), bots: BOTS });
  const ids = listSaves().map(({ id }) => id);
  expect(ids).toHaveLength(22);
  expect(ids).toEqual(expect.arrayContaining(['damaged', unfinished]));
});

test('games in which no person acted never evict a replay', () => {
  const start = Match.start(ladders);
  for (let count = 0; count < 20; count++)
    addSave({ record: start.play('roll').stop().toRecord(), bots: BOTS });
  let unsteered = Match.start(snake);
  while (!unsteered.outcome) unsteered = unsteered.tick();
  for (let count = 0; count < 10; count++) {
    addSave({ record: start.toRecord(), bots: BOTS });
    addSave({ record: start.play('roll').toRecord(), bots: BOTS.toReversed() });
    addSave({ record: start.play('roll').toRecord(), bots: BOTS, copiedStepCount: 1 });
    addSave({ record: unsteered.toRecord(), bots: [null] });
  }
  expect([countSaves('finished'), countSaves('unplayed')]).toEqual([20, 20]);
});

test('a best score is kept for each solo preset, and not under house rules', () => {
  const getBestScore = (options) => {
    const match = Match.start(snake, { options });
    return BestScore.create(match, findPresetName(snake, match.options));
  };
  const olderTab = getBestScore({});
  expect(getBestScore({}).submitScore(7)).toBe('A new best!');
  expect(olderTab.submitScore(3)).toBe('Your best is 7');
  expect(getBestScore({}).submitScore(7)).toBe('Your best is 7');
  expect(getBestScore({}).submitScore(-1)).toBe('Your best is 7');
  expect(getBestScore({ preset: 'wrap' }).value).toBeUndefined();
  expect(getBestScore({ tickMs: 999 })).toBeUndefined();
  expect(getBestScore({ preset: 'battle' })).toBeUndefined();
});

describeInBrowser('saves in the browser', () => {
  const jungleStart = Match.start(jungle, { options: { fen: NEAR_DEN_FEN }, names: ['Ana', 'Bo'] });
  const beforeWin = BLUNDER_MOVES.slice(0, -1).reduce((match, action) => match.play(action), jungleStart);

  test('a win survives an older tab, undo with a reload, and another move after the undo', async () => {
    const page = await openApp('/');
    const path = await storeSave(page, 'shared', beforeWin.toRecord(), [null, null]);
    await navigateInApp(page, path);
    await waitForPlayStep(page, 4);
    const otherTab = await page.context().newPage();
    await otherTab.goto(path);
    await playJungleMove(otherTab, BLUNDER_MOVES.at(-1));
    await waitForText(page, 'This game went on in another tab');
    await otherTab.close();
    await clickControl(page, 'Continue here');
    await waitForText(page, 'Ana wins');

    for (const step of [4, 3, 2]) await clickControl(page, 'Undo').then(() => waitForPlayStep(page, step));
    await page.reload();
    await waitForPlayStep(page, 2);
    await clickControl(page, 'Redo');
    await waitForPlayStep(page, 3);
    expect((await readSavedRecord(page)).outcome.winners).toEqual([0]);
    await playJungleMove(page, 'b8c8');
    await waitForPlayStep(page, 4);
    await navigateInApp(page, '/replays');
    await waitForText(page, 'Continue Jungle');
    await page.getByRole('link', { name: /Ana won/ }).click();
    await waitForText(page, '0 / 5');

    // A page gets no storage event for its own write, just as a frozen tab gets none for another's.
    await navigateInApp(page, await storeSave(page, 'frozen', jungleStart.toRecord(), [null, null]));
    await waitForPlayStep(page, 0);
    await storeSave(page, 'frozen', beforeWin.toRecord(), [null, null]);
    await playJungleMove(page, 'g1g2');
    await waitForText(page, 'This game went on in another tab');
    expect((await readSavedRecord(page)).steps).toHaveLength(4);
  });

  test('a clock pauses, survives a reload, runs out, and is restored by undo', async () => {
    const page = await openBrowserPage(await getSharedUrl());
    await page.clock.install();
    await page.goto(buildSetupPath('jungle', 'device'));
    const getMinutes = async () => (await page.getByRole('timer').allTextContents()).map(Number.parseFloat);
    const expectMinutes = (expected) => expect.poll(getMinutes, WAIT_OPTIONS).toEqual(expected);
    await checkRadio(page, '30 min');
    await clickControl(page, 'Play');
    await waitForPlayStep(page, 0);
    await page.clock.fastForward('10:01');
    await playJungleMove(page, 'a3a4');
    await waitForPlayStep(page, 1);
    await page.clock.fastForward('05:01');
    await clickControl(page, 'Pause');
    await page.clock.fastForward('59:00');
    await clickControl(page, 'Resume');
    await page.clock.fastForward('01:00');
    await page.reload();
    await expectMinutes([19, 23]);
    await page.clock.fastForward('24:00');
    await waitForText(page, 'A player ran out of time');
    await clickControl(page, 'Undo');
    await clickControl(page, 'Undo');
    await waitForPlayStep(page, 0);
    await page.clock.fastForward('00:01');
    await expectMinutes([29, 30]);
  });

  test('a bot that cannot be downloaded pauses the match, and does not forfeit', async () => {
    const page = await openApp('/');
    await page.context().route(/worker-(?!client)/, (route) => route.abort());
    await navigateInApp(page, await storeSave(page, 'offline', jungleStart.toRecord(), ['random', null]));
    await waitForText(page, 'could not be loaded');
    await page.context().unrouteAll();
    await clickControl(page, 'Resume');
    await waitForPlayStep(page, 1);
    expect((await readSavedRecord(page)).steps[0].seat).toBe(0);
  });

  test('a lost Snake game is not offered to continue, and playing on from a record sets no best score', async () => {
    const page = await openApp('/');
    const starts = [0, 5, 10].map((y) => ({ x: 5, y, heading: 'right' }));
    const options = { preset: 'battle', starts, tickMs: 5000 };
    const lost = Match.start(snake, { options, seats: 3 }).tick(['up', null, null]);
    await navigateInApp(page, await storeSave(page, 'lost', lost.toRecord(), [null, 'greedy', 'greedy']));
    await waitForText(page, 'You are out');
    await navigateInApp(page, '/replays');
    await waitForText(page, /^Lost/);
    await clickControl(page, 'Gridplay');
    await waitForText(page, 'What shall we play?');
    expect(await page.getByText('Continue').count()).toBe(0);

    let ended = null;
    for (let seed = 0; !(ended?.outcome.scores[0] > 0); seed++) {
      ended = Match.start(snake, { random: seeded(seed) });
      while (!ended.outcome) ended = ended.tick();
    }
    await navigateInApp(
      page,
      `${await storeSave(page, 'theirs', ended.toRecord())}/replay?step=${ended.step}`,
    );
    await clickControl(page, 'Play on from here');
    await clickControl(page, 'As Player 1');
    await clickControl(page, 'Resume');
    await waitForText(page, 'Game over');
    expect(await page.evaluate(() => localStorage['gridplay.best.snake.classic'])).toBeUndefined();
  });

  test('an old save with a cancelled option opens and is played again, even in a full storage', async () => {
    const page = await openApp('/');
    const ended = Match.start(ladders).play('roll').stop();
    const record = { ...ended.toRecord(), options: { ...ended.options, enterOn: [6] } };
    const path = await storeSave(page, 'old', record, [null, null]);
    await page.evaluate(() => {
      for (let length = 2 ** 22; length >= 1; length /= 2) {
        try {
          localStorage.setItem(`filler${length}`, 'x'.repeat(length));
        } catch {}
      }
    });
    await navigateInApp(page, path);
    await waitForPlayStep(page, 2);
    await clickControl(page, 'Play again');
    await clickControl(page, 'Roll');
    await waitForText(page, 'a reload would lose it');
  });
});
