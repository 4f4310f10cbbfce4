import type { Command } from 'commander';
import { createIntegerParser } from '../input.ts';

export function addLaddersCommands(program: Command, analyze: Command): void {
  analyze
    .command('ladders')
    .description('Work out how long a Snakes & Ladders board takes, and who wins')
    .option('--options <json-or-file>', 'rules and board, such as {"dice":2}')
    .option('--board <file>', 'a board in JSON, YAML, CSV or the interview format')
    .option('--seats <n>', "how many play (default: the board file's players, or 2)", createIntegerParser(1))
    .option(
      '--games <n>',
      'matches to simulate when pieces bump (default: up to 20000)',
      createIntegerParser(2),
    )
    .option('--seed <seed>', 'for that simulation')
    .option('--json', 'print the analysis as JSON')
    .action(async (flags) => (await import('./analyze.ts')).runAnalyze(flags));
  program
    .command('interview')
    .description('Play a Snakes & Ladders board to its end, and print the lines of the interview exercise')
    .argument('[file]', 'a board file (default: standard input)')
    .option('--rolls <faces>', 'the faces to roll, such as 3,6,1; play stops when they run out')
    .option('--seed <seed>', 'makes the rolls repeatable')
    .option('--json', 'print the match as a record')
    .action(async (file, flags) => (await import('./interview.ts')).runInterview(file, flags));
}
