import { type AnyGame, getForfeitingSeats, type Outcome, type Seat, type Step } from '../../core/index.ts';
import type { Scene } from './scene.ts';

/** Formats an action as the user types it. */
export function formatAction(action: unknown): string {
  return typeof action === 'string' ? action : JSON.stringify(action);
}

/** The log lines of a step, from `game.describe` if it exists. Omit a `step` that the viewer may not see. */
export function describeStep(
  game: AnyGame | undefined,
  names: readonly string[],
  events: readonly unknown[],
  step: Step | undefined,
): string[] {
  const eventLines = events.flatMap((event) =>
    game?.describe ? (game.describe(event, names) ?? []) : JSON.stringify(event),
  );
  if (!step || (game?.describe && eventLines.length > 0)) return eventLines;
  if ('action' in step) return [`${names[step.seat]} played ${formatAction(step.action)}.`, ...eventLines];
  if ('forfeit' in step)
    return [
      ...getForfeitingSeats(step).map((seat) => `${names[seat]} is out (${formatCode(step.reason)}).`),
      ...eventLines,
    ];
  return eventLines;
}

/** How the match ended, or whose turn it is. */
export function describeState({ outcome, names, active }: Scene): string {
  if (outcome) return describeOutcome(outcome, names);
  return active.length > 0 ? `${formatList(active.map((seat) => names[seat]))} to play.` : '';
}

/** The times of the seats that have one, as in `Ann 4:05 · Bob 0:59`. */
export function formatClocks(
  names: readonly string[],
  getRemainingMs: (seat: Seat) => number | undefined,
): string | undefined {
  const clocks = names.flatMap((name, seat) => {
    const remainingMs = getRemainingMs(seat);
    if (remainingMs === undefined) return [];
    const seconds = Math.ceil(remainingMs / 1000);
    return `${name} ${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
  });
  return clocks.join(' · ') || undefined;
}

export function formatList(items: readonly string[]): string {
  return items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} and ${items.at(-1)}`;
}

export function formatCount(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** A command that can be pasted into a shell, with its arguments quoted where necessary. */
export function formatCommandLine(args: readonly string[]): string {
  const quoted = args.map((arg) =>
    /^[\w@%+=:,./-]+$/.test(arg) ? arg : `'${arg.replaceAll("'", "'\\''")}'`,
  );
  return ['gridplay', ...quoted].join(' ');
}

function describeOutcome({ winners, ranks, scores, reason }: Outcome, names: readonly string[]): string {
  const reasonText = `(${formatCode(reason)})`;
  if (names.length === 1)
    return `${winners.length > 0 ? 'Won' : 'Game over'} ${reasonText}. Score: ${scores[0]}.`;
  if (winners.length > 0) {
    return `${formatList(winners.map((seat) => names[seat]))} ${winners.length > 1 ? 'win' : 'wins'} ${reasonText}.`;
  }
  const leaders = names.filter((_, seat) => ranks[seat] === 1);
  return leaders.length === names.length
    ? `A draw ${reasonText}.`
    : `No winner ${reasonText}. First: ${formatList(leaders)}.`;
}

function formatCode(code: string): string {
  return code.replaceAll('-', ' ');
}
