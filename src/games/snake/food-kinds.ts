export interface FoodKind {
  /** Added to the eater's score. It may be negative. */
  readonly points: number;
  /** Added to the eater's length. A snake never shrinks below one cell. */
  readonly growth: number;
  /** The number of ticks until it expires, or null if it never does. */
  readonly lifetime: number | null;
}

/** Creates a food kind. Omitted fields have the values of normal food. */
export function foodKind({ points = 1, growth = 1, lifetime = null }: Partial<FoodKind> = {}): FoodKind {
  if (!Number.isFinite(points))
    throw new TypeError(`foodKind: points must be a finite number, got ${points}.`);
  if (!Number.isInteger(growth)) throw new TypeError(`foodKind: growth must be an integer, got ${growth}.`);
  if (lifetime !== null && !(Number.isInteger(lifetime) && lifetime > 0)) {
    throw new TypeError(`foodKind: lifetime must be null or a positive integer, got ${lifetime}.`);
  }
  return Object.freeze({ points, growth, lifetime });
}

export const foodKinds = {
  normal: foodKind(),
  bonus: foodKind({ points: 3, lifetime: 30 }),
  poison: foodKind({ points: -1, growth: 0, lifetime: 50 }),
} satisfies Record<string, FoodKind>;
