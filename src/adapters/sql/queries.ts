import type { Store } from '../../service/ports/store.ts';
import type { Query } from './define-query.ts';
import * as events from './repositories/events.ts';
import * as leaderboards from './repositories/leaderboards.ts';
import * as matches from './repositories/matches.ts';
import * as moderation from './repositories/moderation.ts';
import * as players from './repositories/players.ts';
import * as stats from './repositories/stats.ts';

export type Queries = Omit<Store, 'commit' | 'onDamage' | 'close'>;

/** A store method that is not declared with `defineQuery` fails to compile against this type. */
type QueryImplementations = {
  [Name in keyof Queries]: Query<Parameters<Queries[Name]>, ReturnType<Queries[Name]>>;
};

const queries: QueryImplementations = {
  ...events,
  ...leaderboards,
  ...matches,
  ...moderation,
  ...players,
  ...stats,
};

/** Excludes the helpers that one repository exports for another. */
export const QUERY_NAMES = (Object.keys(queries) as (keyof Queries)[]).filter(
  (name) => queries[name].consistency,
);

export function getQuery(name: keyof Queries): Query<unknown[], Promise<unknown>> {
  return queries[name] as Query<unknown[], Promise<unknown>>;
}
