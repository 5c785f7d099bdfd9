import { ErrorNotice } from "../../components/States";
import type { TrackerTest } from "../../generated/api";
import { visible } from "../../lib/format";

export function TestResult({ data, error }: { data?: TrackerTest; error: Error | null }) {
  if (error) return <ErrorNotice error={error} />;
  return (
    data && (
      <p className="notice tone-success" role="status">
        <span className="notice-text">{visible(data.result)}</span>
      </p>
    )
  );
}
