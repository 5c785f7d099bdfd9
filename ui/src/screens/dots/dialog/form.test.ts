import { expect, test } from "vitest";
import type { DotSettings } from "../../../generated/api";
import { placeRefusal, problemsOf, toForm, toSettings, type DotForm } from "./form";
import { withEdits } from "./merge";

const SETTINGS: DotSettings = {
  name: "Shop",
  repos: [
    { path: "/code/shop", base: "release" },
    { path: "/code/shop-api", base: null },
  ],
  review: {
    enabled: false,
    verify: false,
    minConfidence: 0,
    showFrom: "low",
    blockOn: "high",
    maxPromptKb: 16,
    toolMode: "read",
    model: "ollama:small:8b",
    modelUrl: "http://box:11434",
    maxTokens: 50000,
    contextTokens: 8192,
  },
  tests: {
    scope: "all",
    allowNetwork: true,
    allowUnsandboxed: false,
    appUrl: "http://localhost:3000",
    timeoutSeconds: 30,
    memoryMb: 512,
    budgetSeconds: 0,
  },
  testsRepo: { path: "/code/e2e", branch: "next" },
  adoptCi: true,
  tracker: { kind: "folder", path: "/code/shop/defects" },
  rules: {
    fileDefect: "allow",
    issueCreate: "never",
    ticketComment: "ask",
    runUntrusted: "never",
    postReport: "ask",
  },
  demoMode: true,
};
const FORM = toForm(SETTINGS);

test("settings pass through the form unchanged, even those that it does not show", () => {
  expect(problemsOf(FORM)).toEqual([]);
  expect(toSettings(FORM)).toEqual(SETTINGS);
});

test.each<[Partial<DotForm>, string, string]>([
  [{ repos: [{ key: 3, path: " ", branch: "" }] }, "Repos", "repo-3"],
  [{ repos: [...FORM.repos, { key: 2, path: "/code/shop ", branch: "" }] }, "Repos", "repo-2"],
  [{ minConfidence: "" }, "Change reviewer", "minConfidence"],
  [{ minConfidence: "60" }, "Change reviewer", "minConfidence"],
  [{ maxPromptKb: "16.5" }, "Change reviewer", "maxPromptKb"],
  [{ appUrl: "staging" }, "Tests", "appUrl"],
  [{ timeoutSeconds: "0" }, "Tests", "timeoutSeconds"],
  [{ budgetSeconds: "" }, "Tests", "budgetSeconds"],
  [{ trackerPath: "" }, "Tracker", "trackerPath"],
])("%j is a problem of the stage %s", (part, stage, field) => {
  expect(problemsOf({ ...FORM, ...part })).toMatchObject([{ stage, field }]);
});

test("a refusal goes to the field that it quotes", () => {
  const field = (message: string, setting?: "name" | "tracker") =>
    placeRefusal(FORM, { message, setting })?.field;
  expect(field("/code/shop-api is no git repo.")).toBe("repo-1");
  expect(field("/home/ann/defects is a file.", "tracker")).toBe("trackerPath");
  expect(field("/code/e2e has no branch named `next`.")).toBe("testsRepo");
  expect(field("Another dot has the name Shop.", "name")).toBe("name");
  expect(field("/code/shop-api has no name.")).toBe("repo-1");
  expect(field("The database is locked.")).toBeUndefined();
});

test.each<DotSettings["tracker"]>([
  {
    kind: "jira",
    site: "https://jira.test",
    project: "SHOP",
    issueType: "Task",
    fields: { a: "b" },
    labels: ["qa", "web"],
  },
  { kind: "linear", team: "ENG", projectName: "Checkout", labels: [] },
  { kind: "github", repo: "https://git.test/acme/shop", labels: ["qa"] },
])("the tracker $kind passes through the form, and another kind starts empty", (tracker) => {
  const form = toForm({ ...SETTINGS, tracker });
  expect([problemsOf(form), toSettings(form).tracker]).toEqual([[], tracker]);
  const other = tracker.kind === "jira" ? "linear" : "jira";
  expect(problemsOf({ ...form, tracker: other })).toMatchObject([{ field: "trackerKey" }]);
});

test("saving changes only the edited fields, whatever else has changed meanwhile", () => {
  const stored: DotSettings = {
    ...SETTINGS,
    name: "Renamed",
    repos: [...SETTINGS.repos, { path: "/code/added", base: null }],
    review: { ...SETTINGS.review, blockOn: "low" },
    tracker: { kind: "none" },
    rules: { ...SETTINGS.rules, fileDefect: "never" },
  };
  expect(withEdits(stored, SETTINGS, SETTINGS)).toEqual(stored);

  const repos = [{ key: 0, path: "/code/shop", branch: "main" }];
  const rules = { ...FORM.rules, postReport: "never" } as const;
  const edited = toSettings({ ...FORM, repos, rules, maxTokens: "" });
  expect(withEdits(stored, SETTINGS, edited)).toEqual({
    ...stored,
    repos: [
      { path: "/code/shop", base: "main" },
      { path: "/code/added", base: null },
    ],
    review: { ...stored.review, maxTokens: null },
    rules: { ...stored.rules, postReport: "never" },
  });
});

test("an edited tracker is not mixed with one of another kind, and a removed field stays out", () => {
  const jira = (fields: Record<string, string>, labels: string[]): DotSettings => ({
    ...SETTINGS,
    tracker: {
      kind: "jira",
      site: "https://jira.test",
      project: "SHOP",
      issueType: null,
      fields,
      labels,
    },
  });
  const [opened, edited] = [jira({ team: "QA" }, []), jira({}, [])];
  expect(withEdits(SETTINGS, opened, edited)).toEqual(edited);
  expect(withEdits(jira({ team: "QA" }, ["web"]), opened, edited)).toEqual(jira({}, ["web"]));
});
