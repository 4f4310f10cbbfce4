import { appendFileSync, createReadStream, writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { Command } from 'commander';
import { createDraw, Simulation, seeded } from '../../src/core/index.ts';
import {
  extractFeatures,
  FEATURE_COUNT,
  toDifferencesAndSums,
} from '../../src/games/snake/bots/duel/evaluation.ts';
import { OPPONENT, OWN, Position } from '../../src/games/snake/bots/duel/position.ts';
import { WEIGHTS } from '../../src/games/snake/bots/duel/weights.ts';
import { parsePositiveNumber } from '../arguments.ts';
import {
  createRandomWeights,
  getMeanSquaredError,
  ROW_SIZE,
  standardizeInputs,
  trainWeights,
} from './fit.ts';
import { type Sample, SelfPlay, STANDARD_RULESET } from './self-play.ts';

const WEIGHTS_FILE = 'src/games/snake/bots/duel/weights.ts';
const MAX_SAMPLES = 4_000_000;
const VALIDATION_FRACTION = 0.05;

const program = new Command('train').description("Trains the network of Snake's duel search by self-play.");

program
  .command('play <file>')
  .description('add labelled positions to a file, played with the present weights')
  .option('--games <count>', 'how many games', parsePositiveNumber, 500)
  .option('--nodes <count>', 'nodes for a move', parsePositiveNumber, 300)
  .requiredOption('--seed <text>', 'a new one for each run')
  .action((file: string, { games, nodes, seed }: { games: number; nodes: number; seed: string }) => {
    const selfPlay = new SelfPlay(WEIGHTS, nodes);
    for (let game = 0; game < games; game++) {
      const lines = selfPlay.playGame(`${seed} ${game}`).map((sample) => `${JSON.stringify(sample)}\n`);
      appendFileSync(file, lines.join(''));
    }
  });

program
  .command('fit <files...>')
  .description('fit new weights to labelled positions')
  .option('--units <count>', 'hidden units', parsePositiveNumber, 8)
  .option('--epochs <count>', 'passes over the positions', parsePositiveNumber, 8)
  .option('--out <file>', 'where the weights go', WEIGHTS_FILE)
  .action(async (files: string[], { units, epochs, out }: { units: number; epochs: number; out: string }) => {
    const table = await loadExamples(files);
    const toRawWeights = standardizeInputs(table);
    const splitOffset = Math.floor((table.length / ROW_SIZE) * (1 - VALIDATION_FRACTION)) * ROW_SIZE;
    const draw = createDraw(seeded('fit'));
    const weights = createRandomWeights(units, draw);
    trainWeights(weights, table.subarray(0, splitOffset), epochs, draw);
    const error = getMeanSquaredError(weights, table.subarray(splitOffset));
    if (Number.isNaN(error)) program.error(`${table.length / ROW_SIZE} positions are too few to fit.`);
    console.log(
      `${table.length / ROW_SIZE} positions. Squared error on those held back: ${error.toFixed(5)}.`,
    );
    writeFileSync(out, formatWeightsModule(toRawWeights(weights)));
  });

await program.parseAsync();

async function loadExamples(files: readonly string[]): Promise<Float32Array> {
  const table = new Float32Array(MAX_SAMPLES * ROW_SIZE);
  const position = new Position(STANDARD_RULESET.options);
  const features = new Float64Array(FEATURE_COUNT * 2);
  let end = 0;
  for (const file of files) {
    for await (const line of createInterface({ input: createReadStream(file) })) {
      const { snapshot, chance }: Sample = JSON.parse(line);
      position.loadState(
        Simulation.restore(STANDARD_RULESET, { step: 0, state: snapshot, forfeited: [] }).state,
        0,
      );
      // The search never evaluates a position in which a snake has no safe move.
      if (position.getExits(OWN) === 0 || position.getExits(OPPONENT) === 0) continue;
      extractFeatures(position, features);
      table.set(toDifferencesAndSums(features), end);
      end += ROW_SIZE;
      table[end - 1] = chance;
    }
  }
  return table.subarray(0, end);
}

function formatWeightsModule(weights: Float64Array): string {
  const numbers = Array.from(weights, (weight) => Number(weight.toPrecision(4)));
  return `// Written by training/snake/main.ts, from games of this search against itself.
export const WEIGHTS = Float64Array.from([${numbers.join(', ')}]);
`;
}
