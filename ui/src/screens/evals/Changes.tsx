import { Badge } from "../../components/Badge";
import { Notice } from "../../components/Notice";
import { ErrorNotice, LoadingState } from "../../components/States";
import type { EvalChange } from "../../generated/api";
import { visible } from "../../lib/format";
import { useChanges } from "./queries";

export function Changes({ beforeId, afterId }: { beforeId: string; afterId: string }) {
  const { data, error } = useChanges(beforeId, afterId);
  if (error) return <ErrorNotice error={error} />;
  if (!data) return <LoadingState>Comparing…</LoadingState>;
  return (
    <div className="stack" role="group" aria-label="Comparison">
      {data.cautions.length > 0 && <Notice tone="warning">{data.cautions.join(" ")}</Notice>}
      <Table what="Metric" rows={data.metrics} />
      {data.fixtures.length > 0 ? (
        <Table what="Fixture" rows={data.fixtures} />
      ) : (
        <p className="muted">No fixture that both ran has a new outcome.</p>
      )}
    </div>
  );
}

function Table({ what, rows }: { what: string; rows: EvalChange[] }) {
  return (
    <div className="rows">
      <table className="eval-table even-columns">
        <thead>
          <tr>
            <th>{what}</th>
            <th>The other result</th>
            <th>This result</th>
          </tr>
        </thead>
        <tbody>
          {rows.map(({ name, before, after, better }) => (
            <tr key={name}>
              <th scope="row">{visible(name)}</th>
              <td>{before}</td>
              <td>
                {after}{" "}
                {better !== null && (
                  <Badge tone={better ? "success" : "danger"}>{better ? "Better" : "Worse"}</Badge>
                )}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
