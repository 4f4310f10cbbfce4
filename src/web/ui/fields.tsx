import type { ComponentChildren, VNode } from 'preact';
import { useId, useState } from 'preact/hooks';

export interface Choice<T> {
  readonly value: T;
  readonly label: ComponentChildren;
}

interface FieldProps<T> {
  readonly label: string;
  readonly value: T;
  onChange(value: T): void;
}

interface ChoiceProps<T> extends FieldProps<T> {
  readonly choices: readonly Choice<T>[];
}

interface NoteProps {
  /** Help text under the label. */
  readonly note?: string;
}

interface ChipsProps<T> extends ChoiceProps<T> {
  /** Hides the label visually, but not from screen readers. */
  readonly isLabelHidden?: boolean;
  readonly children?: ComponentChildren;
}

/** A radio group that is styled as chips. */
export function Chips<T>({ label, value, choices, onChange, isLabelHidden, children }: ChipsProps<T>): VNode {
  const name = useId();
  const selectedIndex = findChoiceIndex(choices, value);
  return (
    <fieldset class="field">
      <legend class={isLabelHidden ? 'unseen' : undefined}>{label}</legend>
      <div class="chips">
        {choices.map((choice, index) => (
          <label key={index} class="chip">
            <input
              type="radio"
              name={name}
              checked={index === selectedIndex}
              onChange={() => onChange(choice.value)}
            />
            {choice.label}
          </label>
        ))}
        {children}
      </div>
    </fieldset>
  );
}

export function Select<T>({ label, note, value, choices, onChange }: ChoiceProps<T> & NoteProps): VNode {
  const selectedIndex = findChoiceIndex(choices, value);
  return (
    <label class="field">
      <span>{label}</span>
      <select
        class="input"
        value={selectedIndex}
        onChange={(event) => onChange(choices[Number(event.currentTarget.value)].value)}
      >
        {selectedIndex < 0 && (
          <option value={-1} disabled>
            Custom
          </option>
        )}
        {choices.map((choice, index) => (
          <option key={index} value={index}>
            {choice.label}
          </option>
        ))}
      </select>
      {note && <small class="note">{note}</small>}
    </label>
  );
}

interface CheckboxProps extends FieldProps<boolean>, NoteProps {
  readonly disabled?: boolean;
}

export function Checkbox({ label, note, value, disabled, onChange }: CheckboxProps): VNode {
  return (
    <label class="check">
      <input
        type="checkbox"
        checked={value}
        disabled={disabled}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
      <span>
        {label}
        {note && <small class="note">{note}</small>}
      </span>
    </label>
  );
}

/** Calls `onChange` on commit, not on each key, so that "1" is not rejected while "15" is being typed. */
export function NumberField({ label, value, onChange }: FieldProps<number>): VNode {
  // The uncommitted text, which a render would otherwise replace with `value`.
  const [typedText, setTypedText] = useState<string>();
  function commitText({ valueAsNumber }: HTMLInputElement): void {
    setTypedText(undefined);
    if (Number.isFinite(valueAsNumber)) onChange(valueAsNumber);
  }
  return (
    <label class="field">
      <span>{label}</span>
      <input
        class="input"
        type="number"
        value={typedText ?? value}
        onInput={(event) => setTypedText(event.currentTarget.value)}
        onChange={(event) => commitText(event.currentTarget)}
        onBlur={() => setTypedText(undefined)}
      />
    </label>
  );
}

export function TextField({
  label,
  value,
  onChange,
  placeholder,
}: FieldProps<string> & { placeholder?: string }): VNode {
  return (
    <label class="field">
      <span>{label}</span>
      <input
        class="input"
        value={value}
        maxLength={40}
        placeholder={placeholder}
        onInput={(event) => onChange(event.currentTarget.value)}
      />
    </label>
  );
}

export function createChoices<T = unknown>(
  ...pairs: readonly (readonly [NoInfer<T>, string])[]
): Choice<T>[] {
  return pairs.map(([value, label]) => ({ value, label }));
}

export function createNumberChoices(min: number, max: number): Choice<number>[] {
  return Array.from({ length: max - min + 1 }, (_, index) => ({ value: min + index, label: min + index }));
}

function findChoiceIndex<T>(choices: readonly Choice<T>[], value: T): number {
  return choices.findIndex((choice) => JSON.stringify(choice.value) === JSON.stringify(value));
}
