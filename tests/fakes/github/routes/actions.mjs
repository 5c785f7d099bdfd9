// GitHub Actions: workflow runs, their jobs, logs and artifacts. And the Markdown renderer.
import { readFileSync } from "node:fs";
import { createServer } from "node:http";

import { newId, refusal } from "../state.mjs";

const files = new Map();

/** Downloads come from another origin, as on GitHub. It notes each token that it is sent. */
const storage = createServer((request, response) => {
  const { state, bytes } = files.get(request.url);
  if (request.headers.authorization) state.violations.push(`A token went to ${request.url}`);
  response.end(bytes);
});
await new Promise((resolve) => storage.listen(0, "127.0.0.1", resolve));

function redirect(name) {
  if (!files.has(name)) return refusal(410, "Gone");
  const location = `http://127.0.0.1:${storage.address().port}${name}`;
  return { status: 302, headers: { location }, body: "" };
}

const runOf = ({ repo, params }) => repo.workflowRuns.find((it) => it.id === +params.run_id);

function addJob(state, repo, run, { name, conclusion = null, log }) {
  const id = newId(state);
  const job = {
    name,
    conclusion,
    status: conclusion ? "completed" : "in_progress",
    head_sha: run.head_sha,
    html_url: `${state.url}/${repo.name}/actions/runs/${run.id}/job/${id}`,
  };
  const app = { id: 15368, slug: "github-actions" };
  repo.checkRuns.push({ ...job, id: newId(state), app, annotations: [] });
  const stamped = log?.replace(/^/gm, "2026-10-12T00:49:25.1206431Z ");
  if (stamped) files.set(`/logs/${id}`, { state, bytes: `\uFEFF${stamped}` });
  return { ...job, id };
}

export const controls = {
  /** A job with no log has an expired one. `zip` is the path of the run's one artifact. */
  workflowRun(state, { repo: name, jobs = [], zip, ...fields }) {
    const repo = state.repos[name];
    const path = fields.path ?? ".github/workflows/localdost.yml";
    const run = {
      id: newId(state),
      workflow_id:
        (repo.workflowRuns ??= []).find((it) => it.path === path)?.workflow_id ?? newId(state),
      path,
      event: "pull_request",
      status: "completed",
      head_repository: { full_name: name },
      artifacts: zip ? [{ id: newId(state), name: "localdost-review", expired: false }] : [],
      ...fields,
    };
    if (zip) files.set(`/zips/${run.artifacts[0].id}`, { state, bytes: readFileSync(zip) });
    repo.workflowRuns.push({ ...run, jobs: jobs.map((job) => addJob(state, repo, run, job)) });
    return run.id;
  },

  endWorkflowRuns(state, { repo }) {
    for (const run of state.repos[repo].workflowRuns) run.status = "completed";
  },
};

function listRuns({ repo, query }) {
  const runs = (repo.workflowRuns ?? []).filter((it) => it.head_sha === query.head_sha);
  return { body: { total_count: runs.length, workflow_runs: runs.toReversed() } };
}

const listOf = (name) => (request) => {
  const rows = runOf(request)[name];
  return { body: { total_count: rows.length, [name]: rows } };
};

/** No renderer: the reply shows what was asked, beside markup that no page may get. */
function render({ body: { text, mode, context } }) {
  const html = `<p onclick="alert(1)">GitHub: ${mode}, ${context}</p><script>alert(1)</script>`;
  const escaped = text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  const headers = { "content-type": "text/html;charset=utf-8" };
  return { headers, body: `${html}<pre>${escaped}</pre>` };
}

const ACTIONS = "GET /repos/{owner}/{repo}/actions";

export const routes = {
  [`${ACTIONS}/runs`]: ["actions:read", listRuns],
  [`${ACTIONS}/runs/{run_id}/jobs`]: ["actions:read", listOf("jobs")],
  [`${ACTIONS}/runs/{run_id}/artifacts`]: ["actions:read", listOf("artifacts")],
  [`${ACTIONS}/jobs/{job_id}/logs`]: [
    "actions:read",
    ({ params }) => redirect(`/logs/${params.job_id}`),
  ],
  [`${ACTIONS}/artifacts/{artifact_id}/{archive_format}`]: [
    "actions:read",
    ({ params }) => redirect(`/zips/${params.artifact_id}`),
  ],
  "POST /markdown": ["contents:read", render],
};
