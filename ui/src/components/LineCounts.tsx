import { number } from "../lib/format";

export function LineCounts({ added, removed }: { added: number; removed: number }) {
  return (
    <span className="line-counts">
      <span className={added ? "tone-success" : "muted"}>+{number(added)}</span>{" "}
      <span className={removed ? "tone-danger" : "muted"}>−{number(removed)}</span>
    </span>
  );
}
