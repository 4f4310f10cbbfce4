import './playback-controls.css';
import type { VNode } from 'preact';
import { useKeys } from '../play/use-keys.ts';
import { IconButton } from '../ui/button.tsx';
import type { ReplaySession } from './replay-session.ts';

const SPEEDS = [0.5, 1, 2, 4, 8];

export function PlaybackControls({ session }: { session: ReplaySession }): VNode {
  const { step, length } = session.match;
  const keys = {
    Home: () => session.seek(0),
    ArrowLeft: () => session.seek(session.match.step - 1),
    ' ': () => session.togglePlayback(),
    ArrowRight: () => session.seek(session.match.step + 1),
    End: () => session.seek(length),
  };
  useKeys(keys);
  return (
    <div class="transport" data-repeatable>
      <input
        type="range"
        aria-label="Step"
        min={0}
        max={length}
        value={step}
        onInput={(event) => session.seek(event.currentTarget.valueAsNumber)}
      />
      <span class="muted">{`${step} / ${length}`}</span>
      <div>
        <IconButton icon="first" label="To the start" onClick={keys.Home} />
        <IconButton icon="back" label="One step back" onClick={keys.ArrowLeft} />
        <IconButton
          icon={session.isRunning ? 'pause' : 'play'}
          label={session.isRunning ? 'Pause' : 'Play'}
          onClick={keys[' ']}
        />
        <IconButton icon="forward" label="One step forward" onClick={keys.ArrowRight} />
        <IconButton icon="last" label="To the end" onClick={keys.End} />
      </div>
      <select
        class="input"
        aria-label="Speed"
        value={session.speed}
        onChange={(event) => session.setSpeed(Number(event.currentTarget.value))}
      >
        {SPEEDS.map((speed) => (
          <option key={speed} value={speed}>{`${speed}×`}</option>
        ))}
      </select>
    </div>
  );
}
