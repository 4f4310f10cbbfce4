import { useLayoutEffect, useState } from 'preact/hooks';
import { Emitter } from '../../core/emitter.ts';

export interface ChangeSource {
  on(name: 'change', listener: () => void): () => void;
}

/** A value shared between components, which emits `change` when it is set. */
export class ObservableValue<T> extends Emitter<{ change: T }> {
  current: T;

  constructor(initial: T) {
    super();
    this.current = initial;
  }

  set(next: T): void {
    this.current = next;
    this.emit('change', next);
  }
}

export function useValue<T>(value: ObservableValue<T>): T {
  useChanges(value);
  return value.current;
}

/** Rerenders the component whenever `source` changes. */
export function useChanges(source: ChangeSource): void {
  const rerender = useRerender();
  useLayoutEffect(() => source.on('change', rerender), [source]);
}

/** Rerenders the component every `intervalMs`, for time-dependent content. */
export function useRenderInterval(intervalMs: number, isEnabled = true): void {
  const rerender = useRerender();
  useLayoutEffect(() => {
    const timer = isEnabled ? setInterval(rerender, intervalMs) : undefined;
    return () => clearInterval(timer);
  }, [intervalMs, isEnabled]);
}

export function useRerender(): () => void {
  const [, setCount] = useState(0);
  return () => setCount((count) => count + 1);
}
