import type { ReactNode } from "react";
import { Icon } from "./Icon";
import type { Tone } from "../lib/tone";

export function Notice({
  tone,
  title,
  children,
}: {
  tone: Tone;
  title?: string;
  children?: ReactNode;
}) {
  return (
    <div className={`notice tone-${tone}`} role="status">
      <Icon name={tone} />
      <p>
        <strong>{title}</strong> <span className="notice-text">{children}</span>
      </p>
    </div>
  );
}
