import type { AnyGame, GridplayError } from '../core/index.ts';
import type { TableFrame } from '../protocol/frames.ts';
import type { Params } from '../protocol/requests.ts';
import { type Connection, type PushedFrame, RETRY_DELAY_MS, TRANSIENT_ERROR_CODES } from './connection.ts';
import { Table, type TableOwner } from './table.ts';

type SubscribeRequestType = 'create' | 'join' | 'watch' | 'queue';

const MAX_ENDED_TABLES = 25;

/** One client's table subscriptions. Routes frames to tables, and resubscribes after a reconnection. */
export class TableSubscriptions implements TableOwner {
  readonly connection: Connection;
  playerId = '';
  readonly #games = new Map<string, AnyGame>();
  readonly #byId = new Map<string, Table>();
  readonly #byChannel = new Map<number, Table>();
  /** The ids of games whose local rules were found to differ from the server's. */
  readonly #mismatchedGameIds = new Set<string>();
  #evictionThreshold = 2 * MAX_ENDED_TABLES;

  constructor(connection: Connection) {
    this.connection = connection;
  }

  addGame(game: AnyGame): void {
    this.#games.set(game.id, game);
  }

  open<Type extends SubscribeRequestType>(type: Type, params: Omit<Params<Type>, 'rules'>): Promise<Table> {
    return new Promise((resolve, reject) => {
      const request = { ...params, rules: this.#getRuleVersions() } as Params<SubscribeRequestType>;
      this.connection.send<SubscribeRequestType>(type, request, type !== 'create', {
        resolve: (frame) => {
          const table = this.#registerTable(frame);
          // If the local rules failed on the frame, the table has lost its channel. Wait for a subscription in
          // view mode.
          if (table.channel === frame.channel) resolve(table);
          else this.open('watch', { table: table.id }).then(resolve, reject);
        },
        reject,
      });
    });
  }

  join(id: string): Promise<Table> {
    return this.open('join', { table: id });
  }

  routeFrame(frame: PushedFrame): void {
    this.#byChannel.get('type' in frame ? frame.channel : frame[0])?.receive(frame);
  }

  /** Resubscribes to every table, because channels are valid for one connection only. */
  resubscribeAll(): void {
    this.#byChannel.clear();
    for (const table of this.#byId.values()) this.#resubscribe(table);
  }

  resync(table: Table): void {
    this.#mismatchedGameIds.add(table.info.game);
    this.#byChannel.delete(table.channel);
    table.channel = -1;
    this.#resubscribe(table);
  }

  unsubscribe(table: Table): void {
    if (!this.#removeTable(table)) return;
    this.connection.request('leave', { table: table.id }, false).catch(() => undefined);
  }

  failAll(error: GridplayError): void {
    for (const table of [...this.#byId.values()]) if (this.#removeTable(table)) table.fail(error);
  }

  #registerTable(frame: TableFrame): Table {
    const { info, channel } = frame;
    const game = this.#games.get(info.game);
    const table = this.#byId.get(info.id) ?? new Table(this, game, info);
    table.game ??= game;
    table.channel = channel;
    this.#byId.set(info.id, table);
    this.#byChannel.set(channel, table);
    table.receive(frame);
    if (this.#byId.size > this.#evictionThreshold) this.#evictEndedTables();
    return table;
  }

  /** Unsubscribes from the oldest ended tables, so that a long-running client need not call `leave` on each. */
  #evictEndedTables(): void {
    const ended = [...this.#byId.values()].filter(({ status }) => status === 'over' || status === 'closed');
    for (const table of ended.slice(0, -MAX_ENDED_TABLES)) table.leave();
    this.#evictionThreshold = this.#byId.size + MAX_ENDED_TABLES;
  }

  #resubscribe(table: Table): void {
    const isSubscribed = (): boolean => this.#byId.get(table.id) === table;
    if (!isSubscribed()) return;
    this.connection.send('watch', { table: table.id, rules: table.game && this.#getRuleVersions() }, false, {
      resolve: (frame) => isSubscribed() && this.#registerTable(frame),
      reject: (error) => {
        if (error.code === 'interrupted') return;
        if (TRANSIENT_ERROR_CODES.includes(error.code))
          setTimeout(() => this.#resubscribe(table), RETRY_DELAY_MS);
        else if (this.#removeTable(table)) table.fail(error);
      },
    });
  }

  #removeTable(table: Table): boolean {
    if (this.#byId.get(table.id) !== table) return false;
    if (this.#byChannel.get(table.channel) === table) this.#byChannel.delete(table.channel);
    return this.#byId.delete(table.id);
  }

  #getRuleVersions(): Record<string, number> {
    const matchingGames = [...this.#games.values()].filter(({ id }) => !this.#mismatchedGameIds.has(id));
    return Object.fromEntries(matchingGames.map(({ id, version }) => [id, version]));
  }
}
