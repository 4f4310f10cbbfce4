import type { AnyGame, EventOf } from './game.ts';

export interface ObservedStep<G extends AnyGame> {
  readonly game: G;
  readonly names: readonly string[];
  readonly step: number;
}

/** Called with each event after its step completes. Undo, redo and replay do not call it. */
export type Observer<G extends AnyGame = AnyGame> = {
  // Declared as a method for bivariance, so that `Match<G>` is assignable to `Match<AnyGame>`.
  observe(event: EventOf<G>, context: ObservedStep<G>): void;
}['observe'];

/** Returns an observer that prints each event, using the game's `describe` or else as JSON. */
export function consoleLogger<G extends AnyGame>(write: (line: string) => void = console.log): Observer<G> {
  return (event, { game, names, step }) => {
    const text = game.describe?.(event, names) ?? JSON.stringify(event);
    write(`[${game.id} ${step}] ${toPrintable(text)}`);
  };
}

/** Replaces control and bidirectional-override characters, to prevent terminal escape injection. */
export function toPrintable(text: string): string {
  return text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, '\ufffd');
}

export function dispatchEvents<G extends AnyGame>(
  observers: readonly Observer<G>[],
  events: readonly EventOf<G>[],
  context: ObservedStep<G>,
): void {
  for (const event of events) for (const observer of observers) callSafely(() => observer(event, context));
}

/** Calls a user's callback, and logs its exception or rejection instead of propagating it. */
export function callSafely(callback: () => unknown): void {
  const logError = (error: unknown): void => console.error('A Gridplay listener threw:', error);
  try {
    const result = callback();
    if (result instanceof Promise) result.catch(logError);
  } catch (error) {
    logError(error);
  }
}
