import { toThrow } from './board.ts';
import type { LaddersEvent, Leg, ThrowEvent } from './types.ts';

const ORDINALS = ['first', 'second', 'third', 'fourth', 'fifth', 'sixth', 'seventh', 'eighth'];

/** An event as a plain sentence. */
export function describeEvent(event: LaddersEvent, names: readonly string[]): string {
  switch (event.type) {
    case 'throw': {
      const name = names[event.seat];
      return `${describeThrow(event, name)}.${event.again ? ` ${name} rolls again.` : ''}`;
    }
    case 'bump': {
      const destination = event.to === 0 ? 'off the board' : `back to ${event.to}`;
      return `${names[event.by]} bumped ${names[event.seat]} from ${event.from} ${destination}.`;
    }
    case 'stuck':
      return `${names[event.seat]} is stuck: no roll leads from ${event.cell} to the finish.`;
    case 'finish':
      return `${names[event.seat]} ${event.rank === 1 ? 'wins the game' : `finishes ${ORDINALS[event.rank - 1]}`}.`;
    case 'leave':
      return `${names[event.seat]} left the game.`;
    case 'stalemate': {
      const cause = event.reason === 'stranded' ? 'Nobody can finish now' : 'The round limit is reached';
      return `${cause}, so the players are ranked by position.`;
    }
  }
}

/** Returns the interview format's line for a throw or the win, and undefined for other events. */
export function interviewLine(event: LaddersEvent, names: readonly string[]): string | undefined {
  if (event.type === 'finish' && event.rank === 1) return `${names[event.seat]} wins the game`;
  if (event.type !== 'throw') return undefined;
  const { seat, dice, from, to } = event;
  return `${names[seat]} rolled a ${toThrow(dice, null).sum} and moved from ${from} to ${to}`;
}

function describeThrow({ dice, from, to, path, blocked }: ThrowEvent, name: string): string {
  const rolled = `${name} rolled ${dice.length === 1 ? `a ${dice[0]}` : dice.join(' + ')}`;
  switch (blocked) {
    case 'third-six':
      return `${name} rolled a third 6 and ${to === from ? 'stayed on' : 'went back to'} ${to}`;
    case 'entry':
      return `${rolled}, which does not enter the board`;
    case 'overshoot':
      return `${rolled}, too many to finish, and stayed on ${from}`;
    case null:
      return [
        `${rolled} and ${to === from ? 'came back' : `moved from ${from}`} to ${to}`,
        ...path.slice(1).map(describeLeg),
      ].join(', ');
  }
}

function describeLeg({ kind, from, to }: Leg): string {
  return kind === 'bounce'
    ? `bouncing back off ${from}`
    : `${to > from ? 'up' : 'down'} the ${kind} at ${from}`;
}
