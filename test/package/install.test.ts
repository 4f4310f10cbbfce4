// Installs are slow, so each is made once and shared by the tests of its group.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { publint } from 'publint';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { getCodeBlocks } from '../support/docs.ts';
import { connectClient, waitUntil } from '../support/server.ts';
import { checkTypes } from '../support/type-check.ts';

const REPO = fileURLToPath(new URL('../..', import.meta.url));
const MANIFEST = JSON.parse(fs.readFileSync(join(REPO, 'package.json'), 'utf8'));
const SUBPATHS = Object.keys(MANIFEST.exports)
  .filter((path) => path !== './package.json')
  .map((path) => `gridplay${path.slice(1)}`);
const NPM_VERSIONS = [11, 12];
const TIMEOUT_MS = 600_000;
const STARTUP_TIMEOUT_MS = 120_000;

vi.setConfig({ testTimeout: TIMEOUT_MS, hookTimeout: TIMEOUT_MS });

const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'gridplay-package-')));
/** The README's commands expect the clone beside the project, under this name. */
const clone = join(root, 'gridplay');
afterAll(() => fs.rmSync(root, { recursive: true, force: true }));

/** A user's environment: the npm of major version `npmVersion`, and none of this checkout's tools. */
function buildEnvironment(npmVersion) {
  const systemPath = process.env.PATH.split(delimiter).filter((path) => !path.includes('node_modules'));
  const npmPath = npmVersion ? [join(root, `npm-${npmVersion}/node_modules/.bin`)] : [];
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(NODE_(ENV|PATH)|npm_(package|lifecycle|execpath|config_local_prefix))/.test(name),
  );
  return {
    ...Object.fromEntries(inherited),
    PATH: [...npmPath, dirname(process.execPath), ...systemPath].join(delimiter),
    npm_config_prefer_offline: 'true',
    npm_config_audit: 'false',
    npm_config_fund: 'false',
    npm_config_update_notifier: 'false',
  };
}

async function runCommand(cwd, [program, ...args], npmVersion = undefined) {
  const settings = { cwd, env: buildEnvironment(npmVersion), timeout: TIMEOUT_MS };
  const running = promisify(execFile)(program, args, settings);
  return (await running.catch((error) => Promise.reject(new Error(error.message + error.stdout)))).stdout;
}

/** Starts a server in a process group of its own, which is killed after the test. Resolves to its URL. */
async function startServer(cwd, [program, ...args], npmVersion) {
  const env = buildEnvironment(npmVersion);
  const child = spawn(program, [...args, '--port', '0'], { cwd, env, detached: true });
  const closed = once(child, 'close');
  onTestFinished(async () => {
    if (child.exitCode === null) process.kill(-child.pid, 'SIGKILL');
    await closed;
  });
  let output = '';
  child.stderr.on('data', (text) => {
    output += text;
  });
  return new Promise((resolve, reject) => {
    child.stdout.on('data', (text) => /ready at/.test(text) && resolve(/http:\S+/.exec(text)[0]));
    setTimeout(
      () => reject(new Error(`${program} was not ready within ${STARTUP_TIMEOUT_MS} ms: ${output}`)),
      STARTUP_TIMEOUT_MS,
    ).unref();
    closed.then(() => reject(new Error(`${program} exited before it was ready: ${output}`)));
  });
}

function createProject(name, dependencies) {
  fs.mkdirSync(join(root, name));
  fs.writeFileSync(join(root, name, 'package.json'), JSON.stringify({ private: true, dependencies }));
  return join(root, name);
}

/** Commits the working tree to `clone`. */
async function createClone() {
  const files = await runCommand(REPO, [
    'git',
    'ls-files',
    '-z',
    '--cached',
    '--others',
    '--exclude-standard',
  ]);
  for (const file of files.split('\0').filter((name) => name && fs.existsSync(join(REPO, name)))) {
    fs.cpSync(join(REPO, file), join(clone, file));
  }
  const author = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
  for (const args of [['init'], ['add', '.'], [...author, 'commit', '-m', 'All']])
    await runCommand(clone, ['git', ...args]);
}

beforeAll(async () => {
  for (const version of NPM_VERSIONS) {
    await runCommand(createProject(`npm-${version}`, { npm: `${version}` }), ['npm', 'install']);
    expect(await runCommand(root, ['npm', '--version'], version)).toMatch(new RegExp(`^${version}\\.`));
  }
  await createClone();
  // An install from git builds for itself. The tarball holds the build that the other tests run.
  fs.cpSync(join(REPO, 'dist'), join(clone, 'dist'), { recursive: true });
  fs.writeFileSync(join(clone, 'dist/.built'), '');
  await runCommand(clone, ['npm', 'pack'], NPM_VERSIONS.at(-1));
});

test('publint finds nothing in the tarball', async () => {
  const tarball = new Uint8Array(fs.readFileSync(join(clone, `gridplay-${MANIFEST.version}.tgz`))).buffer;
  expect((await publint({ pack: { tarball }, strict: true })).messages).toEqual([]);
});

describe.each(NPM_VERSIONS)('npm %i', (npmVersion) => {
  const isLatestNpm = npmVersion === NPM_VERSIONS.at(-1);
  // One project serves for both sources, so that Gridplay's dependencies are unpacked once.
  let project = '';
  function removeGridplay() {
    for (const path of ['.bin/gridplay', 'gridplay']) {
      fs.rmSync(join(project, 'node_modules', path), { recursive: true, force: true });
    }
  }
  beforeAll(() => {
    project = createProject(`project-${npmVersion}`, { react: MANIFEST.devDependencies.react });
  });

  describe.each(['tarball', 'git'])("the README's install from %s", (source) => {
    beforeAll(async () => {
      removeGridplay();
      const { code } = getCodeBlocks('../README.md').find(({ title }) => title === source);
      const script = code.replace('https://HOST/gridplay.git', pathToFileURL(clone).href);
      await runCommand(project, ['sh', '-ec', script], npmVersion);
      const { packages } = JSON.parse(fs.readFileSync(join(project, 'package-lock.json'), 'utf8'));
      expect(packages['node_modules/gridplay'].resolved).toMatch(source === 'git' ? /^git\+/ : /\.tgz$/);
    });

    test('every subpath imports, and npx serves the whole app', () => checkPackage(project, npmVersion));

    // The declarations do not depend on the npm that installs them.
    if (isLatestNpm) {
      test.each([
        ['nodenext', 'nodenext'],
        ['bundler', 'preserve'],
      ])('every subpath has its types under %s', (resolution, module) =>
        checkDeclarations(project, ['--module', module, '--moduleResolution', resolution]),
      );
    }

    // This runs last, because it takes the project's node_modules.
    if (source === 'git') {
      const tutorial = isLatestNpm ? ', and the tutorial makes a hosted game of it' : '';
      test(`a new project sets itself up and passes its tests${tutorial}`, async () => {
        await runCommand(project, ['npx', '--no', 'gridplay', 'new', 'gem-hunt'], npmVersion);
        const newProject = join(root, `moved away ${npmVersion}`);
        fs.renameSync(join(project, 'gem-hunt'), newProject);
        // Its setup still has to install Gridplay and TypeScript.
        removeGridplay();
        fs.renameSync(join(project, 'node_modules'), join(newProject, 'node_modules'));
        expect(await runCommand(newProject, ['npm', 'test'], npmVersion)).toMatch('pass 2');
        if (isLatestNpm) await followTutorial(newProject, npmVersion);
      });
    }
  });
});

async function checkPackage(project, npmVersion) {
  const script = `for (const path of ${JSON.stringify(SUBPATHS)}) console.log(Object.keys(await import(path)).length)`;
  const exportCounts = await runCommand(project, ['node', '--input-type=module', '-e', script]);
  expect(exportCounts.split('\n').filter((count) => count > 0)).toHaveLength(SUBPATHS.length);

  // Outside any package, so that the game gets its imports from the running copy.
  const gameDirectory = fs.mkdtempSync(join(root, 'lone game '));
  for (const file of ['tic-tac-toe.ts', 'tic-tac-toe.board.ts']) {
    fs.cpSync(join(project, 'node_modules/gridplay/examples', file), join(gameDirectory, file));
  }
  const args = ['--game', join(gameDirectory, 'tic-tac-toe.ts'), '--data', join(gameDirectory, 'data')];
  const url = await startServer(project, ['npx', '--no', 'gridplay', 'serve', ...args], npmVersion);
  const page = await (await fetch(`${url}/g/jungle`)).text();
  const { rules, board } = await (await fetch(`${url}/api/games/tic-tac-toe/code`)).json();
  for (const path of [/src="([^"]+)"/.exec(page)[1], rules, board]) {
    expect((await fetch(url + path)).headers.get('content-type')).toMatch('javascript');
  }
  const client = await connectClient(url);
  for (const [id, bot] of [
    ['jungle', 'easy'],
    ['tic-tac-toe', 'mcts'],
  ]) {
    const table = await waitUntil(await client.create(id, { bots: [bot, null] }), ({ step }) => step === 1);
    expect(table.outcome).toBeUndefined();
  }
}

/** Errors in other packages' declarations are ignored. */
async function checkDeclarations(project, moduleFlags) {
  const file = join(project, 'use.mts');
  const imports = SUBPATHS.map(
    (path, index) => `import * as m${index} from '${path}';\n// @ts-expect-error\nm${index}.nothing;`,
  );
  const wrongAction = '// @ts-expect-error\nm0.Match.start(m1.snake).play("north");';
  fs.writeFileSync(file, [...imports, wrongAction].join('\n'));
  const nodeTypes = ['--types', 'node', '--typeRoots', join(REPO, 'node_modules/@types')];
  const { errors, checkedFiles } = await checkTypes(
    [file],
    [...moduleFlags, ...nodeTypes, '--skipDefaultLibCheck'],
  );
  const isGridplayPath = (line) => !/^[^(]*node_modules\/(?!gridplay\/)/.test(line);
  expect(checkedFiles.filter(isGridplayPath).length).toBeGreaterThan(SUBPATHS.length);
  expect(errors.filter(isGridplayPath)).toEqual([]);
}

/** Applies the tutorial's files to a new project, then tests, hosts and plays the game. */
async function followTutorial(project, npmVersion) {
  for (const { language, title, code } of getCodeBlocks('tutorial.md').filter(({ title }) => title)) {
    const file = join(project, title);
    const before = code.replace(/^\+.*\n/gm, '').replace(/^ /gm, '');
    const applyPatch = () => fs.readFileSync(file, 'utf8').replace(before, code.replace(/^[+ ]/gm, ''));
    fs.writeFileSync(file, language === 'diff' ? applyPatch() : code);
  }
  expect(await runCommand(project, ['npm', 'test'], npmVersion)).toMatch(/three finds in a row win.*pass 2/s);
  const url = await startServer(project, ['npm', 'start', '--'], npmVersion);
  expect(Object.keys(await (await fetch(`${url}/api/games/gem-hunt/code`)).json())).toEqual([
    'rules',
    'board',
  ]);
  const table = await (await connectClient(url)).create('gem-hunt', { bots: [null, 'random'] });
  while (!(await waitUntil(table, ({ actions, outcome }) => outcome || actions.length > 0)).outcome) {
    await table.play(table.actions[0]);
  }
  expect([table.outcome.reason, Object.keys(table.view)]).toEqual(['three-gems', ['holes', 'found']]);
}
