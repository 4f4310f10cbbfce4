import bandage from 'virtual:noto/adhesive-bandage';
import type { VNode } from 'preact';
import type { Client, TableInfo } from '../../client/index.ts';
import { getHeadline, getNonResult } from '../play/status-text.ts';
import { restartVisit } from '../shell/router.ts';
import { useLoading } from '../ui/await.tsx';
import { Button } from '../ui/button.tsx';
import { ConfirmButton } from '../ui/dialog.tsx';
import { downloadRecord } from '../ui/files.tsx';
import { joinSentences } from '../ui/format.ts';
import { Notice } from '../ui/notice.tsx';
import { requireConnection } from './connection.ts';

/** A table that is not subscribed to, because the server's current rules cannot replay its record. */
export interface UnreplayableTable {
  readonly client: Client;
  readonly info: TableInfo;
}

/** Shows no board, since the server's view of such a table is only a sample. */
export function UnreplayableNotice({ client, info }: UnreplayableTable): VNode {
  const { id, status, players, aborted } = info;
  // There is no record before the start, nor while a hidden game runs.
  const { value: record } = useLoading(() => client.record(id));
  const seats = players.flatMap((player, seat) => (player?.id === client.player.id ? seat : []));
  const isUnfinished = status === 'waiting' || status === 'playing';
  const outcome = record?.outcome;
  const nonResult = outcome && getNonResult(outcome, aborted);
  const text = joinSentences(
    nonResult && `${nonResult.reason}.`,
    'The server no longer has the rules of this match, so its board cannot be shown.',
    isUnfinished && 'It is kept in case they return.',
  );
  const title = isUnfinished ? 'This match cannot go on' : 'This match has ended';
  return (
    <Notice
      art={bandage}
      title={outcome ? getHeadline({ seats, names: record.names }, outcome, aborted) : title}
      text={text}
    >
      {isUnfinished && seats.length > 0 && (
        <ConfirmButton
          variant="primary"
          icon="flag"
          label="Close the match"
          title="Close this match?"
          text="It ends with no result, and counts for nothing."
          confirmLabel="Yes, close it"
          onConfirm={() => requireConnection(client).resign(id).then(restartVisit)}
        />
      )}
      {record && (
        <Button icon="download" onClick={() => downloadRecord(id, record)}>
          Download the record
        </Button>
      )}
      <Button href="/">Back to the games</Button>
    </Notice>
  );
}
