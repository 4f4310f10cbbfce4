import type { Seat } from '../../core/index.ts';
import type { Point, SnakeInView, snake } from '../../games/snake/index.ts';
import type { Scene } from '../board.ts';
import { clamp } from '../motion.ts';
import { createCrashEffect, createEatEffects, DEATH_MS, type Effect } from './effects.ts';
import { DIRECTION_VECTORS, SnakeMotion } from './snake-motion.ts';

export type SnakeScene = Scene<typeof snake>;

/** Up to this many ticks delivered together by a slow connection are animated. A larger jump is treated as a seek. */
const MAX_ANIMATED_STEPS = 3;
/** In ticks. A predicted snake runs on a local clock, so it needs little buffering, and buffering delays its turns. */
const MAX_PREDICTED_BUFFER_TICKS = 0.1;

/** Interpolates a sequence of scenes into continuous motion. It does not depend on a canvas. */
export class Animator {
  scene: SnakeScene;
  motions: SnakeMotion[];
  effects: Effect[] = [];
  /** By seat: the time at which its death event was received. */
  readonly deathTimes = new Map<Seat, number>();
  readonly #confirmedBuffer = new JitterBuffer();
  readonly #predictedBuffer = new JitterBuffer();
  #lastTickTime = Number.NEGATIVE_INFINITY;

  constructor(scene: SnakeScene) {
    this.scene = scene;
    this.motions = scene.view.snakes.map((_, seat) => {
      const view = getSeatView(scene, seat);
      return new SnakeMotion(view.snakes[seat], view);
    });
  }

  get endTime(): number {
    const endTimes = [
      ...this.motions.map(({ endTime }) => endTime),
      ...this.effects.map(({ start, ms }) => start + ms),
    ];
    return Math.max(...endTimes, this.#lastTickTime + getTickMs(this.scene));
  }

  /** Whether a scene continues from the current one, as opposed to a seek or another match. */
  canAnimateTo({ view, step }: SnakeScene): boolean {
    const previousView = this.scene.view;
    const steps = step - this.scene.step;
    const isSameBoard =
      view.width === previousView.width &&
      view.height === previousView.height &&
      view.snakes.length === previousView.snakes.length;
    const isRestart =
      steps === 0 && view.snakes.some((current, seat) => !hasSameHead(current, previousView.snakes[seat]));
    return isSameBoard && !isRestart && steps >= 0 && steps <= MAX_ANIMATED_STEPS;
  }

  advance(scene: SnakeScene, now: number): void {
    const previousScene = this.scene;
    const tickMs = getTickMs(scene);
    this.scene = scene;
    if (scene.view.tick > previousScene.view.tick) {
      this.#confirmedBuffer.recordArrival(now, tickMs);
      this.#lastTickTime = now;
    }
    if (scene.predicted && scene.predicted.step !== previousScene.predicted?.step)
      this.#predictedBuffer.recordArrival(now, tickMs);
    const getDelayMs = (seat: Seat): number =>
      isPredicted(scene, seat)
        ? Math.min(this.#predictedBuffer.delayMs, tickMs * MAX_PREDICTED_BUFFER_TICKS)
        : this.#confirmedBuffer.delayMs;
    this.motions.forEach((motion, seat) => {
      const view = getSeatView(scene, seat);
      motion.setTarget(view.snakes[seat], view, now, tickMs + getDelayMs(seat));
    });
    this.effects = this.effects.filter(({ start, ms }) => now < start + ms);
    for (const event of scene.step > previousScene.step ? scene.events : []) {
      if (event.type === 'eat') {
        this.effects.push(
          ...createEatEffects(
            event,
            now,
            isPredicted(scene, event.seat) ? 0 : tickMs + getDelayMs(event.seat),
          ),
        );
      } else if (event.type === 'die') {
        this.deathTimes.set(event.seat, now);
        this.effects.push(createCrashEffect(getImpactPoint(scene.view.snakes[event.seat]), now));
      }
    }
  }

  /** The fractional confirmed tick that is displayed at `now`. */
  getDisplayedTick(now: number): number {
    return this.scene.view.tick - clamp(1 - (now - this.#lastTickTime) / getTickMs(this.scene), 0, 1);
  }

  /** A dead snake fades out. One that dies in the match's last tick stays visible. */
  getOpacity(seat: Seat, now: number): number {
    const { view, outcome } = this.scene;
    const { death } = view.snakes[seat];
    if (!death || (outcome && death.tick === view.tick)) return 1;
    return clamp(2 - (2 * (now - (this.deathTimes.get(seat) ?? Number.NEGATIVE_INFINITY))) / DEATH_MS, 0, 1);
  }
}

function isPredicted({ predicted, seats, view, outcome }: SnakeScene, seat: Seat): boolean {
  return predicted !== undefined && !outcome && seats.includes(seat) && view.snakes[seat].alive;
}

function getSeatView(scene: SnakeScene, seat: Seat): SnakeScene['view'] {
  return scene.predicted && isPredicted(scene, seat) ? scene.predicted.view : scene.view;
}

function getTickMs({ tickMs, view }: SnakeScene): number {
  return tickMs ?? view.tickMs;
}

function hasSameHead({ body: [a] }: SnakeInView, { body: [b] }: SnakeInView): boolean {
  return a.x === b.x && a.y === b.y;
}

function getImpactPoint({ body: [{ x, y }], heading }: SnakeInView): Point {
  return { x: x + DIRECTION_VECTORS[heading].x / 2, y: y + DIRECTION_VECTORS[heading].y / 2 };
}

/** The factor by which the buffer shrinks on each tick. */
const BUFFER_DECAY = 0.97;
const BUFFER_HEADROOM = 1.25;
const MAX_BUFFER_TICKS = 1.5;
/** A longer gap is a pause or a reconnection, which no buffer could cover. */
const MAX_GAP_TICKS = 4;

/** Measures the jitter of tick arrivals, and computes how far to delay motion so that a late tick does not stall it. */
class JitterBuffer {
  delayMs = 0;
  #lastArrivalTime = Number.NEGATIVE_INFINITY;

  recordArrival(now: number, tickMs: number): void {
    const gap = now - this.#lastArrivalTime;
    const lateness = gap > tickMs * MAX_GAP_TICKS ? 0 : gap - tickMs;
    this.#lastArrivalTime = now;
    this.delayMs = Math.min(
      tickMs * MAX_BUFFER_TICKS,
      Math.max(this.delayMs * BUFFER_DECAY, lateness * BUFFER_HEADROOM),
    );
  }
}
