import { expect, test } from 'vitest';
import {
  buildSetupPath,
  checkRadio,
  clickControl,
  describeInBrowser,
  navigateInApp,
  openApp,
  readSavedRecord,
  uploadFile,
  waitForPlayStep,
  waitForText,
} from './app.ts';

const isPlayDisabled = (page) => page.getByRole('button', { name: 'Play', exact: true }).isDisabled();

async function enterNumber(page, label, text) {
  await page.getByLabel(label).fill(text);
  await page.getByLabel(label).blur();
}

describeInBrowser('set-up', () => {
  test('names, rules and a file persist across a game and a reload, and the guide follows the rules', async () => {
    const page = await openApp(buildSetupPath('ladders', 'device'));
    await checkRadio(page, '3');
    await page.getByLabel('Player 3').fill('Cy');
    await page.getByText('House rules').click();
    await waitForText(page, 'On this board no jump ends where another starts.');
    await uploadFile(page, 'pit.csv', 'cells,30\nladder,2,20\n');
    await waitForText(page, 'The first to reach cell 30 wins.');
    await page.getByLabel('The first move needs').selectOption('A six');
    await clickControl(page, 'Play');
    await waitForPlayStep(page, 0);
    const { options, names } = await readSavedRecord(page);
    expect([options, names[2]]).toMatchObject([{ cells: 30, start: 0, enterOn: [6] }, 'Cy']);
    await clickControl(page, 'How to play');
    await waitForText(page.getByRole('dialog'), 'To enter it, a die must show 6.');

    await page.goBack();
    await page.reload();
    await waitForText(page, 'Opened from pit.csv');
    expect(await page.getByLabel('Player 3').inputValue()).toBe('Cy');
    await waitForText(page, 'a die must show 6');
    await checkRadio(page, 'Quick');
    await waitForText(page, 'The first to reach cell 36 wins.');
    expect(await page.getByText('pit.csv').count()).toBe(0);
  });

  test('a refused rule or file disables Play, and the error uses the label of its control', async () => {
    const page = await openApp(buildSetupPath('snake', 'device'));
    await page.getByText('House rules').click();
    await enterNumber(page, 'Width', '5.5');
    await waitForText(page, '“Width” must be a whole number from 1 to 32768.');
    expect(await isPlayDisabled(page)).toBe(true);
    await enterNumber(page, 'Width', '20');
    await enterNumber(page, 'Width', '');
    await expect.poll(() => page.getByLabel('Width').inputValue()).toBe('20');
    await page.getByLabel(/^Food/).selectOption('None');
    await enterNumber(page, 'Pieces of food', '4');
    await waitForText(page, '“Pieces of food at once” has no effect while “Food” is “None”.');
    expect(await isPlayDisabled(page)).toBe(true);

    await navigateInApp(page, buildSetupPath('jungle', 'device', { dogSwims: 3 }));
    await waitForText(page, '“The dog swims” cannot be 3.');
    await page.getByText('House rules').click();
    await clickControl(page, 'Reset');
    await uploadFile(page, 'broken.yaml', 'board: 7');
    await waitForText(page.getByRole('alert'), 'broken.yaml');
    expect(await isPlayDisabled(page)).toBe(true);
    await clickControl(page, 'Go on without this file');
    await page.getByLabel('The dog swims').check();
    await waitForText(page, 'Only the rat and the dog can swim.');
    expect(await isPlayDisabled(page)).toBe(false);
  });
});
