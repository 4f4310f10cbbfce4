import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const TSC = fileURLToPath(new URL('../../node_modules/typescript/bin/tsc', import.meta.url));

/** Type-checks `files` in strict mode, and returns the compiler's errors and the files that it read. */
export async function checkTypes(files, flags = ['--module', 'nodenext', '--skipLibCheck']) {
  const common = ['--ignoreConfig', '--noEmit', '--strict', '--allowImportingTsExtensions', '--listFiles'];
  const { stdout } = await promisify(execFile)(process.execPath, [TSC, ...common, ...flags, ...files]).catch(
    (error) => (/error TS\d+/.test(error.stdout) ? error : Promise.reject(error)),
  );
  const lines = stdout.split('\n');
  return {
    errors: lines.filter((line) => /error TS\d+/.test(line)),
    checkedFiles: lines.filter((line) => /^\/.*\.[cm]?tsx?$/.test(line)),
  };
}
