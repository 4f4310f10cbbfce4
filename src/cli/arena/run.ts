import {
  type ArenaResult,
  type ArenaSettings,
  type BotResult,
  runArena,
  type Strength,
} from '../../arena/index.ts';
import { loadGame, readSetup } from '../games.ts';
import { print, printJson } from '../output.ts';
import { runWithSignalHandler } from '../signals.ts';
import { parseEntrant } from './entrant.ts';

export interface ArenaFlags
  extends Pick<
    ArenaSettings,
    'games' | 'seed' | 'seats' | 'opening' | 'maxSteps' | 'hangMs' | 'threads' | 'records'
  > {
  readonly bot: readonly string[];
  readonly options?: string;
  readonly board?: string;
  readonly ms?: number;
  readonly nodes?: number;
  readonly json?: boolean;
}

export async function runArenaCommand(gameName: string, flags: ArenaFlags): Promise<void> {
  const game = await loadGame(gameName);
  const { options } = await readSetup(game, flags);
  const bots = await Promise.all(flags.bot.map((text) => parseEntrant(game, text)));
  const bar = process.stderr.isTTY ? await createProgressBar() : undefined;
  const abortController = new AbortController();
  const playAndReport = async (): Promise<void> => {
    const result = await runArena(game, {
      ...flags,
      bots,
      options,
      budget: { ms: flags.ms, nodes: flags.nodes },
      signal: abortController.signal,
      onProgress: bar?.show,
    }).finally(bar?.stop);
    if (flags.json) printJson(result);
    else print(formatSummary(game.title, result));
    if (abortController.signal.aborted) throw new Error(`Interrupted after ${result.games} games.`);
  };
  await runWithSignalHandler(playAndReport, () => abortController.abort());
}

async function createProgressBar(): Promise<{ show(finished: number, games: number): void; stop(): void }> {
  const { SingleBar, Presets } = (await import('cli-progress')).default;
  const bar = new SingleBar(
    {
      format: '{bar} {value}/{total} games, {duration_formatted}',
      clearOnComplete: true,
      // Line wrapping stays enabled, so that the terminal's mode needs no restoring if the process is killed.
      linewrap: true,
      gracefulExit: false,
    },
    Presets.shades_classic,
  );
  return {
    show: (finished, games) => (finished === 0 ? bar.start(games, 0) : bar.update(finished)),
    stop: () => bar.stop(),
  };
}

type Column<Row> = readonly [heading: string, cell: (row: Row) => string | number | undefined];

const STRENGTH_COLUMNS: readonly Column<Partial<Strength>>[] = [
  ['Score', ({ score }) => (score === undefined ? undefined : `${(100 * score).toFixed(1)}%`)],
  ['Elo', ({ elo }) => (elo === undefined ? undefined : formatElo(elo))],
  ['95% interval', ({ eloInterval }) => eloInterval && formatInterval(...eloInterval)],
];

/** Formats an arena result for the terminal. */
function formatSummary(title: string, result: ArenaResult): string {
  const { games, seed, meanSteps, cpuMs, bots, duels, reasons, repeatedGames, incidents } = result;
  const endings = Object.entries(reasons).map(([reason, count]) => `${reason} ${count}`);
  const paragraphs = [
    `${title}: ${games} ${games === 1 ? 'game' : 'games'} on seed ${seed}, ${formatDecimal(meanSteps)} steps a game, ` +
      `${(cpuMs / 1000).toFixed(1)} s of CPU`,
    formatTable(bots, getBotColumns(result.seats === 1)),
    duels.length > 1 &&
      formatTable(duels, [['Duel', (duel) => duel.bots.join(' against ')], ...STRENGTH_COLUMNS]),
    games > 0 && `Endings: ${endings.join(', ')}`,
    incidents
      .map(({ bot, game, step, kind, message }) => `${bot}, game ${game}, step ${step}: ${kind}. ${message}`)
      .join('\n'),
    repeatedGames > 0 &&
      `${repeatedGames} of the games repeated earlier ones, so the figures are less sure than they look. ` +
        'Try --opening 4.',
  ];
  return paragraphs.filter(Boolean).join('\n\n');
}

function getBotColumns(isSinglePlayer: boolean): Column<BotResult>[] {
  return [
    ['Bot', (bot) => bot.name],
    ['Wins', (bot) => bot.wins],
    ['Draws', (bot) => bot.draws],
    ['Losses', (bot) => bot.losses],
    ...STRENGTH_COLUMNS,
    ['Mean score', ({ scores }) => (isSinglePlayer && scores ? formatDecimal(scores.mean) : undefined)],
    ['Lowest', ({ scores }) => (isSinglePlayer ? scores?.min : undefined)],
    ['Highest', ({ scores }) => (isSinglePlayer ? scores?.max : undefined)],
    ['ms a move', ({ moveMs }) => moveMs && `${formatDecimal(moveMs.mean)}, max ${Math.round(moveMs.max)}`],
    ['Forfeits', (bot) => bot.forfeits || undefined],
    ['Won by forfeit', (bot) => bot.winsByForfeit || undefined],
    ['Warnings', (bot) => bot.warnings || undefined],
  ];
}

/** Omits each column whose cells are all undefined. */
function formatTable<Row>(rows: readonly Row[], columns: readonly Column<Row>[]): string {
  const padded = columns
    .filter(([, cell]) => rows.some((row) => cell(row) !== undefined))
    .map(([heading, cell], index) => {
      const texts = [heading, ...rows.map((row) => String(cell(row) ?? '-'))];
      const width = Math.max(...texts.map(({ length }) => length));
      return texts.map((text) => (index === 0 ? text.padEnd(width) : text.padStart(width)));
    });
  return padded[0].map((_, line) => padded.map((texts) => texts[line]).join('  ')).join('\n');
}

function formatInterval(low: number | null, high: number | null): string {
  if (low === null) return `${formatElo(high ?? 0)} or less`;
  return high === null ? `${formatElo(low)} or more` : `${formatElo(low)} to ${formatElo(high)}`;
}

function formatElo(elo: number): string {
  const integer = Math.round(elo);
  return integer > 0 ? `+${integer}` : String(integer);
}

function formatDecimal(value: number): string {
  return value.toFixed(1);
}
