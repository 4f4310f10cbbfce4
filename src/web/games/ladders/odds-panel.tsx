import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import { getErrorMessage } from '../../../core/index.ts';
import { type Analysis, type LaddersOptions, ladders } from '../../../games/ladders/index.ts';
import { SeatMark } from '../../play/seat-mark.tsx';
import { ErrorMessage } from '../../ui/form.tsx';
import { WorkerClient } from '../../worker/worker-client.ts';

const percentFormat = new Intl.NumberFormat('en', { style: 'percent', maximumFractionDigits: 1 });
const compactFormat = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });

export function OddsPanel({ analysis }: { analysis: Analysis }): VNode {
  const { expectedTurns, median, minTurns, finishProbability, winBySeat, error } = analysis;
  if (minTurns === null) return <ErrorMessage text="No piece can reach the last cell of this board." />;
  const figures = {
    'Turns on average': expectedTurns,
    'Half finish within': median,
    'Fewest turns': minTurns,
  };
  return (
    <>
      <dl class="figures">
        {Object.entries(figures).map(([name, value]) => (
          <div key={name}>
            <dt class="muted">{name}</dt>
            <dd>{value === null || value >= 1e15 ? '∞' : compactFormat.format(value)}</dd>
          </div>
        ))}
      </dl>
      <Histogram bars={analysis.histogram} />
      <p class="row chances">
        <span class="muted">Chance to win</span>
        {winBySeat.map((chance, seat) => (
          <b key={seat}>
            <SeatMark seat={seat} /> {percentFormat.format(chance)}
          </b>
        ))}
      </p>
      {expectedTurns === null && (
        <ErrorMessage
          text={`Only ${percentFormat.format(finishProbability)} of pieces finish. The rest get stuck.`}
        />
      )}
      {error && (
        <p class="muted">{`Pieces meet under these rules, so the figures come from ${error.games} simulated games.`}</p>
      )}
    </>
  );
}

function Histogram({ bars }: { bars: Analysis['histogram'] }): VNode | null {
  if (bars.length === 0) return null;
  const tallestBar = bars.reduce((a, b) => (b.probability > a.probability ? b : a));
  const formatRange = ({ from, to }: typeof tallestBar): string =>
    `${from === to ? from : `${from} to ${to}`} turns`;
  return (
    <figure class="histogram">
      <div
        role="img"
        aria-label={`Histogram of turns to finish. The likeliest is ${formatRange(tallestBar)}.`}
      >
        {bars.map((bar, index) => (
          <i
            key={index}
            title={`${formatRange(bar)}: ${percentFormat.format(bar.probability)}`}
            style={{ '--height': bar.probability / tallestBar.probability }}
          />
        ))}
      </div>
      <figcaption class="muted">
        <span>{compactFormat.format(bars[0].from)}</span>
        <span>Turns for one player to finish</span>
        <span>{compactFormat.format(bars[bars.length - 1].to)}</span>
      </figcaption>
    </figure>
  );
}

interface Odds {
  /** The options that were analysed. During a drag they may be older than the displayed ones. */
  readonly options?: LaddersOptions;
  readonly analysis?: Analysis;
  readonly errorMessage?: string;
}

/** How long an outdated analysis may continue after the options change, before it is cancelled. */
const STALE_ANALYSIS_TIMEOUT_MS = 1500;

/** Runs one analysis at a time, and skips options that were superseded while it ran. */
export function useOdds(options: LaddersOptions, seats: number): Odds {
  const [odds, setOdds] = useState<Odds>({});
  const analysisQueue = useMemo(
    () => ({ background: new WorkerClient(ladders.id), running: Promise.resolve() }),
    [],
  );
  useLayoutEffect(() => () => analysisQueue.background.stop(), []);
  useLayoutEffect(() => {
    let isCurrent = true;
    const cancelTimer = setTimeout(() => analysisQueue.background.stop(), STALE_ANALYSIS_TIMEOUT_MS);
    analysisQueue.running = analysisQueue.running.then(async () => {
      if (!isCurrent) return;
      clearTimeout(cancelTimer);
      try {
        setOdds({ options, analysis: await analysisQueue.background.run('odds', { options, seats }) });
      } catch (error) {
        if (isCurrent) setOdds({ options, errorMessage: getErrorMessage(error) });
      }
    });
    return () => {
      isCurrent = false;
      clearTimeout(cancelTimer);
    };
  }, [options, seats]);
  return odds;
}
