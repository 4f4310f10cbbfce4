import { options } from 'preact';
import { ObservableValue, useRerender } from './observable.ts';

/** The app's path prefix: empty, or a prefix such as `/games` when mounted in another application. */
export const BASE_PATH = (document.documentElement.dataset.base ?? '/').slice(0, -1);

/** Prefixes an app path, which starts with a slash, with `BASE_PATH`. Other URLs are returned unchanged. */
export function addBasePath(path: string): string {
  return path.startsWith('/') ? BASE_PATH + path : path;
}

export function getCurrentPath(): string {
  return location.pathname.slice(BASE_PATH.length) || '/';
}

/** One navigation. Each has a new `id`, so that the page remounts even if the URL is unchanged. */
export interface Visit {
  readonly id: number;
  readonly path: string;
  readonly query: URLSearchParams;
  /** `history` is Back or Forward, and `restart` is `restartVisit`. */
  readonly cause: 'navigation' | 'history' | 'restart';
}

export interface PageProps {
  readonly params: Readonly<Record<string, string>>;
  readonly query: URLSearchParams;
  readonly cause: Visit['cause'];
}

/** Trailing punctuation, plain or percent-encoded, that is copied with a link from surrounding text. */
const TRAILING_PUNCTUATION = /(?:[^\w/%-]|%[\dA-F]{2})+$/i;

let visitCount = 0;
export const visit = new ObservableValue(createFirstVisit());

export function navigate(to: string, { replace = false } = {}): void {
  history[replace ? 'replaceState' : 'pushState'](null, '', addBasePath(to));
  visit.set(createVisit('navigation'));
  scrollTo(0, 0);
}

/** Remounts the current page, for example after the player changes. */
export function restartVisit(): void {
  visit.set(createVisit('restart'));
}

/** Replaces the URL without starting a new visit. */
export function replaceUrl(to: string): void {
  history.replaceState(null, '', addBasePath(to));
}

type Query = Readonly<Record<string, string | undefined>>;

/** State stored in the URL's query string, so that it survives a reload and can be linked to. */
export function useQuery(): [Query, (changes: Query) => void] {
  const rerender = useRerender();
  const query = Object.fromEntries(new URLSearchParams(location.search));
  function updateQuery(changes: Query): void {
    const definedEntries = Object.entries({ ...query, ...changes }).filter(
      ([, value]) => value !== undefined,
    );
    replaceUrl(`?${new URLSearchParams(definedEntries as string[][])}${location.hash}`);
    rerender();
  }
  return [query, updateQuery];
}

/** Handles link clicks and history navigation without a page load. */
export function installRouter(): void {
  // Pages use unprefixed paths. A link that is copied or opened in a new tab needs `BASE_PATH` in its `href`.
  const previousHook = options.vnode;
  options.vnode = (vnode) => {
    const props = vnode.props as { href?: string };
    if (vnode.type === 'a' && props.href) props.href = addBasePath(props.href);
    previousHook?.(vnode);
  };
  addEventListener('popstate', () => visit.set(createVisit('history')));
  addEventListener('click', (event) => {
    const link = (event.target as Element).closest?.('a');
    const isModified = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
    if (!link?.getAttribute('href')?.startsWith('/') || isModified) return;
    event.preventDefault();
    navigate(link.href);
  });
}

/** Returns the values of the `:name` segments of `pattern`, or undefined if `path` does not match. */
export function matchPath(pattern: string, path: string): Record<string, string> | undefined {
  const groups = pattern.replace(/:(\w+)/g, '(?<$1>[\\w-]+)');
  const match = new RegExp(`^${groups}/?$`).exec(path);
  return match ? { ...match.groups } : undefined;
}

function createFirstVisit(): Visit {
  const path = getCurrentPath().replace(TRAILING_PUNCTUATION, '');
  if (path !== getCurrentPath()) replaceUrl(path + location.search + location.hash);
  const [entry] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  return createVisit(entry?.type === 'back_forward' ? 'history' : 'navigation');
}

function createVisit(cause: Visit['cause']): Visit {
  return { id: visitCount++, path: getCurrentPath(), query: new URLSearchParams(location.search), cause };
}
