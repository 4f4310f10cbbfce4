// Installs the dependencies the first time, and whenever package.json has changed since.
import { spawnSync } from 'node:child_process';
import { statSync, writeFileSync } from 'node:fs';

const INSTALL_STAMP = 'node_modules/.installed';
const getModifiedTime = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (getModifiedTime(INSTALL_STAMP) < getModifiedTime('package.json')) {
  const { status } = spawnSync('npm install --no-audit --no-fund', { shell: true, stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
  writeFileSync(INSTALL_STAMP, '');
}
