import bandage from 'virtual:noto/adhesive-bandage';
import type { VNode } from 'preact';
import { getGameEntry } from '../games/catalog.ts';
import { getNonResult } from '../play/status-text.ts';
import { ConfirmButton } from '../ui/dialog.tsx';
import { formatNames, formatTimeAgo } from '../ui/format.ts';
import { ListRow } from '../ui/list.tsx';
import { canContinue, deleteSave, type Save, type SaveEntry } from './saves.ts';

export function SaveRow({ id, save, onDeleted }: SaveEntry & { onDeleted(): void }): VNode {
  if (!save) {
    return (
      <ListRow art={bandage} title="A saved game cannot be opened" detail="See why" href={`/local/${id}`} />
    );
  }
  const { title, art } = getGameEntry(save.record.game);
  const isResumable = canContinue(save);

  function handleDelete(): void {
    deleteSave(id);
    onDeleted();
  }
  return (
    <ListRow
      art={art[0]}
      title={isResumable ? `Continue ${title}` : title}
      detail={[describeResult(save), formatTimeAgo(save.savedAt), formatNames(save.record.names)]
        .filter(Boolean)
        .join(' · ')}
      href={isResumable ? `/local/${id}` : `/local/${id}/replay`}
    >
      <ConfirmButton
        small
        icon="trash"
        label={`Delete this game of ${title}`}
        title="Delete this game?"
        text="It cannot be brought back."
        confirmLabel="Delete"
        onConfirm={handleDelete}
      />
    </ListRow>
  );
}

/** The outcome is not validated until the save is opened. */
function describeResult({ record: { outcome, names }, isLost }: Save): string | undefined {
  if (!Array.isArray(outcome?.winners)) return isLost ? 'Lost' : undefined;
  const nonResult = getNonResult(outcome);
  if (nonResult) return nonResult.headline;
  if (names.length === 1) return outcome.winners.length > 0 ? 'Won' : `Score ${outcome.scores?.[0]}`;
  const winners = names.filter((_, seat) => outcome.winners.includes(seat));
  return winners.length > 0 ? `${formatNames(winners)} won` : 'Draw';
}
