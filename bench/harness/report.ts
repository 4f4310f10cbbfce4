import { getMedian } from './statistics.ts';
import type { Metrics, Row } from './workload.ts';

/** The metrics of each run, by contender. Runs with the same index ran consecutively. */
export type Runs = Record<string, Metrics[]>;

export const HEADER = ['Work', 'Gridplay', 'Peer', 'Times better (range)', 'Target', 'Met'];

export function formatNumber(value: number): string {
  return value.toLocaleString('en', { maximumSignificantDigits: 3 });
}

export function formatMarkdownTable(
  header: readonly string[],
  lines: readonly (readonly string[])[],
): string {
  return [header, header.map(() => '---'), ...lines].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

/** Returns one table row for each peer, or a single row if Gridplay ran alone. */
export function buildComparisonRows(
  { title, metric, better, targets = {}, limit }: Row,
  runs: Runs,
): string[][] {
  const getValues = (contender: string): number[] => runs[contender]?.map((run) => run[metric]) ?? [];
  const gridplayValues = getValues('Gridplay');
  const gridplayCell = gridplayValues.length > 0 ? formatNumber(getMedian(gridplayValues)) : '';
  const peers = Object.keys(runs).filter((name) => name !== 'Gridplay');
  const lines = peers.map((peer, index) => {
    const peerValues = getValues(peer);
    const start = [
      ...(index === 0 ? [title, gridplayCell] : ['', '']),
      `${peer} ${formatNumber(getMedian(peerValues))}`,
    ];
    if (gridplayValues.length === 0) return [...start, '', '', ''];
    const ratios = gridplayValues.map((value, run) =>
      better === 'higher' ? value / peerValues[run] : peerValues[run] / value,
    );
    const target = targets[peer];
    const verdict = target ? [`${target}×`, formatVerdict(getMedian(ratios) >= target)] : ['', ''];
    return [...start, formatMedianWithRange(ratios, '×'), ...verdict];
  });
  if (lines.length === 0) {
    const skipped = Object.keys(targets).length > 0 ? 'skipped' : '';
    lines.push([title, formatMedianWithRange(gridplayValues, ''), skipped, '', '', '']);
  }
  if (limit !== undefined && gridplayValues.length > 0) {
    const isMet =
      better === 'higher' ? getMedian(gridplayValues) >= limit : getMedian(gridplayValues) <= limit;
    lines[0].splice(4, 2, `${better === 'higher' ? '≥' : '≤'} ${formatNumber(limit)}`, formatVerdict(isMet));
  }
  return lines;
}

function formatMedianWithRange(values: readonly number[], unit: string): string {
  const [min, max] = [formatNumber(Math.min(...values)), formatNumber(Math.max(...values))];
  return `${formatNumber(getMedian(values))}${unit}${min === max ? '' : ` (${min}–${max})`}`;
}

export function formatVerdict(isMet: boolean): string {
  return isMet ? 'yes' : '**no**';
}
