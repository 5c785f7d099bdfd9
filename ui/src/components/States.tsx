import type { ReactNode } from "react";
import type { Tone } from "../lib/tone";
import { CommandError } from "../platform";
import { Icon, type IconName } from "./Icon";

interface EmptyProps {
  icon: IconName;
  tone?: Tone;
  title: string;
  children: ReactNode;
}

export function EmptyState({ icon, tone = "neutral", title, children }: EmptyProps) {
  return (
    <div className="state" role={tone === "danger" ? "alert" : undefined}>
      <span className={`state-icon tone-${tone}`}>
        <Icon name={icon} />
      </span>
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function LoadingState({ children }: { children: ReactNode }) {
  return (
    <div className="state loading" role="status">
      <Spinner />
      <p className="muted">{children}</p>
    </div>
  );
}

export function Spinner() {
  return <span className="spinner" aria-hidden />;
}

export function ErrorState(props: { title: string; error: Error; onRetry: () => void }) {
  const { kind, message, hint } = CommandError.from(props.error);
  return (
    <EmptyState icon="warning" tone="danger" title={props.title}>
      <p>{message}</p>
      <p className="muted">{hint}</p>
      {kind !== "not-found" && (
        <div className="row">
          <button className="button" onClick={props.onRetry}>
            Try again
          </button>
        </div>
      )}
    </EmptyState>
  );
}

/** For a failure that leaves the rest of the screen usable. */
export function ErrorNotice({ error }: { error: Error }) {
  const { message, hint } = CommandError.from(error);
  return (
    <div className="notice tone-danger" role="alert">
      <Icon name="warning" />
      <p>
        <strong>{message}</strong> <span className="notice-text">{hint}</span>
      </p>
    </div>
  );
}
