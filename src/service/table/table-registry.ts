import QuickLRU from 'quick-lru';
import type { Ruleset } from '../../core/index.ts';
import { quoteValue } from '../../core/json.ts';
import type { TableInfo, TableStatus } from '../../protocol/frames.ts';
import type { NoticeBus } from '../cluster/notice-bus.ts';
import { createTableUnavailableError, refuse } from '../errors.ts';
import type { GameCatalog } from '../game-catalog.ts';
import { createDatedId } from '../ids.ts';
import type { Membership } from '../ports/membership.ts';
import type { SavedTable, TableStore } from '../ports/store.ts';
import type { Time } from '../ports/time-source.ts';
import type { OpenEntry } from './entry.ts';
import { getSampleSimulation } from './frame-builder.ts';
import { restoreLog } from './restore-log.ts';
import { Table, type TableCreator, type TableDependencies, type TableSettings } from './table.ts';
import { TableLog } from './table-log.ts';
import { RECONNECT_WINDOW_MS, WAKE_HORIZON_MS } from './table-state.ts';

/** A table in this node's memory, or the node that owns it. */
export type TableLocation = Table | { readonly ownerNode: string };

interface Dependencies extends Omit<TableDependencies, 'openRematch' | 'callPlayer' | 'onEvict'> {
  readonly store: TableStore;
  readonly membership: Membership;
  readonly catalog: GameCatalog;
  readonly notices: NoticeBus;
  readonly time: Time;
  /** In development, a live match goes on under changed rules. */
  readonly isDevelopment: boolean;
}

const TABLE_ID_BYTES = 10;
/** The longest time from a node's failure until another node may adopt its tables. */
const FAILOVER_MS = 5000;
const MAX_VERIFIED_ID_COUNT = 10_000;
const MAX_LISTED_TABLE_COUNT = 100;

/** The tables in this node's memory. Any other is loaded from its log when it is requested or its deadline nears. */
export class TableRegistry {
  readonly #dependencies: Dependencies & TableDependencies;
  readonly #tables = new Map<string, Table>();
  readonly #listedTables = new Set<Table>();
  readonly #pendingLoads = new Map<string, Promise<TableLocation>>();
  readonly #sizeCheckedRulesets = new WeakSet<Ruleset>();
  readonly #verifiedIds = new QuickLRU<string, true>({ maxSize: MAX_VERIFIED_ID_COUNT });
  /** Indexes are reused, which keeps channel numbers, and so step frames, short. */
  readonly #freeIndexes: number[] = [];
  readonly #startedAt: number;
  #nextIndex = 0;
  /** The scan for due tables has covered the stored deadlines up to this service time. */
  #scannedUpTo = -1;
  /** Increases when every table is dropped, which invalidates the loads in progress. */
  #generation = 0;

  constructor(dependencies: Dependencies) {
    const { notices, scheduler } = dependencies;
    this.#dependencies = {
      ...dependencies,
      openRematch: (settings) => this.open(settings).id,
      callPlayer: (player, call) => notices.publish({ type: 'call', player, call }),
      onEvict: (table) => this.#remove(table),
    };
    this.#startedAt = scheduler.now();
    notices.on('player-changed', ({ player }) => {
      for (const table of this.#tables.values()) table.updatePlayer(player);
    });
    // Deferred, so that the changes of a failed commit have been rolled back.
    scheduler.onOutageChange(() =>
      setImmediate(() => {
        for (const table of this.#tables.values()) table.broadcastOutageStatus();
      }),
    );
  }

  get size(): number {
    return this.#tables.size;
  }

  /** Calls `use` with a table's location: synchronously if it is in memory, and otherwise after loading it. */
  locate<Result>(id: string, use: (location: TableLocation) => Result): Result | Promise<Result> {
    const table = this.#tables.get(id);
    if (table) return use(table);
    const load = this.#pendingLoads.getOrInsertComputed(id, () =>
      this.#load(id).finally(() => this.#pendingLoads.delete(id)),
    );
    return load.then((location) => {
      if (!(location instanceof Table)) return use(location);
      // An earlier request that waited for the same load may have caused its eviction.
      if (this.#tables.get(id) !== location) return this.locate(id, use);
      try {
        return use(location);
      } finally {
        location.scheduleWork();
      }
    });
  }

  open({ ruleset, occupants, players, ...settings }: TableSettings, creator?: TableCreator): Table {
    const { committer, catalog, scheduler, time } = this.#dependencies;
    const { game, options, seats, open } = ruleset;
    committer.requireHealthy();
    this.#checkStateSize(ruleset);
    const preset = catalog.findPresetName(ruleset);
    const rules = { game: game.id, gameVersion: game.version, options, seats, preset, open };
    const log = new TableLog(ruleset, [{ type: 'open', ...rules, ...settings, at: scheduler.now() }]);
    const table = this.#add(createDatedId(time.date(), TABLE_ID_BYTES), log, { players });
    try {
      table.initialize(occupants, creator);
    } catch (error) {
      table.evict();
      throw error;
    }
    return table;
  }

  /** This node's listed tables that a player is present at. */
  listPublicTables(game?: string): TableInfo[] {
    const tables = [...this.#listedTables].filter(
      (table) => table.isAttended && (game ?? table.gameId) === table.gameId,
    );
    return limitTableList(tables.reverse()).map((table) => ({ ...table.getInfo(), options: undefined }));
  }

  async readStoredTable(id: string): Promise<SavedTable> {
    return (await this.#dependencies.store.loadTable(id)) ?? refuseUnknownTable(id);
  }

  /**
   * Loads unfinished tables once, so that one whose rules have changed is void before the store is asked about it.
   * Resolves to whether the store may have changed.
   */
  async verify(ids: readonly string[]): Promise<boolean> {
    let mayHaveChanged = false;
    for (const id of ids.filter((it) => !this.#verifiedIds.has(it))) {
      const isDetached = await this.locate(
        id,
        (location) => location instanceof Table && location.isDetached,
      );
      mayHaveChanged ||= isDetached;
      if (!isDetached) this.#verifiedIds.set(id, true);
    }
    if (mayHaveChanged) await this.#dependencies.committer.waitForCommit();
    return mayHaveChanged;
  }

  /** Loads the tables whose stored deadline is near. `rescan` includes those that another node owned at an earlier scan. */
  async loadDueTables({ rescan = false } = {}): Promise<void> {
    const { store, scheduler, logger } = this.#dependencies;
    const from = rescan ? -1 : this.#scannedUpTo;
    this.#scannedUpTo = scheduler.now() + WAKE_HORIZON_MS;
    try {
      for (const id of await store.listDueTables(from, this.#scannedUpTo)) {
        await Promise.try(() => this.locate(id, () => undefined)).catch((error) => {
          if (error.code?.endsWith('-unavailable')) throw error;
          logger.warn(
            { err: error, table: id },
            'A table whose deadline is near cannot be loaded. It is kept.',
          );
        });
      }
    } catch (error) {
      this.#scannedUpTo = Math.min(from, this.#scannedUpTo);
      throw error;
    }
  }

  postponeDeadlines(ms: number): void {
    for (const table of this.#tables.values()) table.postponeDeadlines(ms);
  }

  /** Evicts every table, with any changes that are not committed. */
  evictAll(): void {
    this.#generation++;
    for (const table of [...this.#tables.values()]) table.evict();
  }

  async #load(id: string): Promise<TableLocation> {
    const { membership, catalog, isDevelopment, logger } = this.#dependencies;
    // Read before the claim: a table that was claimed under a lease that has since been lost must not be served.
    const generation = this.#generation;
    const { owner, isAdopted } = (await membership.claim(id)) ?? refuseUnknownTable(id);
    if (owner !== membership.node) return { ownerNode: owner };
    const saved = await this.readStoredTable(id);
    if (generation !== this.#generation || owner !== membership.node) throw createTableUnavailableError();
    const { game } = saved.entries[0] as OpenEntry;
    const log = restoreLog(catalog.findGame(game), saved, isDevelopment);
    if (log.detachment?.mustEnd && log.status === 'playing') {
      logger.warn({ game, table: id }, 'A live match is void: its rules changed without a new version.');
    }
    const table = this.#add(id, log, saved);
    const pause = this.#getOutagePause(log, isAdopted);
    if (pause) table.pauseClock(pause);
    table.applyOverdueDeadline();
    return table;
  }

  /** Players reconnect after a restart or a failover, and cannot move at all while their game's version is absent. */
  #getOutagePause(
    { clock, detachment, entries }: TableLog,
    isAdopted: boolean,
  ): { at: number; until: number } | undefined {
    const now = this.#dependencies.scheduler.now();
    const at = isAdopted ? now - FAILOVER_MS : this.#startedAt;
    const last = entries.at(-1);
    const isSuspended = last?.type === 'pause' && last.until === Number.MAX_SAFE_INTEGER;
    if (detachment)
      return isSuspended || detachment.mustEnd ? undefined : { at, until: Number.MAX_SAFE_INTEGER };
    if (isAdopted || isSuspended) return { at, until: now + RECONNECT_WINDOW_MS };
    const until = at + RECONNECT_WINDOW_MS;
    return clock && clock.since <= at && now < until ? { at, until } : undefined;
  }

  #add(id: string, log: TableLog, stored: ConstructorParameters<typeof Table>[3]): Table {
    const { slot, slotCount } = this.#dependencies.membership;
    const index = this.#freeIndexes.pop() ?? this.#nextIndex++;
    const table = new Table(
      this.#dependencies,
      { id, index, channel: index * slotCount + slot },
      log,
      stored,
    );
    this.#tables.set(id, table);
    if (log.seating.settings.listed) this.#listedTables.add(table);
    return table;
  }

  #remove(table: Table): void {
    this.#tables.delete(table.id);
    this.#listedTables.delete(table);
    this.#freeIndexes.push(table.index);
  }

  #checkStateSize(ruleset: Ruleset): void {
    if (this.#sizeCheckedRulesets.has(ruleset)) return;
    const { stateBytes } = this.#dependencies.limits;
    const size = JSON.stringify([ruleset.options, getSampleSimulation(ruleset).checkpoint()]).length;
    if (size > stateBytes)
      refuse('too-large', `This board takes ${size} bytes, and the limit is ${stateBytes}.`);
    this.#sizeCheckedRulesets.add(ruleset);
  }
}

/** The first waiting tables, and then the first running ones. */
export function limitTableList<T extends { readonly status: TableStatus }>(tables: readonly T[]): T[] {
  return (['waiting', 'playing'] as const).flatMap((status) =>
    tables.filter((table) => table.status === status).slice(0, MAX_LISTED_TABLE_COUNT),
  );
}

function refuseUnknownTable(id: string): never {
  refuse('no-such-table', `There is no table ${quoteValue(id)}.`);
}
