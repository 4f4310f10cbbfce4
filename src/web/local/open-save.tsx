import bandage from 'virtual:noto/adhesive-bandage';
import type { ComponentChildren } from 'preact';
import { requireBotName } from '../../bots/roster.ts';
import { GridplayError, Match } from '../../core/index.ts';
import { validateClock } from '../../local/settings.ts';
import { loadLocalKit } from '../games/catalog.ts';
import type { LocalKit } from '../games/kit.ts';
import { navigate } from '../shell/router.ts';
import { useLoading } from '../ui/await.tsx';
import { Button } from '../ui/button.tsx';
import { ConfirmButton } from '../ui/dialog.tsx';
import { downloadText } from '../ui/files.tsx';
import { ErrorNotice, Notice, Spinner } from '../ui/notice.tsx';
import { deleteSave, readSave, readSaveText, type SaveData } from './saves.ts';

export interface OpenedSave extends Omit<SaveData, 'record'> {
  readonly id: string;
  readonly kit: LocalKit;
  /** At the last step of the record, even if `step` is an earlier one. */
  readonly match: Match;
  /** The stored text that it was read from. */
  readonly text: string | undefined;
}

/** Replays a save and passes it to `children`. If that fails, it shows the error and leaves the save unchanged. */
export function OpenSave({
  id,
  children,
}: {
  id: string;
  children: (save: OpenedSave) => ComponentChildren;
}): ComponentChildren {
  const { value, error } = useLoading(() => openSave(id));
  if (!error) return value ? children(value) : <Spinner />;
  if (!(error instanceof GridplayError) || error.code === 'no-such-save')
    return <ErrorNotice error={error} />;

  function handleDelete(): void {
    deleteSave(id);
    navigate('/', { replace: true });
  }
  return (
    <Notice art={bandage} title="This saved game cannot be opened" text={error.message}>
      <Button
        icon="download"
        onClick={() => downloadText(`gridplay-save-${id}.json`, readSaveText(id) ?? '')}
      >
        Download its data
      </Button>
      <ConfirmButton
        icon="trash"
        label="Delete it"
        title="Delete this game?"
        text="It cannot be brought back."
        confirmLabel="Delete"
        onConfirm={handleDelete}
      />
    </Notice>
  );
}

async function openSave(id: string): Promise<OpenedSave> {
  const text = readSaveText(id);
  const { record, bots, step, copiedStepCount, isLost, clock, clockState } = readSave(id);
  const kit = await loadLocalKit(record.game);
  for (const bot of bots ?? []) if (bot !== null) requireBotName(kit.game, bot);
  const match = Match.fromRecord(kit.game, record);
  // Throws for a step outside the record.
  match.at(step ?? 0);
  validateClock(match, clock, clockState);
  return { id, kit, match, text, bots, step, copiedStepCount, isLost, clock, clockState };
}
