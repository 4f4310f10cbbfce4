import './play.css';
import './players.css';
import './overlays.css';
import type { ComponentChildren, RefObject, VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { shortenName } from '../../boards/names.ts';
import { getErrorMessage } from '../../core/errors.ts';
import type { Seat } from '../../core/index.ts';
import { doubleClickGuard } from '../shell/input.ts';
import { useRenderInterval } from '../shell/observable.ts';
import { playSound } from '../shell/sound.ts';
import { IconButton } from '../ui/button.tsx';
import { DialogButton } from '../ui/dialog.tsx';
import { Title } from '../ui/title.tsx';
import { Guide } from './guide.tsx';
import type { LogLine } from './match-log.ts';
import { PlayerList } from './players.tsx';
import { ResultCard } from './result.tsx';
import type { Session, SessionScene } from './session.ts';
import { describeReason, describeStatus, getPlayerStatus } from './status-text.ts';

interface PlayScreenProps {
  readonly session: Session;
  readonly title: string;
  readonly subtitle: string;
  /** Small buttons beside the title. */
  readonly tools?: ComponentChildren;
  readonly banners?: ComponentChildren;
  /** Rendered on top of the board. */
  readonly overlay?: ComponentChildren;
  readonly controls: ComponentChildren;
  /** The buttons of the result card. Without them, no result card is shown. */
  readonly resultActions?: ComponentChildren;
  readonly scoreMessage?: string;
  /** Rendered above the log. */
  readonly aside?: ComponentChildren;
  onGuide?(): void;
}

/** The screen for local play, online play and replays. The parent must rerender it when `session` changes. */
export function PlayScreen(props: PlayScreenProps): VNode {
  const { session, title, resultActions } = props;
  const { kit } = session;
  const [flipped, setFlipped] = useState(false);
  const [dismissedResultStep, setDismissedResultStep] = useState<number>();
  const { element, displayedScene, actionError } = useBoard(session, flipped);
  const outcome = session.scene.outcome && displayedScene.outcome;
  const hasResult = outcome && resultActions && dismissedResultStep !== displayedScene.step;
  const lines = session.log.lines.filter(({ step }) => step <= displayedScene.step);
  const playerStatus = getPlayerStatus(session, displayedScene);
  const status =
    playerStatus ??
    describeStatus(session, { ...displayedScene, names: displayedScene.names.map(shortenName) });
  const isOwnTurn = displayedScene.tickMs === undefined && displayedScene.actions.length > 0;
  const latestLine = displayedScene.names.reduce(
    (text, name) => text.split(name).join(shortenName(name)),
    lines.at(-1)?.text ?? '',
  );

  return (
    <div class="play" data-step={displayedScene.step}>
      <div class="stage">
        <div class="play-head">
          <div class="play-title">
            <Title tab={isOwnTurn ? `${status} · ${title}` : title}>{title}</Title>
            <p class="muted clipped">{props.subtitle}</p>
          </div>
          {props.tools}
          {kit.canFlip && (
            <IconButton icon="flip" label="Flip the board" onClick={() => setFlipped(!flipped)} />
          )}
          {kit.describeRules && (
            <DialogButton small icon="help" label="How to play" title="How to play" onOpen={props.onGuide}>
              {() => <Guide kit={kit} options={displayedScene.options} />}
            </DialogButton>
          )}
        </div>
        <PlayerList session={session} scene={displayedScene} />
        <div class="banners" role="status">
          {props.banners}
        </div>
        <div class="arena">
          <div class="board" data-repeatable ref={element} />
          <Countdown session={session} />
          {props.overlay}
          {hasResult && (
            <ResultCard
              session={session}
              outcome={outcome}
              scoreMessage={props.scoreMessage}
              onClose={() => setDismissedResultStep(displayedScene.step)}
            >
              {resultActions}
            </ResultCard>
          )}
        </div>
        <div class={displayedScene.tickMs === undefined || outcome ? 'status' : 'status quiet'}>
          <p
            role="status"
            class={
              actionError ? 'problem' : kit.showsTurn && !outcome && !playerStatus ? 'unseen' : undefined
            }
          >
            {actionError ?? status}
          </p>
          {!actionError && (
            <p class="muted latest">{outcome ? describeReason(session, outcome) : latestLine}</p>
          )}
        </div>
        <div class="controls">{outcome && resultActions ? !hasResult && resultActions : props.controls}</div>
      </div>
      <div class="play-aside">
        {props.aside}
        <MoveLog lines={lines} />
      </div>
    </div>
  );
}

interface BoardState {
  readonly element: RefObject<HTMLDivElement | null>;
  /** The last scene whose animation has finished. Text uses it, so that it does not reveal a roll early. */
  readonly displayedScene: SessionScene;
  /** The error message of the last refused action. The next action or step clears it. */
  readonly actionError: string | undefined;
}

/** Mounts the game's board and passes it each scene from the `change` event, since renders may skip steps. */
function useBoard(session: Session, flipped: boolean): BoardState {
  const element = useRef<HTMLDivElement>(null);
  const [displayedScene, setDisplayedScene] = useState(session.scene);
  const [actionError, setActionError] = useState<string>();
  const latest = useRef({ flipped, show() {} });
  latest.current.flipped = flipped;

  function onAction(action: unknown, seat: Seat): void {
    if (session.scene.tickMs === undefined) doubleClickGuard.preventRepeat();
    setActionError(undefined);
    session.play(action, seat).catch((error) => {
      // In a real-time game a dropped input is visible on the board, and a message would distract.
      if (session.scene.tickMs !== undefined) return;
      playSound('refuse');
      setActionError(getErrorMessage(error));
    });
  }

  useLayoutEffect(() => {
    const board = session.kit.createBoard(element.current as HTMLElement, { onAction, onSound: playSound });
    let { step } = session.scene;
    async function show(): Promise<void> {
      const { scene } = session;
      if (scene.step !== step) setActionError(undefined);
      step = scene.step;
      const orientedScene = { ...scene, flipped: latest.current.flipped };
      board.show(orientedScene);
      if (scene.tickMs === undefined || scene.outcome) await board.settled();
      if (session.scene !== scene) return;
      setDisplayedScene(scene);
      session.onSceneDisplayed?.();
    }
    latest.current.show = show;
    const unsubscribe = session.on('change', show);
    return () => {
      unsubscribe();
      board.destroy();
    };
  }, [session]);
  useLayoutEffect(() => void latest.current.show(), [session, flipped]);

  return { element, displayedScene, actionError };
}

function Countdown({ session }: { session: Session }): VNode | null {
  const count = Math.ceil(session.countdownMs / 1000);
  useRenderInterval(50, count > 0);
  useEffect(() => {
    if (count === 0) return undefined;
    playSound('count');
    return () => session.countdownMs === 0 && count === 1 && playSound('go');
  }, [count]);
  if (count === 0) return null;
  return (
    <p key={count} class="countdown" role="timer" aria-label={`Starting in ${count}`}>
      {count}
    </p>
  );
}

/** A live region: screen readers announce each new line. */
function MoveLog({ lines }: { lines: readonly LogLine[] }): VNode {
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => element.current?.scrollTo(0, element.current.scrollHeight), [lines.at(-1)]);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <div ref={element} class="log" role="log" aria-label="Moves" tabIndex={0}>
      {lines.map(({ step, text }) => (
        <p key={step}>{text}</p>
      ))}
    </div>
  );
}
