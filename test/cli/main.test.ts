import { expect, test } from 'vitest';
import { runCli } from '../support/cli.ts';
import { CONTROL_CODE, HOSTILE_NAME, readJson } from './fixtures.ts';

test('--version prints the version of the package', async () => {
  const { version } = readJson(new URL('../../package.json', import.meta.url));
  expect(await runCli(['--version'])).toEqual({ code: 0, stdout: `${version}\n`, stderr: '' });
});

test('off a terminal, bare gridplay prints the help, and each command in it has its own', async () => {
  const { code, stdout } = await runCli([]);
  expect(code).toBe(0);
  const commands = [...stdout.split('Commands:')[1].matchAll(/^ {2}(\w+)/gm)].map(([, name]) => name);
  expect(commands).toEqual(expect.arrayContaining(['play', 'replay', 'serve']));
  for (const name of commands.filter((it) => it !== 'help')) {
    const help = await runCli([name, '--help']);
    expect(help).toMatchObject({ code: 0, stdout: expect.stringContaining(`Usage: gridplay ${name}`) });
  }
});

test('an unknown command exits 2, and is echoed as plain text', async () => {
  const { code, stdout, stderr } = await runCli([HOSTILE_NAME]);
  expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
  expect(stderr).toContain('unknown command');
  expect(stderr).not.toMatch(CONTROL_CODE);
});
