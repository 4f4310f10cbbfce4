import { text as readStream } from 'node:stream/consumers';
import { GridplayError, type Observer, Runner, seeded } from '../../core/index.ts';
import {
  fixedDice,
  interviewLine,
  type LaddersGame,
  ladders,
  parseBoard,
} from '../../games/ladders/index.ts';
import { readText } from '../input.ts';
import { print, printJson } from '../output.ts';

interface InterviewFlags {
  readonly rolls?: string;
  readonly seed?: string;
  readonly json?: boolean;
}

export async function runInterview(
  file: string | undefined,
  { rolls, seed, json }: InterviewFlags,
): Promise<void> {
  if (file === undefined && process.stdin.isTTY) console.error('Type the board, then press Ctrl+D.');
  const { options, names } = await parseBoard(file ? readText(file) : await readStream(process.stdin), file);
  const faces = rolls === undefined ? undefined : parseRolls(rolls);
  const random = faces ? fixedDice(faces) : seed === undefined ? undefined : seeded(seed);
  const printLine: Observer<LaddersGame> = (event, match) => {
    const line =
      event.type === 'stalemate' ? ladders.describe?.(event, match.names) : interviewLine(event, match.names);
    if (line) print(line);
  };
  const runner = Runner.start(ladders, { options, names, random, observers: json ? [] : [printLine] });
  const maxSteps = faces ? Math.floor(faces.length / runner.options.dice) : Number.POSITIVE_INFINITY;
  while (!runner.outcome && runner.step < maxSteps) runner.play('roll');
  if (json) printJson(runner.toRecord());
}

function parseRolls(rolls: string): number[] {
  if (/^[1-6,\s]+$/.test(rolls) && !/\d\d/.test(rolls)) return rolls.match(/\d/g)?.map(Number) ?? [];
  throw new GridplayError('bad-usage', `--rolls takes faces from 1 to 6, such as 3,6,1, not "${rolls}".`);
}
