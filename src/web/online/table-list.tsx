import chair from 'virtual:noto/chair';
import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import type { GameInfo, TableInfo } from '../../client/index.ts';
import { getGameEntry } from '../games/catalog.ts';
import { fetchHostedGames, getHostedPresetTitle } from '../games/hosted.ts';
import { useQuery } from '../shell/router.ts';
import { useLoading } from '../ui/await.tsx';
import { Button } from '../ui/button.tsx';
import { Chips } from '../ui/fields.tsx';
import { formatCount, formatList } from '../ui/format.ts';
import { ListRow } from '../ui/list.tsx';
import { ErrorNotice, Notice, Spinner } from '../ui/notice.tsx';
import { Title } from '../ui/title.tsx';
import { getClient } from './connection.ts';
import { formatTableSettings } from './table-terms.ts';

const REFRESH_INTERVAL_MS = 3000;

/** The public tables of one game, or of all. */
export function TableList({ game }: { game?: string }): VNode {
  const { value, error, retry } = useLoading(async () => {
    const client = await getClient();
    return Promise.all([client.tables(game), client.games()]);
  }, [game]);
  useEffect(() => {
    const timer = value && setTimeout(retry, REFRESH_INTERVAL_MS);
    return () => clearTimeout(timer);
  }, [value]);

  if (error) return <ErrorNotice inset error={error} retry={retry} />;
  if (!value) return <Spinner />;
  const [tables, games] = value;
  if (tables.length === 0) {
    return (
      <Notice
        inset
        art={chair}
        title="No public table just now"
        text="Open one, and it will show here for all to join."
      >
        <Button variant="primary" icon="plus" href={`/g/${game ?? games[0].id}?mode=friend&listed`}>
          Open a table
        </Button>
      </Notice>
    );
  }
  const waitingTables = tables.filter(({ status }) => status === 'waiting');
  const runningTables = tables.filter(({ status }) => status === 'playing');
  return (
    <>
      <TableSection title="Open to join" tables={waitingTables} games={games} />
      <TableSection title="Playing now" tables={runningTables} games={games} />
    </>
  );
}

function TableSection({
  title,
  tables,
  games,
}: {
  title: string;
  tables: TableInfo[];
  games: GameInfo[];
}): VNode | null {
  if (tables.length === 0) return null;
  return (
    <section class="stack">
      <h2>{title}</h2>
      <ul class="list">
        {tables.map((table) => {
          const entry = getGameEntry(table.game);
          const names = table.players.flatMap((player) => player?.name ?? []);
          const freeSeatCount = table.players.length - names.length;
          const terms = formatTableSettings(table, getHostedPresetTitle(games, table));
          return (
            <ListRow
              key={table.id}
              art={entry.art[0]}
              title={formatList(names)}
              detail={[entry.title, freeSeatCount > 0 && formatCount(freeSeatCount, 'free seat'), terms]
                .filter(Boolean)
                .join(' · ')}
              href={`/t/${table.id}/watch`}
            >
              {freeSeatCount > 0 ? (
                <Button variant="primary" href={`/t/${table.id}`}>
                  Join
                </Button>
              ) : (
                <span class="tag">Watch</span>
              )}
            </ListRow>
          );
        })}
      </ul>
    </section>
  );
}

export function TablesPage(): VNode {
  const [{ game }, setQuery] = useQuery();
  const { value: games = [] } = useLoading(fetchHostedGames);
  const choices = [
    { value: undefined, label: 'All' },
    ...games.map(({ id, title }) => ({ value: id, label: title })),
  ];
  return (
    <div class="page">
      <Title>Public tables</Title>
      <Chips<string | undefined>
        isLabelHidden
        label="Game"
        value={game}
        choices={choices}
        onChange={(game) => setQuery({ game })}
      />
      <TableList game={game} />
    </div>
  );
}
