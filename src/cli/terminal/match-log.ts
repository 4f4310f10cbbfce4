import type { Match, Runner, Seat } from '../../core/index.ts';
import { describeStep } from './format.ts';

const MAX_LINE_COUNT = 100;
export const MAX_REBUILT_STEPS = 40;

/** The latest log lines of a match, limited to what one seat may see. */
export class MatchLog {
  #lines: string[] = [];
  #unreadCount = 0;

  /** Builds the log of the steps up to `match.step`. A `Runner` ends at the step where it started. */
  static fromMatch(match: Match | Runner, seat: Seat | undefined): MatchLog {
    const log = new MatchLog();
    log.add([...describeSteps(match, seat, Math.max(0, match.step - MAX_REBUILT_STEPS))]);
    // Only the lines of a new match's set-up count as unread.
    if (match.step > 0) log.takeUnread();
    return log;
  }

  get lines(): readonly string[] {
    return this.#lines;
  }

  add(lines: readonly string[]): void {
    this.#lines = this.#lines.concat(lines).slice(-Math.max(MAX_LINE_COUNT, lines.length));
    this.#unreadCount += lines.length;
  }

  takeUnread(): string[] {
    const unread = this.#lines.slice(Math.max(0, this.#lines.length - this.#unreadCount));
    this.#unreadCount = 0;
    return unread;
  }
}

/** The log lines of the last step. In a hidden game, other seats' actions are left out. */
export function describeLastStep(match: Match | Runner, seat: Seat | undefined): string[] {
  const step = match.lastStep;
  const isSecret = !match.ruleset.open && step && 'seat' in step && step.seat !== seat;
  return describeStep(match.game, match.names, match.eventsFor(seat), isSecret ? undefined : step);
}

export function* describeSteps(
  match: Match | Runner,
  seat: Seat | undefined,
  firstStep: number,
): Generator<string> {
  const lastStep = match.step;
  for (let step = firstStep; step <= lastStep; step++) yield* describeLastStep(match.at(step), seat);
}
