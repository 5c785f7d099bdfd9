// Issues. They share their numbers, their list and their comments with pull requests.
import { foundOr404, now, refusal } from "../state.mjs";

const issuesOf = (repo) => (repo.issues ??= []);

function all(repo) {
  const pulls = repo.pulls.map((pull) => ({
    ...pull,
    labels: [],
    pull_request: { url: pull.html_url },
  }));
  return [...issuesOf(repo), ...pulls].sort((a, b) => b.number - a.number);
}

export const controls = {
  /** Opens one, or with a `number` changes it. */
  issue(state, { repo: name, number, labels = ["localdost"], ...rest }) {
    const repo = state.repos[name];
    const known = issuesOf(repo).find((it) => it.number === number);
    if (known) return Object.assign(known, rest);
    // Above the numbers that tests give to pull requests.
    const next = 101 + issuesOf(repo).length;
    const html_url = `${state.url}/${name}/issues/${next}`;
    const usual = { number: next, html_url, state: "open", updated_at: now() };
    issuesOf(repo).push({ ...usual, labels: labels.map((name) => ({ name })), ...rest });
    return issuesOf(repo).at(-1);
  },
};

function list({ repo, query: { state = "open", labels, since } }) {
  const isWanted = (issue) =>
    (state === "all" || issue.state === state) &&
    (!labels || issue.labels.some(({ name }) => name === labels)) &&
    (!since || new Date(issue.updated_at) >= new Date(since));
  return { body: all(repo).filter(isWanted) };
}

function create({ state, repo, caller, body: { title, body, labels = [] } }) {
  if (repo.issuesAreOff) return refusal(410, "Issues are disabled for this repo");
  if (body.length > 65536) return refusal(422, "Body is too long (maximum is 65536 characters)");
  const mayLabel =
    caller.kind === "installation" || ["write", "admin"].includes(repo.access[caller.login]);
  const input = { repo: repo.name, title, body, labels: mayLabel ? labels : [] };
  return { status: 201, body: controls.issue(state, input) };
}

export const routes = {
  "GET /repos/{owner}/{repo}/issues": ["issues:read", list],
  "POST /repos/{owner}/{repo}/issues": ["issues:write", create],
  "GET /repos/{owner}/{repo}/issues/{issue_number}": [
    "issues:read",
    ({ repo, params }) => foundOr404(all(repo).find((it) => it.number === +params.issue_number)),
  ],
};
