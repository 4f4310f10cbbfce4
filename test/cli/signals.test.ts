import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { jungle } from 'gridplay/jungle';
import { describe, expect, test, vi } from 'vitest';
import { createTempDirectory, startCli, WAIT_OPTIONS } from '../support/cli.ts';
import { startServer } from '../support/server.ts';
import { readJson } from './fixtures.ts';

/** A closed window sends more than one signal, and so does Ctrl-C under `npx`. */
async function signalUntilEnded({ child, result }, signal) {
  while (child.kill(signal)) await setImmediate();
  return result;
}

describe.each(['SIGHUP', 'SIGINT', 'SIGTERM'])('%s, however often it comes,', (signal) => {
  test('lets a local match be saved', async () => {
    const path = join(createTempDirectory(), 'match.json');
    const run = startCli(['play', 'jungle', '--humans', '2', '--save', path]);
    run.writeLine('a3a4');
    await run.waitForOutput(/a3 to a4/);
    await signalUntilEnded(run, signal);
    expect(readJson(path).steps).toHaveLength(1);
  });

  test('lets an online match be fetched and saved', async () => {
    const { url } = await startServer({ games: [jungle] });
    const path = join(createTempDirectory(), 'match.json');
    const run = startCli(['play', 'jungle', '--server', url, '--bot', 'random', '--save', path]);
    run.writeLine('a3a4');
    await run.waitForOutput(/a3 to a4/);
    await signalUntilEnded(run, signal);
    expect(readJson(path).steps[0].action).toBe('a3a4');
  });

  test('lets the arena report', async () => {
    const records = createTempDirectory();
    const flags = ['--bot=random', '--games=1000000', '--threads=1', '--json', `--records=${records}`];
    const run = startCli(['arena', 'ladders', ...flags]);
    await vi.waitFor(() => expect(readdirSync(records).length).toBeGreaterThan(1), WAIT_OPTIONS);
    const { stdout } = await signalUntilEnded(run, signal);
    expect(JSON.parse(stdout).games).toBeLessThan(1_000_000);
  });
});
