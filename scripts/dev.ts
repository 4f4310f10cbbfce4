// Serves the app, and rebuilds and restarts it when a source file changes.
import { spawn } from 'node:child_process';

const commands = [
  ['node_modules/typescript/bin/tsc', '-p', 'tsconfig.build.json', '--watch', '--preserveWatchOutput'],
  ['node_modules/vite/bin/vite.js', 'build', '--watch', '--logLevel', 'warn'],
  ['--watch', '--watch-preserve-output', 'dist/cli/main.js', 'serve', ...process.argv.slice(2)],
];
const children = commands.map((command) => spawn(process.execPath, command, { stdio: 'inherit' }));
const stopChildren = (): void => {
  for (const child of children) child.kill();
};
for (const child of children) child.once('exit', stopChildren);
process.on('SIGINT', stopChildren).on('SIGTERM', stopChildren);
