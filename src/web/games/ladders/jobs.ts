import { type Analysis, analyze, type LaddersInput, ladders } from '../../../games/ladders/index.ts';

export const game = ladders;

export function odds({ options, seats }: { options: LaddersInput; seats: number }): Analysis {
  // Only the `bump` rule needs simulation. 4000 games are fast enough to update during a drag.
  return analyze(options, { seats, games: 4000 });
}
