import type { ReactNode } from "react";
import { visible } from "../../lib/format";

export function Card(props: { title: string; badges?: ReactNode; children: ReactNode }) {
  return (
    <article className="card stack">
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
