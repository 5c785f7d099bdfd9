import type { KeyboardEvent } from "react";
import { Icon } from "../../../components/Icon";
import { STAGES, type Problem, type Stage } from "./form";

const STEPS: Partial<Record<string, number>> = {
  ArrowUp: -1,
  ArrowLeft: -1,
  ArrowDown: 1,
  ArrowRight: 1,
};

export const tabId = (stage: Stage) => `stage-${STAGES.indexOf(stage)}`;

export function StageTabs(props: {
  open: Stage;
  problems: Problem[];
  onOpen: (stage: Stage) => void;
}) {
  const onKeyDown = (event: KeyboardEvent) => {
    const step = STEPS[event.key];
    const to = step ? STAGES.indexOf(props.open) + step : { Home: 0, End: -1 }[event.key];
    const stage = to === undefined ? undefined : STAGES.at(to % STAGES.length);
    if (!stage) return;
    event.preventDefault();
    props.onOpen(stage);
    document.getElementById(tabId(stage))?.focus();
  };
  return (
    <div className="stage-tabs" role="tablist" aria-label="Stages" onKeyDown={onKeyDown}>
      {STAGES.map((stage) => (
        <button
          key={stage}
          id={tabId(stage)}
          type="button"
          role="tab"
          aria-selected={stage === props.open}
          aria-controls={`${tabId(stage)}-panel`}
          tabIndex={stage === props.open ? 0 : -1}
          onClick={() => props.onOpen(stage)}
        >
          {stage}
          {props.problems.some((problem) => problem.stage === stage) && (
            <Icon name="warning" label="has a problem" className="tone-danger" />
          )}
        </button>
      ))}
    </div>
  );
}
