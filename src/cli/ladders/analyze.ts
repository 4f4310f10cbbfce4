import { type Analysis, analyze, parseBoard } from '../../games/ladders/index.ts';
import { formatCells } from '../../games/ladders/jumps.ts';
import { readOptions, readText } from '../input.ts';
import { print, printJson } from '../output.ts';

interface AnalyzeFlags {
  readonly options?: string;
  readonly board?: string;
  readonly seats?: number;
  readonly games?: number;
  readonly seed?: string;
  readonly json?: boolean;
}

export async function runAnalyze({ board, seats, games, seed, json, ...flags }: AnalyzeFlags): Promise<void> {
  const overrides = readOptions(flags.options);
  const { options, names } =
    board === undefined ? { options: overrides } : await parseBoard(readText(board), board, overrides);
  const analysis = analyze(options, { seats: seats ?? names?.length, games, seed });
  if (json) printJson(analysis);
  else print(formatAnalysis(analysis, names ?? [], process.stdout.columns || 80));
}

const MAX_VISITED_CELLS = 5;
const MAX_BAR_WIDTH = 50;
const PARTIAL_BLOCKS = ['', '▏', '▎', '▍', '▌', '▋', '▊', '▉'];

/** Formats an analysis for a terminal that is `columns` wide. */
function formatAnalysis(analysis: Analysis, names: readonly string[], columns: number): string {
  const { minTurns, stuckCells, winBySeat, error } = analysis;
  if (minTurns === null) {
    return `The last cell cannot be reached. Pieces stay on ${formatCells(stuckCells)}.`;
  }
  const wins = winBySeat.map((probability, seat) => [
    names[seat] ?? `Player ${seat + 1}`,
    formatPercent(probability, error?.winBySeat[seat]),
  ]);
  const noWinnerProbability = 1 - winBySeat.reduce((sum, probability) => sum + probability, 0);
  if (noWinnerProbability > 1e-7) wins.push(['Nobody', formatPercent(noWinnerProbability)]);
  return [
    describeMethod(analysis),
    `Turns that one player needs\n${alignRows(buildLengthRows(analysis))}`,
    `Chance to win\n${alignRows(wins)}`,
    `Cells\n${alignRows(buildCellRows(analysis))}`,
    formatHistogram(analysis, columns),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function describeMethod({ method, error }: Analysis): string {
  if (error) return `Simulated over ${error.games} matches, since pieces bump. ± marks a 95% interval.`;
  return method === 'exact' ? '' : 'This board is too slow to follow to the end: the odds are approximate.';
}

function buildLengthRows(analysis: Analysis): string[][] {
  const { finishProbability, expectedTurns, variance, median, mode, minTurns, error } = analysis;
  const margin = error?.expectedTurns;
  const rows =
    expectedTurns === null || variance === null
      ? [
          ['Finishes', formatPercent(finishProbability, error?.finishProbability)],
          ['Mean', 'none, as a player may never finish'],
        ]
      : [
          [
            'Mean',
            margin
              ? `${formatNumber(expectedTurns, 2)} ± ${formatNumber(margin, 2)}`
              : formatNumber(expectedTurns, 6),
          ],
          ['Variance', formatNumber(variance, error ? 0 : 6)],
        ];
  return [
    ...rows,
    ['Median', formatNumber(median)],
    ['Likeliest', formatNumber(mode)],
    ['Fewest', formatNumber(minTurns)],
  ];
}

function buildCellRows({ visits, stuckCells }: Analysis): string[][] {
  const mostVisited = [...visits.keys()]
    .filter((cell) => visits[cell] > 0 && cell < visits.length - 1)
    .sort((a, b) => visits[b] - visits[a])
    .slice(0, MAX_VISITED_CELLS);
  return [
    [
      'Most visited',
      mostVisited.map((cell) => `${cell} (${formatNumber(visits[cell], 2)}×)`).join(', ') || 'none',
    ],
    ['Traps', formatCells(stuckCells) || 'none'],
  ];
}

function formatHistogram({ histogram, finishProbability }: Analysis, columns: number): string {
  if (histogram.length === 0) return '';
  const labels = histogram.map(({ from, to }) =>
    from === to ? formatNumber(to) : `${formatNumber(from)}–${formatNumber(to)}`,
  );
  const labelWidth = Math.max('Turns'.length, ...labels.map(({ length }) => length));
  const barWidth = Math.max(1, Math.min(MAX_BAR_WIDTH, columns - labelWidth - 10));
  const maxProbability = Math.max(...histogram.map(({ probability }) => probability));
  const formatLine = (label: string, probability: number, bar = ''): string =>
    `${label.padStart(labelWidth)} ${(100 * probability).toFixed(2).padStart(6)}% ${bar}`.trimEnd();
  const bars = histogram.map(({ probability }, index) => {
    const eighths = Math.round((8 * barWidth * probability) / maxProbability);
    return formatLine(labels[index], probability, '█'.repeat(eighths >> 3) + PARTIAL_BLOCKS[eighths & 7]);
  });
  const remainder = histogram.reduce((left, { probability }) => left - probability, finishProbability);
  return [
    `${'Turns'.padStart(labelWidth)}  Chance`,
    ...bars,
    ...(remainder > 5e-5 ? [formatLine('other', remainder)] : []),
  ].join('\n');
}

function alignRows(rows: readonly string[][]): string {
  const width = Math.max(...rows.map(([label]) => label.length));
  return rows.map(([label, value]) => `  ${label.padEnd(width)}  ${value}`).join('\n');
}

function formatPercent(probability: number, margin?: number): string {
  if (margin !== undefined) return `${(100 * probability).toFixed(1)}% ± ${(100 * margin).toFixed(1)}`;
  return `${probability > 0 && probability < 1e-6 ? (100 * probability).toExponential(2) : (100 * probability).toFixed(4)}%`;
}

function formatNumber(value: number | null, decimals = 0): string {
  if (value === null) return 'none';
  if (!Number.isFinite(value)) return 'too large to count';
  return value < 1e9 ? value.toFixed(decimals) : value.toExponential(Math.max(2, decimals));
}
