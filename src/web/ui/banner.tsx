import './banner.css';
import type { ComponentChildren, VNode } from 'preact';
import { formatClockTime } from './format.ts';

/** A temporary message, with optional action buttons as `children`. */
export function Banner({ text, children }: { text: ComponentChildren; children?: ComponentChildren }): VNode {
  return (
    <div class="banner">
      <p>{text}</p>
      {children}
    </div>
  );
}

/** A countdown in a banner's text, which a screen reader does not announce at every second. */
export function BannerTimer({ prefix, ms }: { prefix: string; ms: number }): VNode {
  return (
    <>
      {prefix}{' '}
      <span role="timer" aria-live="off">
        {formatClockTime(ms)}
      </span>
    </>
  );
}
