import { Emitter } from '../core/emitter.ts';
import { GridplayError } from '../core/errors.ts';
import type { AnyGame, InputOf, MatchRecord } from '../core/index.ts';
import type {
  CallFrame,
  HistoryPage,
  Leaderboard,
  PlayerInfo,
  Profile,
  TableInfo,
} from '../protocol/frames.ts';
import type { GameInfo } from '../protocol/reports.ts';
import type { ClockSettings, Params } from '../protocol/requests.ts';
import { Connection, type ConnectionStatus } from './connection.ts';
import type { Table } from './table.ts';
import { TableSubscriptions } from './table-subscriptions.ts';

export interface ConnectSettings<G extends AnyGame> {
  /** A new guest's name, or with `password` an account's. */
  readonly name?: string;
  readonly password?: string;
  /** The `token` of an earlier client, to authenticate as the same player. */
  readonly token?: string;
  /** Marks a new player as a program. Its matches are never rated. */
  readonly bot?: boolean;
  /** Games whose rules the client runs, so that the server can send steps instead of full views. */
  readonly games?: readonly G[];
}

export interface TableSettings<G extends AnyGame> {
  readonly options?: InputOf<G>;
  readonly seats?: number;
  /** Bot names by seat, with `null` for a human player. The creator takes the first free seat. */
  readonly bots?: readonly (string | null)[];
  readonly clock?: ClockSettings;
  /** Makes the table and its record public. Otherwise they are accessible only by id. */
  readonly listed?: boolean;
  /**
   * False excludes the match from ratings and leaderboards. For a single player, true also links the score to its
   * record.
   */
  readonly rated?: boolean;
  /** When an awaited player stays absent: they `forfeit`, or a waiting player may `claim` the win, as under a clock. */
  readonly onLeave?: 'forfeit' | 'claim';
}

export interface QueueSettings {
  readonly preset?: string;
  readonly seats?: number;
  /** Abort it to leave the queue. */
  readonly signal?: AbortSignal;
}

/** Connects to a server, or to the first reachable one of several, and reconnects automatically until `close`. */
export async function connect<G extends AnyGame = AnyGame>(
  address: string | readonly string[],
  settings: ConnectSettings<G> = {},
): Promise<Client<G>> {
  const addresses = typeof address === 'string' ? [address] : address;
  const invalidAddress =
    addresses.length === 0 ? '' : addresses.find((url) => !/^(http|ws)s?:/.test(url) || !URL.canParse(url));
  if (invalidAddress !== undefined) {
    throw new GridplayError(
      'bad-address',
      `"${invalidAddress}" is not a server's address, such as http://127.0.0.1:8080.`,
    );
  }
  const client = new Client(addresses, settings);
  try {
    await client.online();
    const { name = '', password } = settings;
    if (password !== undefined) await client.signIn(name, password);
  } catch (error) {
    client.close();
    throw error;
  }
  return client;
}

/** One player's connection. Every promise rejects with a `GridplayError`, which has `code` and `message`. */
export class Client<Games extends AnyGame = AnyGame> extends Emitter<{
  status: ConnectionStatus;
  call: CallFrame;
}> {
  player!: PlayerInfo;
  /** A bearer token that authenticates this player. Keep it secret. */
  token = '';
  readonly #connection: Connection;
  readonly #tables: TableSubscriptions;

  /** @internal */
  constructor(
    addresses: readonly string[],
    { name, password, token, bot, games = [] }: ConnectSettings<Games>,
  ) {
    super();
    const identity =
      token === undefined ? { name: password === undefined ? name : undefined, bot } : { token };
    this.#connection = new Connection(addresses, identity, {
      onWelcome: (welcome) => {
        this.player = welcome.player;
        this.token = welcome.token;
        this.#tables.playerId = welcome.player.id;
        this.#tables.resubscribeAll();
      },
      onFrame: (frame) =>
        'type' in frame && frame.type === 'call' ? this.emit('call', frame) : this.#tables.routeFrame(frame),
      onStatusChange: () => {
        if (this.status === 'closed' && this.error) this.#tables.failAll(this.error);
        this.emit('status', this.status);
      },
    });
    this.#tables = new TableSubscriptions(this.#connection);
    for (const game of games) this.#tables.addGame(game);
  }

  get status(): ConnectionStatus {
    return this.#connection.status;
  }

  /** Why the client is not online. */
  get error(): GridplayError | undefined {
    return this.#connection.error;
  }

  /** A moving average over pings, which are sent every 5 seconds, or every 30 on a busy socket. 0 before the first. */
  get roundTripMs(): number {
    return this.#connection.roundTripMs;
  }

  /** Measures the round trip now. */
  ping(): void {
    this.#connection.ping();
  }

  /** Resolves as soon as the client is online, and rejects if it closes first. */
  online(): Promise<void> {
    return new Promise((resolve, reject) => {
      const checkStatus = (): void => {
        if (this.status === 'online') resolve();
        else if (this.status === 'closed') reject(this.error);
        else return;
        this.off('status', checkStatus);
      };
      this.on('status', checkStatus);
      checkStatus();
    });
  }

  /** Creates a table and takes a seat. The match starts when the table is full. */
  create<G extends AnyGame = Games>(game: G | string, settings: TableSettings<G> = {}): Promise<Table<G>> {
    const params = {
      ...settings,
      bots: settings.bots && Array.from(settings.bots),
      game: this.#registerGame(game),
    };
    return castTable(this.#tables.open('create', params));
  }

  /** Takes a free seat, or returns to this player's own. */
  join<G extends AnyGame = Games>(id: string, game?: G): Promise<Table<G>> {
    if (game) this.#tables.addGame(game);
    return castTable(this.#tables.join(id));
  }

  /** Subscribes to a table without taking a seat. A player who has a seat keeps it. */
  watch<G extends AnyGame = Games>(id: string, game?: G): Promise<Table<G>> {
    if (game) this.#tables.addGame(game);
    return castTable(this.#tables.open('watch', { table: id }));
  }

  /** Enters matchmaking, and resolves when opponents of a similar rating are found. */
  async queue<G extends AnyGame = Games>(game: G | string, settings: QueueSettings = {}): Promise<Table<G>> {
    const { signal, ...criteria } = settings;
    if (signal?.aborted) throw new GridplayError('cancelled', 'You left the queue.');
    const ticket = crypto.getRandomValues(new Uint32Array(2)).join('');
    const cancelTicket = (): void =>
      void this.#connection.request('unqueue', { ticket }).catch(() => undefined);
    signal?.addEventListener('abort', cancelTicket);
    try {
      return await castTable(
        this.#tables.open('queue', { ...criteria, game: this.#registerGame(game), ticket }),
      );
    } finally {
      signal?.removeEventListener('abort', cancelTicket);
    }
  }

  /** Returns a table's game, players and status, without subscribing to it. */
  peek(id: string): Promise<TableInfo> {
    return this.#connection.request('peek', { table: id });
  }

  /** Resigns without subscribing to the table. A match whose game version the server lacks ends as void. */
  resign(id: string): Promise<void> {
    return this.#connection.request('resign', { table: id });
  }

  record(id: string): Promise<MatchRecord> {
    return this.#connection.request('record', { table: id });
  }

  games(): Promise<GameInfo[]> {
    return this.#connection.request('games', {});
  }

  /** The public tables that are open or live. */
  tables(game?: AnyGame | string): Promise<TableInfo[]> {
    return this.#connection.request('tables', { game: game && getGameId(game) });
  }

  /** A page of a leaderboard, with this player's own rank. */
  leaderboard(game: AnyGame | string, query: Omit<Params<'leaderboard'>, 'game'> = {}): Promise<Leaderboard> {
    return this.#connection.request('leaderboard', {
      player: this.player.id,
      ...query,
      game: getGameId(game),
    });
  }

  profile(player?: string): Promise<Profile> {
    return this.#connection.request('profile', { player });
  }

  /** This player's matches, unfinished ones too, or another's public ones. */
  history(query: Params<'history'> = {}): Promise<HistoryPage> {
    return this.#connection.request('history', query);
  }

  async rename(name: string): Promise<void> {
    this.player = await this.#connection.request('rename', { name });
  }

  /** Turns this guest into an account, keeping their ratings and matches. */
  async register(name: string, password: string): Promise<void> {
    this.player = await this.#connection.request('register', { name, password }, false);
  }

  /** Signs in to an account, with a new `token`. Subscribed tables emit `error` and stop updating. */
  async signIn(name: string, password: string): Promise<void> {
    const { token } = await this.#connection.request('signIn', { name, password }, false);
    this.#tables.failAll(new GridplayError('signed-out', 'Another player has signed in.'));
    this.#connection.reconnectAs(token);
    await this.online();
  }

  /** Also signs out every other device. */
  changePassword(current: string, password: string): Promise<void> {
    return this.#connection.request('changePassword', { current, password }, false);
  }

  /** Revokes this token, or all of the player's tokens, and closes the client. */
  async signOut({ everywhere = false } = {}): Promise<void> {
    await this.#connection.request('signOut', { everywhere }, false);
    this.close();
  }

  /** Resigns every match, erases the name and ratings, and closes the client. An account needs its password. */
  async deleteAccount(password?: string): Promise<void> {
    await this.#connection.request('deleteAccount', { password }, false);
    this.close();
  }

  close(): void {
    this.#connection.close();
  }

  #registerGame(game: AnyGame | string): string {
    if (typeof game !== 'string') this.#tables.addGame(game);
    return getGameId(game);
  }
}

function getGameId(game: AnyGame | string): string {
  return typeof game === 'string' ? game : game.id;
}

/** An unchecked cast: only the caller knows which game a table id refers to. */
function castTable<G extends AnyGame>(table: Promise<Table>): Promise<Table<G>> {
  return table as unknown as Promise<Table<G>>;
}
