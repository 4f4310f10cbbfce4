import { type Command, Option } from 'commander';
import { createIntegerParser } from '../input.ts';
import type { ReplayFlags } from './replay.ts';

export function addReplayCommand(program: Command): void {
  program
    .command('replay')
    .description('Verify and show the record of a match')
    .argument('<file>', 'a record, from "gridplay play --save" or from a server')
    .option('--step <n>', 'show this step rather than the last; 0 is the start', createIntegerParser(0))
    .option('--seat <n>', 'show what this seat saw, counting from 0', createIntegerParser(0))
    .option('--game <file>', 'the module of a game that is not built in')
    .option('--log', 'tell the whole match, step by step')
    .addOption(
      new Option('-i, --interactive', 'step through it with the arrow keys').conflicts(['json', 'log']),
    )
    .addOption(new Option('--json', 'print the result as JSON').conflicts('log'))
    .action(async (file: string, flags: ReplayFlags) =>
      (await import('./replay.ts')).runReplayCommand(file, flags),
    );
}
