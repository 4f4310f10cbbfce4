import type { LaddersOptions } from '../../games/ladders/index.ts';

export type Jumps = Pick<LaddersOptions, 'jumps' | 'twoWay'>;

/** An edit in progress: the endpoint being moved, and the jumps before the edit. */
export interface Edit {
  readonly before: Jumps;
  /** The jump's `from` cell before the edit, or undefined for a new jump. */
  readonly origin: number | undefined;
  readonly end: 'from' | 'to';
  /** A new jump has `from === to` until its endpoint is moved. */
  readonly from: number;
  readonly to: number;
}

/** Starts to edit the endpoint on `cell`, or a new jump from `cell` if there is none. */
export function startEdit(before: Jumps, cell: number): Edit {
  const { jumps } = before;
  if (cell in jumps) return { before, origin: cell, end: 'from', from: cell, to: jumps[cell] };
  const incomingJump = Object.keys(jumps).find((from) => jumps[from] === cell);
  const origin = incomingJump === undefined ? undefined : Number(incomingJump);
  return { before, origin, end: 'to', from: origin ?? cell, to: cell };
}

/**
 * Returns `edit` unchanged if options cannot represent the result: a jump to itself, or two jumps from one
 * cell.
 */
export function moveEndpoint(edit: Edit, cell: number): Edit {
  const moved = { ...edit, [edit.end]: cell };
  const isOccupied = moved.from !== edit.origin && moved.from in edit.before.jumps;
  return isOccupied || (moved.from === moved.to && edit.origin !== undefined) ? edit : moved;
}

export function applyEdit({ before, origin, from, to }: Edit): Jumps {
  const jumps = { ...before.jumps };
  if (origin !== undefined) delete jumps[origin];
  if (from !== to) jumps[from] = to;
  const { twoWay } = before;
  if (typeof twoWay === 'boolean') return { jumps, twoWay };
  return { jumps, twoWay: twoWay.flatMap((head) => (head !== origin ? [head] : to < from ? [from] : [])) };
}

export function removeEditedJump(edit: Edit): Jumps {
  return applyEdit({ ...edit, to: edit.from });
}
