import type { OnlinePlayer } from '../accounts/presence.ts';
import { refuse } from '../errors.ts';
import type { GameCatalog } from '../game-catalog.ts';
import type { GroupCommitter } from '../group-committer.ts';
import type { Limits } from '../limits.ts';
import type { TableStore } from '../ports/store.ts';
import type { TableRegistry } from '../table/table-registry.ts';

interface Dependencies {
  readonly store: TableStore;
  readonly committer: GroupCommitter;
  readonly tables: TableRegistry;
  readonly catalog: GameCatalog;
  readonly limits: Limits;
}

/** Enforces `tablesPerPlayer`. A table of a game version that the server lacks does not count. */
export class TableQuota {
  readonly #dependencies: Dependencies;

  constructor(dependencies: Dependencies) {
    this.#dependencies = dependencies;
  }

  /** Counts one more seat, at `table` if it is known. Returns a promise only if the store has to be read. */
  reserve(player: string, onlinePlayer: OnlinePlayer, table: string | undefined): Promise<void> | undefined {
    const { maxOpenTableCount } = onlinePlayer;
    if ((maxOpenTableCount ?? Number.MAX_VALUE) >= this.#dependencies.limits.tablesPerPlayer) {
      return this.#recount(player, onlinePlayer, table);
    }
    onlinePlayer.maxOpenTableCount = (maxOpenTableCount ?? 0) + 1;
    return undefined;
  }

  async #recount(player: string, onlinePlayer: OnlinePlayer, table: string | undefined): Promise<void> {
    const { store, committer, tables, catalog, limits } = this.#dependencies;
    await committer.waitForCommit();
    let openTables = await store.listOpenTables(player);
    // At the limit, a table may turn out to be void.
    if (
      openTables.length >= limits.tablesPerPlayer &&
      (await tables.verify(openTables.map(({ id }) => id)))
    ) {
      openTables = await store.listOpenTables(player);
    }
    const count = openTables.filter(
      ({ game, gameVersion }) => catalog.findGame(game)?.version === gameVersion,
    ).length;
    onlinePlayer.maxOpenTableCount = count + 1;
    if (count >= limits.tablesPerPlayer && !openTables.some(({ id }) => id === table)) {
      refuse('too-many-tables', `You have ${count} unfinished matches. Finish or resign one first.`);
    }
  }
}
