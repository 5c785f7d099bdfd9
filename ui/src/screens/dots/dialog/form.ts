// The dot dialog's state. Numbers stay text while they are typed, so that no input is lost.
import type {
  ApiError,
  DotRepo,
  DotSettings,
  ReviewOptions,
  TestOptions,
} from "../../../generated/api";
import { isTokenCount, modelProblems } from "../../models/choice";
import { toChoice, toModelForm, type ModelForm } from "../../models/choice";
import { DAY_SECONDS } from "../../new-review/TestFields";
import { toTracker, toTrackerForm, trackerGap, type TrackerForm } from "./trackerForm";

export const STAGES = ["Repos", "Change reviewer", "Tests", "Tracker", "Rules"] as const;
export type Stage = (typeof STAGES)[number];

/** An empty branch stands for the clone's default one. */
export interface Clone {
  path: string;
  branch: string;
}

export interface DotForm extends TrackerForm {
  name: string;
  /** For a GitHub repo, `path` is its address. */
  repos: (Clone & { key: number; onGithub?: boolean })[];
  review: ReviewOptions;
  minConfidence: string;
  maxPromptKb: string;
  model: ModelForm;
  maxTokens: string;
  tests: TestOptions;
  appUrl: string;
  timeoutSeconds: string;
  budgetSeconds: string;
  testsRepo: Clone;
  adoptCi: boolean;

  rules: DotSettings["rules"];
  demoMode: boolean;
}

export interface Problem {
  stage: Stage;
  field: string;
  message: string;
}

export interface StageProps {
  form: DotForm;
  change: (part: Partial<DotForm>) => void;
  problem: (field: string) => string | undefined;
}

export const repoField = (key: number) => `repo-${key}`;

export function toForm(settings: DotSettings, folder = ""): DotForm {
  const { name, review, tests, testsRepo, tracker, rules, demoMode } = settings;
  const repos: DotRepo[] =
    settings.repos.length > 0 ? settings.repos : [{ path: folder, base: null }];
  return {
    name,
    repos: repos.map(({ path, github, base }, key) => ({
      key,
      path: github ?? path,
      branch: base ?? "",
      onGithub: github !== undefined,
    })),
    review,
    minConfidence: String(review.minConfidence),
    maxPromptKb: String(review.maxPromptKb),
    model: toModelForm(review),
    maxTokens: String(review.maxTokens ?? ""),
    tests,
    adoptCi: settings.adoptCi,
    appUrl: tests.appUrl ?? "",
    timeoutSeconds: String(tests.timeoutSeconds ?? ""),
    budgetSeconds: String(tests.budgetSeconds),
    testsRepo: { path: testsRepo?.path ?? "", branch: testsRepo?.branch ?? "" },
    ...toTrackerForm(tracker),
    rules,
    demoMode,
  };
}

export function toSettings(form: DotForm): DotSettings {
  const testsPath = form.testsRepo.path.trim();
  return {
    name: form.name.trim(),
    repos: form.repos
      .filter(({ path }) => path.trim() !== "")
      .map(({ path, branch, onGithub }) => ({
        ...(onGithub ? { path: "", github: path.trim() } : { path: path.trim() }),
        base: branch.trim() || null,
      })),
    review: {
      ...form.review,
      minConfidence: Number(form.minConfidence),
      maxPromptKb: Number(form.maxPromptKb),
      ...toChoice(form.model),
      maxTokens: form.maxTokens.trim() ? Number(form.maxTokens) : null,
    },
    tests: {
      ...form.tests,
      appUrl: form.appUrl.trim() || null,
      timeoutSeconds: form.timeoutSeconds.trim() ? Number(form.timeoutSeconds) : null,
      budgetSeconds: Number(form.budgetSeconds),
    },
    testsRepo: testsPath ? { path: testsPath, branch: form.testsRepo.branch || null } : null,
    tracker: toTracker(form),
    adoptCi: form.adoptCi,
    rules: form.rules,
    demoMode: form.demoMode,
  };
}

function isWhole(text: string, least: number, most: number): boolean {
  return /^\d+$/.test(text.trim()) && Number(text) >= least && Number(text) <= most;
}

/** What can be seen to be wrong with no look at the disk, in the order of the stages. */
export function problemsOf(form: DotForm): Problem[] {
  const problems: Problem[] = [];
  const need = (holds: boolean, stage: Stage, field: string, message: string) => {
    if (!holds) problems.push({ stage, field, message });
  };
  const paths = form.repos.map(({ path }) => path.trim());
  form.repos.forEach(({ key, path, onGithub }, index) => {
    const field = repoField(key);
    const wanted = onGithub
      ? "Give the repo's address, or owner/name."
      : "Give the folder of a git clone.";
    const isAddress = /^((https?:\/\/[^/@\s]+\/)?[\w.-]+\/[\w.-]+\/?)?$/.test(path.trim());
    need((index > 0 || paths.some(Boolean)) && (!onGithub || isAddress), "Repos", field, wanted);
    const isNew = path.trim() === "" || paths.indexOf(path.trim()) === index;
    need(isNew, "Repos", field, "This repo is in the list already. Remove one of the two.");
  });
  need(
    /^\d*\.?\d+$/.test(form.minConfidence.trim()) && Number(form.minConfidence) <= 1,
    "Change reviewer",
    "minConfidence",
    "Give a number from 0 to 1, such as 0.6.",
  );
  for (const [field, message] of Object.entries(modelProblems(form.model))) {
    problems.push({ stage: "Change reviewer", field, message });
  }
  need(
    isTokenCount(form.maxTokens, 1),
    "Change reviewer",
    "maxTokens",
    "Give a whole number, or nothing for no limit.",
  );
  need(
    isWhole(form.maxPromptKb, 16, 1024),
    "Change reviewer",
    "maxPromptKb",
    "Give a whole number from 16 to 1024.",
  );
  need(
    /^(https?:\/\/\S+)?$/.test(form.appUrl.trim()),
    "Tests",
    "appUrl",
    "Give an address that starts with http:// or https://.",
  );
  need(
    form.timeoutSeconds.trim() === "" || isWhole(form.timeoutSeconds, 1, DAY_SECONDS),
    "Tests",
    "timeoutSeconds",
    `Give whole seconds, from 1 to ${DAY_SECONDS}.`,
  );
  need(
    isWhole(form.budgetSeconds, 0, DAY_SECONDS),
    "Tests",
    "budgetSeconds",
    `Give whole seconds, from 0 to ${DAY_SECONDS}.`,
  );
  const gap = trackerGap(form);
  if (gap) problems.push({ stage: "Tracker", ...gap });
  return problems;
}

/** Places a refusal at its setting, or else at the longest of the form's paths that it quotes. */
export function placeRefusal(
  form: DotForm,
  { message, setting }: Pick<ApiError, "message" | "setting">,
): Problem | undefined {
  if (setting === "name") return { stage: "Repos", field: "name", message };
  if (setting === "model") return { stage: "Change reviewer", field: "modelName", message };
  if (setting === "modelUrl") return { stage: "Change reviewer", field: "modelUrl", message };
  if (setting === "tracker" && form.tracker === "github")
    return { stage: "Tracker", field: "issuesRepo", message };
  if (setting === "tracker" && form.tracker === "folder")
    return { stage: "Tracker", field: "trackerPath", message };
  const paths: [Stage, string, string][] = [
    ...form.repos.map(({ key, path }): [Stage, string, string] => ["Repos", repoField(key), path]),
    ["Tests", "testsRepo", form.testsRepo.path],
  ];
  const [best] = paths
    .filter(([, , path]) => path.trim() !== "" && message.includes(path.trim()))
    .sort((one, other) => other[2].length - one[2].length);
  return best && { stage: best[0], field: best[1], message };
}
