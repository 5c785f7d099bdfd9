import type { RunSummary } from "../generated/api";
import { resultOf } from "../lib/tone";
import { Icon } from "./Icon";
import { Spinner } from "./States";

export function RunIcon({ run }: { run: RunSummary }) {
  if (run.conclusion !== null) {
    const { tone, label } = resultOf(run.conclusion, run.incomplete);
    return <Icon name={tone} label={label} className={`tone-${tone}`} />;
  }
  if (run.state === "running") {
    return (
      <span className="icon running-icon" role="img" aria-label={run.result}>
        <Spinner />
      </span>
    );
  }
  if (run.state === "queued" || run.state === "cancelled") {
    const name = run.state === "queued" ? "clock" : "stopped";
    return <Icon name={name} label={run.result} className="tone-neutral" />;
  }
  return <Icon name="warning" label={run.result} className="tone-warning" />;
}
