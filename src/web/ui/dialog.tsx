import './dialog.css';
import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Button, IconButton } from './button.tsx';
import type { IconName } from './icon.tsx';

interface DialogProps {
  readonly title: string;
  onClose(): void;
  readonly children: (close: () => void) => ComponentChildren;
}

export function Dialog({ title, onClose, children }: DialogProps): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const close = (): void => dialog.current?.close();
  return (
    <dialog ref={dialog} class="dialog card" aria-label={title} onClose={onClose}>
      <div class="stack">
        <div class="row spread">
          <h2>{title}</h2>
          <IconButton icon="close" label="Close" onClick={close} />
        </div>
        {children(close)}
      </div>
    </dialog>
  );
}

interface DialogButtonProps extends Omit<DialogProps, 'onClose'> {
  readonly label: string;
  readonly icon: IconName;
  /** Shows the icon alone. */
  readonly small?: boolean;
  readonly variant?: string;
  readonly disabled?: boolean;
  onOpen?(): void;
}

export function DialogButton({
  label,
  icon,
  small,
  variant,
  disabled,
  onOpen,
  ...dialog
}: DialogButtonProps): VNode {
  const [isOpen, setOpen] = useState(false);
  const openDialog = (): void => {
    onOpen?.();
    setOpen(true);
  };
  return (
    <>
      {small ? (
        <IconButton icon={icon} label={label} onClick={openDialog} />
      ) : (
        <Button icon={icon} variant={variant} disabled={disabled} onClick={openDialog}>
          {label}
        </Button>
      )}
      {isOpen && <Dialog {...dialog} onClose={() => setOpen(false)} />}
    </>
  );
}

interface ConfirmButtonProps extends Omit<DialogButtonProps, 'children'> {
  readonly text: string;
  readonly confirmLabel: string;
  onConfirm(): unknown;
}

/** A button that asks for confirmation before an irreversible action. */
export function ConfirmButton({ text, confirmLabel, onConfirm, ...button }: ConfirmButtonProps): VNode {
  return (
    <DialogButton {...button}>
      {(close) => (
        <>
          <p>{text}</p>
          <div class="row">
            <Button
              variant="primary"
              onClick={() => {
                close();
                return onConfirm();
              }}
            >
              {confirmLabel}
            </Button>
            <Button onClick={close}>Cancel</Button>
          </div>
        </>
      )}
    </DialogButton>
  );
}
