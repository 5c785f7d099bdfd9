import { useState } from "react";
import type { ModelChoice } from "../../generated/api";
import { keep, kept } from "../../lib/kept";
import { NO_CHOICE, modelProblems, toChoice, toModelForm } from "./choice";
import type { ModelField, ModelForm } from "./choice";

/** A picker that opens on the choice that last worked in its place. */
export function useModelForm(place: "review" | "test" | "eval" | "audit") {
  const key = `model.${place}`;
  const [value, onChange] = useState(() => recall(key));
  const [submitted, setSubmitted] = useState(false);
  const problems = modelProblems(value);
  return {
    picker: {
      value,
      onChange,
      problem: (field: ModelField) => (submitted ? problems[field] : undefined),
    },
    /** `null` shows what is wrong. */
    submit: (): ModelChoice | null => {
      const isSound = Object.keys(problems).length === 0;
      setSubmitted(!isSound);
      return isSound ? toChoice(value) : null;
    },
    /** Only for a choice that the back end took, as it refuses an address with a password. */
    remember: (choice: ModelChoice) => keep(key, JSON.stringify(choice)),
  };
}

function recall(key: string): ModelForm {
  try {
    return toModelForm(JSON.parse(kept(key) ?? "") as ModelChoice);
  } catch {
    return toModelForm(NO_CHOICE);
  }
}
