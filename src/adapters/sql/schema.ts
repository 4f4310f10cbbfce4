import type { Generated, Kysely } from 'kysely';

/** The schema after the last migration. JSON is stored as text, and a boolean as 0 or 1. */
export interface Schema {
  /** One row: the service time and, in a cluster, the date at which it was last advanced. */
  uptime: { ms: number; read_at: number };
  nodes: { id: string; slot: number; expires_at: number };
  /** Batches that are committed but not yet applied to the tables below. */
  journal: { id: number; batch: string };
  players: {
    id: string;
    name: string;
    name_key: string | null;
    password_hash: string | null;
    bot: number;
    /** The players to whom a newcomer has lost. Null once they are established. */
    lost_to: Generated<string | null>;
    created_at: number;
  };
  tokens: { hash: string; player: string };
  matches: {
    id: string;
    game: string;
    /** Null for a match that ended before migration 003. */
    game_version: number | null;
    preset: string | null;
    status: string;
    public: number;
    aborted: number;
    seats: string;
    outcome: string | null;
    wake_at: number | null;
    /** In a cluster: the node that may write the match, while that node has a row in `nodes`. */
    owner: string | null;
    created_at: number;
  };
  /** Consecutive log entries from index `seq`, and the `StateChecksum` after the last one. */
  chunks: { match: string; seq: number; entries: string; checksum: string | null; saved_at: number };
  seats: {
    match: string;
    player: string;
    seat: number;
    ticket: string | null;
    open: number;
    caused_abort: number;
    /** When the match was created, or when it ended once it has. It orders the player's history. */
    created_at: number;
    /** Without `rating_after`, the gain is held. */
    rating_before: number | null;
    rating_after: number | null;
  };
  skills: {
    player: string;
    game: string;
    preset: string;
    mu: number;
    sigma: number;
    matches: number;
    history: string;
  };
  provisional_gains: { match: string; player: string; opponent: string; held: string | null };
  standings: { board: string; player: string; value: number; match: string };
  /** The player count for each value of a board, so that a rank is a sum over few rows. */
  tallies: { board: string; value: number; players: number };
  /** The spans of each commit or journal application, until they are moved to a feed page. */
  outbox: { id: string; spans: string };
  /** Spans in stream order. `news` has those that start or finish a match, and `play` has the others. */
  feed: { page: number; news: string; play: string };
  consumers: {
    name: string;
    page: number;
    holder: string | null;
    held_until: number;
    failure: string | null;
  };
  /** The last event of a match that a consumer has handled. */
  marks: { match: string; consumer: string; seq: number };
  stats: { game: string; grain: string; bucket: number; preset: string; metric: string; value: number };
  measures: {
    player: string;
    game: string;
    detector: string;
    ended_at: number;
    match: string;
    measure: string;
  };
  flags: {
    id: string;
    /** Empty if the flag concerns no player. */
    player: string;
    game: string;
    detector: string;
    status: string;
    finding: string;
    raised_at: number;
    closed_at: number | null;
  };
  bans: { player: string; reason: string; banned_at: number; standings: string };
}

export type Database = Kysely<Schema>;
