// Comments on pull requests and issues, each with the history of its edits.
import { foundOr404, newId, now, refusal, user } from "../state.mjs";

const TOO_LONG = refusal(422, "Body is too long (maximum is 65536 characters)");

const find = (repo, id) => repo.comments.find((it) => it.id === Number(id));

/** REST shows no history. */
const shown = (comment) => comment && { ...comment, edits: undefined, number: undefined };

export const controls = {
  comment(state, { repo, number, by, body }) {
    const id = newId(state);
    const comment = {
      id,
      number,
      node_id: `IC_${id}`,
      html_url: `${state.url}/${repo}/pull/${number}#issuecomment-${id}`,
      issue_url: `${state.url}/api/v3/repos/${repo}/issues/${number}`,
      user: user(by),
      body,
      created_at: now(),
      updated_at: now(),
      edits: [{ editedAt: now(), diff: body, editor: by }],
    };
    state.repos[repo].comments.push(comment);
    return comment;
  },

  /** Takes a whole `body`, or `replace: [old, new]`. Returns the webhook's payload. */
  editComment(state, { repo, id, by, body, replace }) {
    const comment = find(state.repos[repo], id);
    const from = comment.body;
    Object.assign(comment, { body: body ?? from.replace(...replace), updated_at: now() });
    comment.edits.push({ editedAt: now(), diff: comment.body, editor: by });
    return {
      action: "edited",
      changes: { body: { from } },
      comment: shown(comment),
      issue: { number: comment.number, pull_request: {} },
      repository: { html_url: `${state.url}/${repo}` },
      sender: user(by),
    };
  },

  deleteComment(state, { repo, id }) {
    state.repos[repo].comments = state.repos[repo].comments.filter((it) => it.id !== id);
  },
};

function ofRepo({ repo, query: { since, sort, direction } }) {
  const rows = repo.comments.filter((it) => !since || new Date(it.updated_at) >= new Date(since));
  if (sort === "updated") rows.sort((a, b) => a.updated_at.localeCompare(b.updated_at));
  return { body: (sort && direction !== "asc" ? rows.reverse() : rows).map(shown) };
}

function create({ state, repo, params, body: { body }, caller }) {
  if (body.length > 65536) return TOO_LONG;
  const input = { repo: repo.name, number: +params.issue_number, by: caller.login, body };
  return { status: 201, body: shown(controls.comment(state, input)) };
}

function edit({ state, repo, params: { comment_id: id }, body: { body }, caller }) {
  if (body.length > 65536) return TOO_LONG;
  const input = { repo: repo.name, id, by: caller.login, body };
  return foundOr404(find(repo, id) && controls.editComment(state, input).comment);
}

export const routes = {
  "GET /repos/{owner}/{repo}/issues/comments": ["pull_requests:read", ofRepo],
  "GET /repos/{owner}/{repo}/issues/comments/{comment_id}": [
    "pull_requests:read",
    ({ repo, params }) => foundOr404(shown(find(repo, params.comment_id))),
  ],
  "GET /repos/{owner}/{repo}/issues/{issue_number}/comments": [
    "pull_requests:read",
    ({ repo, params }) => ({
      body: repo.comments.filter((it) => it.number === +params.issue_number).map(shown),
    }),
  ],
  "POST /repos/{owner}/{repo}/issues/{issue_number}/comments": ["pull_requests:write", create],
  "PATCH /repos/{owner}/{repo}/issues/comments/{comment_id}": ["pull_requests:write", edit],
};
