import QuickLRU from 'quick-lru';
import type { MatchRecord } from '../core/index.ts';
import { quoteValue } from '../core/json.ts';
import type { HistoryPage, Leaderboard, Profile, TableInfo } from '../protocol/frames.ts';
import type { GameInfo } from '../protocol/reports.ts';
import type { Params } from '../protocol/requests.ts';
import type { NodeDirectory } from './cluster/node-directory.ts';
import { refuse } from './errors.ts';
import type { GameCatalog } from './game-catalog.ts';
import { getBoardKey } from './leaderboards/board-keys.ts';
import type { Limits } from './limits.ts';
import { TokenBucket } from './ports/rate-limiter.ts';
import type { ScoreStore } from './ports/store.ts';
import type { Time } from './ports/time-source.ts';
import { buildRecord } from './table/summary.ts';
import { limitTableList, type TableRegistry } from './table/table-registry.ts';

interface Dependencies {
  readonly store: ScoreStore;
  readonly catalog: GameCatalog;
  readonly tables: TableRegistry;
  readonly nodeDirectory: NodeDirectory;
  readonly time: Time;
  readonly limits: Limits;
}

/** The rate limit and the last pending read of one address. */
interface RecordReader {
  readonly bucket: TokenBucket;
  lastRead: Promise<unknown>;
}

const DEFAULT_PAGE_SIZE = 20;
const RECORD_BURST_SECONDS = 15;
const MAX_READER_COUNT = 10_000;

/** The read-only requests, which the WebSocket and the HTTP API share. */
export class QueryService {
  readonly #dependencies: Dependencies;
  readonly #recordReaders = new QuickLRU<string, RecordReader>({ maxSize: MAX_READER_COUNT });

  constructor(dependencies: Dependencies) {
    this.#dependencies = dependencies;
  }

  listGames(): GameInfo[] {
    return this.#dependencies.catalog.listGames();
  }

  /** The listed tables of every node that a player is present at: waiting ones first, and then the newest. */
  listTables(game?: string): TableInfo[] {
    const { tables, nodeDirectory } = this.#dependencies;
    const remoteTables = nodeDirectory.otherNodes
      .flatMap((node) => node.tables)
      .filter((table) => (game ?? table.game) === table.game);
    return limitTableList([...tables.listPublicTables(game), ...remoteTables]);
  }

  /** It reads the store, so it never shows a step that is not committed. */
  getRecord(id: string, address: string): Promise<MatchRecord> {
    const { time, limits, tables } = this.#dependencies;
    const perSecond = limits.recordStepsPerSecond;
    const reader = this.#recordReaders.get(address) ?? {
      bucket: new TokenBucket(time, perSecond * RECORD_BURST_SECONDS, perSecond),
      lastRead: Promise.resolve(),
    };
    this.#recordReaders.set(address, reader);
    // An address reads one record at a time, since a record's cost is known only after the read.
    const record = reader.lastRead.then(async () => {
      if (!reader.bucket.take())
        refuse('rate-limited', 'Too many long records were asked for. Try again soon.');
      let saved = await tables.readStoredTable(id);
      if (!saved.outcome && (await tables.verify([id]))) saved = await tables.readStoredTable(id);
      reader.bucket.charge(saved.entries.length);
      return buildRecord(saved.entries, saved.players, saved.outcome);
    });
    reader.lastRead = Promise.allSettled([record]).then(() => undefined);
    return record;
  }

  /** `requester` is the authenticated player, whose own standing may name a private match. */
  async getLeaderboard(query: Params<'leaderboard'>, requester?: string): Promise<Leaderboard> {
    const { catalog, store, time } = this.#dependencies;
    const { period = 'all', after, around, limit = DEFAULT_PAGE_SIZE, player } = query;
    const game = catalog.getGame(query.game);
    const preset = catalog.getPreset(game, query.preset, ({ leaderboards }) =>
      query.kind ? leaderboards.includes(query.kind) : leaderboards.length > 0,
    );
    const kind = query.kind ?? preset.leaderboards[0];
    if (!preset.leaderboards.includes(kind)) {
      const kinds = preset.leaderboards.join(', ') || 'none';
      refuse(
        'no-such-leaderboard',
        `${game.title} (${preset.name}) has no such leaderboard. It has: ${kinds}.`,
      );
    }
    const name = { game: game.id, preset: preset.name, kind };
    const board = getBoardKey(name, period === 'week' ? time.date() : undefined);
    const [page, own] = await Promise.all([
      store.listStandings(board, { after, around, limit }),
      player === undefined ? undefined : store.findStanding(board, player, player === requester),
    ]);
    return { ...name, period, ...page, own };
  }

  async getProfile(player: string): Promise<Profile> {
    return (
      (await this.#dependencies.store.findProfile(player)) ??
      refuse('no-such-player', `There is no player ${quoteValue(player)}.`)
    );
  }

  /** `own` includes private and unfinished matches. */
  async getHistory(
    player: string,
    own: boolean,
    { game, after, limit = DEFAULT_PAGE_SIZE }: Params<'history'>,
  ): Promise<HistoryPage> {
    const { store, tables } = this.#dependencies;
    const query = { player, own, game, after, limit };
    const page = await store.listMatches(query);
    const unfinishedIds = page.matches.filter(({ outcome }) => !outcome).map(({ id }) => id);
    return (await tables.verify(unfinishedIds)) ? store.listMatches(query) : page;
  }
}
