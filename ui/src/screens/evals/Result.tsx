import { useState } from "react";
import { Badge } from "../../components/Badge";
import { FormDialog } from "../../components/FormDialog";
import { Notice } from "../../components/Notice";
import type { EvalSummary } from "../../generated/api";
import { count, visible } from "../../lib/format";
import { go, redirect } from "../../shell/navigation";
import { EVALS, type EvalsRoute } from "../../shell/routes";
import { SelectField } from "../dots/dialog/fields";
import { Changes } from "./Changes";
import { Chart } from "./Chart";
import { MockNotice } from "./MockNotice";
import { useEvalChange } from "./queries";
import { historyOf, resultLabel, reviewerOf } from "./results";

interface Props {
  route: EvalsRoute;
  results: EvalSummary[];
  summary: EvalSummary;
  isOwner: boolean;
}

export function Result({ route, results, summary, isOwner }: Props) {
  const options = results.map((it) => ({ value: it.id, label: resultLabel(it) }));
  const others = options.filter((it) => it.value !== summary.id);
  const against = others.find((it) => it.value === route.against)?.value;
  return (
    <section className="stack" aria-label="Result">
      <div className="eval-pickers">
        <SelectField
          label="Result"
          options={options}
          value={summary.id}
          onChange={(result) => go({ ...route, result })}
        />
        <SelectField
          label="Compare with"
          options={[{ value: "", label: "Nothing" }, ...others]}
          value={against ?? ""}
          onChange={(against) => go({ ...route, result: summary.id, against })}
        />
        {isOwner && <DeleteButton summary={summary} />}
      </div>
      <Gate summary={summary} />
      {against && <Changes beforeId={against} afterId={summary.id} />}
      {!against && !summary.isMock && (
        <div className="eval-figures">
          <Metrics summary={summary} />
          <div className="card stack">
            <h2>
              Over time <span className="muted small">{reviewerOf(summary)}</span>
            </h2>
            <Chart history={historyOf(results, summary.model)} currentId={summary.id} />
          </div>
        </div>
      )}
    </section>
  );
}

function Gate({ summary }: { summary: EvalSummary }) {
  if (summary.isMock) return <MockNotice />;
  if (summary.modelFailure) return <Notice tone="danger" title={visible(summary.modelFailure)} />;
  const missed = summary.metrics.filter((it) => it.met === false).length;
  const runs = summary.runs > 1 ? `, as the median of ${summary.runs} runs` : "";
  const by = summary.model === null ? "the rules alone" : reviewerOf(summary);
  return (
    <Notice
      tone={missed > 0 ? "danger" : "success"}
      title={missed > 0 ? `${count(missed, "target")} missed.` : "Every target is met."}
    >
      Measured with {by} on {count(summary.fixtureCount, "fixture")}
      {runs}.
    </Notice>
  );
}

function Metrics({ summary }: { summary: EvalSummary }) {
  return (
    <div className="rows">
      <table className="eval-table">
        <thead>
          <tr>
            <th>Metric</th>
            <th>Result</th>
            <th>Target</th>
          </tr>
        </thead>
        <tbody>
          {summary.metrics.map(({ id, label, value, text, target, met }) => (
            <tr key={id}>
              <th scope="row">{label}</th>
              <td className={value === null ? "muted" : undefined}>{text}</td>
              <td>
                <span className="row">
                  <span className="grow muted nowrap">{target}</span>
                  {met !== null && (
                    <Badge tone={met ? "success" : "danger"}>{met ? "Met" : "Missed"}</Badge>
                  )}
                </span>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function DeleteButton({ summary }: { summary: EvalSummary }) {
  const [isAsking, setAsking] = useState(false);
  const remove = useEvalChange("deleteEval", () => {
    setAsking(false);
    redirect(EVALS);
  });
  return (
    <>
      <button className="button large" onClick={() => setAsking(true)}>
        Delete…
      </button>
      {isAsking && (
        <FormDialog
          title="Delete this result?"
          action="Delete"
          isReady={!remove.isPending}
          error={remove.error}
          onSubmit={() => remove.mutate({ resultId: summary.id })}
          onClose={() => setAsking(false)}
        >
          <p>{resultLabel(summary)}</p>
        </FormDialog>
      )}
    </>
  );
}
