import * as z from 'zod/mini';
import en from 'zod/v4/locales/en.js';

// zod/mini has no default locale and reports only "Invalid input". A locale that the application set is not
// replaced.
export function useReadableMessages(): void {
  if (!z.config().localeError) z.config(en());
}

/** Every validation error has the same message, which states the range. */
export function createIntegerSchema(min: number, max: number): z.ZodMiniInt {
  const rule = { error: `must be a whole number from ${min} to ${max}`, abort: true };
  return z.int(rule).check(z.gte(min, rule), z.lte(max, rule));
}
