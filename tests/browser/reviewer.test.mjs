// A model's risks on the run page, and what testers said of similar ones.
import assert from "node:assert/strict";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { COMMAND, ROOT } from "../window/desktop.mjs";
import { makeRepo } from "../window/git.mjs";
import { audit } from "./audit.mjs";
import { browserTests, named, visit } from "./session.mjs";

const TITLE = "A discount comes off twice";
const total = (line) =>
  `export function total(price, discount) {\n${line}  return price - discount;\n}\n`;

const test = browserTests((world) => {
  const { server } = world;
  const model = join(server.home, "reviewer.mjs");
  copyFileSync(join(ROOT, "tests/fakes/reviewer.mjs"), model);
  const shop = makeRepo(server, "shop", { "src/checkout/total.js": total("") });
  for (const name of ["staff", "members"]) {
    shop.branch(name, `Give ${name} a discount`, () =>
      shop.write("src/checkout/total.js", total(`  price -= ${name}; // bug: ${TITLE}\n`)),
    );
  }
  const flags = ["--tests", "none", "--model", `command:${model}`, "--format", "json"];
  world.runs = JSON.parse(server.exec(COMMAND, ["dot", "add", "shop", ...flags])).runs;
});

async function markNotARisk(page, reason) {
  await named(page, "button", "Not a risk").click();
  await page.getByLabel("Why it is not a risk").fill(reason);
  await named(page, "button", "Mark Not a risk").click();
  await page.getByText("Marked Not a risk", { exact: true }).waitFor();
}

test("a risk found by reading shows its input, its verdict and its draft", async ({
  page,
  runs,
}) => {
  await visit(page, `#/runs/${runs[0].runId}`);
  await page.getByText("Found by reading the code, not reproduced").waitFor();
  await page.getByText("A price of 50 with a discount of 10").waitFor();
  await page.getByText("Verifier agrees").waitFor();
  await page.getByText("Draft waits in the Inbox").waitFor();
  assert.equal(await page.getByText("Bugs found").count(), 0);
  await audit(page, "model-risk");
});

test("repeated marks show beside a similar risk, and offer a rule", async ({ page, runs }) => {
  await markNotARisk(page, "Double discounts are policy.");
  await visit(page, `#/runs/${runs[1].runId}`);
  const memory = named(page, "note", "Said of similar findings");
  await memory.getByText("Double discounts are policy.").waitFor();
  assert.equal(await memory.getByText("Make it a rule").count(), 0);
  await markNotARisk(page, "The same again.");
  await memory.getByText("Make it a rule").click();
  await memory.getByText(`- Do not flag risks like "${TITLE}" in src/checkout/total.js.`).waitFor();
  await audit(page, "model-memory");
});
