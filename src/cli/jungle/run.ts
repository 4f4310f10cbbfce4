import { GridplayError, getRuleset, Match, Simulation } from '../../core/index.ts';
import {
  analyze,
  type Hint,
  type JungleGame,
  type JungleInput,
  perft,
  type ReviewedMove,
  type Verdict,
} from '../../games/jungle/index.ts';
import { JungleState } from '../../games/jungle/state.ts';
import { SIDE_NAMES, SIDES } from '../../games/jungle/variant/board.ts';
import { loadGame, readSetup } from '../games.ts';
import { readJson } from '../input.ts';
import { print, printJson } from '../output.ts';

export async function runPerft(
  depth: number,
  flags: RuleFlags & { fen?: string; json?: boolean },
): Promise<void> {
  const { game, options } = await readRules(flags);
  const match = Match.start(game, { options: { ...options, fen: flags.fen ?? options.fen } });
  const before = process.cpuUsage();
  const nodes = perft(match, depth);
  const { user, system } = process.cpuUsage(before);
  const cpuMs = (user + system) / 1000;
  if (flags.json) printJson({ depth, fen: match.state.fen, nodes, cpuMs });
  else print(`${nodes} paths at depth ${depth}, in ${Math.round(cpuMs)} ms of CPU time`);
}

export async function runEngine(flags: RuleFlags): Promise<void> {
  const { serveEngine } = await import('../../integrations/engine-protocol/server.ts');
  await serveEngine({ ...(await readRules(flags)), input: process.stdin, output: process.stdout });
  process.stdin.destroy();
}

interface AnalysisFlags {
  readonly nodes?: number;
  readonly ms?: number;
  readonly game?: string;
  readonly json?: boolean;
}

const MARKS: Partial<Record<Verdict, string>> = { inaccuracy: '?!', mistake: '?', blunder: '??' };

export async function runAnalysis(file: string, { nodes, ms, game, json }: AnalysisFlags): Promise<void> {
  const match = Match.fromRecord(await loadJungle(game), readJson(file));
  const { names, outcome } = match;
  const budget = { nodes, ms };
  if (json) return printJson({ names, moves: await analyze(match, { budget }), outcome: outcome ?? null });

  print('Scores are for White. A cat is about 250, and #5 is a forced win in 5 plies.\n');
  print('Step  Side   Move      Score');
  const moves = await analyze(match, { budget, onMove: (move) => print(formatMove(move)) });
  print();
  for (const side of SIDES) {
    const counts = Object.keys(MARKS).map(
      (verdict) =>
        `${verdict} ${moves.filter((move) => move.seat === side && move.verdict === verdict).length}`,
    );
    print(`${SIDE_NAMES[side]} (${names[side]}): ${counts.join(', ')}`);
  }
  if (outcome) {
    const [winner] = outcome.winners;
    print(`${winner === undefined ? 'Drawn' : `${names[winner]} won`} (${outcome.reason}).`);
  }
}

function formatMove(move: ReviewedMove): string {
  const { step, seat, action, verdict, better } = move;
  const mark = MARKS[verdict] ?? '';
  const line = `${String(step).padStart(4)}  ${SIDE_NAMES[seat]}  ${(action + mark).padEnd(8)} ${formatScore(move).padStart(6)}`;
  return mark && better ? `${line}  ${verdict}: ${better.action} was better (${formatScore(better)})` : line;
}

function formatScore({ score, winIn }: Hint): string {
  if (winIn !== null) return `#${winIn}`;
  return score > 0 ? `+${score}` : `${score}`;
}

interface RuleFlags {
  readonly preset?: string;
  readonly options?: string;
  readonly board?: string;
  readonly game?: string;
}

/** Resolves a Jungle command's flags to a game and its options. */
async function readRules(flags: RuleFlags): Promise<{ game: JungleGame; options: JungleInput }> {
  const game = await loadJungle(flags.game);
  const { options } = await readSetup(game, flags);
  return {
    game,
    options: { ...options, ...(flags.preset !== undefined && { preset: flags.preset }) } as JungleInput,
  };
}

async function loadJungle(path = 'jungle'): Promise<JungleGame> {
  const game = await loadGame(path);
  if (Simulation.start(getRuleset(game)).state instanceof JungleState) return game;
  throw new GridplayError('unknown-game', `${game.title} is not a Jungle variant.`);
}
