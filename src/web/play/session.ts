import type { Scene } from '../../boards/board.ts';
import type { RatingChange } from '../../client/index.ts';
import type { Match, Seat } from '../../core/index.ts';
import type { GameKit } from '../games/kit.ts';
import type { ChangeSource } from '../shell/observable.ts';
import type { MatchLog } from './match-log.ts';

/** The play screen's interface to a local match, an online table or a replay. */
export interface Session extends ChangeSource {
  readonly kit: GameKit;
  /** A new object after every change. */
  readonly scene: SessionScene;
  readonly log: MatchLog;
  /** The time until a real-time match starts or resumes; 0 otherwise. */
  readonly countdownMs: number;
  /** The match ended before each player had moved, so its outcome counts for nothing. */
  readonly isAborted?: boolean;
  /** True while an action has been unacknowledged for long enough to display its status. */
  readonly isSending?: boolean;
  getPlayer(seat: Seat): Player;
  /** Rejects if the action is refused. */
  play(action: unknown, seat: Seat): Promise<void>;
  /** Called when the board has finished animating the latest step. */
  onSceneDisplayed?(): void;
}

export interface SessionScene extends Scene {
  /** An action for the board to highlight. */
  readonly hint?: unknown;
}

export interface Player {
  readonly bot?: boolean;
  readonly away?: boolean;
  readonly hasForfeited?: boolean;
  /** The remaining time at the moment of the call. Null if there is a clock, but its time is unknown. */
  readonly timeLeftMs?: number | null;
  readonly rating?: RatingChange | null;
}

/** Builds the scene of `match` for a screen that controls `seats`. */
export function buildScene(match: Match, seats: readonly Seat[]): Scene {
  const { options, step, names, active, outcome, tickMs } = match;
  const activeSeat = seats.find((seat) => active.includes(seat));
  const actions = activeSeat === undefined ? [] : match.actions(activeSeat);
  return {
    view: match.view(activeSeat ?? seats[0]),
    options,
    step,
    events: match.eventsFor(activeSeat ?? seats[0]),
    names,
    seats,
    active,
    actions,
    outcome,
    tickMs,
  };
}
