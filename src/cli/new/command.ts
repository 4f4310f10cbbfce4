import type { Command } from 'commander';
import { print, printJson } from '../output.ts';

export function addNewCommand(program: Command): void {
  program
    .command('new')
    .description('Start a project with a game of your own')
    .argument('<dir>', 'a new or empty directory, whose name the game takes')
    .option('--json', 'print the result as JSON')
    .action(async (directory: string, { json }: { json?: boolean }) => {
      const project = (await import('./project.ts')).createProject(directory);
      if (json) return printJson({ folder: project.directory, id: project.id, title: project.title });
      print(`${project.title} is ready. Its rules are in src/game.ts.

  cd ${quoteForShell(directory)}
  npm run dev    play it, with reload on every save
  npm test       check its rules
  npm start      host it`);
    });
}

function quoteForShell(path: string): string {
  const unambiguousPath = path.startsWith('-') ? `./${path}` : path;
  return /^[\w./\\:@+-]+$/.test(unambiguousPath)
    ? unambiguousPath
    : `'${unambiguousPath.replaceAll("'", "'\\''")}'`;
}
