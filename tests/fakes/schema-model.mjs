// A `command:` model that fills any schema with blanks, and so finds nothing.
//   sharp      it finds the bug of the fitness check
//   slow FILE  it answers in prose first, and then not before FILE exists
import { existsSync, readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";

const [mode, file] = process.argv.slice(2);
const { role, prompt, schema } = JSON.parse(readFileSync(0, "utf8"));

function blank({ type, properties, enum: words }) {
  if (words) return words[0];
  if (type !== "object")
    return { array: [], string: "", integer: 1, number: 0.9, boolean: false }[type];
  return Object.fromEntries(Object.entries(properties).map(([name, it]) => [name, blank(it)]));
}

function answer() {
  if (role === "verifier") {
    return {
      verdicts: [{ claim: 1, reason: "The new seats do not count.", verdict: "confirmed" }],
    };
  }
  const nothing = { ...blank(schema), summary: "It changes a sum. The total can differ." };
  if (mode !== "sharp" || !prompt.includes("seatsTaken")) return nothing;
  const risk = {
    ...blank(schema.properties.risks.items),
    citations: [{ path: "src/seats.js", line: 14, side: "new" }],
    title: "A show sells more seats than it has",
    why: "The check leaves out the new seats.",
    failingInput: "Book 5 seats when 1 is left.",
    userImpact: "A customer has no seat.",
    expected: "The booking fails.",
    kind: "validation-changed",
    severity: "high",
    howToTry: {
      title: "Book too many seats",
      startAt: "",
      steps: ["Book 5 seats when 1 is left."],
      testData: "5 seats",
      expected: "The booking fails.",
    },
  };
  return { ...nothing, risks: [risk] };
}

if (mode === "slow" && !prompt.includes("# Answer again")) {
  console.log("It looks <b>fine</b> to me.");
} else {
  while (mode === "slow" && !existsSync(file)) await setTimeout(50);
  console.log(JSON.stringify(answer()));
}
