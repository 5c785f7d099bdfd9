// Probes on the run page: the first report, and the behavior changes that follow it.
import assert from "node:assert/strict";
import { makeRepo } from "../window/git.mjs";
import { audit } from "./audit.mjs";
import { browserTests, named, visit } from "./session.mjs";

const TOTAL = "checkout/total.py";
const OLD = "def total(price: int, discount: int) -> int:\n    return price - discount\n";
const SLOW = "import time\n\ntime.sleep(600)\n";
const PROBES_MS = 90_000;

const test = browserTests((world) => {
  world.server.env.LOCALDOST_MAX_BUDGET = "";
  const files = { [TOTAL]: OLD, "slow.py": SLOW + OLD, "tax.go": "package tax\nvar Rate = 19\n" };
  world.shop = makeRepo(world.server, "shop", files);
  world.shop.push("double", "Double the discount", {
    [TOTAL]: OLD.replace("- discount", "- discount * 2"),
    "tax.go": "package tax\nvar Rate = 20\n",
  });
  world.shop.push("slow", "Add the discount", { "slow.py": SLOW + OLD.replace(" - ", " + ") });
});

async function review({ page, server, shop }, head, budgetSeconds) {
  const request = { repo: shop.path, base: "main", head, tests: { budgetSeconds } };
  await visit(page, `/runs/${(await server.call("review", request)).runId}`);
}

test("a behavior change arrives with its risk, and with what was probed", async (world) => {
  const { page } = world;
  await review(world, "double", 20);
  const changes = named(page, "region", "Behavior changes to confirm");
  await changes.getByText("A risk on the same line").waitFor({ timeout: PROBES_MS });
  await changes.getByText("Reproducer", { exact: true }).first().click();
  await named(page, "region", "Probed").getByText(TOTAL).waitFor();
  await named(page, "region", "Not probed").getByText("tax.go").waitFor();
  assert.equal(await named(page, "region", "Risks to test").count(), 0);
  await audit(page, "probes");
  await named(changes, "button", "This is a bug").first().click();
  await changes.getByText("Draft waits in the Inbox").waitFor();
});

test("the first report shows while probes run, and stays when they are stopped", async (world) => {
  const { page } = world;
  await review(world, "slow", 600);
  await page.getByText("This is a first report").waitFor();
  await audit(page, "probes-first-report");
  await named(page, "button", "Stop the probes").click();
  await page.getByText("Check again to run them.").waitFor();
  await named(page, "button", "Check again").waitFor();
});
