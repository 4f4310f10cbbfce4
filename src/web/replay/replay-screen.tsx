import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useMemo } from 'preact/hooks';
import type { Match } from '../../core/index.ts';
import { findPresetName, getPresetTitle, type LocalKit } from '../games/kit.ts';
import { addSave, type Bots } from '../local/saves.ts';
import { createSingleHumanSeating, getPreferredBot } from '../local/start.ts';
import { PlayScreen } from '../play/play-screen.tsx';
import { useChanges } from '../shell/observable.ts';
import { getCurrentPath, navigate, replaceUrl } from '../shell/router.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { DialogButton } from '../ui/dialog.tsx';
import { downloadRecord } from '../ui/files.tsx';
import { ShareLink } from '../ui/share.tsx';
import { PlaybackControls } from './playback-controls.tsx';
import { ReplaySession } from './replay-session.ts';

/** Browsers rate-limit `history.replaceState`. */
const URL_DEBOUNCE_MS = 300;

interface ReplayScreenProps {
  readonly id: string;
  readonly kit: LocalKit;
  /** The match at its last step. */
  readonly match: Match;
  /** Whether the record is a local save, whose link works only on this device. */
  readonly isLocal: boolean;
  /** False if `kit.game` comes from `createPlaybackGame`. */
  readonly hasRules?: boolean;
  readonly isAborted?: boolean;
}

export function ReplayScreen({
  id,
  kit,
  match,
  isLocal,
  hasRules = true,
  isAborted,
}: ReplayScreenProps): VNode {
  const { game, Review } = kit;
  const session = useMemo(() => new ReplaySession(kit, match.at(readStepFromUrl(match)), isAborted), []);
  const record = useMemo(() => match.toRecord(), []);
  const rulesTitle = useMemo(() => getPresetTitle(game, findPresetName(game, match.options)), []);
  const pagePath = useMemo(getCurrentPath, []);
  useLayoutEffect(() => () => session.close(), []);
  useChanges(session);
  const { step } = session.match;
  const path = `${pagePath}?step=${step}`;
  useEffect(() => {
    const timer = setTimeout(() => getCurrentPath() === pagePath && replaceUrl(path), URL_DEBOUNCE_MS);
    return () => clearTimeout(timer);
  }, [path]);

  return (
    <PlayScreen
      session={session}
      title={game.title}
      subtitle={hasRules ? `Replay · ${rulesTitle}` : 'Replay'}
      tools={
        <>
          <DialogButton
            small
            icon="link"
            label="Link to this step"
            title="Link to this step"
            onOpen={() => session.seek(step)}
          >
            {() => (
              <>
                <ShareLink label={`Step ${step}`} path={path} />
                {isLocal && (
                  <p class="muted">
                    It works on this device only. To show someone else, download the record.
                  </p>
                )}
              </>
            )}
          </DialogButton>
          <IconButton
            icon="download"
            label="Download the record"
            onClick={() => downloadRecord(id, record)}
          />
        </>
      }
      controls={<PlaybackControls session={session} />}
      aside={
        <>
          {Review && match.outcome && (
            <Review
              record={record}
              step={step}
              onSeek={(to) => session.seek(to)}
              onHint={(action) => session.setHint(action)}
            />
          )}
          {hasRules && (isLocal || match.outcome) && <PlayOnButton session={session} />}
        </>
      }
    />
  );
}

function readStepFromUrl({ length }: Match): number {
  const step = Number.parseInt(new URLSearchParams(location.search).get('step') ?? '', 10);
  return Math.max(0, Math.min(length, step || 0));
}

/** Starts a local match from the displayed step, or from the previous step if the displayed one ends the match. */
function PlayOnButton({ session }: { session: ReplaySession }): VNode {
  const { kit } = session;
  const match = session.match.outcome ? session.match.undo() : session.match;
  const { names, seats, active, ruleset } = match;
  const playableSeats = ruleset.realTime ? active : names.map((_, seat) => seat);
  const canShareDevice = seats > 1 && seats <= (kit.controlHints?.length ?? seats);
  const startMatch = (bots: Bots): void =>
    navigate(`/local/${addSave({ record: match.toRecord(), bots, copiedStepCount: match.step })}`);
  return (
    <DialogButton
      icon="play"
      label="Play on from here"
      title={`Play on from step ${match.step}`}
      onOpen={() => session.seek(session.match.step)}
    >
      {() => (
        <>
          <p class="muted">This starts a new game on this device. The record stays as it is.</p>
          {playableSeats.map((seat) => (
            <Button
              key={seat}
              onClick={() => startMatch(createSingleHumanSeating(seats, seat, getPreferredBot(kit)))}
            >
              <span>
                As <bdi>{names[seat]}</bdi>
                {seats > 1 && ', against the computer'}
              </span>
            </Button>
          ))}
          {canShareDevice && (
            <Button onClick={() => startMatch(names.map(() => null))}>Everyone on this device</Button>
          )}
        </>
      )}
    </DialogButton>
  );
}
