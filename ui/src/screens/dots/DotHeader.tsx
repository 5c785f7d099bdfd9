import { useState } from "react";
import { Badge } from "../../components/Badge";
import { ErrorNotice, Spinner } from "../../components/States";
import type { DotStatus } from "../../generated/api";
import { capitalize, count, visible } from "../../lib/format";
import { useChange } from "../../lib/queries";
import { CommandError } from "../../platform";
import { redirect } from "../../shell/navigation";
import { showOverlay } from "../../shell/overlay";
import { RUNS } from "../../shell/routes";
import { Confirm } from "../../shell/Confirm";
import { dotState } from "./dotState";

function summary(dot: DotStatus): string {
  if (dot.paused) return "It checks nothing until it is resumed.";
  if (dot.queued > 0) return `${count(dot.queued, "run")} to finish.`;
  if (dot.problems.length > 0) return "It keeps trying.";
  const onGithub = dot.repos.some((repo) => repo.github);
  return onGithub ? "It checks each pull request that moves." : "It checks each branch that moves.";
}

export function DotHeader({ dot, isOwner }: { dot: DotStatus; isOwner: boolean }) {
  const [dotId, name, state] = [dot.id, visible(dot.name), dotState(dot)];
  const [asking, setAsking] = useState<"pause" | "delete" | null>(null);
  const stopAsking = () => setAsking(null);
  const check = useChange("checkDot");
  const pause = useChange("pauseDot");
  const deletion = useChange("deleteDot");

  const togglePause = () => {
    check.reset();
    pause.mutate({ dotId, paused: !dot.paused }, { onSuccess: stopAsking });
  };
  const pauseTouchesWork = !dot.paused && dot.queued + dot.waitingDrafts + dot.unsentDrafts > 0;
  // Not through `onSuccess`: this page is gone as soon as the dot is.
  const remove = () =>
    deletion.mutateAsync({ dotId }).then(
      () => redirect(RUNS),
      () => null,
    );
  const queued = check.data?.runIds.length;
  const refusal = check.error && CommandError.from(check.error).message;
  const isShownBelow = [...dot.problems, ...dot.delays].some(({ message }) => message === refusal);

  return (
    <>
      <header className="page-head">
        <div className="grow">
          <div className="row wrap">
            <h1>{name}</h1>
            <Badge tone={state.tone}>{capitalize(state.word)}</Badge>
            {dot.demoMode && <Badge>Demo mode</Badge>}
          </div>
          <p className="muted" role="status">
            {queued === 0 && dot.queued === 0
              ? "No branch has moved since its last check."
              : summary(dot)}
          </p>
        </div>
        {isOwner && (
          <div className="row wrap">
            <button
              className="button"
              disabled={dot.paused}
              onClick={() => check.mutate({ dotId })}
            >
              {check.isPending && <Spinner />}
              Check now
            </button>
            <button
              className="button"
              onClick={pauseTouchesWork ? () => setAsking("pause") : togglePause}
            >
              {dot.paused ? "Resume" : "Pause"}
            </button>
            <button className="button" onClick={() => showOverlay({ kind: "edit-dot", dot })}>
              Settings
            </button>
            <button className="button" onClick={() => setAsking("delete")}>
              Delete…
            </button>
          </div>
        )}
      </header>
      {check.error && !isShownBelow && <ErrorNotice error={check.error} />}
      {pause.error && asking === null && <ErrorNotice error={pause.error} />}
      {asking === "pause" && (
        <Confirm
          title={`Pause ${name}?`}
          action="Pause dot"
          progress={pause}
          onConfirm={togglePause}
          onClose={stopAsking}
        >
          <Consequences
            dot={dot}
            first="It checks nothing until you resume it. Then it catches up, and its drafts come back."
          />
        </Confirm>
      )}
      {asking === "delete" && (
        <Confirm
          title={`Delete ${name}?`}
          action="Delete dot"
          progress={deletion}
          onConfirm={() => void remove()}
          onClose={stopAsking}
        >
          <Consequences dot={dot} first="It stops watching, and its settings are gone for good." />
        </Confirm>
      )}
    </>
  );
}

function Consequences({ dot, first }: { dot: DotStatus; first: string }) {
  return (
    <ul>
      <li>{first}</li>
      {dot.queued > 0 && <li>{count(dot.queued, "unfinished run")} will be cancelled.</li>}
      {dot.waitingDrafts > 0 && <li>{count(dot.waitingDrafts, "waiting draft")} will expire.</li>}
      {dot.unsentDrafts > 0 && (
        <li>
          {count(dot.unsentDrafts, "approved draft")} will stay under Not sent, and can still be
          sent.
        </li>
      )}
      <li>Its finished runs, its sent defects and your decisions stay. So do your repos.</li>
    </ul>
  );
}
