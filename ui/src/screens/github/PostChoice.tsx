import { useId } from "react";
import type { Rule } from "../../generated/api";
import { Tick } from "../dots/dialog/fields";
import type { StageProps } from "../dots/dialog/form";

const CHOICES: { rule: Rule; label: string; help: string }[] = [
  { rule: "allow", label: "Post each report", help: "It starts at once, on up to five open PRs." },
  { rule: "ask", label: "Ask me first", help: "Each report waits in the Inbox." },
  { rule: "never", label: "Never post", help: "Reports stay in the app." },
];

/** The rule for Post reports, where the repo is chosen: others will read what it posts. */
export function PostChoice({ form, change }: Pick<StageProps, "form" | "change">) {
  const id = useId();
  return (
    <div className="stack stage-part" role="radiogroup" aria-labelledby={id}>
      <strong id={id}>The comment and the check on GitHub</strong>
      {CHOICES.map(({ rule, ...words }) => (
        <Tick
          key={rule}
          group={id}
          {...words}
          value={form.rules.postReport === rule}
          onChange={() => change({ rules: { ...form.rules, postReport: rule } })}
        />
      ))}
    </div>
  );
}
