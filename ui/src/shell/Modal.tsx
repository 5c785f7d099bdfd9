import { useLayoutEffect, useRef, type ReactNode, type SyntheticEvent } from "react";

interface Props {
  label: string;
  className?: string;
  /** Escape asks this first, and the dialog stays when the answer is false. */
  mayClose?: () => boolean;
  closeOnBackdrop?: boolean;
  onClose: () => void;
  children: ReactNode;
}

/** Open while it is mounted. Focus starts on `data-autofocus`, and returns to where it was. */
export function Modal({ label, className = "", onClose, children, ...props }: Props) {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>("[data-autofocus]")?.focus();
    return () => dialog?.close();
  }, []);

  const askToClose = (event: SyntheticEvent) => {
    event.preventDefault();
    if (props.mayClose?.() ?? true) onClose();
  };
  return (
    <dialog
      ref={ref}
      className={`modal ${className}`}
      aria-label={label}
      onKeyDown={(event) => {
        // The shortcuts of the screen behind must not hear these keys.
        event.stopPropagation();
        // Left to itself, a browser closes the dialog on a second Escape, whatever it is told.
        if (event.key === "Escape") askToClose(event);
      }}
      onCancel={askToClose}
      onClose={(event) => {
        if (!event.currentTarget.open) onClose();
      }}
      onMouseDown={(event) => {
        if (!props.closeOnBackdrop || event.target !== event.currentTarget) return;
        event.preventDefault();
        onClose();
      }}
    >
      {children}
    </dialog>
  );
}
