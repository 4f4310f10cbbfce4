import type { VNode } from 'preact';
import { getErrorMessage } from '../../core/errors.ts';
import { ObservableValue, useValue } from './observable.ts';

const TOAST_DURATION_MS = 5000;

const message = new ObservableValue('');
let timer: ReturnType<typeof setTimeout> | undefined;

export function showToast(text: string): void {
  message.set(text);
  clearTimeout(timer);
  timer = setTimeout(() => message.set(''), TOAST_DURATION_MS);
}

export function showErrorToast(error: unknown): void {
  showToast(getErrorMessage(error));
}

export function Toast(): VNode {
  const text = useValue(message);
  return (
    <div class="toast" role="status">
      {text && <p>{text}</p>}
    </div>
  );
}
