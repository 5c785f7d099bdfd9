// Each tracker's fake behind one face: its settings, its writes, and what it holds.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { FakeJira, JIRA_EMAIL, JIRA_TOKEN } from "../fakes/trackers/jira.mjs";
import { FakeLinear, LINEAR_KEY } from "../fakes/trackers/linear.mjs";
import { ROOT } from "../window/desktop.mjs";

async function jira(isCloud) {
  const fake = await new FakeJira(isCloud).start();
  return Object.assign(fake, {
    env: {
      JIRA_BASE_URL: fake.url,
      JIRA_API_TOKEN: JIRA_TOKEN,
      JIRA_EMAIL: isCloud ? JIRA_EMAIL : "",
    },
    flags: ["--jira-project", "shop"],
    writes: {
      issue: "POST .*/issue$",
      comment: "POST .*/comment$",
      file: ["POST .*/attachments$"],
    },
    limit: { status: 429, headers: { "retry-after": "3600" } },
    label: (name) => name.replaceAll(" ", "-"),
  });
}

async function linear() {
  const fake = await new FakeLinear().start();
  const errors = [{ message: "Rate limit exceeded", extensions: { code: "RATELIMITED" } }];
  const headers = {
    "x-ratelimit-requests-remaining": "0",
    "x-ratelimit-requests-reset": String(Date.now() + 3_600_000),
  };
  return Object.assign(fake, {
    env: { LINEAR_API_URL: `${fake.url}/graphql`, LINEAR_API_KEY: LINEAR_KEY },
    flags: ["--linear-team", "SHOP", "--linear-project", "Checkout"],
    writes: {
      issue: "^issueCreate",
      label: "^issueLabelCreate",
      comment: "^commentCreate",
      file: ["^fileUpload", "^PUT", "^attachmentCreate"],
    },
    limit: { status: 400, headers, body: { errors } },
    label: (name) => name,
  });
}

async function github(home) {
  const server = join(ROOT, "tests/fakes/github/server.mjs");
  const child = spawn(process.execPath, [server, home], { stdio: ["pipe", "pipe", "inherit"] });
  const [url] = await once(createInterface(child.stdout), "line");
  const repo = "acme/shop";
  const control = async (name, input = {}) => {
    const reply = await fetch(`${url}/_fake/${name}`, {
      method: "POST",
      body: JSON.stringify({ repo, ...input }),
    });
    assert.ok(reply.ok, name);
    return reply.json();
  };
  const bare = await control("addRepo", { name: repo });
  const fromState = (pick) => control("state").then(pick);
  const shown = ({ issues = [], comments }) =>
    issues.map(({ number, title, body, labels }) => ({
      key: `${repo}#${number}`,
      title,
      body,
      labels: labels.map(({ name }) => name),
      comments: comments.filter((it) => it.number === number).map((it) => it.body),
      files: [],
    }));
  return {
    url,
    bare,
    control,
    env: { GITHUB_SERVER_URL: url, GITHUB_TOKEN: "tester-token" },
    flags: ["--github-issues", `${url}/${repo}`],
    writes: { issue: "POST .*/issues$", comment: "POST .*/comments$", file: [] },
    limit: {
      status: 403,
      headers: { "retry-after": "3600" },
      body: { message: "secondary rate limit" },
    },
    label: (name) => name,
    add: async (issue) => `${repo}#${(await control("issue", issue)).number}`,
    close: (key) => control("issue", { number: Number(key.split("#")[1]), state: "closed" }),
    list: () => fromState(({ repos }) => shown(repos[repo])),
    fault: (fault) => control("fault", fault),
    async changeRepo(parts) {
      const { repos } = await control("state");
      await control("set", { repos: { [repo]: { ...repos[repo], ...parts } } });
    },
    get faults() {
      return fromState(({ faults }) => faults.filter(({ times }) => times > 0));
    },
    get requests() {
      return fromState(({ requests }) => requests.map(({ line }) => line));
    },
    get violations() {
      return fromState(({ violations }) => violations);
    },
    stop: () => child.stdin.end(),
  };
}

export const SERVICES = {
  "Jira Cloud": () => jira(true),
  "Jira Data Center": () => jira(false),
  Linear: linear,
  GitHub: github,
};
