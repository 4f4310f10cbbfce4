import type { Checkpoint, MatchRecord, Outcome, Refusal, Seat, Step } from '../core/index.ts';
import type { BriefOptions } from './brief-options.ts';
import type { ShortStepFrame } from './compact-frames.ts';
import type { GameInfo, LeaderboardKind, RatingChange } from './reports.ts';
import type { ClockSettings, OfferKind, RequestType } from './requests.ts';

export const PROTOCOL_VERSION = 1;
export const SOCKET_PATH = '/ws';
/** The close code for a revoked or invalid token. The client must not reconnect with it. */
export const SIGNED_OUT_CLOSE_CODE = 4001;

/** The values that apply when `TableInfo` omits `reconnectTimeoutMs` or `moveTimeoutMs`. */
export const DEFAULT_RECONNECT_TIMEOUT_MS = 60_000;
export const DEFAULT_MOVE_TIMEOUT_MS = 600_000;

export interface PlayerInfo {
  readonly id: string;
  readonly name: string;
  /** Whether the player is a program. */
  readonly bot: boolean;
  /** False for a guest, whose name anyone could choose. */
  readonly registered: boolean;
}

export interface SeatInfo {
  /** Absent for one of the server's own bots. */
  readonly id?: string;
  readonly name: string;
  readonly bot: boolean;
  readonly present: boolean;
  /** While other seats wait for this absent player: the time until the player forfeits, or a win can be claimed. */
  readonly forfeitsInMs?: number;
  /** After a restart or failover: the time for which this seat's clock stays paused for its player to reconnect. */
  readonly clockPausedMs?: number;
  /** The seat has resigned, run out of time or left, and the others play on. */
  readonly forfeited?: true;
}

export type TableStatus = 'waiting' | 'playing' | 'over' | 'closed';

/** The data of a table that is visible to anyone who has its id. */
export interface TableInfo {
  readonly id: string;
  readonly game: string;
  readonly gameVersion: number;
  /** Absent while a hidden game runs. On the wire, an open game's come only in replies. */
  readonly options?: unknown;
  /** Absent under custom options. */
  readonly preset?: string;
  readonly status: TableStatus;
  /** By seat; `null` is a free one. */
  readonly players: readonly (SeatInfo | null)[];
  /** The id of the player who may add bots and start early. */
  readonly host: string;
  readonly minSeats: number;
  readonly realTime: boolean;
  /** A listed table and its record are public. Any other is found only by its id. */
  readonly listed: boolean;
  /** Whether `leaderboards` includes `rating`. */
  readonly rated: boolean;
  /** The leaderboards that the match counts for. Absent if there are none, as once it is aborted or void. */
  readonly leaderboards?: readonly LeaderboardKind[];
  /** The match ended before each player had moved, so it is excluded from its leaderboards. */
  readonly aborted?: true;
  readonly clock?: ClockSettings;
  /** How long an awaited player may be absent. Null if absence never loses, as under a clock of days. */
  readonly reconnectTimeoutMs?: number | null;
  /** Set if an absent player loses only when a waiting player claims the win. */
  readonly onLeave?: 'claim';
  /** In a counted turn-based match with no clock: how long one move may take before a win can be claimed. */
  readonly moveTimeoutMs?: number;
  /** The server's current rules cannot replay this match, so its `view` is that of a sample match. */
  readonly unreplayable?: true;
  /** The seats that have agreed so far to each open offer. The first made it. */
  readonly offers: Readonly<Partial<Record<OfferKind, readonly Seat[]>>>;
  /** In a real-time match: the time until play begins or resumes. */
  readonly countdownMs?: number;
  /** Ticks or clocks are stopped: the players of a real-time match are away, or the server cannot save. */
  readonly paused?: boolean;
  /** The table of the agreed rematch. */
  readonly next?: string;
  readonly ratingChanges?: readonly (RatingChange | null)[];
}

/** A match as one seat, or a spectator, sees it. */
export interface Sight {
  readonly step: number;
  readonly active: readonly Seat[];
  readonly actions: readonly unknown[];
  readonly view: unknown;
  readonly events: readonly unknown[];
  readonly outcome?: Outcome;
  readonly tickMs?: number;
}

interface ChannelFrame {
  /** Identifies the table within this connection. */
  readonly channel: number;
  /** The length of the table's log. */
  readonly seq: number;
  /** Each seat's time left, when there is a clock. */
  readonly timesMs?: readonly number[];
}

/** Any change other than a step. It has `setup`, `checkpoint` or `sight` if the position changed. */
export interface TableFrame extends ChannelFrame {
  readonly type: 'table';
  readonly info: TableInfo;
  /** Replaces `info.options` for a client that runs the rules. */
  readonly briefOptions?: BriefOptions;
  /** While the match has no steps: the setup draws, and the checksum of the resulting state. */
  readonly setup?: readonly [draws: readonly number[], checksum: number];
  readonly checkpoint?: Checkpoint;
  readonly sight?: Sight;
}

/** A step, for a client that runs the rules. */
export interface StepFrame extends ChannelFrame {
  readonly type: 'step';
  readonly step: Step;
}

/** A step, for any other client. */
export interface SightFrame extends ChannelFrame {
  readonly type: 'sight';
  readonly sight: Sight;
}

/** Sent to a player who is connected, but absent from a table at which others are waiting for them. */
export interface CallFrame {
  readonly type: 'call';
  readonly table: string;
  readonly game: string;
  readonly forfeitsInMs: number;
}

export interface ReplyFrame {
  readonly type: 'reply';
  readonly id: number;
  readonly result?: unknown;
}

export interface ErrorFrame extends Refusal {
  readonly type: 'error';
  /** Absent if the request was malformed and had no valid id. */
  readonly id?: number;
}

export type ServerFrame =
  TableFrame | StepFrame | SightFrame | ShortStepFrame | CallFrame | ReplyFrame | ErrorFrame;

export interface Welcome {
  readonly player: PlayerInfo;
  readonly token: string;
}

interface Results {
  hello: Welcome;
  signIn: Welcome;
  register: PlayerInfo;
  rename: PlayerInfo;
  create: TableFrame;
  join: TableFrame;
  watch: TableFrame;
  queue: TableFrame;
  games: GameInfo[];
  tables: TableInfo[];
  peek: TableInfo;
  record: MatchRecord;
  leaderboard: Leaderboard;
  profile: Profile;
  history: HistoryPage;
}

export type ResultOf<Type extends RequestType> = Type extends keyof Results ? Results[Type] : undefined;

export interface Standing {
  /** Equal values share a rank. */
  readonly rank: number;
  readonly player: PlayerInfo;
  readonly value: number;
  /** The match that set the value: the best one for a score, and otherwise the latest. Absent if it is private. */
  readonly match?: string;
}

export interface Leaderboard {
  readonly game: string;
  readonly preset: string;
  readonly kind: LeaderboardKind;
  readonly period: 'all' | 'week';
  readonly entries: readonly Standing[];
  /** The standing of the requested player, if any. */
  readonly own?: Standing;
  readonly next?: string;
}

export interface Profile {
  readonly player: PlayerInfo;
  readonly ratings: readonly { game: string; preset: string; rating: number; matches: number }[];
  /** For each of `ratings`: its latest 100 values, in the order in which matches were rated. */
  readonly ratingHistories: readonly { game: string; preset: string; ratings: readonly number[] }[];
}

export interface MatchSummary {
  readonly id: string;
  readonly game: string;
  readonly preset?: string;
  readonly status: TableStatus;
  /** Milliseconds since 1970. */
  readonly createdAt: number;
  readonly seat: Seat;
  readonly players: readonly ({ readonly id?: string; readonly name: string } | null)[];
  readonly outcome?: Outcome;
  readonly aborted?: true;
  /** Whether other players see it in this history, and on leaderboards. */
  readonly public: boolean;
  readonly rating?: RatingChange;
}

/** Latest first, by when a match ended, or was created if it has not ended. */
export interface HistoryPage {
  readonly matches: readonly MatchSummary[];
  readonly next?: string;
}
