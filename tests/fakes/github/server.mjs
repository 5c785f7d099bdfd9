// A GitHub of our own on loopback, shaped like an Enterprise Server. It prints its address, and
// ends when its standard input closes. Usage: node server.mjs FOLDER_FOR_BARE_REPOS
//
// Each file in routes/ may export two objects:
//   routes    "GET /repos/{owner}/{repo}/…", as GitHub's OpenAPI names it, to [permission, handler].
//             A handler gets { state, repo, params, query, body, caller, url } and returns
//             { status, body, headers }. A list as the body is paged, and each GET has an ETag.
//   controls  name to (state, input) => output, for a test to call as POST /_fake/NAME.
// A request that GitHub's schemas refuse gets 422 and is listed in state.violations.
import { createHash } from "node:crypto";
import { readdirSync } from "node:fs";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";

import { callerOf, may } from "./auth.mjs";
import { serveGit } from "./git.mjs";
import { checkRequest } from "./schema.mjs";
import { newState, refusal } from "./state.mjs";

const state = newState(process.argv[2]);
const [routes, controls] = [{}, {}];
for (const file of readdirSync(new URL("routes", import.meta.url))) {
  const module = await import(`./routes/${file}`);
  Object.assign(routes, module.routes);
  Object.assign(controls, module.controls);
}

function findRoute(method, path) {
  const matches = Object.keys(routes).flatMap((name) => {
    const pattern = name.replace(/\{(\w+)\}/g, "(?<$1>[^/]+)");
    const found = new RegExp(`^${pattern}$`).exec(`${method} ${path}`);
    return found ? [{ name, params: { ...found.groups } }] : [];
  });
  // issues/comments is a better match than issues/{issue_number}.
  return matches.sort((a, b) => Object.keys(a.params).length - Object.keys(b.params).length)[0];
}

function paged(url, rows) {
  const size = Math.min(Number(url.searchParams.get("per_page") ?? 30), 100);
  const page = Number(url.searchParams.get("page") ?? 1);
  const next = new URL(url);
  next.searchParams.set("page", String(page + 1));
  const headers = page * size < rows.length ? { link: `<${next}>; rel="next"` } : {};
  return { body: rows.slice((page - 1) * size, page * size), headers };
}

async function answer(request, url, text) {
  const route = findRoute(request.method, url.pathname.replace(/^\/api(\/v3|(?=\/graphql$))/, ""));
  if (!route || !url.pathname.startsWith("/api/")) {
    state.violations.push(`The fake has no route for ${request.method} ${url.pathname}`);
    return refusal(404, "Not Found");
  }
  const { name, params } = route;
  const [query, body] = [Object.fromEntries(url.searchParams), text ? JSON.parse(text) : undefined];
  const faults = checkRequest(name, { params, query, body, headers: request.headers });
  state.violations.push(...faults.map((fault) => `${name}: ${fault}`));
  if (faults.length > 0) return refusal(422, faults.join("; "));

  const [permission, handler] = routes[name];
  const caller = callerOf(state, request.headers.authorization);
  if (!caller) return refusal(401, "Bad credentials");
  const repo = state.repos[`${params.owner}/${params.repo}`];
  if (params.repo && (!repo || (repo.private && caller.kind === "nobody"))) {
    return refusal(404, "Not Found");
  }
  if (!may(state, caller, permission)) {
    const by = caller.kind === "token" ? "personal access token" : "integration";
    return refusal(caller.kind === "nobody" ? 401 : 403, `Resource not accessible by ${by}`);
  }
  const reply = await handler({ state, repo, params, query, body, caller, url });
  return Array.isArray(reply.body) ? { ...reply, ...paged(url, reply.body) } : reply;
}

/** The first fault whose turn it is. See `fault` in routes/controls.mjs. */
function faultFor(line) {
  const matching = state.faults.filter((it) => it.times > 0 && new RegExp(it.match).test(line));
  const fault = matching.find((it) => it.skip-- <= 0);
  if (fault) fault.times -= 1;
  return fault ?? {};
}

async function serve(request, response) {
  const url = new URL(request.url, state.url);
  const bytes = await buffer(request);
  if (url.pathname.startsWith("/_fake/")) {
    const output = await controls[url.pathname.slice(7)](state, JSON.parse(bytes.toString()));
    return response.end(JSON.stringify(output ?? null));
  }
  const line = `${request.method} ${url.pathname.replace("/api/v3", "")}`;
  const logged = { line, query: url.search, status: 0, signed: "authorization" in request.headers };
  state.requests.push(logged);
  const fault = faultFor(line);
  if (fault.control) await controls[fault.control](state, fault.input);
  if (fault.cut === "before") return request.socket.destroy();
  if (url.pathname.includes(".git/")) return serveGit(state, request, url, bytes, response);

  const reply = fault.status ? fault : await answer(request, url, bytes.toString());
  if (fault.cut === "after") return request.socket.destroy();
  const text = typeof reply.body === "string" ? reply.body : JSON.stringify(reply.body ?? {});
  const headers = { "content-type": "application/json", ...reply.headers };
  logged.status = reply.status ?? 200;
  if (request.method === "GET" && logged.status === 200) {
    headers.etag = `W/"${createHash("sha1").update(text).digest("hex")}"`;
    if (request.headers["if-none-match"] === headers.etag) logged.status = 304;
  }
  response.writeHead(logged.status, headers).end(logged.status === 304 ? undefined : text);
}

const server = createServer((request, response) => {
  serve(request, response).catch((error) => {
    state.violations.push(`${request.method} ${request.url}: ${error.stack}`);
    response.writeHead(500).end();
  });
});
// A connection that the server closes just as it is reused would be a cut that no test asked for.
server.keepAliveTimeout = 0;
server.listen(0, "127.0.0.1", () => {
  state.url = `http://127.0.0.1:${server.address().port}`;
  console.log(state.url);
});
process.stdin.on("end", () => process.exit()).resume();
