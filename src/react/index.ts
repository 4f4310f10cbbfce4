export { type ClientSettings, type ClientState, useClient } from './use-client.ts';
export { type MatchState, useMatch } from './use-match.ts';
export { type TableSnapshot, type TableState, type UseTableSettings, useTable } from './use-table.ts';
