import { Badge } from "../../../components/Badge";
import type { FileCoverage } from "../../../generated/api";
import { coverageOf } from "../../../lib/tests";

export function CoverageBadge({ coverage }: { coverage: FileCoverage }) {
  const { tone, label } = coverageOf(coverage);
  return <Badge tone={tone}>{label}</Badge>;
}
