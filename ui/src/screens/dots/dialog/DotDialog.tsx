import { useMutation } from "@tanstack/react-query";
import { useRef, useState, type ComponentType } from "react";
import { flushSync } from "react-dom";
import { ErrorNotice, Spinner } from "../../../components/States";
import type { DotSettings } from "../../../generated/api";
import { visible } from "../../../lib/format";
import { refreshRuns } from "../../../lib/queries";
import { readUnsaved, useUnsaved } from "../../../lib/unsaved";
import { CommandError, call } from "../../../platform";
import { Modal } from "../../../shell/Modal";
import { go } from "../../../shell/navigation";
import { dotRoute, runRoute, type Route } from "../../../shell/routes";
import "./dialog.css";
import { STAGES, placeRefusal, problemsOf, toForm, toSettings } from "./form";
import type { DotForm, Problem, Stage, StageProps } from "./form";
import { withEdits } from "./merge";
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

const FORM_KEY = "dot dialog";

interface Opened {
  /** Without one, a dot is added. */
  dotId?: string;
  settings: DotSettings;
  /** The first repo of a new dot. */
  folder?: string;
}

interface UnsavedDot {
  opened: Opened;
  edited: Partial<DotForm>;
}

/** The dialog that was open, with changes in it, when the page was last closed or reloaded. */
export function useInterruptedDialog(): Opened | undefined {
  const [unsaved] = useUnsaved<UnsavedDot>(FORM_KEY);
  return unsaved?.opened;
}

/** Gives the place to show next, if any. */
async function save(
  dotId: string | undefined,
  first: DotForm,
  form: DotForm,
): Promise<Route | null> {
  const settings = toSettings(form);
  if (dotId !== undefined) {
    const stored = await call("getDot", { dotId });
    await call("updateDot", { dotId, settings: withEdits(stored, toSettings(first), settings) });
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

export function DotDialog({ onClose: hide, ...opened }: Opened & { onClose: () => void }) {
  const { dotId, settings, folder } = opened;
  const [first] = useState(() => toForm(settings, folder));
  const [unsaved, setUnsaved] = useUnsaved<UnsavedDot>(FORM_KEY);
  const form = { ...first, ...unsaved?.edited };
  const onClose = () => {
    setUnsaved(null);
    hide();
  };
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
    mutationFn: (sent: DotForm) => save(dotId, first, sent),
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
      const last = readUnsaved(FORM_KEY) as UnsavedDot | null;
      setUnsaved({ opened, edited: { ...last?.edited, ...part } });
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
