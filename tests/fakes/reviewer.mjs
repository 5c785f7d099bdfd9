#!/usr/bin/env node
// A stand-in for `--model command:PROGRAM`. It raises a risk for each added line that ends in
// `// bug: TITLE`, confirms every claim, and appends each request to PROGRAM.log.
import { appendFileSync, readFileSync } from "node:fs";

const input = readFileSync(0, "utf8");
appendFileSync(`${process.argv[1]}.log`, `${input.trim()}\n`);
const { role, prompt, schema } = JSON.parse(input);

function risk(path, line, title) {
  return {
    citations: [{ path, line, side: "new" }],
    why: "The old line took the discount off once. The new one takes it off twice.",
    failingInput: "A price of 50 with a discount of 10",
    userImpact: "The total shows 30.",
    expected: "The total is 40.",
    question: "",
    intendedQuote: prompt.includes("it on purpose") ? "it on purpose" : "",
    title,
    howToTry: {
      title: "Apply a discount",
      startAt: "the cart",
      steps: ["Add one item.", "Enter the discount."],
      testData: "An item at 50 and a discount of 10",
      expected: "The total is 40.",
    },
    source: "reviewer",
    kind: /password/.test(title) ? "security" : "money",
    severity: "high",
    confidence: 0.9,
  };
}

function findings() {
  const risks = [];
  let path;
  for (const line of prompt.split("\n")) {
    path = /^## "(.*?)"/.exec(line)?.[1] ?? path;
    const [, number, title] = /^\+(\d+)\| .*\/\/ bug: (.*)/.exec(line) ?? [];
    if (title) risks.push(risk(path, Number(number), title));
  }
  const lists = ["thingsToTry", "testsAtRisk", "testGaps", "questions", "behaviorChanges"];
  return {
    ...Object.fromEntries([...lists, "regressionScope"].map((name) => [name, []])),
    risks,
    releaseNote: "",
    summary: "Discounts now take more off the total. Shoppers see it in the cart.",
  };
}

function verdicts() {
  const claims = [...prompt.matchAll(/^## Claim (\d+)/gm)].map((match) => Number(match[1]));
  const reason = "With these values the new line gives 30, and the old one 40.";
  return { verdicts: claims.map((claim) => ({ claim, reason, verdict: "confirmed" })) };
}

/** The next of the sources in PROGRAM.tests. */
function test() {
  const asked = readFileSync(`${process.argv[1]}.log`, "utf8").split('"role":"test-writer"');
  const sources = JSON.parse(readFileSync(`${process.argv[1]}.tests`, "utf8"));
  return { source: sources[asked.length - 2] ?? "" };
}

const answer = {
  reviewer: findings,
  verifier: verdicts,
  "test-writer": test,
  "probe-inputs": () => ({
    inputs: [{ path: "src/cart.js", function: "double", arguments: "[21]" }],
  }),
  "change-judge": () => ({
    opinions: [
      { difference: 1, quote: "", reason: "The author only tidies.", verdict: "unintended" },
    ],
  }),
}[role]();
const ask = (tool, side, path, query) => ({ tool, side, path, query, line: 1 });
const requests = prompt.includes("# What you asked to see")
  ? []
  : [ask("search", "new", "", "const"), ask("search", "old", "", "const")];
console.log(JSON.stringify(schema.properties.requests ? { requests, answer } : answer));
