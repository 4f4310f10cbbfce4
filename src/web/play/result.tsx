import flag from 'virtual:noto/chequered-flag';
import handshake from 'virtual:noto/handshake';
import trophy from 'virtual:noto/trophy';
import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { Outcome } from '../../core/index.ts';
import { playSound } from '../shell/sound.ts';
import { IconButton } from '../ui/button.tsx';
import { formatOrdinal, formatRatingChange } from '../ui/format.ts';
import { SeatMark } from './seat-mark.tsx';
import type { Session } from './session.ts';
import { describeReason, getHeadline, getNonResult, isDefeat } from './status-text.ts';

interface ResultProps {
  readonly session: Session;
  readonly outcome: Outcome;
  /** Text under the score of a single-player match. */
  readonly scoreMessage?: string;
  onClose(): void;
  readonly children: ComponentChildren;
}

/** Shows the outcome of a finished match. */
export function ResultCard({ session, outcome, scoreMessage, onClose, children }: ResultProps): VNode {
  const { scene, isAborted } = session;
  const card = useRef<HTMLElement>(null);
  const isSolo = scene.names.length === 1;
  const hasResult = !getNonResult(outcome, isAborted);
  const isVictory = hasResult && outcome.winners.length > 0 && !isDefeat(scene, outcome);
  const isDraw = hasResult && outcome.winners.length === 0 && !isSolo;

  useEffect(() => {
    if (hasResult && (!isSolo || isVictory)) playSound(isVictory ? 'win' : 'lose');
    // In a real-time game, focus the first button so that Enter restarts. In a turn-based game, the key press of
    // the last move could activate it.
    const firstButton =
      scene.tickMs === undefined ? undefined : card.current?.querySelector<HTMLElement>('.button');
    (firstButton ?? card.current)?.focus({ preventScroll: true });
  }, []);

  return (
    <section ref={card} class="result card" aria-label="Result" tabIndex={-1}>
      <IconButton icon="close" label="See the board" onClick={onClose} />
      <img src={isVictory ? trophy : isDraw ? handshake : flag} alt="" />
      <h2>{getHeadline(scene, outcome, isAborted)}</h2>
      <p class="muted">{describeReason(session, outcome)}</p>
      {hasResult && isSolo && scene.tickMs !== undefined && (
        <p class="final-score">
          <span class="unseen">Score: </span>
          {outcome.scores[0]}
        </p>
      )}
      {scoreMessage && <p class="tag">{scoreMessage}</p>}
      {hasResult && !isSolo && <Ranking session={session} outcome={outcome} />}
      {scene.seats.some((seat) => session.getPlayer(seat).rating?.held) && (
        <p class="note">Your gain is held until a new player whom you beat has played other people.</p>
      )}
      <div class="row centered">{children}</div>
    </section>
  );
}

function Ranking({ session, outcome: { ranks } }: Pick<ResultProps, 'session' | 'outcome'>): VNode | null {
  const { names, view } = session.scene;
  const seats = names.map((_, seat) => seat).sort((a, b) => ranks[a] - ranks[b]);
  if (seats.length === 2 && !session.kit.formatStanding && !session.getPlayer(0).rating) return null;
  return (
    <ol class="ranking">
      {seats.map((seat) => {
        const { rating } = session.getPlayer(seat);
        return (
          <li key={seat}>
            <span class="muted">{formatOrdinal(ranks[seat])}</span>
            <SeatMark seat={seat} />
            <bdi class="clipped">{names[seat]}</bdi>
            {rating && (
              <span class="tag">
                {Math.round(rating.after)} ({formatRatingChange(rating)})
              </span>
            )}
            <b>{session.kit.formatStanding?.(view, seat)}</b>
          </li>
        );
      })}
    </ol>
  );
}
