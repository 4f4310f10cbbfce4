import type { ActionOf, AnyGame, EventOf, OptionsOf, Outcome, Seat, ViewOf } from '../core/index.ts';

/** The state of a match at one step, with everything that a board needs to render it. */
export interface Scene<G extends AnyGame = AnyGame> {
  readonly view: ViewOf<G>;
  readonly options: OptionsOf<G>;
  /**
   * A board animates a scene whose `step` follows the previous one's. It renders any other, as after an undo or a
   * seek, immediately.
   */
  readonly step: number;
  /** The events that the last step emitted. */
  readonly events: readonly EventOf<G>[];
  /** By seat. */
  readonly names: readonly string[];
  /** The seats controlled on this device. Empty for a spectator. */
  readonly seats: readonly Seat[];
  /** The seats whose turn it is. */
  readonly active: readonly Seat[];
  /** The legal actions of the first active seat in `seats`. An empty array disables a turn-based board. */
  readonly actions: readonly ActionOf<G>[];
  readonly outcome?: Outcome;
  /** Real-time games only: the time until the next step. */
  readonly tickMs?: number;
  /**
   * Real-time games only: a later view, from which `seats` are rendered. Call `show` again when an input changes
   * it.
   */
  readonly predicted?: { readonly view: ViewOf<G>; readonly step: number };
}

export type Sound =
  'move' | 'capture' | 'roll' | 'step' | 'climb' | 'slide' | 'bump' | 'turn' | 'eat' | 'die';

export interface BoardSettings<G extends AnyGame = AnyGame> {
  /** Called for a player's gesture. `action` may be illegal: the error from the rules then explains why. */
  onAction?(action: ActionOf<G>, seat: Seat): void;
  /** Called at the point in an animation where `sound` should play. A board plays no audio itself. */
  onSound?(sound: Sound): void;
}

/** Renders scenes and reports gestures. It contains no game rules, and fills its container element. */
export interface Board<G extends AnyGame = AnyGame, S extends Scene<G> = Scene<G>> {
  show(scene: S): void;
  /** Resolves when the animation to the last scene has finished, or the board is destroyed. */
  settled(): Promise<void>;
  destroy(): void;
}

export type BoardFactory<G extends AnyGame = AnyGame> = (
  element: HTMLElement,
  settings?: BoardSettings<G>,
) => Board<G>;
