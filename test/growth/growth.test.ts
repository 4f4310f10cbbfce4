import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';

test('at ten times the size, no job executes more blocks than its complexity allows', {
  timeout: 120_000,
}, async () => {
  const { stdout } = await promisify(execFile)(process.execPath, ['bench/wide/growth.ts'], {
    timeout: 110_000,
  });
  const jobs = JSON.parse(stdout);
  expect(jobs.length).toBeGreaterThan(0);
  // A block count of 0 gives a growth of null, which must fail.
  expect(jobs.filter(({ growth, allowed }) => !(growth > 0 && growth <= allowed))).toEqual([]);
});
