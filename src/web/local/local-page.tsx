import tabs from 'virtual:noto/card-index-dividers';
import type { VNode } from 'preact';
import { useLayoutEffect, useMemo } from 'preact/hooks';
import type { MatchController } from '../../local/index.ts';
import { findPresetName, getBotLabel, getPresetTitle } from '../games/kit.ts';
import { PlayScreen } from '../play/play-screen.tsx';
import { useKeys } from '../play/use-keys.ts';
import { useChanges } from '../shell/observable.ts';
import { navigate, type PageProps } from '../shell/router.ts';
import { Banner } from '../ui/banner.tsx';
import { Button, IconButton } from '../ui/button.tsx';
import { formatClockSettings } from '../ui/format.ts';
import { Notice } from '../ui/notice.tsx';
import { BestScore } from './best-score.ts';
import { LocalSession } from './local-session.ts';
import { type OpenedSave, OpenSave } from './open-save.tsx';
import { restartLocalMatch } from './start.ts';

export function LocalPage({ params }: PageProps): VNode {
  return <OpenSave id={params.id}>{(save) => <LocalPlay save={save} />}</OpenSave>;
}

function LocalPlay({ save }: { save: OpenedSave }): VNode {
  const session = useMemo(() => new LocalSession(save), []);
  useLayoutEffect(() => () => session.close(), []);
  useChanges(session);
  if (!session.isStale) return <LocalScreen session={session} />;
  return (
    <Notice art={tabs} title="This game went on in another tab" text="Every move made there is kept.">
      <Button variant="primary" icon="play" onClick={() => navigate(`/local/${save.id}`, { replace: true })}>
        Continue here
      </Button>
    </Notice>
  );
}

function LocalScreen({ session }: { session: LocalSession }): VNode {
  const { kit, controller, warnings } = session;
  const { match, bots, clock, isPaused } = controller;
  const { realTime } = match.ruleset;
  const { game } = kit;
  const { options, outcome } = match;
  const preset = useMemo(() => findPresetName(game, options), []);
  const bestScore = useMemo(
    () => (session.copiedStepCount ? undefined : BestScore.create(match, preset)),
    [],
  );
  const remark = useMemo(() => outcome && bestScore?.submitScore(outcome.scores[0]), [outcome]);
  const canPause = realTime || clock !== undefined;
  usePauseOnLeave(controller, canPause);
  const bot = bots.find(Boolean);
  const details = [
    getPresetTitle(game, preset),
    bot && game.bots && `${getBotLabel(kit, bot)} bot`,
    clock && formatClockSettings(clock),
    bestScore?.value !== undefined && `Best ${bestScore.value}`,
  ];
  const setupPath = `/g/${game.id}?mode=${bot ? 'computer' : 'device'}`;
  const isOut = session.isLost;
  const playAgainButton = (
    <Button variant="primary" icon="play" onClick={() => restartLocalMatch(kit, controller)}>
      Play again
    </Button>
  );

  return (
    <PlayScreen
      session={session}
      title={game.title}
      subtitle={details.filter(Boolean).join(' · ')}
      banners={warnings.map((text) => <Banner key={text} text={text} />)}
      overlay={isPaused && <PausedCard controller={controller} />}
      onGuide={() => canPause && controller.pause()}
      scoreMessage={remark}
      tools={
        clock &&
        !outcome && (
          <IconButton
            icon={isPaused ? 'play' : 'pause'}
            label={isPaused ? 'Resume' : 'Pause'}
            onClick={() => togglePause(controller)}
          />
        )
      }
      controls={
        <>
          {isOut && playAgainButton}
          {realTime ? <RealTimeControls controller={controller} /> : <TurnControls session={session} />}
          <Button icon="plus" href={setupPath}>
            {kit.canUndo || isOut ? 'New' : 'New game'}
          </Button>
        </>
      }
      resultActions={
        <>
          {playAgainButton}
          {!realTime && kit.canUndo && (
            <Button icon="undo" onClick={() => controller.undo()}>
              Undo
            </Button>
          )}
          <Button icon="replay" href={`/local/${session.id}/replay`}>
            {kit.Review ? 'Review' : 'Replay'}
          </Button>
          {!kit.canUndo && (
            <Button icon="sliders" href={setupPath}>
              Set-up
            </Button>
          )}
        </>
      }
    />
  );
}

function TurnControls({ session }: { session: LocalSession }): VNode {
  const { kit, controller } = session;
  return (
    <>
      {kit.canUndo && (
        <>
          <Button isRepeatable icon="undo" disabled={!controller.canUndo} onClick={() => controller.undo()}>
            Undo
          </Button>
          <Button isRepeatable icon="redo" disabled={!controller.canRedo} onClick={() => controller.redo()}>
            Redo
          </Button>
        </>
      )}
      {kit.hintBot && (
        <Button icon="bulb" disabled={!session.canHint} onClick={() => session.requestHint()}>
          Hint
        </Button>
      )}
    </>
  );
}

function RealTimeControls({ controller }: { controller: MatchController }): VNode {
  const toggle = (): void => togglePause(controller);
  useKeys({ ' ': toggle, p: toggle, Escape: () => controller.pause() });
  return (
    <Button icon={controller.isPaused ? 'play' : 'pause'} onClick={toggle}>
      {controller.isPaused ? 'Resume' : 'Pause'}
    </Button>
  );
}

function PausedCard({ controller }: { controller: MatchController }): VNode {
  return (
    <div class="overlay card">
      <h2>Paused</h2>
      <div class="row">
        <Button variant="primary large" icon="play" onClick={() => controller.resume()}>
          Resume
        </Button>
      </div>
    </div>
  );
}

/** Pausing also saves. A real-time match needs the keyboard, so it pauses on losing focus too. */
function usePauseOnLeave(controller: MatchController, isEnabled: boolean): void {
  useLayoutEffect(() => {
    if (!isEnabled) return undefined;
    const pause = (): void => void (controller.match.outcome || controller.pause());
    const eventNames = [
      'pagehide',
      'visibilitychange',
      ...(controller.match.ruleset.realTime ? ['blur'] : []),
    ];
    for (const name of eventNames) addEventListener(name, pause);
    return () => {
      for (const name of eventNames) removeEventListener(name, pause);
    };
  }, []);
}

function togglePause(controller: MatchController): void {
  if (controller.isPaused) controller.resume();
  else controller.pause();
}
