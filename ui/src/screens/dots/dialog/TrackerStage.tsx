import { PickFolderButton } from "../PickFolderButton";
import { TextField, Tick } from "./fields";
import type { StageProps } from "./form";

export function TrackerStage({ form, change, problem }: StageProps) {
  const setPath = (trackerPath: string) => change({ trackerPath });
  return (
    <>
      <p className="muted">Where a defect goes once it is approved.</p>
      <div className="stack" role="radiogroup" aria-label="Tracker">
        <Tick
          group="tracker"
          label="No tracker"
          help="Defects stay in the app. The Inbox exports them as Markdown or CSV."
          value={form.tracker === "none"}
          onChange={() => change({ tracker: "none" })}
        />
        <Tick
          group="tracker"
          label="A folder of Markdown files"
          help="Each defect also becomes a file there, and so does each report."
          value={form.tracker === "folder"}
          onChange={() => change({ tracker: "folder" })}
        />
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
    </>
  );
}
