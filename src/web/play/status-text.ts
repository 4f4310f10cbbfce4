import type { Outcome } from '../../core/index.ts';
import { formatList, formatNames, humanizeName } from '../ui/format.ts';
import type { Session, SessionScene } from './session.ts';

const REASON_LABELS: Readonly<Record<string, string>> = {
  resigned: 'By resignation',
  timeout: 'A player ran out of time',
  left: 'A player left and did not come back',
  abandoned: 'A player stopped moving',
  'too-long': 'The match reached the server’s limit of steps',
  'bot-failed': 'The bot broke down',
  'agreed-draw': 'By agreement',
};

const VOID_REASON_LABELS: Readonly<Record<string, string>> = {
  abandoned: 'Nobody moved for too long',
  'game-error': 'The game broke down',
  'rules-changed': 'The rules on the server changed',
};

/** An outcome that is not a win, a loss or a draw. */
export interface NonResult {
  readonly headline: string;
  readonly reason: string;
}

export function getNonResult({ reason, winners }: Outcome, isAborted = false): NonResult | undefined {
  const isVoid =
    Object.hasOwn(VOID_REASON_LABELS, reason) && (reason !== 'abandoned' || winners.length === 0);
  if (isVoid)
    return { headline: 'No result', reason: `${VOID_REASON_LABELS[reason]}, so the match does not count` };
  if (!isAborted) return undefined;
  return {
    headline: 'Aborted',
    reason: 'The match ended before each player had moved, so it does not count',
  };
}

/** Returns a status that boards do not display, which takes precedence over the turn indicator. */
export function getPlayerStatus(session: Session, { seats, outcome }: SessionScene): string | undefined {
  if (outcome) return undefined;
  if (session.isSending) return 'Sending your move…';
  return seats.length === 1 && session.getPlayer(seats[0]).hasForfeited ? 'You are out' : undefined;
}

/** Returns the status line: the outcome, the control hint or the active players. */
export function describeStatus(session: Session, scene: SessionScene): string {
  const { outcome, seats, active, names, tickMs } = scene;
  if (outcome) return getHeadline(scene, outcome, session.isAborted);
  const ownActiveSeats = seats.filter((seat) => active.includes(seat));
  if (tickMs !== undefined) {
    if (ownActiveSeats.length > 0) return session.kit.controlHints?.[seats.length - 1] ?? '';
    return seats.length > 0 ? 'You are out' : '';
  }
  if (ownActiveSeats.length > 0 && seats.length === 1) return 'Your turn';
  const activeNames = formatList(active.map((seat) => names[seat]));
  if (ownActiveSeats.length > 0 || seats.length === 0) return activeNames && `${activeNames} to play`;
  return activeNames && `Waiting for ${activeNames}`;
}

export function getHeadline(
  { seats, names }: Pick<SessionScene, 'seats' | 'names'>,
  outcome: Outcome,
  isAborted?: boolean,
): string {
  const { winners } = outcome;
  const nonResult = getNonResult(outcome, isAborted);
  if (nonResult) return nonResult.headline;
  if (winners.length === 0) return names.length === 1 ? 'Game over' : 'It is a draw';
  if (seats.length === 1 && winners.includes(seats[0])) return 'You win!';
  if (winners.length === 1) return `${names[winners[0]]} wins`;
  return `${formatNames(winners.map((seat) => names[seat]))} win`;
}

export function describeReason({ kit, isAborted }: Session, outcome: Outcome): string {
  const { reason } = outcome;
  const labels = { ...REASON_LABELS, ...kit.reasonLabels };
  return (
    getNonResult(outcome, isAborted)?.reason ??
    (Object.hasOwn(labels, reason) ? labels[reason] : humanizeName(reason))
  );
}

/** Whether the match has a winner and none of `seats` is among the winners. */
export function isDefeat({ seats }: SessionScene, { winners }: Outcome): boolean {
  return seats.length > 0 && winners.length > 0 && !seats.some((seat) => winners.includes(seat));
}
