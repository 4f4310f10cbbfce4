import type { Suspicion } from '../../core/index.ts';
import type { EventType, MatchEvent } from '../events/events.ts';

/** The storage of the event stream and its built-in consumers. */
export type StreamStore = FeedStore & StatsStore & ModerationStore;

/** The feed is a sequence of numbered pages of references into the match logs. */
export interface FeedStore {
  /** Moves everything committed since the last call into new pages. Resolves to the last page's number. */
  extendFeed(): Promise<number>;
  /** Acquires `lease` and reads the consumer's next events. `busy` means that another holder has the lease. */
  readFeed(lease: ConsumerLease, types: readonly EventType[]): Promise<FeedBatch | 'busy' | undefined>;
  renewLease(lease: ConsumerLease): Promise<void>;
  /** Releases the lease, and either advances the consumer to `page`, never backwards, or records `failure`. */
  releaseLease(lease: ConsumerLease, result: { page: number } | { failure: string }): Promise<void>;
  /** By match: the `seq` of the last event that a consumer has handled. */
  listMarks(consumer: string, matches: readonly string[]): Promise<[string, number][]>;
  saveMarks(consumer: string, marks: readonly [string, number][]): Promise<void>;
  getFeedStatus(): Promise<FeedStatus>;
  /** The logs of `matches`, in that order. Each is a list of JSON chunks, which are cheap to pass between threads. */
  loadLogs(matches: readonly string[]): Promise<string[][]>;
}

export interface ConsumerLease {
  readonly consumer: string;
  readonly holder: string;
  readonly durationMs: number;
}

export interface FeedBatch {
  readonly events: MatchEvent[];
  /** The last page that was read. */
  readonly page: number;
}

export interface FeedStatus {
  readonly pages: number;
  /** Whether the outbox has rows that are on no page yet. */
  readonly pending: boolean;
  readonly consumers: { readonly name: string; readonly behind: number; readonly failure?: string }[];
}

export interface StatsStore {
  /** Adds the counts of each event to the totals, unless that event has already been counted. */
  addCounts(counts: readonly EventCounts[]): Promise<void>;
  recordPlayersOnline(date: number, players: number): Promise<void>;
  getStatsRows(query: StatsQuery): Promise<StatsRows>;
}

export interface EventCounts extends Pick<MatchEvent, 'type' | 'match' | 'seq' | 'game' | 'preset' | 'date'> {
  readonly metrics: Readonly<Record<string, number>>;
}

export type Granularity = 'hour' | 'day' | 'all';

export interface StatsQuery {
  readonly game: string;
  readonly preset?: string;
  readonly totals: Granularity;
  readonly timeline: Granularity;
  /** The first bucket's date, unless the grain is `all`. */
  readonly since: number;
}

export interface StatsRows {
  readonly totals: { metric: string; value: number }[];
  readonly timeline: { bucket: number; metric: string; value: number }[];
}

export interface ModerationStore {
  /** Saves `measures`. Resolves to the latest `windowSize` measures of each subject that has one with `shouldJudge`. */
  addMeasures(measures: readonly MatchMeasure[], windowSize: number): Promise<MeasureHistory[]>;
  /** Inserts each flag, or updates the open flag of the same player, game and detector. */
  raiseFlags(flags: readonly NewFlag[]): Promise<void>;
  listFlags(query: { id?: string; player?: string; status?: FlagStatus; limit: number }): Promise<Flag[]>;
  /** Closes a flag. Its detector then ignores that player's matches up to `date`. */
  clearFlag(id: string, date: number): Promise<void>;
  banPlayer(player: string, reason: string, date: number): Promise<void>;
  /** Resolves to whether there was a ban. */
  unbanPlayer(player: string): Promise<boolean>;
  listBans(query: { player?: string; since?: number }): Promise<Ban[]>;
}

export interface DetectionSubject {
  readonly player: string;
  readonly game: string;
  readonly detector: string;
}

export interface MatchMeasure extends DetectionSubject {
  readonly match: string;
  readonly date: number;
  readonly measure: unknown;
  readonly shouldJudge: boolean;
}

export interface MeasureHistory extends DetectionSubject {
  /** Both oldest first. */
  readonly matches: readonly string[];
  readonly measures: readonly unknown[];
}

export interface NewFlag extends Omit<DetectionSubject, 'player'>, Omit<Suspicion, 'shownBy'> {
  /** Null if the flag concerns no player. */
  readonly player: string | null;
  readonly matches: readonly string[];
  readonly date: number;
}

export type FlagStatus = 'open' | 'cleared' | 'banned';

export interface Flag extends NewFlag {
  readonly id: string;
  readonly name: string | null;
  readonly status: FlagStatus;
}

export interface Ban {
  readonly player: string;
  readonly name: string;
  readonly reason: string;
  readonly date: number;
}
