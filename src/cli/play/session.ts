import type { Seat } from '../../core/index.ts';
import { describeState } from '../terminal/format.ts';
import type { MatchLog } from '../terminal/match-log.ts';
import type { Board, Scene } from '../terminal/scene.ts';

/** A local or online match, as `ScreenMode` and `LineMode` use it. */
export interface Session {
  readonly gameId: string;
  readonly title: string;
  readonly board: Board | undefined;
  readonly realTime: boolean;
  /** The seats that are played from this keyboard. */
  readonly seats: readonly Seat[];
  /** Whether players who share the keyboard must not see each other's view. */
  readonly hasHiddenViews: boolean;
  /** The same object until something changes. */
  readonly scene: Scene;
  readonly log: MatchLog;
  /** Which of `seats` should act now. */
  readonly activeSeat: Seat | undefined;
  /** Why the match is not running, if it is not: a pause, a countdown, an empty seat. */
  readonly pauseMessage: string | undefined;
  /** Messages to show for as long as their cause lasts: an invitation, an offer, a lost connection. */
  readonly notices: readonly string[];
  readonly clockText: string | undefined;
  readonly commands: Commands;
  /** Starts the match. `onError` receives any error that ends the session. */
  start(onChange: () => void, onError: (error: unknown) => void): void;
  getActions(seat: Seat | undefined): readonly unknown[];
  /** Resolves when this process has no pending work, such as a bot's turn. */
  waitUntilIdle(): Promise<void>;
  /** Plays for `activeSeat`. */
  play(action: unknown): void | Promise<void>;
  /** Queues a key press for a coming tick. */
  queueInput(seat: Seat, action: unknown): void;
  /** Plays one tick, with an input or `null` for each of `seats`. */
  tick(inputs: readonly unknown[]): Promise<void>;
  /** Pauses the ticks or the clock of a local match. */
  pause(): void;
  /** Ends the session. Resolves to the lines to print, such as the command that resumes it. */
  close(): Promise<string[]>;
}

export type Commands = Readonly<Record<string, SessionCommand>>;

/** A command that can be typed during a match. It refuses by throwing a `GridplayError`. */
export interface SessionCommand {
  readonly help: string;
  /** The placeholder of its argument, such as `FILE`. */
  readonly argument?: string;
  /** In a real-time match, the key that runs it. */
  readonly key?: string;
  /** May return a reply to display. */
  run(argument: string): unknown;
}

/** The outcome, the pause message, or whose turn it is. */
export function getStatusLine({ scene, pauseMessage, realTime, activeSeat, seats }: Session): string {
  if (scene.outcome) return describeState(scene);
  if (pauseMessage !== undefined || realTime) return pauseMessage ?? '';
  if (activeSeat === undefined) return describeState(scene);
  return seats.length > 1 ? `${scene.names[activeSeat]} to play.` : `Your turn, ${scene.names[activeSeat]}.`;
}
