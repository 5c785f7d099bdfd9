import { useEffect, useRef, type KeyboardEvent, type ReactNode, type RefObject } from "react";
import type { Attempts } from "../../generated/api";
import { visible } from "../../lib/format";

interface CardProps {
  title: string;
  badges?: ReactNode;
  /** A link led to it, so it is marked and brought into view. */
  focused?: boolean;
  ref?: RefObject<HTMLElement | null>;
  /** With keys of its own, it is a stop for Tab. */
  onKeyDown?: (event: KeyboardEvent) => void;
  children: ReactNode;
}

export function Card({ ref, ...props }: CardProps) {
  const own = useRef<HTMLElement>(null);
  const card = ref ?? own;
  useEffect(() => {
    if (props.focused) card.current?.scrollIntoView({ block: "nearest" });
  }, [card, props.focused]);
  return (
    <article
      ref={card}
      className="card stack"
      aria-label={visible(props.title)}
      tabIndex={props.onKeyDown ? 0 : -1}
      onKeyDown={props.onKeyDown}
      aria-current={props.focused ? "location" : undefined}
    >
      <header className="card-head">
        <h3>{visible(props.title)}</h3>
        <span className="row wrap">{props.badges}</span>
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

/** One try says no more than that it failed. */
export function AttemptsFact({ attempts }: { attempts?: Attempts | null }) {
  if (!attempts || attempts.total < 2) return null;
  return <Fact label="Attempts">{`Failed ${attempts.failed} of ${attempts.total} times.`}</Fact>;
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
