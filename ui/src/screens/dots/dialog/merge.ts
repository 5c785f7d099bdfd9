// A dot can change while its dialog is open: in a terminal, through the API or in another tab.
import type { DotRepo, DotSettings } from "../../../generated/api";

type Fields = Record<string, unknown>;

/** `stored`, with those settings that differ between `opened` and `edited`. */
export function withEdits(
  stored: DotSettings,
  opened: DotSettings,
  edited: DotSettings,
): DotSettings {
  const merged = mergeValue(stored, opened, edited) as DotSettings;
  return { ...merged, repos: mergeRepos(stored.repos, opened.repos, edited.repos) };
}

function isSame(one: unknown, other: unknown): boolean {
  return JSON.stringify(one) === JSON.stringify(other);
}

function hasFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function mergeValue(stored: unknown, opened: unknown, edited: unknown): unknown {
  if (isSame(opened, edited)) return stored;
  if (!hasFields(stored) || !hasFields(opened) || !hasFields(edited)) return edited;
  // The fields of one kind of tracker mean nothing to another.
  if (stored.kind !== edited.kind || opened.kind !== edited.kind) return edited;
  const merged = { ...stored };
  for (const name of Object.keys({ ...opened, ...edited })) {
    merged[name] = mergeValue(stored[name], opened[name], edited[name]);
  }
  return merged;
}

function mergeRepos(stored: DotRepo[], opened: DotRepo[], edited: DotRepo[]): DotRepo[] {
  const placeOf = ({ github, path }: DotRepo) => github ?? path;
  const find = (repos: DotRepo[], repo: DotRepo) =>
    repos.find((other) => placeOf(other) === placeOf(repo));
  const fromDialog = edited.flatMap((repo) =>
    isSame(find(opened, repo), repo) ? (find(stored, repo) ?? []) : repo,
  );
  const addedElsewhere = stored.filter((repo) => !find(opened, repo) && !find(edited, repo));
  return [...fromDialog, ...addedElsewhere];
}
