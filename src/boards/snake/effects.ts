import type { Point, SnakeEvent } from '../../games/snake/index.ts';
import { paintFoodIcon } from './board-art.ts';
import { drawLabel, fillCircle, type PaintContext, TAU } from './painter.ts';

/** A short animation. `paint` receives the elapsed fraction of `ms`. */
export interface Effect {
  readonly start: number;
  readonly ms: number;
  /** Whether it is drawn below the snakes. */
  readonly isBelowSnakes?: boolean;
  paint(painter: PaintContext, progress: number): void;
}

export const DEATH_MS = 600;
const POINTS_MS = 650;
const SPARK_COUNT = 10;

/** The food shrinks during the `biteMs` that the head takes to reach it, and then its points float upwards. */
export function createEatEffects(
  { at, kind, points }: SnakeEvent & { type: 'eat' },
  now: number,
  biteMs: number,
): Effect[] {
  const text = points < 0 ? `−${-points}` : `+${points}`;
  return [
    {
      start: now,
      ms: biteMs,
      isBelowSnakes: true,
      paint: (painter, progress) => paintFoodIcon(painter, { ...at, kind }, 1 - progress ** 3),
    },
    {
      start: now + biteMs / 2,
      ms: POINTS_MS,
      paint(painter, progress) {
        const y = at.y - 0.8 - (painter.reducedMotion ? 0 : progress * 0.7);
        painter.context.globalAlpha = Math.min(1, 3 - 3 * progress);
        drawLabel(painter, text, { x: at.x, y }, 0.7, '#fff', points < 0 ? '#6a2c9c' : '#1f4a1a');
        painter.context.globalAlpha = 1;
      },
    },
  ];
}

export function createCrashEffect({ x, y }: Point, now: number): Effect {
  return {
    start: now,
    ms: DEATH_MS,
    paint(painter, progress) {
      const radius = 0.5 + (1 - (1 - progress) ** 3) * 1.3;
      for (let spark = 0; spark < SPARK_COUNT && !painter.reducedMotion; spark++) {
        const [angle, distance] = [(spark * TAU) / SPARK_COUNT, spark % 2 === 0 ? radius : radius * 0.7];
        fillCircle(
          painter,
          x + Math.cos(angle) * distance,
          y + Math.sin(angle) * distance,
          0.17 * (1 - progress),
          spark % 2 === 0 ? '#ffc21a' : '#fff',
        );
      }
    },
  };
}
