import { runInChildProcess } from '../harness/processes.ts';
import { formatNumber, formatVerdict } from '../harness/report.ts';
import { COMMANDS } from './commands.ts';
import { FRAMES } from './frames.ts';
import { HOSTED } from './hosted.ts';
import { LIBRARY } from './library.ts';
import { MAX_GROWTH, type Probe, SIZE_FACTOR } from './probe.ts';

export const PROBES: Readonly<Record<string, Probe>> = { ...LIBRARY, ...COMMANDS, ...HOSTED, ...FRAMES };

export const WIDE_HEADER = ['Job', 'Usual size', 'ms', 'ms at 10×', 'Growth', 'Target', 'Met'];

/** Times a probe at both sizes, and returns its table row. */
export async function measureScaling(name: string, probe: Probe, scale: number): Promise<string[]> {
  const { title, unit, complexity = 'constant', limitMs = Infinity } = probe;
  const measureMs = async (size: number): Promise<number> => {
    const ms = await runInChildProcess<number>(new URL('trial.ts', import.meta.url), { name, size });
    console.error(`${name}, ${size}: ${formatNumber(ms)} ms`);
    return ms;
  };
  const size = Math.ceil((probe.size ?? 0) * scale);
  const baseMs = await measureMs(size);
  if (size === 0) return [title, '', formatNumber(baseMs), '', '', '', ''];
  const scaledMs = await measureMs(SIZE_FACTOR * size);
  const target = limitMs < Infinity ? `≤ ${formatNumber(limitMs)} ms` : complexity;
  const isMet = limitMs < Infinity ? scaledMs <= limitMs : scaledMs / baseMs <= MAX_GROWTH[complexity];
  return [
    title,
    `${formatNumber(size)} ${unit}`,
    formatNumber(baseMs),
    formatNumber(scaledMs),
    `${formatNumber(scaledMs / baseMs)}×`,
    target,
    formatVerdict(isMet),
  ];
}
