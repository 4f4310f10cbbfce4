import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { visit } from '../shell/router.ts';

/**
 * The page heading. It sets `document.title`, and takes the focus after navigation so that screen readers
 * announce it.
 */
export function Title({ children, tab = children }: { children: string; tab?: string }): VNode {
  const heading = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => {
    document.title = tab ? `${tab} · Gridplay` : 'Gridplay';
  }, [tab]);
  useLayoutEffect(() => {
    if (visit.current.id > 0) heading.current?.focus({ preventScroll: true });
  }, []);
  return (
    <h1 ref={heading} tabIndex={-1}>
      {children}
    </h1>
  );
}
