// Module hooks for users' files: games, bots and consumers.
import { existsSync, readFileSync } from 'node:fs';
import { createRequire, type LoadHookSync, type ResolveHookSync } from 'node:module';
import { dirname, join, resolve as resolvePath } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { BuildOptions, BuildResult } from 'esbuild';

/** The packages that a game may import without having installed them. */
export const PROVIDED_PACKAGES = /^(gridplay|zod)(?:\/|$)/;

const ESM_SYNTAX = /^[ \t\ufeff]*(import|export)(\s+\w|\s*[{*'"])/m;
const TRANSPILED_FILE = /^file:[^?#]*\.([cm]?ts|[jt]sx)(?:[?#]|$)/;
const JAVASCRIPT_FILE = /^file:.*\.[cm]?js$/;
const UNRESOLVED_CODES = ['ERR_MODULE_NOT_FOUND', 'MODULE_NOT_FOUND', 'ERR_UNSUPPORTED_DIR_IMPORT'];

/** The paths of the JavaScript files that were loaded from outside node_modules, in order. */
const loadedScripts: string[] = [];

/** Whether `specifier` must resolve to the running copy of a package, because `importer` has no copy of its own. */
export function needsProvidedPackage(specifier: string, importer: string): boolean {
  const name = PROVIDED_PACKAGES.exec(specifier)?.[1];
  if (name === undefined) return false;
  const searchPaths = createRequire(importer).resolve.paths(name) ?? [];
  // NODE_PATH and the global directories follow the root's node_modules in this list. `import` ignores them.
  const rootIndex = searchPaths.findIndex((path) => /^([a-z]:)?[\\/]node_modules$/i.test(path));
  return !searchPaths.slice(0, rootIndex + 1).some((path) => existsSync(join(path, name)));
}

export const resolve: ResolveHookSync = (specifier, context, nextResolve) => {
  const { parentURL = '' } = context;
  if (parentURL.startsWith('file:') && needsProvidedPackage(specifier, parentURL)) {
    return nextResolve(specifier, { ...context, parentURL: import.meta.url });
  }
  try {
    return nextResolve(specifier, context);
  } catch (error) {
    const { code = '' } = error as NodeJS.ErrnoException;
    const isUserFile = TRANSPILED_FILE.test(parentURL) || isUserJavaScript(parentURL);
    if (!isUserFile || !UNRESOLVED_CODES.includes(code)) throw error;
    return { url: resolveAsBundler(specifier, parentURL, error), shortCircuit: true };
  }
};

/**
 * TypeScript is compiled by esbuild, as it is for browsers. Node's type stripping rejects enums, JSX, types
 * imported without `type`, and files under node_modules. A file with ESM syntax loads as ESM in any package.
 */
export const load: LoadHookSync = (url, context, nextLoad) => {
  if (isUserJavaScript(url)) loadedScripts.push(fileURLToPath(url));
  const isUserScript = isUserJavaScript(url) && url.endsWith('.js');
  const isUntypedJsonImport =
    /^file:.*\.json$/.test(url) &&
    [...context.conditions].includes('import') &&
    !context.importAttributes?.type;
  if (!isUserScript && !isUntypedJsonImport && !TRANSPILED_FILE.test(url)) return nextLoad(url, context);
  const path = fileURLToPath(url);
  const isEsm =
    isUntypedJsonImport || (!path.endsWith('.cts') && ESM_SYNTAX.test(readFileSync(path, 'utf8')));
  if (isUserScript) return nextLoad(url, isEsm ? { ...context, format: 'module' } : context);
  const { outputFiles } = compileFile(path, dirname(path), { format: isEsm ? 'esm' : 'cjs' });
  return { format: isEsm ? 'module' : 'commonjs', source: outputFiles[0].text, shortCircuit: true };
};

/**
 * The message, with file and line, of a syntax error in a JavaScript file loaded since the last call. Node's own
 * SyntaxError for an ES module names neither.
 */
export function locateSyntaxError(): string | undefined {
  for (const path of loadedScripts.splice(0).reverse()) {
    try {
      compileFile(path, dirname(path));
    } catch (error) {
      return (error as Error).message;
    }
  }
  return undefined;
}

function isUserJavaScript(url: string): boolean {
  return JAVASCRIPT_FILE.test(url) && !url.includes('/node_modules/');
}

/** Users' files may omit an extension, write `.js` for `.ts`, name a directory, or use tsconfig `paths`. */
function resolveAsBundler(specifier: string, parentURL: string, notFoundError: unknown): string {
  const directory = dirname(fileURLToPath(parentURL));
  try {
    const [path] = Object.keys(compileFile(specifier, directory).metafile.inputs);
    return pathToFileURL(resolvePath(directory, path)).href;
  } catch (error) {
    throw String(error).includes('Could not resolve') ? notFoundError : error;
  }
}

function compileFile(
  specifier: string,
  directory: string,
  options: Pick<BuildOptions, 'format'> = {},
): BuildResult<{ write: false; metafile: true }> {
  // Loaded on first use, since JavaScript games do not need it.
  const { buildSync }: typeof import('esbuild') = createRequire(import.meta.url)('esbuild');
  return buildSync({
    ...options,
    entryPoints: [specifier],
    absWorkingDir: directory,
    absPaths: ['log'],
    platform: 'node',
    target: 'node26',
    sourcemap: 'inline',
    write: false,
    metafile: true,
    logLevel: 'silent',
  });
}
