import { useMutation } from "@tanstack/react-query";
import { useRef, useState, type ComponentType } from "react";
import { flushSync } from "react-dom";
import { ErrorNotice, Spinner } from "../../../components/States";
import type { DotSettings } from "../../../generated/api";
import { visible } from "../../../lib/format";
import { refreshRuns } from "../../../lib/queries";
import { CommandError, call } from "../../../platform";
import { Modal } from "../../../shell/Modal";
import { go } from "../../../shell/navigation";
import { dotRoute, runRoute, type Route } from "../../../shell/routes";
import "./dialog.css";
import { STAGES, placeRefusal, problemsOf, toForm, toSettings } from "./form";
import type { DotForm, Problem, Stage, StageProps } from "./form";
import { ReposStage } from "./ReposStage";
import { ReviewerStage } from "./ReviewerStage";
import { RulesStage } from "./RulesStage";
import { StageTabs, tabId } from "./StageTabs";
import { TestsStage } from "./TestsStage";
import { TrackerStage } from "./TrackerStage";

const PANELS: Record<Stage, ComponentType<StageProps>> = {
  Repos: ReposStage,
  "Change reviewer": ReviewerStage,
  Tests: TestsStage,
  Tracker: TrackerStage,
  Rules: RulesStage,
};

interface Props {
  /** Without one, a dot is added. */
  dotId?: string;
  settings: DotSettings;
  /** The first repo of a new dot. */
  folder?: string;
  onClose: () => void;
}

/** Gives the place to show next, if any. */
async function save(dotId: string | undefined, settings: DotSettings): Promise<Route | null> {
  if (dotId !== undefined) {
    await call("updateDot", { dotId, settings });
    return null;
  }
  const added = await call("addDot", { settings });
  return added.runIds[0] ? runRoute(added.runIds[0]) : dotRoute(added.dotId);
}

function refusalOf(form: DotForm, error: Error): Problem | undefined {
  const { message, hint, setting } = CommandError.from(error);
  const placed = placeRefusal(form, { message, setting });
  return placed && { ...placed, message: `${message} ${hint}` };
}

export function DotDialog({ dotId, settings, folder, onClose }: Props) {
  const [first] = useState(() => toForm(settings, folder));
  const [form, setForm] = useState(first);
  const [stage, setStage] = useState<Stage>("Repos");
  const [submitted, setSubmitted] = useState(false);
  const [leaving, setLeaving] = useState(false);
  const element = useRef<HTMLFormElement>(null);
  const focus = (selector: string) =>
    element.current?.querySelector<HTMLElement>(selector)?.focus();

  const [refusal, setRefusal] = useState<Problem>();
  const reveal = (problem: Problem) => {
    flushSync(() => setStage(problem.stage));
    focus("[role=tabpanel]:not([hidden]) [aria-invalid=true]");
  };
  const saving = useMutation({
    mutationFn: (sent: DotForm) => save(dotId, toSettings(sent)),
    onSuccess: async (next) => {
      await refreshRuns();
      onClose();
      if (next) go(next);
    },
    onError: (error, sent) => {
      const placed = refusalOf(sent, error);
      flushSync(() => setRefusal(placed));
      if (placed) reveal(placed);
    },
  });
  const problems = [...(submitted ? problemsOf(form) : []), ...(refusal ? [refusal] : [])];

  const submit = () => {
    if (saving.isPending) return;
    flushSync(() => setSubmitted(true));
    const [problem] = problemsOf(form);
    if (problem) reveal(problem);
    else saving.mutate(form);
  };
  const stageProps: StageProps = {
    form,
    change: (part) => {
      setForm((last) => ({ ...last, ...part }));
      setLeaving(false);
      setRefusal(undefined);
      if (saving.isError) saving.reset();
    },
    problem: (field) => problems.find((problem) => problem.field === field)?.message,
  };
  const askToLeave = (asking: boolean) => {
    flushSync(() => setLeaving(asking));
    focus("[data-stay]");
  };
  const mayClose = () => {
    const unchanged = JSON.stringify(form) === JSON.stringify(first);
    if (!unchanged) askToLeave(!leaving);
    return unchanged;
  };

  const title = dotId === undefined ? "Add a dot" : `Settings of ${visible(settings.name)}`;
  return (
    <Modal label={title} className="dot-dialog" mayClose={mayClose} onClose={onClose}>
      <form
        ref={element}
        noValidate
        onSubmit={(event) => {
          event.preventDefault();
          submit();
        }}
      >
        <h2 className="truncate">{title}</h2>
        <StageTabs open={stage} problems={problems} onOpen={setStage} />
        {STAGES.map((name) => {
          const Panel = PANELS[name];
          return (
            <div
              key={name}
              id={`${tabId(name)}-panel`}
              className="stage"
              role="tabpanel"
              aria-labelledby={tabId(name)}
              hidden={name !== stage}
            >
              <Panel {...stageProps} />
            </div>
          );
        })}
        <div className="dot-dialog-foot stack">
          {saving.error && !refusal && <ErrorNotice error={saving.error} />}
          {leaving ? (
            <div key="leaving" className="row wrap">
              <strong className="grow" role="alert">
                Discard your changes?
              </strong>
              <button type="button" className="button" data-stay onClick={() => askToLeave(false)}>
                Keep editing
              </button>
              <button type="button" className="button destructive" onClick={onClose}>
                Discard
              </button>
            </div>
          ) : (
            <div className="row">
              <span className="grow muted small">
                {dotId === undefined ? "Only a repo is needed." : "Changes apply to later runs."}
              </span>
              <button
                type="button"
                className="button"
                data-stay
                onClick={() => mayClose() && onClose()}
              >
                Cancel
              </button>
              <button className="button primary" aria-disabled={saving.isPending}>
                {saving.isPending && <Spinner />}
                {dotId === undefined ? "Add dot" : "Save"}
              </button>
            </div>
          )}
        </div>
      </form>
    </Modal>
  );
}
