// Installs and builds whatever is out of date. Plain JavaScript, because it runs before anything is installed.
import { spawnSync } from 'node:child_process';
import { readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const BUILD_STAMP = 'dist/.built';
const getModifiedTime = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

function runNpm(command) {
  const { status } = spawnSync(`npm ${command}`, { shell: true, stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
}

// As `prepare`, this runs inside an install, and again for every `npx gridplay` in the checkout.
const isInstalled = process.env.npm_lifecycle_event === 'prepare';
if (
  !isInstalled &&
  getModifiedTime('node_modules/.package-lock.json') < getModifiedTime('package-lock.json')
) {
  console.log('Installing…');
  runNpm('ci --include=dev --ignore-scripts --no-audit --no-fund');
}

const sources = readdirSync('src', { recursive: true }).map((path) => join('src', path));
const inputs = ['package-lock.json', 'tsconfig.json', 'tsconfig.build.json', 'vite.config.ts', ...sources];
if (inputs.some((path) => getModifiedTime(path) > getModifiedTime(BUILD_STAMP))) {
  console.log('Building…');
  rmSync('dist', { recursive: true, force: true });
  runNpm('run --silent build');
  writeFileSync(BUILD_STAMP, '');
}
