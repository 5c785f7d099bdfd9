import { EmptyState } from "../../components/States";
import type { Overview } from "../../generated/api";
import { count } from "../../lib/format";
import type { Tray } from "./drafts";
import type { View } from "./queries";

const EMPTY: Record<Tray, [title: string, text: string]> = {
  waiting: [
    "Nothing waits for you",
    "When a dot finds a bug, or you fail a check by hand, its draft waits here for your decision.",
  ],
  "not-sent": ["No send has failed", "A draft that could not be sent stays here, to send again."],
  done: ["Nothing is decided yet", "Drafts come here once they are approved, rejected or expired."],
};

interface Props {
  view: View;
  overview?: Overview;
  onShow: (change: Partial<View>) => void;
}

export function NoDrafts({ view, overview, onShow }: Props) {
  if (view.search.trim() || view.dotId || view.kind) {
    const clear = () => onShow({ search: "", dotId: undefined, kind: undefined });
    return (
      <EmptyState icon="search" title="No draft matches">
        <p className="muted">A search looks at the title, dot, repo, branch, commit and labels.</p>
        <button className="button" onClick={clear}>
          Clear the filters
        </button>
      </EmptyState>
    );
  }
  const [title, text] = EMPTY[view.tray];
  const failed = view.tray === "waiting" ? (overview?.failedDrafts ?? 0) : 0;
  if (failed > 0) {
    return (
      <EmptyState icon="warning" tone="warning" title={`${count(failed, "draft")} did not go out`}>
        <button className="button" onClick={() => onShow({ tray: "not-sent" })}>
          Open Not sent
        </button>
      </EmptyState>
    );
  }
  return (
    <EmptyState icon={view.tray === "done" ? "list" : "success"} title={title}>
      <p className="muted">{text}</p>
    </EmptyState>
  );
}
