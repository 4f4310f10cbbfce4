import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { ErrorNotice, Spinner } from './notice.tsx';

/** `signal` aborts on unmount and before a reload. The loader must then release its resources. */
type Loader<T> = (signal: AbortSignal) => Promise<T>;

export interface LoadingState<T> {
  readonly value?: T;
  readonly error?: unknown;
  retry(): void;
}

/** Calls `load` again when `deps` change. The previous value is returned until the new one resolves. */
export function useLoading<T>(load: Loader<T>, deps: readonly unknown[] = []): LoadingState<T> {
  const [result, setResult] = useState<{ value?: T; error?: unknown }>({});
  const [attempt, setAttempt] = useState(0);
  useLayoutEffect(() => {
    const controller = new AbortController();
    load(controller.signal).then(
      (value) => controller.signal.aborted || setResult({ value }),
      (error) => controller.signal.aborted || setResult({ error }),
    );
    return () => controller.abort();
  }, [attempt, ...deps]);
  return { ...result, retry: () => setAttempt((count) => count + 1) };
}

interface AwaitProps<T> {
  readonly load: Loader<T>;
  readonly deps?: readonly unknown[];
  /** Set it for a section of a page that already has a heading. */
  readonly inset?: boolean;
  /** Additional buttons that are shown if `load` rejects. */
  readonly failureActions?: ComponentChildren;
  readonly children: (value: T) => ComponentChildren;
}

export function Await<T>({ load, deps, inset, failureActions, children }: AwaitProps<T>): ComponentChildren {
  const { value, error, retry } = useLoading(load, deps);
  if (error) return <ErrorNotice error={error} retry={retry} inset={inset} actions={failureActions} />;
  return value === undefined ? <Spinner /> : children(value);
}

/** Runs `release` when the signal aborts, or now if it already has. */
export function onAbort(signal: AbortSignal, release: () => void): void {
  if (signal.aborted) release();
  else signal.addEventListener('abort', release);
}
