import { useMutation } from "@tanstack/react-query";
import { Spinner } from "../../../components/States";
import type { Tracker } from "../../../generated/api";
import { call } from "../../../platform";
import { TestResult } from "../../trackers/TestResult";
import { PickFolderButton } from "../PickFolderButton";
import { TextField, Tick } from "./fields";
import type { StageProps } from "./form";
import { ServiceFields } from "./ServiceFields";
import { toTracker, trackerGap } from "./trackerForm";

const KINDS: { kind: Tracker["kind"]; label: string; help: string }[] = [
  {
    kind: "none",
    label: "No tracker",
    help: "A GitHub repo's defects become its issues. Those of a local clone stay in the app.",
  },
  {
    kind: "folder",
    label: "A folder of Markdown files",
    help: "Each defect also becomes a file there, and so does each report.",
  },
  { kind: "jira", label: "Jira", help: "A project on Cloud or Data Center." },
  { kind: "linear", label: "Linear", help: "A team, and a project if you like." },
  { kind: "github", label: "GitHub issues", help: "One repo, for all of this dot's defects." },
];

export function TrackerStage(props: StageProps) {
  const { form, change, problem } = props;
  const setPath = (trackerPath: string) => change({ trackerPath });
  const tracker = toTracker(form);
  return (
    <>
      <p className="muted">Where a defect goes once it is approved.</p>
      <div className="tracker-kinds" role="radiogroup" aria-label="Tracker">
        {KINDS.map(({ kind, ...text }) => (
          <Tick
            key={kind}
            group="tracker"
            {...text}
            value={form.tracker === kind}
            onChange={() => change({ tracker: kind })}
          />
        ))}
      </div>
      {form.tracker === "folder" && (
        <TextField
          label="Folder for the files"
          help={form.demoMode && "Demo mode is on under Rules, so no file is written."}
          problem={problem("trackerPath")}
          value={form.trackerPath}
          onChange={setPath}
        >
          <PickFolderButton onPicked={setPath} />
        </TextField>
      )}
      {(form.tracker === "jira" || form.tracker === "linear") && (
        <ServiceFields service={form.tracker} {...props} />
      )}
      {form.tracker === "github" && (
        <TextField
          label="Repo for the issues"
          help="Its address, or OWNER/NAME on github.com."
          problem={problem("issuesRepo")}
          value={form.issuesRepo}
          onChange={(issuesRepo) => change({ issuesRepo })}
        />
      )}
      {"labels" in tracker && !trackerGap(form) && (
        <>
          <TextField
            label="More labels"
            optional
            help={
              form.demoMode
                ? "Demo mode is on under Rules, so nothing is filed."
                : "With commas between them. Each issue has the label localdost too."
            }
            value={form.trackerLabels}
            onChange={(trackerLabels) => change({ trackerLabels })}
          />
          <TestTracker key={JSON.stringify(tracker)} tracker={tracker} />
        </>
      )}
    </>
  );
}

function TestTracker({ tracker }: { tracker: Tracker }) {
  const { mutate, isPending, data, error } = useMutation({
    mutationFn: () => call("testTracker", { tracker }),
  });
  return (
    <div className="row tracker-test">
      <button type="button" className="button" aria-disabled={isPending} onClick={() => mutate()}>
        {isPending && <Spinner />}
        Test connection
      </button>
      <div className="grow">
        <TestResult data={data} error={error} />
      </div>
    </div>
  );
}
