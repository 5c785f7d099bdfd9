import type { ReactNode } from "react";
import { LongList } from "../../components/LongList";
import { number, visible } from "../../lib/format";

interface Props {
  title: string;
  /** How many items it holds. With none, the section does not show. */
  size?: number;
  aside?: string;
  action?: ReactNode;
  children: ReactNode;
}

export function Section({ title, size, aside, action, children }: Props) {
  if (size === 0) return null;
  return (
    <section className="stack" aria-label={title}>
      <div className="section-head">
        <h2 className="section-title">
          {title} <span className="muted">{aside ?? (size && number(size))}</span>
        </h2>
        {action}
      </div>
      {children}
    </section>
  );
}

export function Sentences({ title, items }: { title: string; items: string[] }) {
  return (
    <Section title={title} size={items.length}>
      <LongList items={items} first={6}>
        {visible}
      </LongList>
    </Section>
  );
}
