export { GridplayError } from '../core/errors.ts';
export type {
  CallFrame,
  HistoryPage,
  Leaderboard,
  MatchSummary,
  PlayerInfo,
  Profile,
  SeatInfo,
  Standing,
  TableInfo,
  TableStatus,
} from '../protocol/frames.ts';
export type * from '../protocol/reports.ts';
export type { ClockSettings, OfferKind } from '../protocol/requests.ts';
export {
  type Client,
  type ConnectSettings,
  connect,
  type QueueSettings,
  type TableSettings,
} from './client.ts';
export type { ConnectionStatus } from './connection.ts';
export type { Table, TableEvents } from './table.ts';
