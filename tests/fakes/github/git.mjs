// Real git over HTTP, from the bare repos in the fake's folder.
import { spawnSync } from "node:child_process";

import { callerOf, may } from "./auth.mjs";

export function serveGit(state, request, url, body, response) {
  const repo = state.repos[url.pathname.slice(1).split(".git/")[0]];
  const caller = callerOf(state, request.headers.authorization);
  if (!repo || !caller || (repo.private && caller.kind === "nobody")) {
    return response.writeHead(401, { "www-authenticate": 'Basic realm="GitHub"' }).end();
  }
  if (!may(state, caller, "contents:read")) return response.writeHead(403).end();
  const { stdout } = spawnSync("git", ["http-backend"], {
    input: body,
    maxBuffer: Infinity,
    env: {
      PATH: process.env.PATH,
      GIT_PROJECT_ROOT: state.folder,
      GIT_HTTP_EXPORT_ALL: "1",
      REQUEST_METHOD: request.method,
      PATH_INFO: url.pathname,
      QUERY_STRING: url.search.slice(1),
      CONTENT_TYPE: request.headers["content-type"] ?? "",
    },
  });
  const end = stdout.indexOf("\r\n\r\n");
  const lines = stdout.subarray(0, end).toString().split("\r\n");
  const { Status = "200", ...headers } = Object.fromEntries(lines.map((it) => it.split(": ")));
  response.writeHead(parseInt(Status), headers).end(stdout.subarray(end + 4));
}
