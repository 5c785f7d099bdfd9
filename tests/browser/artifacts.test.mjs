// The two tabs that only a real Playwright run has, which the demo does not make.
import { makeWebShop, registrySettings } from "../window/web-shop.mjs";
import { auditTab } from "./audit.mjs";
import { browserTests, visit } from "./session.mjs";

const RUN_MS = 300_000;

const test = browserTests((world) => {
  Object.assign(world.server.env, registrySettings());
  world.repo = makeWebShop(world.server);
});

test("Artifacts and the Browser view are accessible", async ({ page, server, repo }) => {
  const request = { repo, base: "main", head: "double", tests: { scope: "all" } };
  const { runId } = await server.call("review", request);
  await visit(page, `/runs/${runId}`);
  await page.getByRole("button", { name: "Check again" }).waitFor({ timeout: RUN_MS });
  await auditTab(page, "artifacts");
  await auditTab(page, "browser");
});
