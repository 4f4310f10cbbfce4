import './people.css';
import controller from 'virtual:noto/video-game';
import type { VNode } from 'preact';
import type { Client, GameInfo, HistoryPage, Profile } from '../../client/index.ts';
import { getGameEntry } from '../games/catalog.ts';
import { getHostedPresetTitle } from '../games/hosted.ts';
import { getClient, isExternalPlayer } from '../online/connection.ts';
import { useValue } from '../shell/observable.ts';
import { ownTables } from '../shell/own-tables.ts';
import { navigate, type PageProps } from '../shell/router.ts';
import { Await } from '../ui/await.tsx';
import { Button } from '../ui/button.tsx';
import { formatCount } from '../ui/format.ts';
import { ChartPin, LineChart } from '../ui/line-chart.tsx';
import { Notice } from '../ui/notice.tsx';
import { Title } from '../ui/title.tsx';
import { RenameButton, SignOutButton } from './account-buttons.tsx';
import { isRunning, MatchRow } from './match-row.tsx';
import { Paginator } from './paginator.tsx';

interface ProfileData {
  readonly client: Client;
  readonly profile: Profile;
  readonly history: HistoryPage;
  readonly games: readonly GameInfo[];
}

export function ProfilePage({ params: { id } }: PageProps): VNode {
  async function loadProfile(): Promise<ProfileData> {
    const client = await getClient();
    const [profile, history, games] = await Promise.all([
      client.profile(id),
      client.history({ player: id }),
      client.games(),
    ]);
    return { client, profile, history, games };
  }
  return (
    <Await load={loadProfile} failureActions={!id && <SignOutButton />}>
      {(loaded) => <PlayerProfile {...loaded} />}
    </Await>
  );
}

function PlayerProfile({
  client,
  profile: { player, ratings, ratingHistories },
  history,
  games,
}: ProfileData): VNode {
  const isOwn = player.id === client.player.id;
  const hasAccount = player.registered || (isOwn && isExternalPlayer(client));
  const kind = player.bot ? 'A bot’s account' : hasAccount ? 'Registered player' : 'Guest';
  return (
    <div class="page">
      <div class="profile-head">
        <span class="avatar" aria-hidden="true">
          {[...player.name][0]}
        </span>
        <div>
          <Title>{player.name}</Title>
          <p class="muted">{kind}</p>
        </div>
        {isOwn && <RenameButton client={client} onRenamed={() => navigate('/me', { replace: true })} />}
      </div>
      {isOwn && (
        <div class="row">
          <Button variant={hasAccount ? '' : 'primary'} icon="person" href="/me/account">
            {hasAccount ? 'Account' : 'Register or sign in'}
          </Button>
          <Button icon="replay" href="/replays">
            Local games
          </Button>
        </div>
      )}
      {ratings.length > 0 && (
        <div class="columns">
          {ratings.map((rating) => (
            <RatingCard
              key={rating.game + rating.preset}
              rating={rating}
              history={
                ratingHistories.find(({ game, preset }) => game === rating.game && preset === rating.preset)
                  ?.ratings
              }
              games={games}
            />
          ))}
        </div>
      )}
      {history.matches.length === 0 && (
        <Notice inset art={controller} title="No online match yet" text="Matches and ratings will show here.">
          {isOwn && <Button href="/">Choose a game</Button>}
        </Notice>
      )}
      <Paginator firstPage={history} fetchNextPage={(after) => client.history({ player: player.id, after })}>
        {(pages) => {
          const matches = pages.flatMap((page) => page.matches);
          return (
            <>
              <MatchList title="Unfinished" matches={matches.filter(isRunning)} />
              <MatchList
                title="History"
                isOwn={isOwn}
                matches={matches.filter(({ status }) => status === 'over')}
              />
            </>
          );
        }}
      </Paginator>
    </div>
  );
}

function MatchList({
  title,
  matches,
  isOwn,
}: { title: string; isOwn?: boolean } & HistoryPage): VNode | null {
  const tables = useValue(ownTables);
  if (matches.length === 0) return null;
  return (
    <section class="stack">
      <h2>{title}</h2>
      <ul class="list">
        {matches.map((match) => (
          <MatchRow
            key={match.id}
            {...tables.find((table) => table.match.id === match.id)}
            match={match}
            showsVisibility={isOwn}
          />
        ))}
      </ul>
    </section>
  );
}

interface RatingCardProps {
  readonly rating: Profile['ratings'][number];
  readonly history?: readonly number[];
  readonly games: readonly GameInfo[];
}

function RatingCard({ rating, history = [], games }: RatingCardProps): VNode {
  return (
    <section class="card stack">
      <div class="rating-head">
        <div>
          <h2>{getGameEntry(rating.game).title}</h2>
          <p class="muted">{`${getHostedPresetTitle(games, rating)} · ${formatCount(rating.matches, 'match', 'matches')}`}</p>
        </div>
        <b>{Math.round(rating.rating)}</b>
      </div>
      {history.length > 1 && <RatingChart points={history.map(Math.round)} />}
    </section>
  );
}

function RatingChart({ points }: { points: readonly number[] }): VNode {
  const axisMin = 50 * Math.floor((Math.min(...points) - 20) / 50);
  const axisMax = 50 * Math.ceil((Math.max(...points) + 20) / 50);
  const values = points.map((point) => (point - axisMin) / (axisMax - axisMin));
  return (
    <LineChart label={`The rating went from ${points[0]} to ${points.at(-1)}.`} values={values}>
      <ChartPin variant="scale" x={0} y={1}>
        {axisMax}
      </ChartPin>
      <ChartPin variant="scale" x={0} y={0}>
        {axisMin}
      </ChartPin>
      <ChartPin variant="dot" x={1} y={values[values.length - 1]} />
    </LineChart>
  );
}
