import type { LaddersOptions } from './types.ts';

/** A snake or a ladder. A snake's `from` is its head. */
export interface Jump {
  readonly kind: 'snake' | 'ladder';
  readonly from: number;
  readonly to: number;
  readonly twoWay: boolean;
}

/** The snakes and ladders of a board, by ascending `from`. */
export function jumpsOf({ jumps, twoWay }: Pick<LaddersOptions, 'jumps' | 'twoWay'>): Jump[] {
  const heads = new Set(typeof twoWay === 'boolean' ? [] : twoWay);
  return Object.entries(jumps).map(([key, to]) => {
    const from = Number(key);
    const kind = to < from ? 'snake' : 'ladder';
    return { kind, from, to, twoWay: kind === 'snake' && (twoWay === true || heads.has(from)) };
  });
}
