import './chart.css';
import type { ComponentChildren, VNode } from 'preact';

interface LineChartProps {
  readonly label: string;
  /** Y values, from 0 at the bottom to 1 at the top. */
  readonly values: readonly number[];
  /** The index at the right edge. Set it if `values` is still incomplete. */
  readonly lastIndex?: number;
  onSelect?(index: number): void;
  /** `ChartPin`s. */
  readonly children?: ComponentChildren;
}

export function LineChart({
  label,
  values,
  lastIndex = values.length - 1,
  onSelect,
  children,
}: LineChartProps): VNode {
  const getX = (index: number): number => (100 * index) / Math.max(1, lastIndex);
  const line = values.map((value, index) => `${getX(index)},${100 * (1 - value)}`).join(' ');
  function handlePointer(event: PointerEvent): void {
    const { left, width } = (event.currentTarget as Element).getBoundingClientRect();
    if (event.buttons === 1) onSelect?.(Math.round(((event.clientX - left) / width) * lastIndex));
  }
  return (
    <div
      class="chart"
      role="img"
      aria-label={label}
      onPointerDown={handlePointer}
      onPointerMove={handlePointer}
    >
      <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
        <polygon points={`0,100 ${line} ${getX(values.length - 1)},100`} />
        <path d="M0 50H100" />
        <polyline points={line} />
      </svg>
      {children}
    </div>
  );
}

interface ChartPinProps {
  /** `x` and `y` range from 0 to 1. */
  readonly x: number;
  readonly y: number;
  readonly variant: string;
  readonly children?: ComponentChildren;
}

export function ChartPin({ x, y, variant, children }: ChartPinProps): VNode {
  return (
    <span class={`chart-pin ${variant}`} style={{ '--x': x, '--y': y }}>
      {children}
    </span>
  );
}
