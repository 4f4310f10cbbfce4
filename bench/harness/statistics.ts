/** The CPU time of this process, including all threads. */
export function getCpuSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

export function getQuantile(values: readonly number[], fraction: number): number {
  return Float64Array.from(values).sort()[Math.round(fraction * (values.length - 1))] ?? 0;
}

export function getMedian(values: readonly number[]): number {
  const sorted = Float64Array.from(values).sort();
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** Runs `task` for each index below `count`, at most `concurrency` at a time. */
export async function runConcurrently(
  count: number,
  concurrency: number,
  task: (index: number) => unknown,
): Promise<void> {
  let nextIndex = 0;
  const runTasks = async (): Promise<void> => {
    while (nextIndex < count) await task(nextIndex++);
  };
  await Promise.all(Array.from({ length: concurrency }, runTasks));
}
