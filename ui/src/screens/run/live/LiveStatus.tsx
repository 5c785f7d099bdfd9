import { RunIcon } from "../../../components/RunIcon";
import { ErrorNotice } from "../../../components/States";
import type { LiveRun } from "../../../generated/api";
import { capitalize, visible } from "../../../lib/format";
import { useChange, useOverview } from "../../../lib/queries";
import { isActive } from "../../../lib/tone";
import { CommandError } from "../../../platform";

export function LiveStatus({ run }: { run: LiveRun }) {
  const { summary, progress } = run;
  const isOwner = useOverview().data?.isOwner ?? false;
  const calm = ["queued", "running", "cancelled"].includes(summary.state);
  return (
    <section
      className={`notice live-status tone-${calm ? "neutral" : "warning"}`}
      aria-label="State"
    >
      <RunIcon run={summary} />
      <div className="stack grow">
        <p role="status">
          <strong>{summary.result}.</strong>{" "}
          <span className="notice-text">{visible(explain(run))}</span>
        </p>
        {isOwner && summary.state === "asking" && !run.cancelAsked && (
          <SandboxQuestion runId={summary.runId} reason={progress.noSandbox ?? ""} />
        )}
      </div>
    </section>
  );
}

function explain({ summary: { state }, progress, cancelAsked }: LiveRun): string {
  const { currentStep } = progress;
  const error = progress.error && CommandError.from(progress.error);
  if (isActive(state) && cancelAsked) return "Stopping the tests and cleaning up…";
  switch (state) {
    case "queued":
      return "It starts when the run before it ends.";
    case "asking":
      return "No sandbox works on this machine, so none of the change’s code has run.";
    case "cancelled":
      return "The review has no result. What it had done by then is below.";
    case "interrupted":
      return "The program that ran it ended, so the review has no result.";
    case "broken":
      return error ? `${error.message} ${error.hint}` : "";
    default:
      return currentStep ? `Current step: ${capitalize(currentStep)}.` : "";
  }
}

function SandboxQuestion({ runId, reason }: { runId: string; reason: string }) {
  const answer = useChange("answerUnsandboxed");
  const choice = (label: string, className: string, allow: boolean) => (
    <button
      className={className}
      disabled={answer.isPending || answer.isSuccess}
      onClick={() => answer.mutate({ runId, allow })}
    >
      {label}
    </button>
  );
  return (
    <div className="stack notice-text">
      <p>{visible(reason)}</p>
      <p>
        Without a sandbox, the tests can read and change your files and use the network. Run them
        only if you trust this change. Your answer holds for this run alone.
      </p>
      <div className="row wrap">
        {choice("Review without tests", "button primary", false)}
        {choice("Run the tests with no sandbox", "button", true)}
      </div>
      {answer.error && <ErrorNotice error={answer.error} />}
    </div>
  );
}
