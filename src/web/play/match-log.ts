import { isOpenGame } from '../../bots/roster.ts';
import type { AnyGame, Match, Step } from '../../core/index.ts';

export interface LogLine {
  readonly step: number;
  readonly text: string;
}

const MAX_LINE_COUNT = 200;

/** The latest steps of a match, as text from the game's `describe`. */
export class MatchLog {
  lines: readonly LogLine[] = [];
  readonly #game: AnyGame | undefined;

  constructor(game: AnyGame | undefined) {
    this.#game = game;
  }

  /** Appends the line for `step`. Existing lines from `step` on were undone, and are removed. */
  appendStep(step: number, events: readonly unknown[], names: readonly string[], playedStep?: Step): void {
    this.truncateAfter(step - 1);
    const game = this.#game;
    const sentences = game?.describe
      ? events.flatMap((event) => game.describe?.(event, names) ?? [])
      : [...describeAction(game, playedStep, names), ...events.map((event) => JSON.stringify(event))];
    const text = sentences.join(' ');
    if (text) this.lines = [...this.lines.slice(1 - MAX_LINE_COUNT), { step, text }];
  }

  truncateAfter(step: number): void {
    if ((this.lines.at(-1)?.step ?? 0) > step) this.lines = this.lines.filter((line) => line.step <= step);
  }

  /** Replaces all lines with those of the steps up to `match.step`. */
  rebuildFromMatch(match: Match, names = match.names): void {
    this.lines = [];
    for (let step = Math.max(1, match.step - MAX_LINE_COUNT); step <= match.step; step++) {
      const matchAtStep = match.at(step);
      this.appendStep(step, matchAtStep.eventsFor(), names, matchAtStep.lastStep);
    }
  }
}

/** The fallback for a game without `describe`. It omits the actions of hidden-information games. */
function describeAction(
  game: AnyGame | undefined,
  step: Step | undefined,
  names: readonly string[],
): string[] {
  if (!game || !step || !('action' in step) || !isOpenGame(game)) return [];
  return [
    `${names[step.seat]}: ${typeof step.action === 'string' ? step.action : JSON.stringify(step.action)}`,
  ];
}
