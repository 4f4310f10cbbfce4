import { ObservableValue } from './observable.ts';
import { readStored, writeStored } from './storage.ts';
import type { AppSound } from './tones.ts';

export const isMuted = new ObservableValue(readStored('muted') === 'true');

export function toggleSound(): void {
  isMuted.set(!isMuted.current);
  writeStored('muted', String(isMuted.current));
  playSound('notify');
}

export function playSound(sound: AppSound): void {
  // Browsers block an audio context that is created before the first user activation.
  if (isMuted.current || navigator.userActivation?.hasBeenActive === false) return;
  import('./tones.ts').then(({ playTone }) => playTone(sound)).catch(() => {});
}
