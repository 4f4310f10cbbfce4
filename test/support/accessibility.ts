import axe from 'axe-core';

/** What axe rates as serious or critical. Its other rules are not run, which halves the cost. */
export async function findSeriousViolations(page) {
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(`${axe.source}; undefined`);
  return page.evaluate(async () => {
    // `getRules` does not tell a rule's impact.
    const runOnly = window.axe._audit.rules
      .filter(
        ({ enabled, tags }) => enabled && !tags.includes('experimental') && !tags.includes('deprecated'),
      )
      .filter(({ impact }) => impact !== 'minor' && impact !== 'moderate')
      .map(({ id }) => id);
    const { violations } = await window.axe.run({ runOnly, resultTypes: ['violations'] });
    return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
  });
}
