import { useEffect, useReducer, useRef, useState } from 'react';
import { type ActionOf, type AnyGame, IllegalAction, type Match, type Seat } from '../core/index.ts';
import { createMatchController, type MatchController, type MatchControllerSettings } from '../local/index.ts';

export interface MatchState<G extends AnyGame> {
  readonly match: Match<G>;
  /** For `undo`, `pause`, `getBotError` and the rest. `restart` replaces it. */
  readonly controller: MatchController<G>;
  /** Returns whether the action was legal. */
  play(action: ActionOf<G>, seat?: Seat): boolean;
  /** Applies any other `Match` method: `update((match) => match.undo())`. Returns false if it was refused. */
  update(change: (match: Match<G>) => Match<G>): boolean;
  restart(): void;
  /** Undefined without a clock. The component renders again at each whole second of a running clock. */
  getRemainingMs(seat: Seat): number | undefined;
  /** Why the last action was refused, until the next change. */
  readonly refusal?: IllegalAction;
}

/**
 * A match in the page, with no server. `settings` are read on the first render and at each `restart`. A real-time
 * match ticks on a timer only with `manualTicks: false`.
 */
export function useMatch<G extends AnyGame>(
  game: G,
  settings: MatchControllerSettings<G> = {},
): MatchState<G> {
  // Paused until the effect runs, so that a server render or a discarded render starts no timer and no bot.
  const createController = (source: MatchControllerSettings<G>): MatchController<G> =>
    createMatchController(game, { ...source, manualTicks: source.manualTicks ?? true, paused: true });
  const [controller, setController] = useState(() => createController(settings));
  const [refusal, setRefusal] = useState<{ error: IllegalAction; match: Match<G> }>();
  const [failure, setFailure] = useState<{ error: unknown }>();
  const [, rerender] = useReducer((renderCount: number) => renderCount + 1, 0);
  // A handler that calls `restart` and then `play` must reach the new controller before the next render.
  const latest = useRef({ controller, shouldResume: !settings.paused });

  useEffect(() => {
    const entry = latest.current;
    const unsubscribeChange = controller.on('change', rerender);
    const unsubscribeError = controller.on('error', (error) => setFailure({ error }));
    if (entry.shouldResume) controller.resume();
    rerender();
    return () => {
      unsubscribeChange();
      unsubscribeError();
      // Not closed, because StrictMode and `Activity` run the effect again with the same controller.
      entry.shouldResume = !controller.isPaused;
      controller.pause();
    };
  }, [controller]);

  useEffect(() => {
    const { clock, isPaused, match } = controller;
    if (!clock || isPaused || match.outcome) return undefined;
    const delays = match.active.map((seat) => (controller.getRemainingMs(seat) as number) % 1000 || 1000);
    const timer = setTimeout(rerender, Math.ceil(Math.min(...delays)));
    return () => clearTimeout(timer);
  });

  function replaceController(source: MatchControllerSettings<G>): void {
    latest.current = { controller: createController(source), shouldResume: !settings.paused };
    setController(latest.current.controller);
  }

  // Steps run in the handler, not in a state updater, which React may call twice and so draw random numbers twice.
  function tryCommand(command: (current: MatchController<G>) => void): boolean {
    try {
      command(latest.current.controller);
      setRefusal(undefined);
      return true;
    } catch (error) {
      if (!(error instanceof IllegalAction)) throw error;
      setRefusal({ error, match: latest.current.controller.match });
      return false;
    }
  }

  function update(change: (match: Match<G>) => Match<G>): boolean {
    return tryCommand((current) =>
      current.update((match) => {
        const next = change(match);
        if (next.names === match.names) return next;
        // Another match, such as one from a record, gets a controller of its own.
        const { options, seats, names, random, observers, events, clockState, ...loopSettings } = settings;
        replaceController({ ...loopSettings, match: next });
        return match;
      }),
    );
  }

  function restart(): void {
    const { match, clockState, ...newSettings } = settings;
    const { options, names } = match ?? newSettings;
    replaceController({ ...newSettings, options, names } as MatchControllerSettings<G>);
  }

  // An error that the rules threw on a timer goes to the nearest error boundary.
  if (failure) throw failure.error;
  return {
    match: controller.match,
    controller,
    refusal: refusal?.match === controller.match ? refusal.error : undefined,
    update,
    play: (action, seat) => tryCommand((current) => current.play(action, seat)),
    restart,
    getRemainingMs: (seat) => controller.getRemainingMs(seat),
  };
}
