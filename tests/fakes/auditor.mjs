#!/usr/bin/env node
// A stand-in for `--model command:PROGRAM` in audits. The project's code-quality reviewer and the
// board's code-reviewer raise each line that ends in `// bug: TITLE => NEW LINE`, and the fixer
// writes that new line. It waits while PROGRAM.hold exists.
import { existsSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

const { role, prompt } = JSON.parse(readFileSync(0, "utf8"));
while (existsSync(`${process.argv[1]}.hold`)) await sleep(20);

const bugs = [];
let path;
for (const row of prompt.split("\n")) {
  path = /^#+ File "(.*?)"/.exec(row)?.[1] ?? path;
  const [, line, find, title, replace] = /^\+?(\d+)\| (.*\/\/ bug: (.*) =>(.*))/.exec(row) ?? [];
  if (title) bugs.push({ path, line: Number(line), find, title, replace });
}

const finding = ({ path, line, title }) => ({ file: path, line, severity: "high", title });
const remedy = "Take the discount off once.";
const answers = {
  "code-quality": {
    findings: bugs.map(finding).map((it) => ({ ...it, description: it.title, suggestion: remedy })),
  },
  "code-reviewer": {
    findings: bugs
      .map(finding)
      .map((it) => ({ ...it, problem: it.title, fix: remedy, effort: "S" })),
  },
  fixer: {
    explanation: remedy,
    edits: bugs.map(({ path, find, replace }) => ({ path, find, replace })),
  },
};
console.log(JSON.stringify(answers[role] ?? { findings: [] }));
