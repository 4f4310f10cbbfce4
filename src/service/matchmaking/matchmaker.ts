import { createDraw, cryptographic, getRuleset, type Ruleset, shuffled } from '../../core/index.ts';
import type { PlayerInfo } from '../../protocol/frames.ts';
import type { ClockSettings, RequestOf } from '../../protocol/requests.ts';
import type { NoticeBus } from '../cluster/notice-bus.ts';
import { createStorageError, refuse, ServiceError } from '../errors.ts';
import type { GameCatalog } from '../game-catalog.ts';
import type { GroupCommitter } from '../group-committer.ts';
import { createRandomId } from '../ids.ts';
import { getBoardKey, NEW_RATING } from '../leaderboards/board-keys.ts';
import type { Logger } from '../monitoring.ts';
import type { PubSub, Ticket, TicketQueue } from '../ports/coordination.ts';
import type { Membership } from '../ports/membership.ts';
import type { Store } from '../ports/store.ts';
import type { Time } from '../ports/time-source.ts';
import { createOccupant } from '../table/entry.ts';
import type { TableRegistry } from '../table/table-registry.ts';
import { ABORT_WINDOW_MS, formGroups, getAbortCooldownMs } from './policy.ts';

/** One `queue` request. It ends with one call of `onMatched` or `onRefused`. */
export interface MatchmakingRequest {
  readonly player: PlayerInfo;
  /** The client's idempotency key. */
  readonly name: string | undefined;
  onMatched(table: string): void;
  onRefused(error: unknown): void;
}

interface Dependencies {
  readonly ticketQueue: TicketQueue;
  readonly pubSub: Pick<PubSub, 'isConnected'>;
  readonly notices: NoticeBus;
  readonly membership: Membership;
  readonly store: Pick<Store, 'findStanding' | 'listAbortDates' | 'listOpenTables'>;
  readonly committer: GroupCommitter;
  readonly tables: TableRegistry;
  readonly catalog: GameCatalog;
  readonly time: Time;
  readonly logger: Logger;
  /** The clock of a turn-based match. */
  readonly quickClock?: ClockSettings;
}

interface QueueEntry {
  readonly request: MatchmakingRequest;
  readonly pool: string;
  readonly ruleset: Ruleset;
  readonly ticket: Ticket;
  /** When the ticket was last known to be in its pool. */
  seenAt: number;
  /** The player has cancelled, but another node may already have claimed the ticket. */
  isCancelled?: boolean;
}

const DEFAULT_CLOCK: ClockSettings = { initialMs: 600_000, incrementMs: 5000 };
/** Requests that arrive within this time are matched in one pass. */
const BATCH_DELAY_MS = 20;
const PASS_INTERVAL_MS = 500;
/** A ticket that has been out of its pool this long, with no match announced, was lost with a node or with Redis. */
const LOST_TICKET_MS = 4000;

/** Matches the waiting players of every node. Any node may form a group, and an atomic claim decides which does. */
export class Matchmaker {
  readonly #dependencies: Dependencies;
  /** The entries of this node's connections. */
  readonly #entriesByTicket = new Map<string, QueueEntry>();
  readonly #entriesByRequest = new WeakMap<MatchmakingRequest, QueueEntry>();
  #nextPass: { readonly delayMs: number; cancel(): void } | undefined;
  #isClosed = false;

  constructor(dependencies: Dependencies) {
    this.#dependencies = dependencies;
    dependencies.notices.on('matched', ({ tickets, table }) => {
      for (const { request } of tickets.flatMap((id) => this.#entriesByTicket.get(id) ?? [])) {
        this.remove(request);
        request.onMatched(table);
      }
    });
  }

  get size(): number {
    return this.#entriesByTicket.size;
  }

  async add(params: RequestOf<'queue'>, request: MatchmakingRequest): Promise<void> {
    const { catalog, store, time, membership, pubSub } = this.#dependencies;
    const { player, name } = request;
    const game = catalog.getGame(params.game);
    const preset = catalog.getPreset(game, params.preset, ({ leaderboards }) =>
      leaderboards.includes('rating'),
    );
    const seatCount = params.seats ?? Math.max(2, preset.seats.default);
    if (seatCount < 2)
      refuse('invalid-options', `Matchmaking needs at least 2 seats, and "seats" is ${seatCount}.`);
    const ruleset = getRuleset(game, game.presets?.[preset.name].options, seatCount);
    const [standing, abortDates] = await Promise.all([
      store.findStanding(getBoardKey({ game: game.id, preset: preset.name, kind: 'rating' }), player.id),
      store.listAbortDates(player.id, time.date() - ABORT_WINDOW_MS),
    ]);
    const cooldownMinutes = Math.ceil(getAbortCooldownMs(abortDates, time.date()) / 60_000);
    if (cooldownMinutes > 0) {
      refuse(
        'too-many-aborts',
        `You left several matches before they began. Quick match opens again in ${cooldownMinutes} min.`,
      );
    }
    const id = createRandomId(8);
    const rating = standing?.value ?? NEW_RATING;
    const ticket = { id, node: membership.node, player, name: name ?? id, rating, since: time.date() };
    // Programs have pools of their own, so that people meet people.
    const pool = `${game.id} ${preset.name} ${seatCount} ${player.bot}`;
    const entry = { request, pool, ruleset, ticket, seenAt: time.elapsed() };
    this.#entriesByRequest.set(request, entry);
    await this.#enqueue(entry);
    if (pubSub.isConnected || !this.#entriesByTicket.has(id)) return;
    this.remove(request);
    throw createStorageError();
  }

  /** Refuses the request as `cancelled`, unless its player is already being seated. */
  async cancel(request: MatchmakingRequest): Promise<void> {
    if (await this.#withdraw(request)) request.onRefused(createCancellation());
  }

  /** Drops a request without answering it. */
  remove(request: MatchmakingRequest): void {
    this.#entriesByTicket.delete(this.#entriesByRequest.get(request)?.ticket.id ?? '');
    void this.#withdraw(request);
  }

  close(): void {
    this.#isClosed = true;
    this.#nextPass?.cancel();
    for (const { request } of [...this.#entriesByTicket.values()]) this.remove(request);
  }

  /** Resolves to false if another claim has taken the ticket. */
  async #withdraw(request: MatchmakingRequest): Promise<boolean> {
    const entry = this.#entriesByRequest.get(request);
    if (!entry) return true;
    entry.isCancelled = true;
    const isWithdrawn = await this.#dependencies.ticketQueue
      .claim(entry.pool, [entry.ticket])
      .catch(() => true);
    if (isWithdrawn) this.#entriesByTicket.delete(entry.ticket.id);
    return isWithdrawn;
  }

  async #enqueue(entry: QueueEntry): Promise<void> {
    const { store, ticketQueue, time } = this.#dependencies;
    const { ticket, pool, request } = entry;
    // The ticket may have been matched already, and the notice or the reply lost.
    const table = (await store.listOpenTables(ticket.player.id)).find((open) => open.ticket === ticket.name);
    if (table || entry.isCancelled || this.#isClosed) {
      this.#entriesByTicket.delete(ticket.id);
      if (table) request.onMatched(table.id);
      else if (!this.#isClosed) request.onRefused(createCancellation());
      return;
    }
    this.#entriesByTicket.set(ticket.id, entry);
    // A later pass finds that the ticket is missing, and enqueues it again.
    await ticketQueue.enqueue(pool, ticket).catch(() => undefined);
    entry.seenAt = time.elapsed();
    this.#schedulePass(BATCH_DELAY_MS);
  }

  #schedulePass(delayMs: number): void {
    if (this.#isClosed || (this.#nextPass && this.#nextPass.delayMs <= delayMs)) return;
    this.#nextPass?.cancel();
    this.#nextPass = { delayMs, cancel: this.#dependencies.time.after(delayMs, () => this.#runPass()) };
  }

  #runPass(): void {
    const { committer, pubSub, logger } = this.#dependencies;
    this.#nextPass = undefined;
    if (this.size > 0) this.#schedulePass(PASS_INTERVAL_MS);
    if (!committer.isHealthy || !pubSub.isConnected) return;
    for (const [pool, entries] of Map.groupBy(this.#entriesByTicket.values(), (entry) => entry.pool)) {
      this.#matchPool(pool, entries).catch((err) =>
        logger.warn({ err }, 'Matchmaking failed, and will try again.'),
      );
    }
  }

  async #matchPool(pool: string, entries: readonly QueueEntry[]): Promise<void> {
    const { ticketQueue, membership, time } = this.#dependencies;
    const { ruleset } = entries[0];
    const tickets = await ticketQueue.list(pool);
    const ticketsByPlayer = new Map(tickets.map((ticket) => [ticket.player.id, ticket]));
    const liveTickets = tickets.filter(({ node }) => membership.nodes.includes(node));
    await Promise.all([
      ...entries.map((entry) => this.#reconcile(entry, ticketsByPlayer.get(entry.ticket.player.id))),
      ...formGroups(liveTickets, ruleset.seats, time.date()).map(async (group) => {
        if (await ticketQueue.claim(pool, group))
          await this.#openTable(ruleset, shuffled(group, createDraw(cryptographic)));
      }),
    ]);
  }

  /** Compares a local entry with its player's ticket in the pool, which may be a newer one or missing. */
  async #reconcile(entry: QueueEntry, pooled: Ticket | undefined): Promise<void> {
    const { ticket, request } = entry;
    const now = this.#dependencies.time.elapsed();
    if (!this.#entriesByTicket.has(ticket.id)) return;
    if (pooled?.id === ticket.id) {
      entry.seenAt = now;
    } else if (pooled && pooled.since >= ticket.since) {
      this.#entriesByTicket.delete(ticket.id);
      request.onRefused(new ServiceError('superseded', 'You joined this queue again elsewhere.'));
    } else if (now - entry.seenAt > LOST_TICKET_MS) {
      entry.seenAt = now;
      await this.#enqueue(entry);
    }
  }

  async #openTable(ruleset: Ruleset, tickets: readonly Ticket[]): Promise<void> {
    const { tables, committer, notices, time, quickClock = DEFAULT_CLOCK } = this.#dependencies;
    const now = time.date();
    const { id } = tables.open({
      ruleset,
      occupants: tickets.map(({ player, name, since }) => ({
        ...createOccupant(player),
        ticket: name,
        queuedMs: Math.max(0, now - since),
      })),
      players: tickets.map(({ player }) => player),
      host: tickets[0].player.id,
      clock: ruleset.realTime ? undefined : quickClock,
      listed: true,
      rated: true,
    });
    await committer.waitForCommit();
    notices.publish({ type: 'matched', tickets: tickets.map((ticket) => ticket.id), table: id });
  }
}

function createCancellation(): ServiceError {
  return new ServiceError('cancelled', 'You left the queue.');
}
