import { ObservableValue } from './observable.ts';
import { readStored, removeStored, writeStored } from './storage.ts';

const darkSchemeQuery = matchMedia('(prefers-color-scheme: dark)');

export const isDark = new ObservableValue(false);

export function applyTheme(): void {
  const storedTheme = readStored('theme');
  isDark.set(storedTheme ? storedTheme === 'dark' : darkSchemeQuery.matches);
  document.documentElement.dataset.theme = isDark.current ? 'dark' : 'light';
  darkSchemeQuery.onchange = applyTheme;
}

/** Toggling to the system's theme removes the override. */
export function toggleTheme(): void {
  if (isDark.current === darkSchemeQuery.matches) writeStored('theme', isDark.current ? 'light' : 'dark');
  else removeStored('theme');
  applyTheme();
}
