import { Match, seeded } from 'gridplay';
import { jungle } from 'gridplay/jungle';
import { ladders } from 'gridplay/ladders';
import { expect, test } from 'vitest';
import { PHONE } from '../support/browser.ts';
import { connectClient } from '../support/server.ts';
import {
  clickAndDownload,
  clickControl,
  describeInBrowser,
  getSharedUrl,
  openBrowserPage,
  playJungleMove,
  readLogLines,
  serveApp,
  uploadFile,
  waitForPlayStep,
  waitForText,
} from './app.ts';
import { BLUNDER_MOVES, NEAR_DEN_FEN, playRatedMatch } from './matches.ts';

describeInBrowser('replays', () => {
  test('a match on the server is stepped, linked to and downloaded', async () => {
    const { url } = await serveApp();
    const table = await playRatedMatch(await connectClient(url), await connectClient(url));
    const page = await openBrowserPage(url);
    await page.goto(`/t/${table.id}/replay?step=2`);
    await waitForPlayStep(page, 2);
    await page.keyboard.press('ArrowLeft');
    await waitForPlayStep(page, 1);
    await page.waitForURL(/step=1$/);
    await clickControl(page, 'Link to this step');
    expect(await page.getByRole('dialog').getByLabel('Step 1').inputValue()).toBe(page.url());
    await clickControl(page, 'Close');
    expect(JSON.parse(await clickAndDownload(page, 'Download the record'))).toEqual(await table.record());
  });

  test('a record file is opened, scrubbed and played at speed', async () => {
    let match = Match.start(ladders, { random: seeded(1), options: { preset: 'quick' } });
    while (!match.outcome) match = match.play('roll');
    const page = await openBrowserPage(await getSharedUrl(), { device: PHONE });
    await page.goto('/replays');
    await uploadFile(page, 'notes.txt', 'not a record');
    await waitForText(page, 'notes.txt cannot be opened. It is not JSON');
    await uploadFile(
      page,
      'forged.json',
      JSON.stringify({ ...match.toRecord(), steps: [{ seat: 1, action: 'roll' }] }),
    );
    await waitForText(page, 'Step 1: It is not your turn.');
    await uploadFile(
      page,
      'saved-on-windows.json',
      Buffer.from(`\ufeff${JSON.stringify(match.toRecord())}\r\n`, 'utf16le'),
    );

    await page.getByRole('slider', { name: 'Step' }).fill('4');
    await waitForPlayStep(page, 4);
    expect(await readLogLines(page)).toHaveLength(4);
    await page.getByLabel('Speed').selectOption('8×');
    await clickControl(page, 'Play');
    await waitForPlayStep(page, match.step);
    expect(await readLogLines(page)).toHaveLength(match.step);
  });

  test('the Jungle review marks a blunder, and play goes on from before it', async () => {
    const start = Match.start(jungle, { options: { fen: NEAR_DEN_FEN }, names: ['Ana', 'Bo'] });
    const match = BLUNDER_MOVES.reduce((sofar, action) => sofar.play(action), start);
    const page = await openBrowserPage(await getSharedUrl());
    await page.goto('/replays');
    await uploadFile(page, 'match.json', JSON.stringify(match.toRecord()));
    await page.getByRole('img', { name: /Bo: 1 blunder/ }).waitFor();
    await clickControl(page, 'Next slip');
    await waitForText(page, /Next comes a blunder, a2 to a3\. Better is b8 to c8\./);

    await clickControl(page, 'Play on from here');
    await clickControl(page, 'As Bo, against the computer');
    await waitForText(page, 'Your turn');
    await playJungleMove(page, 'b8c8');
    await waitForPlayStep(page, 3);
  });
});
