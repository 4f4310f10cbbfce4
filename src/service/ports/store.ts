import type { Outcome } from '../../core/index.ts';
import type { HistoryPage, PlayerInfo, Profile, Standing, TableStatus } from '../../protocol/frames.ts';
import type { LeaderboardKind, RatingChange } from '../../protocol/reports.ts';
import type { Entry } from '../table/entry.ts';
import type { StateChecksum } from '../table/state-checksum.ts';
import type { StreamStore } from './stream-store.ts';

/** The durable source of every log, player and score. A call that fails rejects with `storage-unavailable`. */
export interface Store extends CommitStore, TableStore, PlayerStore, ScoreStore, StreamStore {
  close(): Promise<void>;
}

export interface CommitStore {
  /**
   * Writes a batch atomically, and resolves once it is durable. If the connection is lost during the commit, it
   * calls `onUnknownOutcome`, and settles only once the outcome is known.
   */
  commit(batch: Batch, onUnknownOutcome?: () => void): Promise<void>;
  /** `listener` is called when the store finds its data corrupt. Every later commit then fails. */
  onDamage?(listener: (error: Error) => void): void;
  /** The service time of the last commit. */
  getServiceTime(): Promise<number>;
}

/** Each read reflects every commit that resolved before it was called. */
export interface TableStore {
  loadTable(id: string): Promise<SavedTable | undefined>;
  /** The tables whose stored deadline is after `from`, up to and including `to`. */
  listDueTables(from: number, to: number): Promise<string[]>;
  listOpenTables(player: string): Promise<OpenTable[]>;
  /** The end date of each match that the player aborted after the date `since`. */
  listAbortDates(player: string, since: number): Promise<number[]>;
  getRatingChanges(table: string): Promise<(RatingChange | null)[]>;
}

/** Each write is durable when it resolves. */
export interface PlayerStore {
  /** Rejects with `banned` for a banned player's token. */
  findPlayerByToken(tokenHash: string): Promise<PlayerInfo | undefined>;
  findAccount(by: { id: string } | { nameKey: string }): Promise<Account | undefined>;
  addToken(player: string, tokenHash: string): Promise<void>;
  removeToken(tokenHash: string): Promise<void>;
  removeTokens(player: string, except?: string): Promise<void>;
  /** Resolves to false, and changes nothing, if another account has that `nameKey`. */
  updatePlayer(id: string, changes: PlayerChanges): Promise<boolean>;
  /** Inserts a player who has no token, or renames them. */
  savePlayer(player: PlayerInfo, date: number): Promise<void>;
  deletePlayer(id: string): Promise<void>;
}

/** Scores change in the transaction that stores a match's last step. */
export interface ScoreStore {
  findProfile(player: string): Promise<Profile | undefined>;
  listMatches(query: HistoryQuery): Promise<HistoryPage>;
  listStandings(board: string, page: StandingsQuery): Promise<{ entries: Standing[]; next?: string }>;
  /** Only the player's own request, `isOwn`, gets the id of a private match. */
  findStanding(board: string, player: string, isOwn?: boolean): Promise<Standing | undefined>;
}

/** One group commit. Plain JSON. */
export interface Batch {
  /** Service time. */
  readonly time: number;
  /** Milliseconds since 1970. */
  readonly date: number;
  readonly guests: readonly Guest[];
  readonly appends: readonly Append[];
}

export interface Guest {
  readonly id: string;
  readonly name: string;
  readonly bot: boolean;
  readonly tokenHash: string;
}

/** New entries of one table's log. */
export interface Append {
  readonly table: string;
  /** How many entries come before these. */
  readonly seq: number;
  readonly entries: readonly Entry[];
  readonly checksum?: StateChecksum;
  /** Present when it has changed. */
  readonly summary?: TableSummary;
  /** Present when it has changed: the service time by which the table must be loaded again, or null. */
  readonly wakeAt?: number | null;
}

/** What the store keeps about a table besides its log, so that it never has to run a game. */
export interface TableSummary {
  readonly game: string;
  readonly gameVersion: number;
  readonly preset?: string;
  readonly status: TableStatus;
  /** Whether leaderboards and its players' public history give its id. */
  readonly public: boolean;
  readonly seats: readonly (PlayerSeatSummary | { readonly bot: string } | null)[];
  readonly outcome?: Outcome;
  readonly aborted?: true;
  /** The leaderboards that the outcome counts towards. */
  readonly counts?: readonly LeaderboardKind[];
}

export interface PlayerSeatSummary {
  readonly player: string;
  readonly ticket?: string;
  /** The player never moved, so the match counts among the others only. */
  readonly unscored?: true;
  readonly causedAbort?: true;
}

export interface OpenTable {
  readonly id: string;
  readonly ticket: string | null;
  readonly game: string;
  readonly gameVersion: number | null;
}

export interface SavedTable {
  readonly entries: Entry[];
  /** The latest one. Release 0.1 stored none. */
  readonly checksum: StateChecksum | undefined;
  readonly players: PlayerInfo[];
  readonly wakeAt: number | null;
  readonly outcome: Outcome | undefined;
  readonly ratingChanges: (RatingChange | null)[];
}

export interface Account {
  readonly player: PlayerInfo;
  readonly passwordHash: string | undefined;
}

export interface PlayerChanges {
  readonly name?: string;
  readonly nameKey?: string;
  readonly passwordHash?: string;
}

export interface PageQuery {
  readonly after?: string;
  readonly limit: number;
}

export interface StandingsQuery extends PageQuery {
  /** Without `after`: the player to put in the middle of the page. */
  readonly around?: string;
}

export interface HistoryQuery extends PageQuery {
  readonly player: string;
  readonly game?: string;
  /** Whether to include private and unfinished matches. */
  readonly own: boolean;
}
