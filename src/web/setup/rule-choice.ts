import { useLayoutEffect, useState } from 'preact/hooks';
import { isJsonEqual, isObject } from '../../core/json.ts';
import type { ObservableValue } from '../shell/observable.ts';
import { replaceUrl } from '../shell/router.ts';
import type { GameSetup, ResolvedOptions, SetupPreset } from './game-setup.ts';
import { useSetupState } from './use-setup-state.ts';

/** The preset and house rules that are currently selected. */
export interface RuleChoice {
  readonly preset?: string;
  /** House rules: options that replace the preset's. */
  readonly changes: Readonly<Record<string, unknown>>;
  /** The file or link that was opened, and the names of the options that it set in `changes`. */
  readonly source?: { readonly name: string; readonly optionNames: readonly string[] };
  /** Why the last file was refused. No match starts until the rules change again. */
  readonly fileError?: string;
}

export interface FormProps {
  readonly gameSetup: GameSetup;
  readonly choice: RuleChoice;
  onChoice(choice: RuleChoice): void;
  /** The rules of the visible form, which `PresetField` publishes for the rest of the page. */
  readonly activeRules: ObservableValue<Rules | undefined>;
}

export interface Rules extends ResolvedOptions {
  readonly preset: string;
  /** The presets to choose from. */
  readonly presets: readonly SetupPreset[];
}

/** Returns the rule choice from the URL, or else the stored one, and its setter. */
export function useRuleChoice(): [RuleChoice, (choice: RuleChoice) => void] {
  const [storedChoice, storeChoice] = useSetupState<RuleChoice>('rules', { changes: {} }, isRuleChoice);
  // Unlike the stored choice, this one may hold a `fileError`.
  const [pageChoice, setPageChoice] = useState(parseLinkedChoice);
  // A link to a preset does not overwrite the stored house rules.
  useLayoutEffect(() => pageChoice?.source && storeChoice(pageChoice), []);
  function setChoice(choice: RuleChoice): void {
    setPageChoice(choice);
    storeChoice({ ...choice, fileError: undefined });
    // The link's rules would otherwise replace this choice on Back or a reload.
    const query = new URLSearchParams(location.search);
    if (!location.hash && !query.has('preset')) return;
    query.delete('preset');
    replaceUrl(`?${query}`);
  }
  return [pageChoice ?? storedChoice, setChoice];
}

/** The chosen preset if it is among `presets`, and otherwise the first of them. */
export function resolveRules(gameSetup: GameSetup, choice: RuleChoice, presets = gameSetup.presets): Rules {
  const chosenName = choice.changes.preset ?? choice.preset;
  const { name } = presets.find(({ name }) => name === chosenName) ?? presets[0];
  const resolved = gameSetup.resolveOptions(name, choice.changes);
  return { preset: name, presets, ...resolved, errorMessage: choice.fileError ?? resolved.errorMessage };
}

/**
 * Removes the house rules that would override the new preset. If one came from a file, all of that file's
 * options are removed.
 */
export function changePreset(gameSetup: GameSetup, choice: RuleChoice, from: string, to: string): RuleChoice {
  const [before, after] = [from, to].map((preset) => gameSetup.resolveOptions(preset, {}).options);
  const isReplaced = (option: string): boolean =>
    option !== 'preset' && !isJsonEqual(before[option], after[option]);
  const { source } = choice;
  const droppedNames = source?.optionNames.some(isReplaced) ? source.optionNames : [];
  const retainedEntries = Object.entries(choice.changes).filter(
    ([option]) => option !== 'preset' && !isReplaced(option) && !droppedNames.includes(option),
  );
  return {
    preset: to,
    changes: Object.fromEntries(retainedEntries),
    source: droppedNames.length > 0 ? undefined : source,
  };
}

export function createSourceChoice(name: string, options: object): RuleChoice {
  return { changes: { ...options }, source: { name, optionNames: Object.keys(options) } };
}

/** Returns all presets, with the multiplayer ones first. */
export function sortMultiplayerFirst({ presets }: GameSetup): SetupPreset[] {
  return presets.toSorted((a, b) => Number(a.isSolo) - Number(b.isSolo));
}

function parseLinkedChoice(): RuleChoice | undefined {
  const preset = new URLSearchParams(location.search).get('preset');
  if (preset) return { preset, changes: {} };
  try {
    const options = JSON.parse(decodeURIComponent(location.hash.slice(1)));
    return isObject(options) ? createSourceChoice('a link', options) : undefined;
  } catch {
    return undefined;
  }
}

function isRuleChoice(value: unknown): boolean {
  if (!isObject(value) || !isObject(value.changes)) return false;
  return value.source === undefined || (isObject(value.source) && Array.isArray(value.source.optionNames));
}
