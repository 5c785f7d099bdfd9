import { CopyButton } from "../../../components/CopyButton";
import { ScrollRows } from "../../../components/ScrollRows";
import { ErrorNotice } from "../../../components/States";
import { count, visible } from "../../../lib/format";
import { useLog } from "../../../lib/liveQueries";
import { Section } from "../Section";
import "./steps.css";

export function Log({ runId, growing }: { runId: string; growing: boolean }) {
  const { data, error } = useLog(runId, growing);
  if (error) return <ErrorNotice error={error} />;
  const lines = data?.lines ?? [];
  return (
    <Section
      title="Log"
      size={lines.length}
      aside={count(lines.length, "line")}
      action={!growing && <CopyButton label="Copy log" text={lines.map(visible).join("\n")} />}
    >
      <ScrollRows
        label="Log lines"
        className="log"
        items={lines}
        rowHeight={19}
        rowsInView={22}
        follow
      >
        {visible}
      </ScrollRows>
    </Section>
  );
}
