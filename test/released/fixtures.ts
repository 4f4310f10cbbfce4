import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { createTempDirectory } from '../support/cli.ts';

export const readFixture = (name) => gunzipSync(readFileSync(new URL(`data/${name}.gz`, import.meta.url)));

export const readJsonFixture = (name) => JSON.parse(readFixture(`${name}.json`));

export function restoreDataDirectory() {
  const directory = createTempDirectory();
  for (const name of ['gridplay.db', 'gridplay.db-wal', 'gridplay.db-shm', 'lock']) {
    writeFileSync(join(directory, name), readFixture(`sqlite-${name}`));
  }
  return directory;
}
