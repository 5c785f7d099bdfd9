import { useMutation, useQuery } from "@tanstack/react-query";
import { ErrorNotice } from "../../components/States";
import { count, fileSize } from "../../lib/format";
import { call } from "../../platform";
import { SelectField } from "../dots/dialog/fields";

const USUAL_DAYS = [7, 30, 90, 365];

export function Pruning() {
  const storage = useQuery({
    queryKey: ["storage"],
    queryFn: () => call("getStorage", {}),
    staleTime: 0,
  });
  const change = useMutation({
    mutationFn: (command: () => Promise<unknown>) => command(),
    onSuccess: () => storage.refetch(),
  });
  const error = storage.error ?? change.error;
  if (!storage.data) return error && <ErrorNotice error={error} />;
  const { keepDays, runFiles, packages, clones } = storage.data;
  const days = [...new Set([...USUAL_DAYS, keepDays ?? 7])].sort((a, b) => a - b);

  return (
    <div className="card stack">
      <SelectField
        label="Prune old files"
        help="That is the artifacts and logs of runs, and packages and clones that were not used. Results, drafts, decisions and fixtures always stay."
        options={[
          ...days.map((it) => ({ value: String(it), label: `After ${count(it, "day")}` })),
          { value: "", label: "Never" },
        ]}
        value={String(keepDays ?? "")}
        onChange={(it) =>
          change.mutate(() => call("setKeeping", { keepDays: it ? Number(it) : null }))
        }
      />
      <div className="row wrap">
        <p className="grow muted small">
          Runs and audits take {fileSize(runFiles)}, packages {fileSize(packages)} and clones{" "}
          {fileSize(clones)}.
        </p>
        <button
          className="button"
          disabled={keepDays === null || change.isPending}
          onClick={() => change.mutate(() => call("prune", {}))}
        >
          Prune now
        </button>
      </div>
      {error && <ErrorNotice error={error} />}
    </div>
  );
}
