import type { TableInfo } from '../../client/index.ts';
import { formatClockSettings } from '../ui/format.ts';

export const PRIVATE_TABLE_NOTICE = 'Only people with the link can see the table, its names and its moves.';
export const PUBLIC_TABLE_NOTICE = 'Anyone can find the table, and see its names and moves, also afterwards.';

/** Returns a summary such as "Private · Rated · Classic · 5 min + 3 s". Narrow screens truncate its end. */
export function formatTableSettings(info: TableInfo, rulesTitle: string): string {
  const { clock, listed, rated, leaderboards } = info;
  const isHighScore = leaderboards?.includes('score');
  // `info` does not say whether a high score's record becomes public. The form that starts the run does.
  const visibility = listed ? 'Public' : !isHighScore && 'Private';
  const scoring = isHighScore
    ? 'Counts for high scores'
    : rated
      ? 'Rated'
      : leaderboards
        ? 'Counts for wins'
        : 'Does not count';
  return [visibility, scoring, rulesTitle, clock && formatClockSettings(clock)].filter(Boolean).join(' · ');
}

export function describeScoring({ leaderboards, rated, preset, players }: TableInfo): string {
  if (leaderboards) return `It counts for the leaderboards${rated ? ', and changes ratings' : ''}.`;
  if (preset === undefined) return 'It does not count for the leaderboards, since it has house rules.';
  return `It does not count for the leaderboards${players.some((player) => player?.bot) ? ', since a bot plays' : ''}.`;
}
