import type { ReactNode } from "react";
import "./controls.css";

interface Props {
  /** The key that does the same, as `KeyboardEvent.key` names it. */
  shortcut?: string;
  className?: string;
  onPress: () => void;
  children: ReactNode;
}

/** A button for a decision. A double click counts once, whatever has moved under the pointer. */
export function KeyButton({ shortcut, className = "", onPress, children }: Props) {
  return (
    <button
      type="button"
      className={`button ${className}`}
      aria-keyshortcuts={shortcut}
      onClick={(event) => {
        if (event.detail < 2) onPress();
      }}
    >
      {children}
      {shortcut && <kbd aria-hidden>{shortcut === "Escape" ? "Esc" : shortcut}</kbd>}
    </button>
  );
}
