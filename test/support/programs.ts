import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/** The path of an outside program. Where it is absent a suite skips, but under CI that is a failure. */
export function findProgram(...names) {
  const directories = (process.env.PATH ?? '').split(delimiter);
  const path = names
    .flatMap((name) => directories.map((directory) => join(directory, name)))
    .find(existsSync);
  if (!path && process.env.CI === 'true') throw new Error(`${names[0]} is needed under CI=true`);
  return path;
}
