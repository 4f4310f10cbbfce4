import type { AnyGame } from '../../core/index.ts';
import { importGame } from '../../loader/import-module.ts';
import { type Inspections, inspections } from '../../service/events/inspection.ts';

export interface InspectionTask {
  readonly job: keyof Inspections;
  readonly module: string;
  readonly game: string;
  readonly inputs: readonly unknown[];
}

export default async function inspect({ job, module, game: id, inputs }: InspectionTask): Promise<unknown[]> {
  const game = await importGame(module, id);
  const run = inspections[job] as (game: AnyGame, input: unknown) => Promise<unknown>;
  const results: unknown[] = [];
  for (const input of inputs) results.push(await run(game, input));
  return results;
}
