import film from 'virtual:noto/film-frames';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { getErrorMessage, Match, parseRecord } from '../../core/index.ts';
import { loadLocalKit } from '../games/catalog.ts';
import { SaveRow } from '../local/save-row.tsx';
import { addSave, useSaves } from '../local/saves.ts';
import { navigate } from '../shell/router.ts';
import { Button } from '../ui/button.tsx';
import { FileButton } from '../ui/files.tsx';
import { ErrorMessage } from '../ui/form.tsx';
import { Notice } from '../ui/notice.tsx';
import { Title } from '../ui/title.tsx';

export function ReplaysPage(): VNode {
  const [allSaves, refresh] = useSaves();
  const [errorMessage, setErrorMessage] = useState<string>();
  const saves = allSaves.filter(({ save }) => save?.record.steps.length !== 0);
  return (
    <div class="page">
      <Title>Replays</Title>
      <div class="row">
        <FileButton
          variant="primary"
          onOpen={openRecord}
          onError={(error) => setErrorMessage(getErrorMessage(error))}
        >
          Open a record
        </FileButton>
        <Button icon="person" href="/me">
          Online matches
        </Button>
      </div>
      <ErrorMessage text={errorMessage} />
      {saves.length === 0 ? (
        <Notice
          inset
          art={film}
          title="No game on this device yet"
          text="Each one that you play here is kept, to watch again or carry on."
        />
      ) : (
        <section class="stack">
          <h2>On this device</h2>
          <ul class="list">
            {saves.map((entry) => (
              <SaveRow key={entry.id} {...entry} onDeleted={refresh} />
            ))}
          </ul>
        </section>
      )}
    </div>
  );
}

async function openRecord(text: string, fileName: string): Promise<void> {
  try {
    const record = parseRecord(JSON.parse(text));
    const { game } = await loadLocalKit(record.game);
    navigate(`/local/${addSave({ record: Match.fromRecord(game, record).toRecord() })}/replay`);
  } catch (error) {
    const cause =
      error instanceof SyntaxError ? `It is not JSON (${error.message}).` : getErrorMessage(error);
    throw new Error(`${fileName} cannot be opened. ${cause}`);
  }
}
