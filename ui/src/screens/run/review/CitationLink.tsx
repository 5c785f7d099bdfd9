import type { Citation } from "../../../generated/api";
import { visible } from "../../../lib/format";
import { citationRoute, href } from "../../../shell/routes";

export function CitationLink({ runId, citation }: { runId: string; citation: Citation }) {
  return (
    <a className="citation small" href={href(citationRoute(runId, citation))}>
      {visible(citation.path)}, {citation.side === "old" && "old "}line {citation.line}
    </a>
  );
}
