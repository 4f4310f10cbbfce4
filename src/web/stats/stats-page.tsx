import './stats.css';
import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import type { GameInfo } from '../../client/index.ts';
import {
  type Distribution,
  type SeatWins,
  STATS_PERIODS,
  type Stats,
  type StatsPeriod,
} from '../../protocol/stats.ts';
import { GamePicker } from '../games/game-picker.tsx';
import { fetchHostedGames, fetchStats } from '../games/hosted.ts';
import { useQuery } from '../shell/router.ts';
import { Await, useLoading } from '../ui/await.tsx';
import { createChoices, Select } from '../ui/fields.tsx';
import { humanizeName } from '../ui/format.ts';
import { ErrorNotice, Spinner } from '../ui/notice.tsx';
import { Title } from '../ui/title.tsx';

const PERIODS = createChoices<StatsPeriod>(
  ['all', 'All time'],
  ['month', 'Last 30 days'],
  ['day', 'Last 24 hours'],
);
const REFRESH_INTERVAL_MS = 3000;

export function StatsPage(): VNode {
  return (
    <div class="page stats">
      <Title>Statistics</Title>
      <Await inset load={fetchHostedGames}>
        {(games) => <GameStats games={games} />}
      </Await>
    </div>
  );
}

function GameStats({ games }: { games: readonly GameInfo[] }): VNode {
  const [query, setQuery] = useQuery();
  const game = games.find(({ id }) => id === query.game) ?? games[0];
  const preset = game.presets.find(({ name }) => name === query.preset)?.name;
  const period = STATS_PERIODS.find((each) => each === query.period) ?? 'all';
  const loading = useLoading((signal) => fetchStats(game.id, preset, period, signal), [game, preset, period]);
  const { value: stats, error, retry } = loading;
  useEffect(() => {
    const timer = setInterval(() => document.hidden || retry(), REFRESH_INTERVAL_MS);
    return () => clearInterval(timer);
  }, [stats, error]);

  return (
    <>
      <GamePicker games={games} game={game} onChange={(id) => setQuery({ game: id, preset: undefined })} />
      <div class="stats-filters">
        <Select
          label="Rules"
          value={preset ?? ''}
          choices={[
            { value: '', label: 'All rules' },
            ...game.presets.map(({ name, title }) => ({ value: name, label: title })),
          ]}
          onChange={(name) => setQuery({ preset: name || undefined })}
        />
        <Select
          label="Period"
          value={period}
          choices={PERIODS}
          onChange={(value) => setQuery({ period: value })}
        />
      </div>
      {error ? (
        <ErrorNotice inset error={error} retry={retry} />
      ) : stats ? (
        <StatsReport stats={stats} />
      ) : (
        <Spinner />
      )}
    </>
  );
}

const numberFormat = new Intl.NumberFormat('en', { maximumFractionDigits: 1 });
const hourFormat = new Intl.DateTimeFormat('en-GB', { hour: '2-digit', minute: '2-digit' });
/** The server aggregates by UTC day. */
const dayFormat = new Intl.DateTimeFormat('en-GB', { day: 'numeric', month: 'short', timeZone: 'UTC' });

function StatsReport({ stats }: { stats: Stats }): VNode {
  const { playersOnline, matches, length, waitMs, timeline, period } = stats;
  const [dateFormat, unit] = period === 'day' ? [hourFormat, 'hour'] : [dayFormat, 'day'];
  const buildTimelineBars = (key: 'started' | 'mostOnline'): Bar[] =>
    timeline.map((point) => ({ label: dateFormat.format(point.from), count: point[key] }));
  const figures = {
    'Players online': playersOnline,
    'Matches started': matches.started,
    Finished: matches.finished,
    Abandoned: matches.abandoned,
  };
  return (
    <>
      <dl class="figures">
        {Object.entries(figures).map(([name, value]) => (
          <div key={name} class="card">
            <dt class="muted">{name}</dt>
            <dd>{numberFormat.format(value)}</dd>
          </div>
        ))}
      </dl>
      <div class="stats-cards">
        <ColumnChart title={`Matches started each ${unit}`} bars={buildTimelineBars('started')} />
        <ColumnChart title={`Most players online each ${unit}`} bars={buildTimelineBars('mostOnline')} />
        {stats.winsBySeat
          .filter(({ seats }) => seats > 1)
          .map((wins) => (
            <BarChart
              key={wins.seats}
              title={`Wins by seat, ${wins.seats} players`}
              bars={buildSeatBars(wins)}
              total={wins.matches}
            />
          ))}
        {Object.entries(stats.tallies).map(([name, counts]) => (
          <BarChart key={name} title={humanizeCamelCase(name)} bars={buildNamedBars(counts)} />
        ))}
        <BarChart title="How matches ended" bars={buildNamedBars(stats.endings)} />
        <DistributionChart
          title="Length in steps"
          distribution={length.steps}
          formatValue={numberFormat.format}
        />
        <DistributionChart title="Length in time" distribution={length.ms} formatValue={formatTimeSpan} />
        <DistributionChart
          title="Wait in the queue"
          distribution={waitMs.queue}
          formatValue={formatTimeSpan}
        />
        <DistributionChart
          title="Wait for a table to fill"
          distribution={waitMs.table}
          formatValue={formatTimeSpan}
        />
      </div>
      {matches.finished + matches.abandoned === 0 && (
        <p class="muted">More charts appear once a match on the server has ended.</p>
      )}
    </>
  );
}

function DistributionChart({
  title,
  distribution,
  formatValue,
}: {
  title: string;
  distribution: Distribution;
  formatValue(value: number): string;
}): VNode {
  const bars = distribution.buckets.map(({ upTo, count }) => ({
    label: `Up to ${formatValue(upTo)}`,
    count,
  }));
  return <BarChart title={title} note={`Average ${formatValue(distribution.mean ?? 0)}`} bars={bars} />;
}

function buildSeatBars({ wins, noWinner }: SeatWins): Bar[] {
  return [
    ...wins.map((count, seat) => ({ label: `Seat ${seat + 1}`, count })),
    { label: 'No winner', count: noWinner },
  ];
}

function buildNamedBars(counts: Readonly<Record<string, number>>): Bar[] {
  return Object.entries(counts).map(([name, count]) => ({ label: humanizeCamelCase(name), count }));
}

/** Converts `causesOfDeath` to "Causes of death". */
function humanizeCamelCase(name: string): string {
  return humanizeName(name.replace(/(?<=[a-z])[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`));
}

function formatTimeSpan(ms: number): string {
  if (ms < 120_000) return `${numberFormat.format(ms / 1000)} s`;
  return ms < 7_200_000 ? `${Math.round(ms / 60_000)} min` : `${Math.round(ms / 3_600_000)} h`;
}

interface Bar {
  readonly label: string;
  readonly count: number;
}

interface ChartProps {
  readonly title: string;
  readonly bars: readonly Bar[];
}

const MAX_BAR_COUNT = 20;

/** A horizontal bar chart of each count's fraction of `total`. It renders nothing if `total` is 0. */
function BarChart({
  title,
  note,
  bars,
  total = bars.reduce((sum, { count }) => sum + count, 0),
}: ChartProps & { readonly note?: string; readonly total?: number }): VNode | null {
  if (total === 0) return null;
  const maxCount = Math.max(...bars.map(({ count }) => count));
  return (
    <section class="card stack">
      <Heading title={title} note={note} />
      <table class="bars" aria-label={title}>
        <tbody>
          {bars.slice(0, MAX_BAR_COUNT).map(({ label, count }) => (
            <tr key={label}>
              <th scope="row">{label}</th>
              <td>
                <i style={{ '--share': count / maxCount }} />
              </td>
              <td>{count.toLocaleString('en')}</td>
              <td class="muted">{`${Math.round((100 * count) / total)}%`}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

/** A column chart of counts over time. */
function ColumnChart({ title, bars }: ChartProps): VNode {
  const maxCount = Math.max(...bars.map(({ count }) => count));
  const describeBar = ({ label, count }: Bar): string => `${label}: ${count.toLocaleString('en')}`;
  const accessibleLabel =
    bars
      .filter(({ count }) => count > 0)
      .map(describeBar)
      .join(', ') || 'None';
  return (
    <section class="card stack">
      <Heading title={title} note={`Peak ${maxCount.toLocaleString('en')}`} />
      <div class="over-time" role="img" aria-label={accessibleLabel}>
        {bars.map((bar, index) => (
          <span key={index} title={describeBar(bar)}>
            <i style={{ '--share': bar.count / Math.max(1, maxCount) }} />
          </span>
        ))}
      </div>
      <p class="row spread muted axis" aria-hidden="true">
        <span>{bars[0].label}</span>
        <span>{bars[bars.length - 1].label}</span>
      </p>
    </section>
  );
}

function Heading({ title, note }: { title: string; note?: string }): VNode {
  return (
    <div class="row spread">
      <h2>{title}</h2>
      {note && <span class="muted">{note}</span>}
    </div>
  );
}
