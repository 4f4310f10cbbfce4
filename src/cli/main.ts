#!/usr/bin/env node
import { createRequire } from 'node:module';
import { inspect } from 'node:util';
import { Command, CommanderError } from 'commander';
import { GridplayError, getErrorMessage } from '../core/index.ts';
import { addArenaCommand } from './arena/command.ts';
import { addJungleCommands } from './jungle/commands.ts';
import { addLaddersCommands } from './ladders/commands.ts';
import { addNewCommand } from './new/command.ts';
import { printError, toPrintableLines } from './output.ts';
import { addPlayCommand } from './play/command.ts';
import { addReplayCommand } from './replay/command.ts';
import { addServerCommands } from './server/commands.ts';
import { addSnakeCommands } from './snake/commands.ts';

const EXIT_FAILURE = 1;
const EXIT_USAGE = 2;

// Ignore a closed pipe (EPIPE, as after `| head`) and a terminal hangup (EIO).
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code === 'EPIPE' || error.code === 'EIO') return;
    if (stream === process.stdout) printError(`Cannot write the output: ${error.message}`);
    process.exitCode = EXIT_FAILURE;
  });
}

// Each command imports its implementation only when it runs, which keeps startup short.
const program = new Command('gridplay')
  .description('Play, host and study multiplayer grid games.')
  .version(createRequire(import.meta.url)('../../package.json').version)
  .configureOutput({ outputError: (message, write) => write(toPrintableLines(message)) })
  .exitOverride();
addPlayCommand(program);
addReplayCommand(program);
addServerCommands(program);
addNewCommand(program);
addArenaCommand(program);
const analyze = program.command('analyze').description('Study a board or a finished match');
addSnakeCommands(program);
addLaddersCommands(program, analyze);
addJungleCommands(program, analyze);

try {
  if (process.argv.length > 2) await program.parseAsync();
  else await (await import('./terminal/menu.ts')).runMenu(program);
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : EXIT_USAGE;
  } else {
    printError(process.env.GRIDPLAY_DEBUG ? inspect(error) : getErrorMessage(error));
    process.exitCode = error instanceof GridplayError ? EXIT_USAGE : EXIT_FAILURE;
  }
}
