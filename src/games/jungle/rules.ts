import type { Effects, Game, Rules } from '../../core/index.ts';
import { buildSituation } from './kernel/position.ts';
import type { Tables } from './kernel/tables.ts';
import { type JungleAction, type JungleSnapshot, parseLegalFen } from './notation.ts';
import type { JungleInput, JungleOptions } from './options.ts';
import { findRefusal } from './refusal.ts';
import { type Ending, type EndReason, JungleState } from './state.ts';
import { getOpponent, type Side } from './variant/board.ts';
import { listCrossings } from './variant/standard-rules.ts';
import { buildView, type JungleView } from './view.ts';

/** `jungle` itself, or a game from `defineVariant`. */
export type JungleGame = Game<
  JungleInput,
  JungleOptions,
  JungleState,
  JungleAction,
  JungleEvent,
  JungleView,
  JungleSnapshot
>;

export function createRules(
  tables: Tables,
  options: JungleOptions,
): Rules<JungleState, JungleAction, JungleEvent, JungleView, JungleSnapshot> {
  const fen = options.fen ?? tables.variant.start;
  const setup = parseLegalFen(tables, fen);
  return {
    setup: () => new JungleState(tables, options, fen, setup),
    active: (state) => state.turn,
    actions: (state) => state.listActions(),
    check: (state, _seat, action) => findRefusal(state, action),
    play(draft, _seat, action, fx) {
      if (fx.wantsEvents) playWithEvents(draft, action, fx);
      else draft.play(action);
    },
    outcome(state) {
      const ending = state.getEnding();
      return ending && { reason: ending.reason, winners: ending.winner === null ? [] : [ending.winner] };
    },
    view: buildView,
    snapshot: (state) => state.toSnapshot(),
    restore: (snapshot) => JungleState.restore(tables, options, snapshot),
  };
}

/** A step emits `move`, then `capture` if it took a piece, then `end` if it ended the match. */
export type JungleEvent = MoveEvent | CaptureEvent | EndEvent;

export interface MoveEvent {
  readonly type: 'move';
  readonly seat: Side;
  readonly animal: string;
  readonly from: string;
  readonly to: string;
  /** True if it crossed the water. */
  readonly jump: boolean;
}

export interface CaptureEvent {
  readonly type: 'capture';
  /** The attacker's seat and animal. */
  readonly seat: Side;
  readonly animal: string;
  readonly victim: string;
  readonly square: string;
  readonly bothDie: boolean;
}

export interface EndEvent extends Ending {
  readonly type: 'end';
}

function playWithEvents(state: JungleState, action: JungleAction, { emit }: Effects<JungleEvent>): void {
  const move = buildSituation(state.position, state.findMove(action));
  const { side: seat, from, to, victim } = move;
  const animal = move.animal.name;
  const jump = listCrossings(move).some((route) => route.to === to);
  state.play(action);
  emit({ type: 'move', seat, animal, from: from.name, to: to.name, jump });
  if (victim) {
    emit({ type: 'capture', seat, animal, victim: victim.name, square: to.name, bothDie: !move.pieceAt(to) });
  }
  const ending = state.getEnding();
  if (ending) emit({ type: 'end', ...ending });
}

export function describeEvent(event: JungleEvent, names: readonly string[]): string {
  if (event.type === 'end') return describeEnding(event, names);
  const piece = `${names[event.seat]}'s ${event.animal}`;
  if (event.type === 'move')
    return `${piece} ${event.jump ? 'jumps' : 'moves'} from ${event.from} to ${event.to}.`;
  return `${piece} takes the ${event.victim}${event.bothDie ? ', and both leave the board' : ''}.`;
}

function describeEnding({ reason, winner }: Ending, names: readonly string[]): string {
  const loser = winner === null ? 'neither side' : names[getOpponent(winner)];
  const causes: Record<EndReason, string> = {
    den: 'the den is taken',
    'no-pieces': `${loser} has ${winner === null ? 'an' : 'no'} animal left`,
    'no-moves': `${loser} cannot move`,
    repetition: 'the same position came up three times',
    'move-limit': 'nothing was taken for too long',
  };
  return `${winner === null ? 'It is a draw' : `${names[winner]} wins`}: ${causes[reason]}.`;
}
