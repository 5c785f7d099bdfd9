// From connecting the fake GitHub to a report that it refuses. Each test goes on from the last.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { ROOT } from "../window/desktop.mjs";
import { makeRepo } from "../window/git.mjs";
import { audit } from "./audit.mjs";
import { browserTests, named, visit } from "./session.mjs";

const repo = "acme/shop";
let fake;
after(() => fake.stdin.end());

const test = browserTests(async (world) => {
  const { server } = world;
  const program = join(ROOT, "tests/fakes/github/server.mjs");
  fake = spawn("node", [program, server.home], { stdio: ["pipe", "pipe", "inherit"] });
  [world.url] = await once(createInterface(fake.stdout), "line");
  world.control = async (name, input = null) => {
    const request = { method: "POST", body: JSON.stringify(input) };
    return (await fetch(`${world.url}/_fake/${name}`, request)).json();
  };
  // This machine may have no keyring.
  Object.assign(server.env, { GITHUB_ENTERPRISE_TOKEN: "tester-token" });

  const total = (sum) => ({ "src/total.js": `export const total = (cart) => ${sum};\n` });
  const shop = makeRepo(server, "shop", total("cart.price"));
  shop.push("discount", "Take a discount off", total("Math.round(cart.price * 0.9)"));
  const bare = await world.control("addRepo", { name: repo });
  server.exec("git", ["push", bare, "main", "discount:refs/pull/12/head"], shop.path);
  await world.control("pull", { repo, number: 12, branch: "discount", title: "Winter sale" });
});

test("a connection is made, and its test names what it lacks", async ({ page, url, control }) => {
  await control("set", { denied: ["pull_requests:write"] });
  await visit(page, "#/settings");
  await named(page, "button", "Connect GitHub…").click();
  const form = named(page, "form", "Connect GitHub");
  await form.getByLabel("Server").fill(url);
  await form.getByText("GitHub App").click();
  await named(form, "button", "Connect").click();
  await form.getByText("Give the number on the App's page.").waitFor();
  await audit(page, "github-connect");
  await named(form, "radiogroup", "Sign in with").getByText("Token").click();
  await named(form, "button", "Connect").click();

  const github = named(page, "list", "GitHub");
  await github.getByText("comes from GITHUB_ENTERPRISE_TOKEN").waitFor();
  await github.getByLabel("Repo to test with").fill(repo);
  await named(github, "button", "Test connection").click();
  await github.getByText("It lacks Pull requests: write.").waitFor();
  await audit(page, "github-test");
});

test("a dot on GitHub asks before it posts, and links its PR", async ({ page, url, server }) => {
  await page.getByRole("button", { name: "Add a dot" }).first().click();
  const dialog = page.getByRole("dialog");
  await dialog.getByText("On GitHub", { exact: true }).click();
  await dialog.getByLabel("GitHub repo").fill(`${url}/${repo}`);
  assert.ok(await dialog.getByLabel("Ask me first").isChecked());
  await dialog.getByLabel("Post each report").check();
  await audit(page, "github-dot-dialog");
  await named(dialog, "button", "Add dot").click();

  await page.getByRole("link", { name: "PR #12 · shop · discount into main" }).click();
  for (const name of ["PR #12", "Open on GitHub"]) {
    assert.equal(await named(page, "link", name).getAttribute("href"), `${url}/${repo}/pull/12`);
  }
  await page.locator(".change-summary").waitFor();
  await audit(page, "github-run");
  assert.equal((await server.call("listDots"))[0].rules.postReport, "allow");
});

test("a refused report says why, can be copied, and is sent again", async ({ page, control }) => {
  await visit(page, "#/inbox");
  await page.getByRole("tab", { name: "Not sent" }).click();
  await page.locator(".standing", { hasText: '"Pull requests: write"' }).waitFor();
  await named(page, "button", "Copy").waitFor();
  await audit(page, "github-refused");
  await control("set", { denied: [] });
  await page.getByRole("button", { name: "Send again" }).click();
  for (let tries = 0; (await control("state")).repos[repo].comments.length !== 1; tries++) {
    assert.ok(tries < 300, "The comment never came.");
    await page.waitForTimeout(200);
  }
});

test("a dot that cannot reach GitHub says that it waits", async ({ page, control }) => {
  await control("fault", { match: "/pulls$", cut: "before", times: 99 });
  const dots = named(page, "navigation", "Dots");
  await dots.getByRole("link", { name: "shop" }).click();
  await named(page, "button", "Check now").click();
  await dots.getByRole("link", { name: "shop waiting" }).waitFor();
  await page.getByRole("status").getByText("GitHub cannot be reached").waitFor();
  await audit(page, "github-waiting");
  assert.deepEqual((await control("state")).violations, []);
});
