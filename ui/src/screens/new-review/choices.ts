import type { RepoInfo } from "../../generated/api";

export interface Sides {
  base: string;
  head: string;
}

/** The branch that an audit made of its fixes is the newest, and nobody's change. */
const AUDIT_FIXES = /(^|\/)localdost\/audit-/;

/** The branch being worked on into the default one, or else the latest other branch. */
export function likelySides(repo: RepoInfo): Sides {
  const base = repo.defaultBranch ?? repo.branches[0] ?? "HEAD";
  const isBase = (branch: string) =>
    branch === base || branch === `origin/${base}` || base === `origin/${branch}`;
  const theirs = repo.branches.filter((branch) => !AUDIT_FIXES.test(branch));
  const head = [repo.currentBranch, ...theirs].find((name) => name && !isBase(name));
  return { base, head: head ?? repo.currentBranch ?? "HEAD" };
}
