import { useState } from "react";
import { FormDialog } from "../../components/FormDialog";
import type { ExportedFixtures } from "../../generated/api";
import { TextField } from "../dots/dialog/fields";
import { PickFolderButton } from "../dots/PickFolderButton";
import { useEvalChange } from "./queries";

export function ExportDialog(props: {
  onDone: (done: ExportedFixtures) => void;
  onClose: () => void;
}) {
  const [path, setPath] = useState("");
  const send = useEvalChange("exportFixtures", props.onDone);
  return (
    <FormDialog
      title="Export your fixtures"
      action="Export"
      isReady={path.trim() !== "" && !send.isPending}
      error={send.error}
      onSubmit={() => send.mutate({ path })}
      onClose={props.onClose}
    >
      <TextField
        label="Folder"
        help={
          <>
            Commit it, and anyone can run <code>localdost eval --fixtures FOLDER</code>. The files
            hold your code, with known shapes of secrets masked.
          </>
        }
        value={path}
        onChange={setPath}
        input={{ "data-autofocus": true }}
      >
        <PickFolderButton onPicked={setPath} />
      </TextField>
    </FormDialog>
  );
}
