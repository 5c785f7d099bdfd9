import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { FormDialog } from "../../components/FormDialog";
import { subjectLine, visible } from "../../lib/format";
import { useRuns } from "../../lib/queries";
import { useUnsaved } from "../../lib/unsaved";
import { call } from "../../platform";
import { SelectField, TextField } from "../dots/dialog/fields";
import { useEvalChange } from "./queries";

/** The dialog is open while this form has a value. */
export const MISSED_BUG_KEY = "missed bug";

export function MissedBugDialog({ onClose }: { onClose: () => void }) {
  const [search, setSearch] = useState("");
  const [chosen, setChosen] = useState({ runId: "", path: "" });
  const [typed, setWhat] = useUnsaved<string>(MISSED_BUG_KEY);
  const what = typed ?? "";
  const listed = useRuns(1, { search });
  const runs = listed.data?.runs.filter((run) => run.state === "done") ?? [];
  const runId = (runs.find((run) => run.runId === chosen.runId) ?? runs[0])?.runId ?? "";
  const page = useQuery({
    queryKey: ["run", runId],
    queryFn: () => call("getRun", { runId }),
    enabled: runId !== "",
  });
  const files = page.data?.run.files.filter((file) => file.added + file.removed > 0) ?? [];
  const path = (files.find((file) => file.path === chosen.path) ?? files[0])?.path ?? "";
  const add = useEvalChange("addMissedBug", onClose);

  return (
    <FormDialog
      title="Add a missed bug"
      action="Add candidate"
      formKey={MISSED_BUG_KEY}
      isReady={path !== "" && what.trim() !== "" && !add.isPending}
      error={add.error ?? listed.error ?? page.error}
      onSubmit={() => add.mutate({ runId, path, what })}
      onClose={onClose}
    >
      <TextField
        label="What goes wrong"
        value={what}
        onChange={setWhat}
        input={{ "data-autofocus": true }}
      />
      <TextField label="Search the runs" optional value={search} onChange={setSearch} />
      <SelectField
        label="The run that missed it"
        help={listed.data && runs.length === 0 && "No finished run matches."}
        options={runs.map((run) => ({
          value: run.runId,
          label: `${visible(run.title)} · ${subjectLine(run)}`,
        }))}
        value={runId}
        onChange={(runId) => setChosen({ runId, path: "" })}
      />
      <SelectField
        label="The file that brought it in"
        options={files.map((file) => ({ value: file.path, label: visible(file.path) }))}
        value={path}
        onChange={(path) => setChosen({ runId, path })}
      />
    </FormDialog>
  );
}
