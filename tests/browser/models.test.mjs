// Keys, the model picker in its three places, and a run's requests.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../window/desktop.mjs";
import { makeRepo } from "../window/git.mjs";
import { audit } from "./audit.mjs";
import { browserTests, hasFocus, named, visit } from "./session.mjs";

const MODEL = `node '${join(ROOT, "tests/fakes/schema-model.mjs")}'`;
const VARIABLE_KEY = "a-key-from-the-environment";

const test = browserTests((world) => {
  world.server.env.OPENAI_API_KEY = VARIABLE_KEY;
  const total = (sum) => ({ "src/total.js": `export const total = (cart) => ${sum};\n` });
  world.shop = makeRepo(world.server, "shop", total("cart.price"));
  world.shop.push("discount", "Take a discount off", total("cart.price * 0.9"));
});

async function chooseProgram(scope, line) {
  await scope.getByLabel("Model back end").selectOption("command");
  await named(scope, "textbox", "Program").fill(line);
}

test("a key that no keyring can keep is refused when it is saved", async ({ page, server }) => {
  await visit(page, "/settings");
  await page.getByText("From OPENAI_API_KEY").waitFor();
  assert.ok(!JSON.stringify(await server.call("listKeys")).includes(VARIABLE_KEY));
  const anthropic = named(page, "form", "Anthropic");
  await anthropic.getByLabel("Key for Anthropic").fill("a-new-key");
  await named(anthropic, "button", "Save").click();
  await anthropic.getByRole("alert").getByText("could not keep a key").waitFor();
  await anthropic.getByText("No key").waitFor();
  await audit(page, "settings-keys");
});

test("Test this model tells a fit model from an unfit one", async ({ page }) => {
  const form = named(page, "form", "Test a model");
  const start = () => named(form, "button", "Test this model").click();
  await chooseProgram(form, "");
  await start();
  await form.getByText("Name the program.").waitFor();
  await chooseProgram(form, MODEL);
  await start();
  await form.getByText(/is not fit to review.* took/).waitFor();
  await chooseProgram(form, `${MODEL} sharp`);
  await form.getByText("is not fit").waitFor({ state: "hidden" });
  await start();
  await form.getByText("is fit to review").waitFor();
  await form.getByText("A clean change").scrollIntoViewIfNeeded();
  await audit(page, "settings-fitness");
});

test("the Steps tab shows each request, also while the run goes on", async (world) => {
  const { page, server, shop } = world;
  const goOn = join(server.home, "go-on");
  await visit(page, "/new");
  await page.getByLabel("Repo folder").fill(shop.path);
  await named(page, "radiogroup", "Tests to run").getByText("None").click();
  await chooseProgram(page, `${MODEL} slow '${goOn}'`);
  await audit(page, "new-review-model");
  await named(page, "button", "Start review").click();

  const requests = named(page, "region", "Model requests");
  await requests.getByText("Not used").click();
  await named(requests, "group", "Reply").getByText("It looks <b>fine</b> to me.").waitFor();
  await audit(page, "live-requests");

  writeFileSync(goOn, "");
  await page.locator("#tab-review").waitFor();
  await page.locator("#tab-steps").click();
  await requests.getByText("Try 2").click();
  await named(requests, "group", "Prompt").getByText("cart.price * 0.9").waitFor();
  await named(requests, "group", "Reply").getByText("It changes a sum.").waitFor();
  await audit(page, "run-requests");
});

test("a dot's model is saved, and a refusal shows at its field", async ({ page, server, shop }) => {
  const settings = { repos: [{ path: shop.path }], tests: { scope: "none" } };
  const { dotId } = await server.call("addDot", { settings });
  // So that no run ever asks the model.
  await server.call("pauseDot", { dotId, paused: true });
  await visit(page, `/dots/${dotId}`);
  await named(page, "button", "Settings").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByRole("tab", { name: "Change reviewer" }).click();
  await dialog.getByLabel("Model back end").selectOption("openai");
  await named(dialog, "textbox", "Model").fill("small");
  await dialog.getByLabel("Token limit").fill("50000");
  await dialog.getByLabel("The model's tools").selectOption("read");
  const url = `${new URL(server.links.Owner).origin}/v1`;
  const address = dialog.getByLabel("Server address");
  await address.fill(url.replace("//", "//me:hunter2@"));
  await named(dialog, "button", "Save").click();
  await hasFocus(address);
  await dialog.getByText("holds a user name, a password or a key").waitFor();
  await audit(page, "dot-dialog-model");
  await address.fill(url);
  await named(dialog, "button", "Save").click();
  await dialog.waitFor({ state: "hidden" });

  const { model, modelUrl, maxTokens, toolMode } = (await server.call("getDot", { dotId })).review;
  assert.deepEqual([model, modelUrl, maxTokens, toolMode], ["openai:small", url, 50000, "read"]);
});
