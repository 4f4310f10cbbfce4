import { cpus } from 'node:os';
import { Argument, program } from 'commander';
import { parsePositiveNumber } from '../training/arguments.ts';
import { type ComparisonSettings, compareContenders } from './harness/compare.ts';
import { installPeers } from './harness/processes.ts';
import { formatMarkdownTable, HEADER } from './harness/report.ts';
import { measureScaling, PROBES, WIDE_HEADER } from './wide/scaling.ts';
import { CLUSTER, MAIN, WORKLOADS } from './workloads.ts';

const GROUPS: Record<string, object> = { main: MAIN, cluster: CLUSTER, wide: PROBES };
const NAMES = Object.keys({ ...GROUPS, ...WORKLOADS, ...PROBES });

program
  .name('npm run bench --')
  .description('Runs Gridplay beside its peers, and prints Markdown tables. See docs/performance.md.')
  .addArgument(new Argument('[names...]', 'groups, or single jobs').choices(NAMES).default(['main']))
  .option('--only <contender>', 'run one contender, such as gridplay or colyseus')
  .option('--seconds <n>', 'measured time of each run', parsePositiveNumber, 10)
  .option('--runs <n>', 'runs of each contender (default: 3, or fewer of a slow job)', parsePositiveNumber)
  .option('--scale <factor>', 'multiplies the matches, rooms, spectators or sizes', parsePositiveNumber, 1)
  .option(
    '--node-option <option>',
    'passed to each server, as in --node-option=--cpu-prof; may be repeated',
    (option, options: string[]) => [...options, option],
    [],
  )
  .option('--snake-peer <command>', 'runs the official Battlesnake rules')
  .option('--jungle-peer <command>', 'runs jungle-chess, a JavaScript Jungle engine')
  .action(runBenchmarks);

await program.parseAsync();

async function runBenchmarks(requestedNames: string[], settings: ComparisonSettings): Promise<void> {
  const names = requestedNames.flatMap((name) => (name in GROUPS ? Object.keys(GROUPS[name]) : [name]));
  if (names.some((name) => name in MAIN) && settings.only?.toLowerCase() !== 'gridplay') installPeers();
  const comparisonRows = [];
  const scalingRows = [];
  const failedNames = [];
  for (const name of names) {
    try {
      if (name in PROBES) scalingRows.push(await measureScaling(name, PROBES[name], settings.scale));
      else comparisonRows.push(...(await compareContenders(name, settings)));
    } catch {
      // The child process has printed the error. Continue with the remaining jobs.
      failedNames.push(name);
    }
  }
  if (comparisonRows.length + scalingRows.length + failedNames.length === 0)
    program.error('Nothing ran: no contender is left for these jobs.');
  if (comparisonRows.length > 0) console.log(`\n${formatMarkdownTable(HEADER, comparisonRows)}`);
  if (scalingRows.length > 0) console.log(`\n${formatMarkdownTable(WIDE_HEADER, scalingRows)}`);
  console.log(`\n${cpus().length} × ${cpus()[0].model}, Node ${process.versions.node}`);
  if (failedNames.length > 0) program.error(`These jobs failed: ${failedNames.join(', ')}.`);
}
