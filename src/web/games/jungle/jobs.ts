import { Match, type MatchRecord } from '../../../core/index.ts';
import { analyze, jungle, type ReviewedMove } from '../../../games/jungle/index.ts';

export const game = jungle;

export async function review(record: MatchRecord, report: (move: ReviewedMove) => void): Promise<void> {
  await analyze(Match.fromRecord(jungle, record), { onMove: report });
}
