import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { GridplayError } from '../../core/index.ts';
import { builtInGames } from '../games.ts';

const PACKAGE_DIRECTORY = fileURLToPath(new URL('../../..', import.meta.url));
const TEMPLATE_DIRECTORY = join(PACKAGE_DIRECTORY, 'template');
/**
 * These template files have other names, because npm omits `.gitignore` from a package and treats a nested
 * `package.json` as a manifest.
 */
const TARGET_FILE_NAMES: Readonly<Record<string, string>> = {
  gitignore: '.gitignore',
  'manifest.json': 'package.json',
};
const MAX_ID_LENGTH = 40;

export interface Project {
  readonly directory: string;
  readonly id: string;
  readonly title: string;
}

export function createProject(path: string): Project {
  const directory = resolve(path);
  requireEmptyDirectory(directory, path);
  const id = toGameId(basename(directory));
  const title = id[0].toUpperCase() + id.slice(1).replaceAll('-', ' ');
  const stagingDirectory = fs.mkdtempSync(join(tmpdir(), 'gridplay-new-'));
  try {
    const tarball = packGridplay(stagingDirectory);
    fs.cpSync(tarball, join(directory, 'vendor', 'gridplay.tgz'));
  } finally {
    fs.rmSync(stagingDirectory, { recursive: true, force: true });
  }
  for (const name of fs.readdirSync(TEMPLATE_DIRECTORY, { recursive: true, encoding: 'utf8' })) {
    if (!fs.statSync(join(TEMPLATE_DIRECTORY, name)).isFile()) continue;
    const text = fs.readFileSync(join(TEMPLATE_DIRECTORY, name), 'utf8');
    const target = join(directory, TARGET_FILE_NAMES[name] ?? name);
    fs.mkdirSync(dirname(target), { recursive: true });
    fs.writeFileSync(target, text.replaceAll('my-game', id).replaceAll('My game', title));
  }
  return { directory, id, title };
}

function requireEmptyDirectory(directory: string, path: string): void {
  const stats = fs.statSync(directory, { throwIfNoEntry: false });
  if (stats && !stats.isDirectory())
    throw new GridplayError('not-empty', `${path} is a file, not a directory.`);
  if (stats && fs.readdirSync(directory).some((name) => name !== '.git')) {
    throw new GridplayError('not-empty', `${path} is not empty. Name a new directory, or an empty one.`);
  }
}

function toGameId(name: string): string {
  const words = name
    .normalize('NFD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  const id = words?.join('-').slice(0, MAX_ID_LENGTH).replace(/-$/, '') ?? 'my-game';
  // The web app reserves the built-in games' ids, and a package cannot depend on a package of its own name.
  return Object.hasOwn(builtInGames, id) || id === 'gridplay' ? `my-${id}` : id;
}

/**
 * Packs the running copy of Gridplay. The project vendors it, so it can be moved and needs no registry for
 * Gridplay.
 */
function packGridplay(stagingDirectory: string): string {
  const text = fs.readFileSync(join(PACKAGE_DIRECTORY, 'package.json'), 'utf8');
  // Remove `scripts`, so that `npm pack` does not run `prepare` and rebuild.
  const { scripts: _scripts, devDependencies: _tools, ...manifest } = JSON.parse(text);
  for (const name of [...manifest.files, 'LICENSE']) {
    const source = join(PACKAGE_DIRECTORY, name);
    if (fs.existsSync(source)) fs.cpSync(source, join(stagingDirectory, name), { recursive: true });
  }
  fs.writeFileSync(join(stagingDirectory, 'package.json'), JSON.stringify(manifest, null, 2));
  const { status, stderr } = spawnSync('npm pack --loglevel=error', { cwd: stagingDirectory, shell: true });
  const tarball = join(stagingDirectory, `${manifest.name}-${manifest.version}.tgz`);
  if (status !== 0 || !fs.existsSync(tarball)) throw new Error(`npm could not pack Gridplay: ${stderr}`);
  return tarball;
}
