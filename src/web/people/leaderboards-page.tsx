import './people.css';
import medal from 'virtual:noto/sports-medal';
import type { VNode } from 'preact';
import type { Client, GameInfo, Leaderboard, LeaderboardKind, Standing } from '../../client/index.ts';
import { GamePicker } from '../games/game-picker.tsx';
import { getClient } from '../online/connection.ts';
import { useQuery } from '../shell/router.ts';
import { Await } from '../ui/await.tsx';
import { Button } from '../ui/button.tsx';
import { createChoices, Select } from '../ui/fields.tsx';
import { Icon } from '../ui/icon.tsx';
import { Notice } from '../ui/notice.tsx';
import { Title } from '../ui/title.tsx';
import { Paginator } from './paginator.tsx';

const KIND_LABELS: Record<LeaderboardKind, string> = { rating: 'Rating', wins: 'Wins', score: 'High score' };
const PERIODS = createChoices<Leaderboard['period']>(['all', 'All time'], ['week', 'This week']);

export function LeaderboardsPage(): VNode {
  async function loadGames(): Promise<[Client, GameInfo[]]> {
    const client = await getClient();
    return [client, await client.games()];
  }
  return (
    <div class="page">
      <Title>Leaderboards</Title>
      <Await inset load={loadGames}>
        {([client, games]) => <LeaderboardBrowser client={client} games={games} />}
      </Await>
    </div>
  );
}

function LeaderboardBrowser({ client, games }: { client: Client; games: readonly GameInfo[] }): VNode {
  const [query, setQuery] = useQuery();
  const game = games.find(({ id }) => id === query.game) ?? games[0];
  const preset = game.presets.find(({ name }) => name === query.preset) ?? game.presets[0];
  const kind = preset.leaderboards.find((each) => each === query.kind) ?? preset.leaderboards[0];
  const period = query.period === 'week' ? 'week' : 'all';
  const around = query.around === 'me' ? client.player.id : undefined;
  const fetchPage = (after?: string): Promise<Leaderboard> =>
    client.leaderboard(game.id, { preset: preset.name, kind, period, after, around });
  // Quick match does not offer a preset that is made for one player.
  const mode = kind === 'score' ? 'score' : preset.leaderboards.includes('score') ? 'friend&rated' : 'quick';

  return (
    <>
      <GamePicker
        games={games}
        game={game}
        onChange={(id) => setQuery({ game: id, preset: undefined, kind: undefined })}
      />
      <div class="card stack">
        <div class="filters">
          <Select
            label="Rules"
            value={preset.name}
            choices={game.presets.map(({ name, title }) => ({ value: name, label: title }))}
            onChange={(name) => setQuery({ preset: name })}
          />
          <Select
            label="Ranked by"
            value={kind}
            choices={preset.leaderboards.map((value) => ({ value, label: KIND_LABELS[value] }))}
            onChange={(value) => setQuery({ kind: value })}
          />
          <Select
            label="Period"
            value={period}
            choices={PERIODS}
            onChange={(value) => setQuery({ period: value })}
          />
        </div>
        <Await inset load={() => fetchPage()} deps={[game, preset, kind, period, around]}>
          {(first) =>
            first.entries.length === 0 ? (
              <Notice
                inset
                art={medal}
                title="Nobody here yet"
                text="Only matches played on the server count. The first place is free."
              />
            ) : (
              <Paginator firstPage={first} fetchNextPage={fetchPage}>
                {(pages) => (
                  <Standings
                    pages={pages}
                    onCenter={(isCentered) => setQuery({ around: isCentered ? 'me' : undefined })}
                  />
                )}
              </Paginator>
            )
          }
        </Await>
      </div>
      <div class="row centered">
        <Button
          variant="primary"
          icon="play"
          href={`/g/${game.id}?mode=${mode}&preset=${encodeURIComponent(preset.name)}`}
        >
          Play for it
        </Button>
        <Button href={`/stats?game=${game.id}`}>Statistics</Button>
      </div>
    </>
  );
}

interface StandingsProps {
  readonly pages: readonly Leaderboard[];
  /** Requests the page around the player's own rank if `isCentered`, and otherwise the first page. */
  onCenter(isCentered: boolean): void;
}

function Standings({ pages, onCenter }: StandingsProps): VNode {
  const [{ kind, own }] = pages;
  const entries = pages.flatMap((fetchPage) => fetchPage.entries);
  const isOwn = ({ player }: Standing): boolean => player.id === own?.player.id;
  const rows = own && !entries.some(isOwn) ? [...entries, own] : entries;
  return (
    <>
      {entries[0].rank > 1 && <Button onClick={() => onCenter(false)}>Show the top</Button>}
      <table class="standings">
        <thead class="muted">
          <tr>
            <th scope="col">Rank</th>
            <th scope="col">Player</th>
            <th scope="col">{KIND_LABELS[kind]}</th>
            <th scope="col">
              <span class="unseen">Replay</span>
            </th>
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={row.player.id} aria-current={isOwn(row)}>
              <td>
                <span class="rank" data-rank={row.rank}>
                  {row.rank}
                </span>
              </td>
              <td>
                <div>
                  <a class="clipped" href={`/p/${row.player.id}`}>
                    <bdi>{row.player.name}</bdi>
                  </a>
                  {(isOwn(row) || !row.player.registered) && (
                    <span class="tag">{isOwn(row) ? 'you' : 'guest'}</span>
                  )}
                </div>
              </td>
              <td>{Math.round(row.value)}</td>
              <td>
                {row.match && (
                  <a
                    class="icon-button"
                    href={`/t/${row.match}/replay`}
                    title="Replay"
                    aria-label={`Replay a match of ${row.player.name}`}
                  >
                    <Icon name="replay" />
                  </a>
                )}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {rows !== entries && <Button onClick={() => onCenter(true)}>Show the ranks around mine</Button>}
    </>
  );
}
