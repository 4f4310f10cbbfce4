import './notice.css';
import bandage from 'virtual:noto/adhesive-bandage';
import compass from 'virtual:noto/compass';
import plug from 'virtual:noto/electric-plug';
import type { ComponentChildren, VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { GridplayError, getErrorMessage } from '../../core/errors.ts';
import { Button } from './button.tsx';
import { Title } from './title.tsx';

interface NoticeProps {
  readonly art: string;
  readonly title: string;
  readonly text?: ComponentChildren;
  /** Renders the notice as a section, not as the whole page. */
  readonly inset?: boolean;
  /** Action buttons. */
  readonly children?: ComponentChildren;
}

export function Notice({ art, title, text, inset, children }: NoticeProps): VNode {
  return (
    <section class={inset ? 'notice inset' : 'notice'}>
      <img src={art} alt="" />
      {inset ? <h2>{title}</h2> : <Title>{title}</Title>}
      {text && <p class="muted">{text}</p>}
      {children && <div class="row centered">{children}</div>}
    </section>
  );
}

export function Spinner(): VNode {
  return (
    <div class="spinner" role="status" aria-label="Loading">
      <i />
      <i />
      <i />
    </div>
  );
}

const RETRY_DELAY_MS = 2000;

interface ErrorNoticeProps {
  readonly error: unknown;
  readonly retry?: () => void;
  readonly inset?: boolean;
  readonly actions?: ComponentChildren;
}

/** Shows a loading error. A connection error is retried automatically. */
export function ErrorNotice({ error, retry, inset, actions }: ErrorNoticeProps): VNode {
  const code = error instanceof GridplayError ? error.code : undefined;
  const isOffline = code === 'unreachable';
  useEffect(() => {
    const timer = isOffline && retry ? setTimeout(retry, RETRY_DELAY_MS) : undefined;
    return () => clearTimeout(timer);
  }, [error]);
  const buttons = !inset && (
    <>
      <Button href="/">Back to the games</Button>
      {actions}
    </>
  );

  if (isOffline) {
    const text =
      'This page carries on by itself once the server answers. Games on this device need no connection.';
    return (
      <Notice art={plug} title="No connection" text={text} inset={inset}>
        {buttons}
      </Notice>
    );
  }
  if (code && /^(no-such|unknown)-(page|table|game|player|save)$/.test(code)) {
    return (
      <Notice art={compass} title="This link leads nowhere" text={getErrorMessage(error)} inset={inset}>
        {buttons}
      </Notice>
    );
  }
  // A failed module import is cached, so it needs a page reload, as does a protocol mismatch.
  return (
    <Notice art={bandage} title="That did not work" text={getErrorMessage(error)} inset={inset}>
      <Button
        variant="primary"
        onClick={code && code !== 'wrong-protocol' && retry ? retry : () => location.reload()}
      >
        Try again
      </Button>
      {buttons}
    </Notice>
  );
}
