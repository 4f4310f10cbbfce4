import { getRuleset, InvalidOptions, requireEffectiveOptions } from '../../core/index.ts';
import type { PlayerInfo } from '../../protocol/frames.ts';
import type { RequestOf } from '../../protocol/requests.ts';
import type { TableRequest } from '../cluster/node-link.ts';
import type { RelayClient, Tunnel } from '../cluster/relay-client.ts';
import { createTableUnavailableError, refuse } from '../errors.ts';
import type { GameCatalog } from '../game-catalog.ts';
import type { Limits } from '../limits.ts';
import type { Peer, RequestContext } from '../request-context.ts';
import { createBotOccupant } from '../table/bot-controller.ts';
import { createOccupant } from '../table/entry.ts';
import { Table, type TableClient } from '../table/table.ts';
import type { TableRegistry } from '../table/table-registry.ts';

export interface RouterDependencies {
  readonly tables: TableRegistry;
  readonly catalog: GameCatalog;
  readonly limits: Limits;
  readonly relayClient: RelayClient;
}

export type TableHandler<Request = TableRequest> = (
  table: Table,
  router: TableRouter,
  request: Request,
  context: RequestContext,
) => void;

const MAX_ROUTE_COUNT = 1000;

/** Takes one connection's table requests to the local table, or through a tunnel to the node that owns it. */
export class TableRouter implements TableClient {
  readonly peer: Peer;
  readonly tables = new Set<Table>();
  player: PlayerInfo;
  readonly #dependencies: RouterDependencies;
  readonly #interrupt: (() => void) | undefined;
  #tunnelsByNode: Map<string, Tunnel> | undefined;
  #tunnelsByTable: Map<string, Tunnel> | undefined;
  #isClosed = false;

  /** `interrupt` is called if a tunnel breaks. Without it, as for a relayed connection, no request is forwarded. */
  constructor(dependencies: RouterDependencies, peer: Peer, player: PlayerInfo, interrupt?: () => void) {
    this.#dependencies = dependencies;
    this.peer = peer;
    this.player = player;
    this.#interrupt = interrupt;
  }

  /** Returns a promise only if the table has to be located in the store. */
  route(request: TableRequest, context: RequestContext, handle: TableHandler): void | Promise<void> {
    const tunnel = this.#tunnelsByTable?.get(request.table);
    if (tunnel) return tunnel.send(request, this.player);
    return this.#dependencies.tables.locate(request.table, (location) => {
      if (this.#isClosed) return;
      if (location instanceof Table) handle(location, this, request, context);
      else this.#openTunnel(location.ownerNode, request.table).send(request, this.player);
    });
  }

  createTable(request: RequestOf<'create'>, context: RequestContext): void {
    const { tables, catalog } = this.#dependencies;
    const { options, seats, bots = [], clock, listed = false, rated, onLeave, rules } = request;
    const { player } = this;
    const game = catalog.getGame(request.game);
    let ruleset = getRuleset(game, options, seats);
    if (seats === undefined && bots.length > ruleset.seats) ruleset = getRuleset(game, options, bots.length);
    requireEffectiveOptions(game, ruleset.options);
    if (bots.length > ruleset.seats) {
      throw new InvalidOptions(`"bots" lists ${bots.length} seats, and the table has ${ruleset.seats}.`);
    }
    if (bots.filter((bot) => bot !== null).length === ruleset.seats) {
      throw new InvalidOptions('The creator of a table needs a seat, and bots fill them all.');
    }
    if (ruleset.realTime && clock) throw new InvalidOptions('A real-time match has no clock.');
    if (ruleset.realTime && onLeave === 'claim')
      throw new InvalidOptions('A real-time match cannot have onLeave: "claim".');
    this.reserveSubscription();
    const occupants = bots.map((bot) => (bot === null ? null : createBotOccupant(game, bot)));
    occupants[[...bots, null].indexOf(null)] = createOccupant(player);
    const settings = {
      host: player.id,
      clock,
      listed,
      rated: rated ?? true,
      publishesScore: rated === true,
      onLeave,
    };
    tables.open({ ruleset, occupants, players: [player], ...settings }, { client: this, rules, context });
  }

  /** Enforces `tablesPerConnection`. At the limit it drops a finished table, so that a client need not leave each one. */
  reserveSubscription(table?: Table): void {
    const { tablesPerConnection } = this.#dependencies.limits;
    if (this.tables.size < tablesPerConnection || (table && this.tables.has(table))) return;
    const finished = this.tables.values().find(({ status }) => status === 'over' || status === 'closed');
    if (!finished)
      refuse('too-many-tables', `One connection can follow at most ${tablesPerConnection} tables.`);
    finished.disconnect(this);
  }

  close({ isServerFault = false } = {}): void {
    this.#isClosed = true;
    for (const table of this.tables) table.disconnect(this, isServerFault);
    for (const tunnel of this.#tunnelsByNode?.values() ?? []) tunnel.close();
  }

  #openTunnel(node: string, table: string): Tunnel {
    const interrupt = this.#interrupt;
    if (!interrupt) throw createTableUnavailableError();
    this.#tunnelsByNode ??= new Map();
    if (!this.#tunnelsByTable || this.#tunnelsByTable.size >= MAX_ROUTE_COUNT)
      this.#tunnelsByTable = new Map();
    const tunnel = this.#tunnelsByNode.getOrInsertComputed(node, () =>
      this.#dependencies.relayClient.openTunnel(node, { peer: this.peer, interrupt }),
    );
    this.#tunnelsByTable.set(table, tunnel);
    return tunnel;
  }
}
