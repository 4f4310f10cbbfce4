import { shortenName } from '../../boards/names.ts';
import type { ClockSettings, RatingChange } from '../../client/index.ts';

const ordinalRules = new Intl.PluralRules('en', { type: 'ordinal' });
const relativeTimeFormat = new Intl.RelativeTimeFormat('en', { numeric: 'auto' });
const listFormat = new Intl.ListFormat('en-GB');

const UNITS = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const;

/** Converts `time-up` to "Time up". */
export function humanizeName(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll('-', ' ');
}

export function formatCount(count: number, singular: string, plural = `${singular}s`): string {
  return `${count} ${count === 1 ? singular : plural}`;
}

export function formatList(items: readonly string[]): string {
  return listFormat.format(items);
}

/** Formats an abbreviated list for a heading or a row: "Ana, Bo and 6 more". */
export function formatNames(names: readonly string[]): string {
  const shortNames = names.map(shortenName);
  return formatList(names.length > 3 ? [...shortNames.slice(0, 2), `${names.length - 2} more`] : shortNames);
}

/** Joins the truthy `sentences` into a paragraph. */
export function joinSentences(...sentences: readonly (string | false | null | undefined)[]): string {
  return sentences.filter(Boolean).join(' ');
}

export function formatOrdinal(rank: number): string {
  const suffixes: Partial<Record<Intl.LDMLPluralRule, string>> = { one: 'st', two: 'nd', few: 'rd' };
  return rank + (suffixes[ordinalRules.select(rank)] ?? 'th');
}

export function formatSigned(change: number): string {
  const rounded = Math.round(change);
  return `${rounded < 0 ? '−' : '+'}${Math.abs(rounded)}`;
}

export function formatRatingChange({ before, after, held }: RatingChange): string {
  return held ? 'gain held' : formatSigned(after - before);
}

export function formatTimeAgo(time: number): string {
  const ageMs = Date.now() - time;
  const [unit, ms] = UNITS.find(([, ms]) => ageMs >= ms) ?? [];
  return unit && ms ? relativeTimeFormat.format(-Math.floor(ageMs / ms), unit) : 'just now';
}

/** Formats `ms` as `4:05` or `1:04:05`. */
export function formatClockTime(ms: number): string {
  const seconds = Math.ceil(ms / 1000);
  const padTwoDigits = (part: number): string => String(part % 60).padStart(2, '0');
  const minutes = Math.floor(seconds / 60);
  return `${minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${padTwoDigits(minutes)}`}:${padTwoDigits(seconds)}`;
}

export function formatClockSettings(clock: ClockSettings): string {
  if ('perMoveMs' in clock) return `${formatDuration(clock.perMoveMs)} a move`;
  return (
    formatDuration(clock.initialMs) + (clock.incrementMs ? ` + ${formatDuration(clock.incrementMs)}` : '')
  );
}

export function formatDuration(ms: number): string {
  if (ms % 3_600_000 === 0) return `${ms / 3_600_000} h`;
  return ms % 60_000 === 0 ? `${ms / 60_000} min` : `${ms / 1000} s`;
}
