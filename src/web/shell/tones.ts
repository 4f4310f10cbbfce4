import { zzfx } from 'zzfx';
import type { Sound } from '../../boards/board.ts';

export type AppSound = Sound | 'count' | 'go' | 'win' | 'lose' | 'refuse' | 'notify';

interface Tone {
  readonly frequencyHz: number;
  readonly volume?: number;
  readonly sustain?: number;
  readonly release?: number;
  readonly slide?: number;
  readonly noise?: number;
  /** The pitch change that is applied after `repeatSeconds`. */
  readonly pitchJumpHz?: number;
  readonly repeatSeconds?: number;
}

const TRIANGLE = 1;

const TONES: Record<AppSound, Tone> = {
  move: { frequencyHz: 260, release: 0.05, slide: -4 },
  capture: { frequencyHz: 170, sustain: 0.03, release: 0.16, slide: -2, noise: 1.2 },
  roll: { frequencyHz: 420, volume: 0.4, sustain: 0.16, noise: 9 },
  step: { frequencyHz: 520, volume: 0.35, release: 0.03 },
  climb: { frequencyHz: 330, sustain: 0.3, pitchJumpHz: 90, repeatSeconds: 0.07 },
  slide: { frequencyHz: 720, sustain: 0.3, release: 0.2, slide: -2 },
  bump: { frequencyHz: 120, release: 0.14, noise: 2 },
  turn: { frequencyHz: 340, volume: 0.15, release: 0.02 },
  eat: { frequencyHz: 560, sustain: 0.04, pitchJumpHz: 280, repeatSeconds: 0.05 },
  die: { frequencyHz: 220, sustain: 0.08, release: 0.3, slide: -1, noise: 1.5 },
  count: { frequencyHz: 440, volume: 0.5, sustain: 0.05 },
  go: { frequencyHz: 880, volume: 0.5, sustain: 0.12 },
  win: { frequencyHz: 392, sustain: 0.4, release: 0.3, pitchJumpHz: 131, repeatSeconds: 0.12 },
  lose: { frequencyHz: 330, sustain: 0.3, release: 0.3, pitchJumpHz: -45, repeatSeconds: 0.18 },
  refuse: { frequencyHz: 140, volume: 0.5, sustain: 0.06 },
  notify: { frequencyHz: 660, volume: 0.5, sustain: 0.08, pitchJumpHz: 220, repeatSeconds: 0.09 },
};

export function playTone(sound: AppSound): void {
  const {
    frequencyHz,
    volume = 0.7,
    sustain = 0,
    release = 0.08,
    slide = 0,
    noise = 0,
    pitchJumpHz = 0,
    repeatSeconds = 0,
  } = TONES[sound];
  zzfx(
    volume,
    0.02,
    frequencyHz,
    0.005,
    sustain,
    release,
    TRIANGLE,
    1,
    slide,
    0,
    pitchJumpHz,
    repeatSeconds,
    repeatSeconds,
    noise,
  );
}
