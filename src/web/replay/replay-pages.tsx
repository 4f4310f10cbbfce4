import type { VNode } from 'preact';
import { Match } from '../../core/index.ts';
import { getGameEntry } from '../games/catalog.ts';
import { fetchReplayFrames } from '../games/hosted.ts';
import { createPlaybackGame } from '../generic/playback-game.ts';
import { OpenSave } from '../local/open-save.tsx';
import type { PageProps } from '../shell/router.ts';
import { Await } from '../ui/await.tsx';
import { ReplayScreen } from './replay-screen.tsx';

export function LocalReplayPage({ params: { id } }: PageProps): VNode {
  return (
    <OpenSave id={id}>
      {({ kit, match }) => <ReplayScreen id={id} kit={kit} match={match} isLocal />}
    </OpenSave>
  );
}

export function TableReplayPage({ params: { id } }: PageProps): VNode {
  async function loadReplay(): Promise<VNode> {
    const client = await (await import('../online/connection.ts')).getClient();
    const [info, record] = await Promise.all([client.peek(id), client.record(id)]);
    if (info.unreplayable) {
      const { UnreplayableNotice } = await import('../online/unreplayable-notice.tsx');
      return <UnreplayableNotice client={client} info={info} />;
    }
    const kit = await getGameEntry(record.game).load();
    const game =
      kit.game ?? createPlaybackGame(getGameEntry(record.game).title, record, await fetchReplayFrames(id));
    const match = Match.fromRecord(game, record);
    return (
      <ReplayScreen
        id={id}
        kit={{ ...kit, game }}
        match={match}
        isLocal={false}
        hasRules={!!kit.game}
        isAborted={info.aborted}
      />
    );
  }
  return <Await load={loadReplay}>{(screen) => screen}</Await>;
}
