import { useEffect, useRef, type ReactNode } from "react";
import { visible } from "../../lib/format";

interface CardProps {
  title: string;
  badges?: ReactNode;
  /** A link led to it, so it is marked and brought into view. */
  focused?: boolean;
  children: ReactNode;
}

export function Card(props: CardProps) {
  const card = useRef<HTMLElement>(null);
  useEffect(() => {
    if (props.focused) card.current?.scrollIntoView({ block: "nearest" });
  }, [props.focused]);
  return (
    <article
      ref={card}
      className="card stack"
      aria-current={props.focused ? "location" : undefined}
    >
      <header className="card-head">
        <h3>{visible(props.title)}</h3>
        {props.badges}
      </header>
      {props.children}
    </article>
  );
}

/** One row of a `.facts` list. It does not show without a value. */
export function Fact({ label, children }: { label: string; children: ReactNode }) {
  if (!children) return null;
  return (
    <>
      <dt>{label}</dt>
      <dd>{children}</dd>
    </>
  );
}

export function Steps({ steps }: { steps: string[] }) {
  if (steps.length === 0) return null;
  return (
    <ol className="steps">
      {steps.map((step, index) => (
        <li key={index}>{step}</li>
      ))}
    </ol>
  );
}
