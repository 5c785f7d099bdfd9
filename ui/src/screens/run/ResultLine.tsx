import { Icon } from "../../components/Icon";
import { LongList } from "../../components/LongList";
import { Spinner } from "../../components/States";
import type { Run } from "../../generated/api";
import { visible } from "../../lib/format";
import { resultOf } from "../../lib/tone";

export function ResultLine({ run }: { run: Run }) {
  const incomplete = run.incomplete.length > 0;
  const { tone, label } = resultOf(run.conclusion, incomplete);
  return (
    <section className={`notice result-line tone-${tone}`} aria-label="Result">
      <Icon name={tone} label={label} />
      <div className="stack grow">
        <p>
          <strong>{run.headline.result}</strong>{" "}
          <span className="notice-text">{run.headline.counts}</span>
        </p>
        {run.headline.probes && (
          <p className="notice-text row" role="status">
            {run.probes.state === "running" && <Spinner />}
            {run.headline.probes}
          </p>
        )}
        {incomplete && (
          <div className="notice-text">
            <h2>Why the review is incomplete</h2>
            <LongList items={run.incomplete} first={5} className="reasons">
              {visible}
            </LongList>
          </div>
        )}
      </div>
    </section>
  );
}
