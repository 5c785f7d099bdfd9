// Pull requests, whose heads are real commits in the repo's bare clone.
import { execFileSync } from "node:child_process";

import { foundOr404, now, user } from "../state.mjs";

const git = (repo, ...args) =>
  execFileSync("git", ["-C", repo.path, ...args])
    .toString()
    .trim();

export const controls = {
  /** Opens or changes one. Its head becomes what refs/pull/N/head is now. */
  pull(state, { repo: name, number, branch = "topic", fork = false, ...rest }) {
    const repo = state.repos[name];
    let pull = repo.pulls.find((it) => it.number === number);
    if (!pull) {
      pull = {
        number,
        html_url: `${state.url}/${name}/pull/${number}`,
        state: "open",
        draft: false,
        title: `Change ${number}`,
        body: null,
        user: user("author"),
        merged_at: null,
        merge_commit_sha: null,
        head: { ref: branch, repo: { full_name: fork ? "stranger/fork" : name } },
        base: { ref: "main", sha: git(repo, "rev-parse", "main"), repo: { full_name: name } },
      };
    }
    pull.head.sha = git(repo, "rev-parse", `refs/pull/${number}/head`);
    Object.assign(pull, { updated_at: now() }, rest);
    repo.pulls = [...repo.pulls.filter((it) => it !== pull), pull];
    return pull;
  },

  /** Fills the list with copies of the newest PR. */
  closedPulls(state, { repo, from, count }) {
    const { pulls } = state.repos[repo];
    for (let number = from; number < from + count; number++) {
      pulls.push({ ...pulls.at(-1), number, state: "closed" });
    }
  },

  /** For a PR whose commits have just been pushed to main. */
  merge(state, { repo, number }) {
    const merge_commit_sha = git(state.repos[repo], "rev-parse", "main");
    return controls.pull(state, {
      repo,
      number,
      state: "closed",
      merged_at: now(),
      merge_commit_sha,
    });
  },
};

function list({ repo, query: { state = "open", sort, direction } }) {
  const rows = repo.pulls.filter((it) => state === "all" || it.state === state);
  if (sort !== "updated") rows.sort((a, b) => a.number - b.number);
  const isDescending = direction ? direction === "desc" : sort !== "updated";
  return { body: isDescending ? rows.reverse() : rows };
}

export const routes = {
  "GET /repos/{owner}/{repo}/pulls": ["pull_requests:read", list],
  "GET /repos/{owner}/{repo}/pulls/{pull_number}": [
    "pull_requests:read",
    ({ repo, params }) => foundOr404(repo.pulls.find((it) => it.number === +params.pull_number)),
  ],
};
