import type { Artifact, Run, TestResult } from "../../../generated/api";

export interface TestArtifacts {
  testId: string;
  title: string;
  test?: TestResult;
  screenshots: Artifact[];
  /** Traces and videos. */
  files: Artifact[];
}

/** Failed tests first, and within a test the base before the head. */
export function artifactsByTest({ artifacts, tests }: Run): TestArtifacts[] {
  const groups = new Map<string, TestArtifacts>();
  const baseFirst = (a: Artifact, b: Artifact) =>
    Number(a.side === "new") - Number(b.side === "new");
  for (const artifact of [...artifacts].sort(baseFirst)) {
    const { testId, title, kind } = artifact;
    const group = groups.get(testId) ?? { testId, title, screenshots: [], files: [] };
    (kind === "screenshot" ? group.screenshots : group.files).push(artifact);
    groups.set(testId, group);
  }
  for (const test of tests) {
    const group = groups.get(test.id);
    if (group) group.test = test;
  }
  return [...groups.values()].sort((a, b) => Number(isFailed(b)) - Number(isFailed(a)));
}

function isFailed({ test }: TestArtifacts): boolean {
  return test?.outcome === "failed";
}

/** What the Browser view shows. */
export function isComparable(group: TestArtifacts): boolean {
  return isFailed(group) && group.screenshots.length > 0;
}
