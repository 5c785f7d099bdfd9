// What a test of the connection calls. Another routes file may give any of these a real answer.
import { createHmac } from "node:crypto";

import { refusal } from "../state.mjs";

const notFound = () => refusal(404, "Not Found");

export const routes = {
  "GET /repos/{owner}/{repo}/commits": ["contents:read", () => ({ body: [] })],
  "GET /repos/{owner}/{repo}/actions/runs": [
    "actions:read",
    () => ({ body: { total_count: 0, workflow_runs: [] } }),
  ],
  "PATCH /repos/{owner}/{repo}/pulls/{pull_number}": ["pull_requests:write", notFound],
  "PATCH /repos/{owner}/{repo}/issues/{issue_number}": ["issues:write", notFound],
};

export const controls = {
  /** The signature that a webhook with this body would carry. */
  sign: (_, { secret, body }) =>
    `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`,
};
