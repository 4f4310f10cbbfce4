let reducedMotionQuery: MediaQueryList | undefined;

export function prefersReducedMotion(): boolean {
  reducedMotionQuery ??= matchMedia('(prefers-reduced-motion: reduce)');
  return reducedMotionQuery.matches;
}

export function clamp(value: number, min: number, max: number): number {
  return Math.max(min, Math.min(max, value));
}

export function lerp(from: number, to: number, fraction: number): number {
  return from + (to - from) * fraction;
}

export function easeInOut(fraction: number): number {
  return fraction * fraction * (3 - 2 * fraction);
}

/** Tracks when a board's animations end. It uses timers, because a hidden tab receives no animation frames. */
export class AnimationTracker {
  #endTime = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #resolvers: (() => void)[] = [];

  get isAnimating(): boolean {
    return this.#endTime > 0;
  }

  extendAnimation(ms: number): void {
    const endTime = performance.now() + ms;
    if (endTime <= this.#endTime) return;
    this.#endTime = endTime;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.endAnimation(), ms);
  }

  endAnimation(): void {
    clearTimeout(this.#timer);
    this.#endTime = 0;
    for (const resolve of this.#resolvers.splice(0)) resolve();
  }

  settled(): Promise<void> {
    return this.isAnimating ? new Promise((resolve) => this.#resolvers.push(resolve)) : Promise.resolve();
  }
}

/**
 * Calls `onFrame` on each animation frame with the elapsed fraction of `ms`, and finally with 1. Stops when
 * `signal` aborts.
 */
export function runTween(
  ms: number,
  signal: AbortSignal,
  onFrame?: (fraction: number) => void,
): Promise<void> {
  if (signal.aborted) return Promise.resolve();
  return new Promise((resolve) => {
    const start = performance.now();
    const renderFrame = (): void => {
      onFrame?.(Math.min(1, (performance.now() - start) / ms));
      frameRequest = requestAnimationFrame(renderFrame);
    };
    const finish = (): void => {
      clearTimeout(timer);
      cancelAnimationFrame(frameRequest);
      signal.removeEventListener('abort', finish);
      if (!signal.aborted) onFrame?.(1);
      resolve();
    };
    let frameRequest = requestAnimationFrame(renderFrame);
    const timer = setTimeout(finish, ms);
    signal.addEventListener('abort', finish);
  });
}
