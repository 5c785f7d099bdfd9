// Commit statuses and check runs, with the limits that the schemas do not state.
import { newId, refusal } from "../state.mjs";

const MOST_BYTES = 65535;

/** A test of a permission writes to a commit that no repo has. */
const isNoCommit = (sha) => /^0+$/.test(sha);

function addStatus({ state, repo, params: { sha }, body }) {
  const description = body.description ?? "";
  if (description.length > 140 || /[\u{10000}-\u{10ffff}]/u.test(description)) {
    return refusal(422, "description is too long, or has 4-byte characters");
  }
  if (isNoCommit(sha)) return refusal(422, `No commit found for SHA: ${sha}`);
  repo.statuses.push({ id: newId(state), sha, target_url: null, ...body });
  return { status: 201, body: repo.statuses.at(-1) };
}

function latestStatuses({ repo, params }) {
  const own = repo.statuses.filter((it) => it.sha === params.ref);
  const statuses = [...new Map(own.map((it) => [it.context, it])).values()];
  return { body: { total_count: statuses.length, statuses } };
}

const shown = ({ annotations, ...run }) => ({
  ...run,
  output: { title: null, ...run.output, annotations_count: annotations.length },
});

/** Annotations add to those that are there. */
function update(run, { output, ...fields }) {
  const { annotations = [], ...texts } = output ?? {};
  if (Object.values(texts).some((text) => Buffer.byteLength(text) > MOST_BYTES)) {
    return refusal(422, `Only ${MOST_BYTES} characters are allowed`);
  }
  Object.assign(run, fields, fields.conclusion ? { status: "completed" } : {});
  run.output = { ...run.output, ...texts };
  run.annotations.push(...annotations);
  return { body: shown(run) };
}

function create({ state, repo, body }) {
  const app = { id: state.app.id };
  const run = { id: newId(state), app, status: "queued", conclusion: null, annotations: [] };
  const reply = update(run, body);
  if (!reply.status) repo.checkRuns.push(run);
  return { status: 201, ...reply };
}

function list({ repo, params, query: { check_name, app_id, filter } }) {
  const all = repo.checkRuns.filter(
    (it) =>
      it.head_sha === params.ref &&
      (!check_name || it.name === check_name) &&
      (!app_id || it.app.id === Number(app_id)),
  );
  const runs = filter === "all" ? all : [...new Map(all.map((it) => [it.name, it])).values()];
  return { body: { total_count: runs.length, check_runs: runs.toReversed().map(shown) } };
}

export const routes = {
  "POST /repos/{owner}/{repo}/statuses/{sha}": ["statuses:write", addStatus],
  "GET /repos/{owner}/{repo}/commits/{ref}/status": ["statuses:read", latestStatuses],
  "POST /repos/{owner}/{repo}/check-runs": ["checks:write", create],
  "PATCH /repos/{owner}/{repo}/check-runs/{check_run_id}": [
    "checks:write",
    ({ repo, params, body }) =>
      update(
        repo.checkRuns.find((it) => it.id === +params.check_run_id),
        body,
      ),
  ],
  "GET /repos/{owner}/{repo}/commits/{ref}/check-runs": ["checks:read", list],
};
