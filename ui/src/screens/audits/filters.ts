import type { AuditFinding } from "../../generated/api";
import type { AuditRoute } from "../../shell/routes";

export function isOpen({ standing, notARisk }: AuditFinding): boolean {
  return (standing === "open" || standing === "question") && notARisk === null;
}

export function canBeFiled(finding: AuditFinding): boolean {
  return isOpen(finding) && finding.filing === null;
}

type Filters = Pick<AuditRoute, "search" | "severity" | "lane" | "show">;

/** The open ones, unless `show` asks for others. */
export function filtered(findings: AuditFinding[], filters: Filters): AuditFinding[] {
  const { search = "", severity, lane, show } = filters;
  const words = search.toLowerCase().split(/\s+/);
  return findings.filter((it) => {
    const paths = it.places.map(({ path }) => path);
    const text = [it.id, it.title, it.evidence, ...paths].join(" ").toLowerCase();
    return (
      (show === "all" || isOpen(it) === (show !== "closed")) &&
      (!severity || it.severity === severity) &&
      (!lane || it.lanes.includes(lane)) &&
      words.every((word) => text.includes(word))
    );
  });
}
