import { useState, type ReactNode } from "react";
import { FormDialog } from "../../components/FormDialog";
import { useEvalChange } from "./queries";

interface Props {
  name: string;
  onDeleted?: () => void;
  /** What deleting it does. */
  children: ReactNode;
}

export function DeleteFixture({ name, onDeleted, children }: Props) {
  const [isAsking, setAsking] = useState(false);
  const remove = useEvalChange("deleteFixture", () => {
    setAsking(false);
    onDeleted?.();
  });
  return (
    <>
      <button className="button" onClick={() => setAsking(true)}>
        Delete…
      </button>
      {isAsking && (
        <FormDialog
          title="Delete this fixture?"
          action="Delete"
          isReady={!remove.isPending}
          error={remove.error}
          onSubmit={() => remove.mutate({ name })}
          onClose={() => setAsking(false)}
        >
          <p>{children}</p>
        </FormDialog>
      )}
    </>
  );
}
