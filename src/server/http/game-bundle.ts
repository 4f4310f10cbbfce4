import { realpathSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build, type Plugin } from 'esbuild';
import type { AnyGame } from '../../core/index.ts';
import { findExportedGames, importModule } from '../../loader/import-module.ts';
import { needsProvidedPackage, PROVIDED_PACKAGES } from '../../loader/module-hooks.ts';
import { BROWSER_TARGETS } from '../browser-targets.ts';

export interface Bundle {
  readonly script: string;
  readonly style: string | undefined;
}

const IMAGE_EXTENSIONS = ['.svg', '.png', '.jpg', '.jpeg', '.gif', '.webp', '.avif'];

/** Bundles only the game's export, without the module's other exports. */
export async function bundleRules({ id }: AnyGame, module: string): Promise<Bundle> {
  const exported = await importModule(module);
  const game = findExportedGames(exported).find((candidate) => candidate.id === id);
  const name = Object.keys(exported).find((key) => game && exported[key] === game);
  if (name === undefined) throw new Error(`its module does not export the game "${id}".`);
  return (await bundle(fileURLToPath(module), name)).bundle;
}

export async function bundleBoard(board: string, module: string, canIncludeRules: boolean): Promise<Bundle> {
  const { bundle: boardBundle, sources } = await bundle(fileURLToPath(new URL(board, module)), 'default');
  if (!canIncludeRules && sources.includes(realpathSync(fileURLToPath(module)))) {
    throw new Error(
      'it imports the file of the rules, which are not shared. Use `import type`, or set `shareRules: true`.',
    );
  }
  return boardBundle;
}

/**
 * Bundles the export `name` of `file`, without comments, paths or source map. It rejects if `file` imports from Node.
 */
async function bundle(file: string, name: string): Promise<{ bundle: Bundle; sources: string[] }> {
  const directory = dirname(file);
  const contents = `export { ${JSON.stringify(name)} as default } from ${JSON.stringify(file)};`;
  const { outputFiles, metafile } = await build({
    stdin: { contents, resolveDir: directory },
    absWorkingDir: directory,
    outfile: 'bundle.js',
    write: false,
    bundle: true,
    minify: true,
    metafile: true,
    format: 'esm',
    target: BROWSER_TARGETS,
    legalComments: 'none',
    logLevel: 'silent',
    loader: Object.fromEntries(IMAGE_EXTENSIONS.map((extension) => [extension, 'dataurl'])),
    plugins: [providePackages],
  });
  const getOutputText = (extension: string): string | undefined =>
    outputFiles.find(({ path }) => path.endsWith(extension))?.text;
  return {
    bundle: { script: getOutputText('.js') ?? '', style: getOutputText('.css') },
    sources: Object.keys(metafile.inputs).map((path) => resolve(directory, path)),
  };
}

const providePackages: Plugin = {
  name: 'provide-packages',
  setup(esbuild) {
    const resolveDir = dirname(fileURLToPath(import.meta.url));
    esbuild.onResolve({ filter: PROVIDED_PACKAGES }, ({ path, importer, kind }) =>
      importer && needsProvidedPackage(path, importer)
        ? esbuild.resolve(path, { kind, resolveDir })
        : undefined,
    );
  },
};
