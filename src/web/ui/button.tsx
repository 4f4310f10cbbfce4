import type { ComponentChildren, VNode } from 'preact';
import { showErrorToast } from '../shell/toast.tsx';
import { Icon, type IconName } from './icon.tsx';

interface ButtonProps {
  readonly icon?: IconName;
  /** Any of `primary`, `danger` and `large`. */
  readonly variant?: string;
  readonly href?: string;
  /** An error from it is shown as a toast. Without `onClick` or `href`, the button submits its form. */
  readonly onClick?: () => unknown;
  readonly disabled?: boolean;
  /** Whether a double click counts as two clicks. */
  readonly isRepeatable?: boolean;
  readonly children: ComponentChildren;
}

export function Button({
  icon,
  variant = '',
  href,
  onClick,
  disabled,
  isRepeatable,
  children,
}: ButtonProps): VNode {
  const content = (
    <>
      {icon && <Icon name={icon} />}
      {children}
    </>
  );
  if (href && !disabled) {
    return (
      <a class={`button ${variant}`} href={href}>
        {content}
      </a>
    );
  }
  // Uses `aria-disabled`, since `disabled` drops the keyboard focus when a button's own click disables it.
  return (
    <button
      type={onClick ? 'button' : 'submit'}
      class={`button ${variant}`}
      aria-disabled={disabled}
      data-repeatable={isRepeatable}
      onClick={(event) => (disabled ? event.preventDefault() : runClickHandler(onClick))}
    >
      {content}
    </button>
  );
}

export function IconButton({
  icon,
  label,
  onClick,
}: {
  icon: IconName;
  label: string;
  onClick(): unknown;
}): VNode {
  return (
    <button
      type="button"
      class="icon-button"
      aria-label={label}
      title={label}
      onClick={() => runClickHandler(onClick)}
    >
      <Icon name={icon} />
    </button>
  );
}

async function runClickHandler(handler: (() => unknown) | undefined): Promise<void> {
  try {
    await handler?.();
  } catch (error) {
    showErrorToast(error);
  }
}
