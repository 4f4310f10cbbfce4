import type { Table } from '../../client/index.ts';
import type { Seat } from '../../core/index.ts';
import { DEFAULT_RECONNECT_TIMEOUT_MS } from '../../protocol/frames.ts';

/** Returns the minimum time until this player can lose, after `elapsedMs` disconnected. It may be infinite. */
export function getEarliestLossMs(table: Table, elapsedMs: number): number {
  const seat = table.seat as Seat;
  const { reconnectTimeoutMs = DEFAULT_RECONNECT_TIMEOUT_MS } = table.info;
  const absenceMs =
    reconnectTimeoutMs !== null && hasOpponent(table) ? reconnectTimeoutMs - elapsedMs : undefined;
  const limitsMs = [absenceMs, table.timeLeftMs(seat), table.getClaimableInMs(seat)];
  return Math.min(...limitsMs.filter((ms) => ms !== undefined));
}

/** Whether another person is still in play. A bot never keeps a reconnect timer running. */
export function hasOpponent({ players, seat }: Table): boolean {
  return players.some((player, other) => other !== seat && player?.id && !player.forfeited);
}

/** Whether the match could be aborted if it ended now. The server decides, and also counts moves taken back. */
export function isAbortable({ info, step, players }: Table): boolean {
  return info.leaderboards !== undefined && step < (info.realTime ? 1 : players.length);
}
