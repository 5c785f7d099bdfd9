import type { AuditOrder, DiveProfile, Protocol, RepoInfo } from "../../generated/api";
import { SelectField, Tick } from "../dots/dialog/fields";
import { RevisionField } from "../new-review/RevisionField";

const SECOND_TIER = ["performance", "observability", "typesafety"];
const PROFILES: { value: DiveProfile; label: string }[] = [
  { value: "standard", label: "Behavior, data flow and tests" },
  { value: "security", label: "Security" },
  { value: "ux", label: "What users see" },
  { value: "architecture", label: "Architecture and speed" },
  { value: "full", label: "All of these" },
];

export function firstChoices(sides: { base: string; head: string }) {
  const profile = "standard" as DiveProfile;
  return { ...sides, scope: "", profile, fix: true, recent: false, trim: false, production: false };
}

type Choices = ReturnType<typeof firstChoices>;

export function orderOf(repo: RepoInfo, protocol: Protocol, choices: Choices): AuditOrder {
  const { scope, base, head, fix, recent, trim, profile, production } = choices;
  const own: Record<Protocol, Partial<AuditOrder>> = {
    project: { noFix: !fix, project: { recent, domain: null, maxIterations: null } },
    tribunal: { tribunal: { skipLenses: trim ? SECOND_TIER : [], lighterModel: null } },
    "deep-dive": {
      deepDive: {
        profile,
        maxExplorers: null,
        jsonBlock: false,
        updateMain: false,
        allowDirty: false,
      },
    },
    board: { noFix: !fix, base, head, production },
  };
  return { ...own[protocol], protocol, repo: repo.path, scope };
}

interface Props {
  repo: RepoInfo;
  protocol: Protocol;
  value: Choices;
  onChange: (value: Choices) => void;
}

/** Those of one protocol. */
export function Options({ repo, protocol, value, onChange }: Props) {
  const field = <Key extends keyof Choices>(key: Key) => ({
    value: value[key],
    onChange: (chosen: Choices[Key]) => onChange({ ...value, [key]: chosen }),
  });
  const fix = (
    <Tick
      label="Try to fix what is critical or high"
      help="The repo's tests run in the sandbox. A fix that breaks one is rolled back."
      {...field("fix")}
    />
  );
  switch (protocol) {
    case "project":
      return (
        <>
          <Tick label="Only the files of the last 5 commits" {...field("recent")} />
          {fix}
        </>
      );
    case "tribunal":
      return (
        <Tick
          label="Spend less"
          help="Leaves out the lenses on performance, observability and type safety."
          {...field("trim")}
        />
      );
    case "deep-dive":
      return <SelectField label="Look at" options={PROFILES} {...field("profile")} />;
    case "board":
      return (
        <>
          <div className="sides">
            <RevisionField
              id="head"
              label="The change"
              help="The branch to audit."
              names={repo.branches}
              {...field("head")}
            />
            <RevisionField
              id="base"
              label="Goes into"
              help="What it is compared with."
              names={repo.branches}
              {...field("base")}
            />
          </div>
          <Tick
            label="Production sweep"
            help="Adds two auditors, the effort of each finding, and a roadmap."
            {...field("production")}
          />
          {fix}
        </>
      );
  }
}
