import type { VNode } from 'preact';
import type { MatchSummary } from '../../client/index.ts';
import { getGameEntry } from '../games/catalog.ts';
import { getNonResult } from '../play/status-text.ts';
import type { OwnTable } from '../shell/own-tables.ts';
import { formatList, formatOrdinal, formatRatingChange, formatTimeAgo } from '../ui/format.ts';
import { ListRow } from '../ui/list.tsx';

interface MatchRowProps extends OwnTable {
  /** Whether to label a finished match as public or private. */
  readonly showsVisibility?: boolean;
}

export function MatchRow({ match, deadline, isUnreplayable, showsVisibility }: MatchRowProps): VNode {
  const { id, game, seat, players, outcome, rating, createdAt } = match;
  const entry = getGameEntry(game);
  const opponentNames = players.flatMap((player, other) => (player && other !== seat ? [player.name] : []));
  const alert = isUnreplayable ? 'Cannot go on' : deadline !== undefined && 'Waiting for you';
  const status = (isRunning(match) && alert) || describeMatchResult(match);
  const visibility = showsVisibility && outcome && (match.public ? 'Public' : 'Private');
  return (
    <ListRow
      art={entry.art[0]}
      title={opponentNames.length > 0 ? `${entry.title} with ${formatList(opponentNames)}` : entry.title}
      detail={[status, visibility, formatTimeAgo(createdAt)].filter(Boolean).join(' · ')}
      href={`/t/${id}/${outcome ? 'replay' : 'watch'}`}
    >
      {rating && (
        <b class={rating.held ? 'tag' : rating.after < rating.before ? 'problem' : 'good'}>
          {formatRatingChange(rating)}
        </b>
      )}
    </ListRow>
  );
}

export function isRunning({ status }: MatchSummary): boolean {
  return status === 'waiting' || status === 'playing';
}

function describeMatchResult({ outcome, seat, players, status, aborted }: MatchSummary): string {
  if (!outcome)
    return { waiting: 'Waiting for players', playing: 'In play', over: 'Over', closed: 'Closed' }[status];
  const nonResult = getNonResult(outcome, aborted);
  if (nonResult) return nonResult.headline;
  if (players.length === 1) return `Scored ${outcome.scores[0]}`;
  if (outcome.winners.includes(seat)) return 'Won';
  if (players.length > 2) return `${formatOrdinal(outcome.ranks[seat])} of ${players.length}`;
  return outcome.winners.length === 0 ? 'Drawn' : 'Lost';
}
