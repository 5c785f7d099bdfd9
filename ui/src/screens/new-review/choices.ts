import type { RepoInfo } from "../../generated/api";

export interface Sides {
  base: string;
  head: string;
}

/** The branch being worked on into the default one, or else the latest other branch. */
export function likelySides(repo: RepoInfo): Sides {
  const base = repo.defaultBranch ?? repo.branches[0] ?? "HEAD";
  const isBase = (branch: string) =>
    branch === base || branch === `origin/${base}` || base === `origin/${branch}`;
  const head = [repo.currentBranch, ...repo.branches].find((name) => name && !isBase(name));
  return { base, head: head ?? repo.currentBranch ?? "HEAD" };
}
