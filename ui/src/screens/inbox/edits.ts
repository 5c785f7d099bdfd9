import type { Draft, DraftEdit, Severity } from "../../generated/api";
import { setUnsaved, useUnsavedUnder } from "../../lib/unsaved";

/** A draft as its form holds it. */
export interface Fields {
  title: string;
  severity: Severity;
  labels: string;
  steps: string;
  expected: string;
  actual: string;
  body: string;
}

export interface Edit {
  before: Fields;
  now: Fields;
}

export function fieldsOf({
  title,
  defect,
  body,
}: Pick<Draft, "title" | "defect" | "body">): Fields {
  return {
    title,
    severity: defect?.severity ?? "medium",
    labels: defect?.labels.join(", ") ?? "",
    steps: defect?.steps.join("\n") ?? "",
    expected: defect?.expected ?? "",
    actual: defect?.actual ?? "",
    body: body ?? "",
  };
}

/** Only what the person changed, so that the rest stays as a later push left it. */
export function changesOf({ before, now }: Edit): Omit<DraftEdit, "draftId"> {
  const changed = <Name extends keyof Fields>(name: Name) =>
    now[name] === before[name] ? undefined : now[name];
  const tidy = (items?: string[]) => items?.map((item) => item.trim()).filter(Boolean);
  return {
    title: changed("title")?.trim(),
    severity: changed("severity"),
    labels: tidy(changed("labels")?.split(",")),
    steps: tidy(changed("steps")?.split("\n")),
    expected: changed("expected"),
    actual: changed("actual"),
    body: changed("body"),
  };
}

export function isChanged({ before, now }: Edit): boolean {
  return JSON.stringify(before) !== JSON.stringify(now);
}

export const editKey = (draftId: string) => `edit ${draftId}`;

/** The edits in progress, by draft. */
export function useEdits(): ReadonlyMap<string, Edit> {
  return useUnsavedUnder(editKey(""));
}

export function keepEdit(draftId: string, edit: Edit | null): void {
  setUnsaved(editKey(draftId), edit);
}
