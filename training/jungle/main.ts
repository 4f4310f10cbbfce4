import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { Command } from 'commander';
import { parsePositiveNumber } from '../arguments.ts';
import { type FitSettings, fitWeights } from './fit.ts';
import { isSampleFile, SAMPLE_LENGTH } from './samples.ts';
import { runSelfPlay } from './self-play.ts';

const WEIGHTS_FILE = new URL('../../src/games/jungle/engine/learned/weights.ts', import.meta.url);

const program = new Command('npm run train:jungle --');

program
  .command('play')
  .description('play the engine against itself, and add the positions to a file')
  .argument('<file>')
  .requiredOption('--seed <seed>', 'a new one for each run')
  .option('--games <n>', 'games to play', parsePositiveNumber, 10_000)
  .option('--nodes <n>', 'search limit for a move', parsePositiveNumber, 1500)
  .action((file: string, { seed, games, nodes }: { seed: string; games: number; nodes: number }) => {
    let [played, positions] = [0, 0];
    for (const samples of runSelfPlay(seed, nodes)) {
      appendFileSync(file, new Uint8Array(samples.buffer));
      positions += samples.length / SAMPLE_LENGTH;
      if (++played >= games) break;
    }
    console.log(`${positions} positions from ${played} games.`);
  });

program
  .command('fit')
  .description("fit the engine's weights to positions, and write them into its source")
  .argument('<files...>')
  .option('--epochs <n>', 'passes over the positions', parsePositiveNumber, 6)
  .option('--decay <n>', 'the pull of each weight toward zero', parsePositiveNumber, 0.005)
  .action((files: string[], settings: FitSettings) => {
    const bytes = new Uint8Array(Buffer.concat(files.map(readSamples)));
    const { weights, errors } = fitWeights(new Int16Array(bytes.buffer), settings);
    writeFileSync(
      WEIGHTS_FILE,
      `/** One signed byte for each term of terms.ts. Written by \`npm run train:jungle -- fit\`. */\nexport const WEIGHTS: string =\n  '${Buffer.from(weights).toString('base64')}';\n`,
    );
    console.log(`Held-out error: ${errors.map((error) => error.toFixed(5)).join(' before, ')} after.`);
  });

program.parse();

function readSamples(file: string): Uint8Array {
  const bytes = new Uint8Array(readFileSync(file));
  return isSampleFile(bytes)
    ? bytes
    : program.error(`${file} is empty, cut short, or not written by "play".`);
}
