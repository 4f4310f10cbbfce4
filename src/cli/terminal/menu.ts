import type { Command } from 'commander';
import { print } from '../output.ts';
import { formatCommandLine } from './format.ts';
import { runInterruptibly } from './interrupt.ts';
import { hasScreen } from './screen.ts';

/** `gridplay` with no arguments: prompts for a command and runs it. Without a terminal it prints the help. */
export async function runMenu(program: Command): Promise<void> {
  if (!hasScreen()) return program.outputHelp();
  const { promptForCommand } = await import('./menu-prompts.ts');
  const interruption = new AbortController();
  const args = await runInterruptibly(() => promptForCommand(interruption.signal)).finally(() =>
    interruption.abort(),
  );
  if (!args) return;
  print(`\n${formatCommandLine(args)}`);
  await program.parseAsync(args, { from: 'user' });
}
