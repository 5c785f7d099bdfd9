import type { ReactNode } from "react";
import { number } from "../../lib/format";

interface Props {
  title: string;
  /** How many items it holds. With none, the section does not show. */
  size?: number;
  aside?: string;
  children: ReactNode;
}

export function Section({ title, size, aside, children }: Props) {
  if (size === 0) return null;
  return (
    <section className="stack" aria-label={title}>
      <h2 className="section-title">
        {title} <span className="muted">{aside ?? (size && number(size))}</span>
      </h2>
      {children}
    </section>
  );
}
