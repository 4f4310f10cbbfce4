import hourglass from 'virtual:noto/hourglass-not-done';
import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { type Client, GridplayError, type PresetInfo } from '../../client/index.ts';
import { getGameEntry } from '../games/catalog.ts';
import { fetchHostedGame } from '../games/hosted.ts';
import type { GameKit, LocalKit } from '../games/kit.ts';
import { createSingleHumanSeating, getPreferredBot, startLocalMatch } from '../local/start.ts';
import { useRenderInterval } from '../shell/observable.ts';
import { markSeated } from '../shell/own-tables.ts';
import { navigate, type PageProps } from '../shell/router.ts';
import { playSound } from '../shell/sound.ts';
import { Await, useLoading } from '../ui/await.tsx';
import { Button } from '../ui/button.tsx';
import { formatClockTime, formatCount } from '../ui/format.ts';
import { ErrorNotice, Notice } from '../ui/notice.tsx';
import { getClient } from './connection.ts';

const BOT_OFFER_DELAY_MS = 20_000;

interface QueueRequest {
  readonly client: Client;
  readonly gameId: string;
  readonly kit: GameKit;
  readonly preset: PresetInfo;
  readonly seatCount: number;
}

export function QueuePage({ params: { game: gameId }, query, cause }: PageProps): VNode {
  async function loadQueue(): Promise<VNode | null> {
    // History navigation must not queue the player for a rated match.
    if (cause !== 'navigation') {
      navigate(`/g/${gameId}?mode=quick`, { replace: true });
      return null;
    }
    const [client, kit, { presets }] = await Promise.all([
      getClient(),
      getGameEntry(gameId).load(),
      fetchHostedGame(gameId),
      import('./table-page.tsx'),
    ]);
    const preset =
      presets.find(({ name }) => name === query.get('preset')) ??
      presets.find(({ leaderboards }) => leaderboards.includes('rating')) ??
      presets[0];
    const seatCount = Number(query.get('seats')) || Math.max(2, preset.seats.default);
    return <Queue {...{ client, gameId, kit, preset, seatCount }} />;
  }
  return <Await load={loadQueue}>{(page) => page}</Await>;
}

function Queue(request: QueueRequest): VNode {
  const { client, gameId, kit, preset, seatCount } = request;
  const startedAt = useMemo(() => performance.now(), []);
  useRenderInterval(1000);
  const { error, retry } = useLoading(async (signal) => {
    const table = await client.queue(kit.game ?? gameId, { preset: preset.name, seats: seatCount, signal });
    markSeated();
    playSound('notify');
    // Even if the player has just left the page: an opponent is waiting now.
    navigate(`/t/${table.id}`, { replace: !signal.aborted });
  });
  const getSetupPath = (mode: string): string =>
    `/g/${gameId}?${new URLSearchParams({ mode, preset: preset.name })}`;
  const friendButton = (
    <Button icon="people" href={getSetupPath('friend')}>
      Invite a friend
    </Button>
  );
  const botButton = (
    <Button
      variant="primary"
      icon="robot"
      onClick={() => (kit.game ? startBotMatch(request) : navigate(getSetupPath('friend')))}
    >
      Play a bot instead
    </Button>
  );
  if (error instanceof GridplayError && error.code === 'too-many-aborts') {
    return (
      <Notice art={hourglass} title="Quick match is closed for now" text={error.message}>
        {botButton}
        {friendButton}
      </Notice>
    );
  }
  if (error) return <ErrorNotice error={error} retry={retry} />;
  const elapsedMs = performance.now() - startedAt;
  const text = (
    <>
      Waiting for {formatCount(seatCount - 1, 'other player')} to choose {getGameEntry(gameId).title},{' '}
      {preset.title}, for {seatCount}. The range of ratings widens as time passes.
      <br />
      <b role="timer">
        {client.status === 'online' ? formatClockTime(Math.max(0, elapsedMs - 500)) : 'Reconnecting…'}
      </b>
    </>
  );
  return (
    <Notice art={hourglass} title="Looking for a match" text={text}>
      <Button href={`/g/${gameId}?mode=quick`}>Cancel</Button>
      {friendButton}
      {elapsedMs >= BOT_OFFER_DELAY_MS && botButton}
    </Notice>
  );
}

function startBotMatch({ kit, preset, seatCount }: QueueRequest): void {
  const localKit = kit as LocalKit;
  const bots = createSingleHumanSeating(seatCount, 0, getPreferredBot(localKit));
  startLocalMatch(localKit, { options: localKit.game.presets?.[preset.name]?.options, bots }, true);
}
