// Repos, people and Apps.
import { execFileSync } from "node:child_process";
import { generateKeyPairSync } from "node:crypto";
import { join } from "node:path";

import { newId, refusal, user } from "../state.mjs";

const APP_PERMISSIONS = {
  metadata: "read",
  contents: "read",
  actions: "read",
  pull_requests: "write",
  issues: "write",
  checks: "write",
};

export const controls = {
  /** Returns the path of its bare repo, to push to. */
  addRepo(state, { name, ...rest }) {
    const path = join(state.folder, `${name}.git`);
    execFileSync("git", ["init", "-q", "--bare", "-b", "main", path], { stdio: "ignore" });
    state.repos[name] = {
      name,
      path,
      private: true,
      access: { tester: "write" },
      pulls: [],
      comments: [],
      statuses: [],
      checkRuns: [],
      ...rest,
    };
    return path;
  },

  access(state, { repo, login, permission }) {
    state.repos[repo].access[login] = permission;
  },

  /** Returns its id and its private key. */
  addApp(state) {
    const { publicKey, privateKey } = generateKeyPairSync("rsa", {
      modulusLength: 2048,
      publicKeyEncoding: { type: "spki", format: "pem" },
      privateKeyEncoding: { type: "pkcs1", format: "pem" },
    });
    state.app = { id: newId(state), slug: "qa-dot", publicKey };
    return { id: state.app.id, privateKey };
  },
};

function installation({ state }) {
  const granted = Object.entries(APP_PERMISSIONS).flatMap(([name, most]) => {
    const level = [most, "read"].find((it) => !state.denied.includes(`${name}:${it}`));
    return level ? [[name, level]] : [];
  });
  return { body: { id: 7, app_slug: state.app.slug, permissions: Object.fromEntries(granted) } };
}

function buyToken({ state }) {
  const token = `ghs_${state.app.id}_eyJhbGciOiJFUzI1NiJ9.eyJpZCI6${newId(state)}fQ.c2lnbmF0dXJl`;
  state.tokens[token] = `${state.app.slug}[bot]`;
  return { status: 201, body: { token } };
}

function describe({ state, repo, caller }) {
  const push = ["write", "admin"].includes(repo.access[caller.login]);
  const body = {
    full_name: repo.name,
    html_url: `${state.url}/${repo.name}`,
    private: repo.private,
    default_branch: "main",
    permissions: { pull: true, push },
  };
  return { body };
}

export const routes = {
  "GET /user": [
    "metadata:read",
    ({ caller }) =>
      caller.kind === "token"
        ? { body: user(caller.login) }
        : refusal(403, "Resource not accessible by integration"),
  ],
  "GET /repos/{owner}/{repo}": ["metadata:read", describe],
  "GET /repos/{owner}/{repo}/installation": ["jwt", installation],
  "POST /app/installations/{installation_id}/access_tokens": ["jwt", buyToken],
  "GET /repos/{owner}/{repo}/collaborators/{username}/permission": [
    "metadata:read",
    ({ repo, params }) => ({
      body: { permission: repo.access[params.username] ?? "read", role_name: "custom" },
    }),
  ],
};
