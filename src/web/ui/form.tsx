import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { getErrorMessage } from '../../core/errors.ts';
import { Button } from './button.tsx';

interface FormProps {
  readonly submitLabel: string;
  readonly variant?: string;
  readonly disabled?: boolean;
  /** Receives the field values by name. If it rejects, the form shows the error. */
  onSubmit(values: Record<string, string>): Promise<unknown>;
  readonly children?: ComponentChildren;
}

export function Form({ submitLabel, variant = 'primary', disabled, onSubmit, children }: FormProps): VNode {
  const [errorMessage, setErrorMessage] = useState('');
  const [isBusy, setBusy] = useState(false);

  async function submitForm(form: HTMLFormElement): Promise<void> {
    setBusy(true);
    setErrorMessage('');
    try {
      await onSubmit(Object.fromEntries(new FormData(form)) as Record<string, string>);
      for (const input of form.querySelectorAll<HTMLInputElement>('[type=password]')) input.value = '';
    } catch (error) {
      setErrorMessage(describeSubmitError(error));
    }
    setBusy(false);
  }

  return (
    <form
      class="stack"
      method="post"
      onSubmit={(event) => {
        event.preventDefault();
        if (!isBusy && !disabled) submitForm(event.currentTarget);
      }}
    >
      {children}
      <ErrorMessage text={errorMessage} />
      <div class="row">
        <Button variant={variant} disabled={isBusy || disabled}>
          {submitLabel}
        </Button>
      </div>
    </form>
  );
}

/** The server lists invalid fields as `name: Reason; password: Reason`. A player needs only the first reason. */
function describeSubmitError(error: unknown): string {
  const message = getErrorMessage(error);
  return message.replace(/^(?:name|password|current): ([^;]+).*/s, '$1.');
}

export function ErrorMessage({ text }: { text: string | undefined }): VNode | null {
  return text ? (
    <p class="problem" role="alert">
      {text}
    </p>
  ) : null;
}

export function NameInput({ label = 'Name', initial }: { label?: string; initial?: string }): VNode {
  return (
    <label class="field">
      <span>{label}</span>
      <input
        class="input"
        name="name"
        defaultValue={initial}
        maxLength={40}
        autocomplete="username"
        required
      />
    </label>
  );
}

export function PasswordInput({
  label,
  name,
  isNew,
}: {
  label: string;
  name: string;
  isNew?: boolean;
}): VNode {
  return (
    <label class="field">
      <span>{label}</span>
      <input
        class="input"
        type="password"
        name={name}
        autocomplete={isNew ? 'new-password' : 'current-password'}
        required
      />
    </label>
  );
}
