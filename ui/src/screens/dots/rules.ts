import type { Rule, Rules } from "../../generated/api";

export const RULE_CHOICES: { value: Rule; label: string }[] = [
  { value: "allow", label: "Allow" },
  { value: "ask", label: "Ask" },
  { value: "never", label: "Never" },
];

export const RULE_KINDS: { kind: keyof Rules; label: string; help: string }[] = [
  { kind: "fileDefect", label: "File defects", help: "For a bug that the review or you found." },
  { kind: "issueCreate", label: "Create issues", help: "For a test that the change broke." },
  {
    kind: "ticketComment",
    label: "Comment on tickets",
    help: "For new evidence on a filed defect, and questions on a linked ticket.",
  },
  {
    kind: "runUntrusted",
    label: "Run untrusted code",
    help: "For the tests of a fork's PR, and for any tests where no sandbox works.",
  },
  {
    kind: "postReport",
    label: "Post reports",
    help: "For the report of each run: on GitHub, its comment and its check.",
  },
];
