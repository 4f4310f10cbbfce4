import './home.css';
import type { VNode } from 'preact';
import type { GameInfo } from '../../client/index.ts';
import { GAMES, type GameEntry, getGameEntry } from '../games/catalog.ts';
import { GameArt } from '../games/game-art.tsx';
import { fetchGameCode, fetchHostedGames } from '../games/hosted.ts';
import { SaveRow } from '../local/save-row.tsx';
import { getSaveStatus, useSaves } from '../local/saves.ts';
import { MatchRow } from '../people/match-row.tsx';
import { useValue } from '../shell/observable.ts';
import { ownTables } from '../shell/own-tables.ts';
import { useLoading } from '../ui/await.tsx';
import { Button } from '../ui/button.tsx';
import { Icon, type IconName } from '../ui/icon.tsx';
import { Title } from '../ui/title.tsx';

const MODE_LINKS: readonly { mode: string; icon: IconName; label: string }[] = [
  { mode: 'computer', icon: 'robot', label: 'Computer' },
  { mode: 'device', icon: 'device', label: 'One device' },
  { mode: 'friend', icon: 'people', label: 'A friend' },
  { mode: 'quick', icon: 'bolt', label: 'Quick match' },
  { mode: 'score', icon: 'trophy', label: 'High score' },
  { mode: 'watch', icon: 'eye', label: 'Watch' },
];

export function HomePage(): VNode {
  const { value: hosted } = useLoading(fetchHostedGames);
  const entries = hosted?.map(({ id, title }) => getGameEntry(id, title)) ?? GAMES;
  return (
    <div class="page wide home">
      <div class="welcome">
        <Title tab="">What shall we play?</Title>
        <p class="muted">Alone, side by side, or far apart. No sign-up.</p>
      </div>
      <UnfinishedMatches />
      <ul class="game-cards">
        {entries.map((entry) => (
          <GameCard key={entry.id} entry={entry} info={hosted?.find(({ id }) => id === entry.id)} />
        ))}
      </ul>
      <div class="row centered">
        {entries.flatMap(({ id, tools = [] }) =>
          tools.map(({ name, title }) => (
            <Button key={id + name} icon="pencil" href={`/g/${id}/tools/${name}`}>
              {title}
            </Button>
          )),
        )}
        <Button icon="replay" href="/replays">
          Replays
        </Button>
      </div>
    </div>
  );
}

function GameCard({ entry, info }: { entry: GameEntry; info: GameInfo | undefined }): VNode {
  const { id, title, tagline } = entry;
  const isBuiltIn = GAMES.includes(entry);
  const { value: code } = useLoading(async () => (isBuiltIn ? undefined : fetchGameCode(id)));
  const canRunLocally = isBuiltIn || code?.rules !== undefined;
  const hasHighScore = info?.presets.some(({ leaderboards }) => leaderboards.includes('score')) ?? false;
  const isOffered: Record<string, boolean> = {
    computer: canRunLocally,
    device: canRunLocally,
    score: hasHighScore,
  };
  return (
    <li class="game-card card">
      <GameArt entry={entry} />
      <div class="game-card-text">
        <h2>{title}</h2>
        <p class="muted">{tagline}</p>
        <Button variant="primary" icon="play" href={canRunLocally ? `/g/${id}/play` : `/g/${id}`}>
          Play<span class="unseen"> {title}</span>
        </Button>
      </div>
      <nav class="ways" aria-label={`Ways to play ${title}`}>
        {MODE_LINKS.filter(({ mode }) => isOffered[mode] ?? true).map(({ mode, icon, label }) => (
          <a key={mode} href={`/g/${id}?mode=${mode}`}>
            <Icon name={icon} />
            {label}
          </a>
        ))}
      </nav>
    </li>
  );
}

const MAX_ROW_COUNT = 3;

/** Lists the online tables and local saves that the player can resume. */
function UnfinishedMatches(): VNode | null {
  const [allSaves, refresh] = useSaves();
  const tables = useValue(ownTables).map((table) => <MatchRow key={table.match.id} {...table} />);
  const saves = allSaves
    .filter(({ save }) => !save || getSaveStatus(save) === 'unfinished')
    .map((entry) => <SaveRow key={entry.id} {...entry} onDeleted={refresh} />);
  const rows = [...tables, ...saves].slice(0, MAX_ROW_COUNT);
  if (rows.length === 0) return null;
  return (
    <ul class="list unfinished" aria-label="Unfinished games">
      {rows}
    </ul>
  );
}
