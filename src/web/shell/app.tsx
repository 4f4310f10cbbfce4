import './shell.css';
import type { ComponentType, VNode } from 'preact';
import { useErrorBoundary } from 'preact/hooks';
import { GridplayError } from '../../core/errors.ts';
import { HomePage } from '../home/home-page.tsx';
import { Await, useLoading } from '../ui/await.tsx';
import { IconButton } from '../ui/button.tsx';
import { Icon, type IconName } from '../ui/icon.tsx';
import { ErrorNotice } from '../ui/notice.tsx';
import { useValue } from './observable.ts';
import { seatedAt } from './own-tables.ts';
import { addBasePath, matchPath, type PageProps, type Visit, visit } from './router.ts';
import { isMuted, toggleSound } from './sound.ts';
import { isDark, toggleTheme } from './theme.ts';
import { Toast } from './toast.tsx';

export function App(): VNode {
  const current = useValue(visit);
  const mayHaveTable = useValue(seatedAt) !== undefined;
  return (
    <>
      <Header path={current.path} />
      <main>
        {mayHaveTable && <LazyTableAlerts />}
        <VisitedPage key={current.id} visit={current} />
      </main>
      <Toast />
    </>
  );
}

/** Loads the client code and connects only for a player who may have an unfinished table. */
function LazyTableAlerts(): VNode | null {
  const { value: module } = useLoading(() => import('../online/table-alerts.tsx'));
  return module ? <module.TableAlerts /> : null;
}

function VisitedPage({ visit }: { visit: Visit }): VNode {
  const [error] = useErrorBoundary((cause) => console.error(cause));
  if (error) return <ErrorNotice error={error} />;
  return <Await load={() => loadPage(visit)}>{(page) => page}</Await>;
}

async function loadPage({ path, query, cause }: Visit): Promise<VNode> {
  for (const [pattern, load] of Object.entries(ROUTES)) {
    const params = matchPath(pattern, path);
    if (!params) continue;
    const Page = await load();
    return <Page params={params} query={query} cause={cause} />;
  }
  throw new GridplayError('no-such-page', 'There is no page at this address. Was the link cut short?');
}

type Page = ComponentType<PageProps>;

/** Page loaders by path pattern. Every page except the home page is loaded lazily. */
const ROUTES: Readonly<Record<string, () => Promise<Page>>> = {
  '/': async () => HomePage,
  '/g/:game': async () => (await import('../setup/setup-page.tsx')).SetupPage,
  '/g/:game/play': async () => (await import('../local/start-page.tsx')).StartPage,
  '/g/:game/queue': async () => (await import('../online/queue-page.tsx')).QueuePage,
  '/g/:game/tools/:tool': async () => (await import('../games/tool-page.tsx')).ToolPage,
  '/local/:id': async () => (await import('../local/local-page.tsx')).LocalPage,
  '/local/:id/replay': async () => (await import('../replay/replay-pages.tsx')).LocalReplayPage,
  '/replays': async () => (await import('../replay/replays-page.tsx')).ReplaysPage,
  '/t/:id': async () => (await import('../online/table-page.tsx')).JoinPage,
  '/t/:id/watch': async () => (await import('../online/table-page.tsx')).WatchPage,
  '/t/:id/replay': async () => (await import('../replay/replay-pages.tsx')).TableReplayPage,
  '/tables': async () => (await import('../online/table-list.tsx')).TablesPage,
  '/leaderboards': async () => (await import('../people/leaderboards-page.tsx')).LeaderboardsPage,
  '/stats': async () => (await import('../stats/stats-page.tsx')).StatsPage,
  '/me': async () => (await import('../people/profile-page.tsx')).ProfilePage,
  '/me/account': async () => (await import('../people/account-page.tsx')).AccountPage,
  '/p/:id': async () => (await import('../people/profile-page.tsx')).ProfilePage,
};

const LINKS: readonly { href: string; icon: IconName; label: string }[] = [
  { href: '/tables', icon: 'eye', label: 'Tables' },
  { href: '/leaderboards', icon: 'trophy', label: 'Leaderboards' },
  { href: '/me', icon: 'person', label: 'Profile' },
];

function Header({ path }: { path: string }): VNode {
  const muted = useValue(isMuted);
  const dark = useValue(isDark);
  return (
    <header class="header">
      <a class="brand" href="/">
        <img src={addBasePath('/icon.svg')} alt="" />
        Gridplay
      </a>
      <nav aria-label="Main">
        {LINKS.map(({ href, icon, label }) => (
          <a key={href} href={href} title={label} aria-current={path.startsWith(href) ? 'page' : undefined}>
            <Icon name={icon} />
            <span class="wide-only">{label}</span>
          </a>
        ))}
      </nav>
      <IconButton
        icon={muted ? 'muted' : 'sound'}
        label={muted ? 'Turn sound on' : 'Turn sound off'}
        onClick={toggleSound}
      />
      <IconButton
        icon={dark ? 'sun' : 'moon'}
        label={dark ? 'Light theme' : 'Dark theme'}
        onClick={toggleTheme}
      />
    </header>
  );
}
