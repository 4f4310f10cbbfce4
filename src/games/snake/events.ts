import type { Effects, Seat } from '../../core/index.ts';
import type { Area, Direction, Point } from './geometry.ts';
import type { Cause } from './state.ts';

export type SnakeEvent =
  | { type: 'move'; seat: Seat; from: Point; to: Point; heading: Direction }
  | { type: 'eat'; seat: Seat; at: Point; kind: string; points: number; score: number }
  | { type: 'die'; seat: Seat; cause: Cause; by: Seat | null; score: number }
  | { type: 'spawn'; at: Point; kind: string }
  | { type: 'expire'; at: Point; kind: string }
  | { type: 'shrink'; safe: Area }
  | { type: 'over'; reason: string; winners: readonly Seat[]; scores: readonly number[] };

export type SnakeEffects = Effects<SnakeEvent>;

/** Returns player-facing text for notable events only: a line for every move would hide the others. */
export function describeEvent(event: SnakeEvent, names: readonly string[]): string | undefined {
  switch (event.type) {
    case 'eat': {
      const food = event.kind === 'normal' ? 'food' : `${event.kind} food`;
      return `${names[event.seat]} eats ${food}. Score: ${event.score}.`;
    }
    case 'die':
      return `${names[event.seat]} ${describeCause(event.cause, names[event.by ?? event.seat])}.`;
    case 'shrink':
      return 'The hazard closes in.';
    case 'over':
      return `${describeOutcome(event.reason, event.winners, names)} Score: ${event.scores.join(', ')}.`;
    default:
      return undefined;
  }
}

export function describeCause(cause: Cause, otherName: string): string {
  return {
    'wall-collision': 'hit a wall',
    'snake-self-collision': 'ran into itself',
    'snake-collision': `ran into ${otherName}`,
    'head-collision': `met ${otherName} head on`,
    'out-of-health': 'starved',
    hazard: 'died in a hazard',
    forfeit: 'left the match',
  }[cause];
}

function describeOutcome(reason: string, winners: readonly Seat[], names: readonly string[]): string {
  const prefix = { 'board-full': 'The board is full.', 'time-up': 'Time is up.' }[reason] ?? 'Game over.';
  if (winners.length === 0) return names.length > 1 ? `${prefix} It is a draw.` : prefix;
  return `${prefix} ${winners.map((seat) => names[seat]).join(' and ')} ${winners.length > 1 ? 'win' : 'wins'}.`;
}
