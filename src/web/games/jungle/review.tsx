import './review.css';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { seatStyle } from '../../../boards/seats.ts';
import { getErrorMessage } from '../../../core/index.ts';
import { type ReviewedMove, splitAction, type Verdict } from '../../../games/jungle/index.ts';
import { onAbort, useLoading } from '../../ui/await.tsx';
import { ErrorMessage } from '../../ui/form.tsx';
import { formatCount } from '../../ui/format.ts';
import { ChartPin, LineChart } from '../../ui/line-chart.tsx';
import { WorkerClient } from '../../worker/worker-client.ts';
import type { ReviewProps } from '../kit.ts';

const ERROR_ANNOTATIONS: Partial<Record<Verdict, { sign: string; noun: string }>> = {
  inaccuracy: { sign: '?!', noun: 'an inaccuracy' },
  mistake: { sign: '?', noun: 'a mistake' },
  blunder: { sign: '??', noun: 'a blunder' },
};

/** A chart of the win probability after each move, updated as the worker reports results. */
export function Review({ record, step, onSeek, onHint }: ReviewProps): VNode {
  const [moves, setMoves] = useState<readonly ReviewedMove[]>([]);
  const { value: isDone, error } = useLoading(async (signal) => {
    const workerClient = new WorkerClient(record.game);
    onAbort(signal, () => workerClient.stop());
    await workerClient.run('review', record, (move: ReviewedMove) =>
      setMoves((earlier) => [...earlier, move]),
    );
    return true;
  });
  const { names } = record;
  const moveCount = Math.max(1, record.steps.filter((each) => 'action' in each).length);
  const nextMove = moves.find((move) => move.step === step + 1);
  const annotation = nextMove && ERROR_ANNOTATIONS[nextMove.verdict];
  const betterAction = annotation && nextMove.better?.action;
  useEffect(() => onHint(betterAction), [step, betterAction]);
  const seriousErrors = moves.filter(({ verdict }) => verdict === 'blunder' || verdict === 'mistake');
  const formatErrorCount = (seat: number, verdict: Verdict): string =>
    formatCount(
      seriousErrors.filter((move) => move.seat === seat && move.verdict === verdict).length,
      verdict,
    );
  const label = names
    .map(
      (name, seat) => `${name}: ${formatErrorCount(seat, 'blunder')}, ${formatErrorCount(seat, 'mistake')}.`,
    )
    .join(' ');
  const nextError = seriousErrors.find((move) => move.step - 1 > step) ?? seriousErrors[0];

  return (
    <section
      class="review"
      aria-label="Review"
      aria-busy={!isDone}
      style={{ '--first': seatStyle(0).color, '--second': seatStyle(1).color }}
    >
      <LineChart
        label={`Chances after each move. ${label}`}
        values={[0.5, ...moves.map(({ chance }) => chance)]}
        lastIndex={moveCount}
        onSelect={onSeek}
      >
        <ChartPin variant="scale" x={0} y={1}>
          <bdi>{names[1]}</bdi>
        </ChartPin>
        <ChartPin variant="scale" x={0} y={0}>
          <bdi>{names[0]}</bdi>
        </ChartPin>
        <ChartPin variant="cursor" x={Math.min(1, step / moveCount)} y={0.5} />
        {seriousErrors.map(({ step, chance, verdict }) => (
          <ChartPin key={step} variant={`slip ${verdict}`} x={step / moveCount} y={0.08 + 0.84 * chance}>
            {ERROR_ANNOTATIONS[verdict]?.sign}
          </ChartPin>
        ))}
      </LineChart>
      <ErrorMessage text={error ? getErrorMessage(error) : undefined} />
      <div>
        <p class={betterAction ? undefined : 'muted'}>
          {betterAction &&
            `Next comes ${annotation.noun}, ${formatMove(nextMove.action)}. Better is ${formatMove(betterAction)}.`}
          {!betterAction &&
            (isDone ? label : `Studying move ${Math.min(moveCount, moves.length + 1)} of ${moveCount}…`)}
        </p>
        {nextError && (
          <button type="button" class="chip" onClick={() => onSeek(nextError.step - 1)}>
            Next slip
          </button>
        )}
      </div>
    </section>
  );
}

function formatMove(action: ReviewedMove['action']): string {
  return splitAction(action).join(' to ');
}
