import type { Command } from 'commander';
import { createIntegerParser } from '../input.ts';

const ENGINE_COMMANDS = `  newgame
  isready                                  answers readyok
  position startpos|fen FEN [moves a3a4 …]
  go movetime MS|depth N|nodes N           answers bestmove a3a4
  perft DEPTH                              answers nodes N
  quit`;

export function addJungleCommands(program: Command, analyze: Command): void {
  addRuleOptions(program.command('perft'))
    .description('Count Jungle move paths, on one thread with no cache')
    .argument('<depth>', 'the number of plies', createIntegerParser(0))
    .option('--fen <fen>', 'the position to count from')
    .option('--json', 'print JSON')
    .action(async (depth, flags) => (await import('./run.ts')).runPerft(depth, flags));
  addRuleOptions(program.command('engine'))
    .description('Run the Jungle bot over a line protocol')
    .addHelpText('after', `\nCommands, one to a line:\n${ENGINE_COMMANDS}`)
    .action(async (flags) => (await import('./run.ts')).runEngine(flags));
  analyze
    .command('jungle')
    .description('Score each move of a Jungle record, and mark the blunders')
    .argument('<file>', 'the record')
    .option('--nodes <n>', 'positions to search for each move (default: 150000)', createIntegerParser(1))
    .option('--ms <n>', 'milliseconds to search for each move, instead', createIntegerParser(1))
    .option('--game <file>', 'the module of the variant that was played')
    .option('--json', 'print JSON')
    .action(async (file, flags) => (await import('./run.ts')).runAnalysis(file, flags));
}

function addRuleOptions(command: Command): Command {
  return command
    .option('--preset <name>', 'the rule set (default: chinese)')
    .option('--options <json>', 'options, as JSON text or a file')
    .option('--board <file>', 'a variant, as JSON or YAML')
    .option('--game <file>', 'a module that exports a variant');
}
