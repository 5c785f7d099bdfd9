// Nothing that a person types or presses is lost, and it reaches the item that it was meant for.
import assert from "node:assert/strict";
import { BAD_PUSH, makeDayShop } from "../window/day-shop.mjs";
import { until } from "../window/webdriver.mjs";
import { audit } from "./audit.mjs";
import { browserTests, hasFocus, named, visit } from "./session.mjs";

const test = browserTests((world) => {
  world.shop = makeDayShop(world.server);
});

let reviews = 0;

/** Opens a new run, whose risks and things to try have no mark yet. */
async function openNewRun({ server, shop, page }) {
  const head = `push-${++reviews}`;
  shop.push(head, `Push number ${reviews}`, BAD_PUSH);
  const tests = { scope: "none" };
  const { runId } = await server.call("review", { repo: shop.path, base: "main", head, tests });
  await visit(page, `/runs/${runId}`);
  await named(page, "button", "Not a risk").first().waitFor();
  return (await server.call("getRun", { runId })).run;
}

/** Opens an Inbox in which three new drafts wait, and gives their ids from the top. */
async function openThreeDrafts(world) {
  const { server, page } = world;
  const waiting = async () => {
    const query = { offset: 0, limit: 99, states: ["waiting"] };
    return (await server.call("listDrafts", query)).drafts.map(({ id }) => id);
  };
  const old = await waiting();
  if (old.length > 0) await server.call("decideDrafts", { draftIds: old, decision: "reject" });
  const { runId, checks } = await openNewRun(world);
  for (const { id } of checks.slice(0, 3)) {
    await server.call("mark", { runId, findingId: id, verdict: "fail", note: `Wrong in ${id}` });
  }
  await visit(page, "/inbox");
  await page.locator(".action-bar[aria-busy=false] .primary").waitFor();
  const ids = await waiting();
  assert.equal(ids.length, 3);
  return ids;
}

/** Holds back the answers to a command, as a busy machine does, until the result is called. */
async function holdBack(page, command) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route(`**/commands/${command}`, (route) => released.then(() => route.continue()));
  return release;
}

async function statesOf(server, ids) {
  const pages = await Promise.all(ids.map((draftId) => server.call("getDraft", { draftId })));
  return pages.map(({ draft }) => draft.state);
}

const cardsOf = (page, section) => named(page, "region", section).getByRole("article");
const openDraftId = (page) => page.url().split("/").at(-1);

test("a half-typed note and its screenshot outlast a tab, a screen and a reload", async (world) => {
  const { page, server } = world;
  const { runId } = await openNewRun(world);
  const card = cardsOf(page, "Please try by hand").first();
  const picture = await page.screenshot();
  await named(card, "button", "Fail").click();
  await hasFocus(card.getByLabel("What happened"));
  await page.keyboard.type("The total is");
  const file = { name: "cart.png", mimeType: "image/png", buffer: picture };
  await card.locator("[type=file]").setInputFiles(file);
  await card.getByRole("img", { name: "screenshot" }).waitFor();

  await visit(page, `/runs/${runId}/files`);
  await named(page, "button", "Raw diff").waitFor();
  await visit(page, "/settings");
  await page.reload();
  await visit(page, `/runs/${runId}`);
  await card.getByRole("img", { name: "screenshot" }).waitFor();
  await hasFocus(card.getByLabel("What happened"));
  await page.keyboard.type(" doubled.");
  await audit(page, "typing-note");
  await page.keyboard.press("Enter");
  await card.getByText("Draft waits in the Inbox").waitFor();
  const [{ note, screenshot }] = (await server.call("getRunContext", { runId })).marks;
  assert.equal(note, "The total is doubled.");
  const stored = await server.call("getPastedScreenshot", { screenshotId: screenshot });
  assert.ok(stored.endsWith(picture.toString("base64")));

  const release = await holdBack(page, "getPastedScreenshot");
  await page.reload();
  await card.getByText("Loading the screenshot").waitFor();
  const { height } = await card.boundingBox();
  release();
  await card.getByRole("img", { name: "screenshot" }).evaluate((image) => image.decode());
  assert.equal((await card.boundingBox()).height, height);
  assert.equal(await card.getByRole("textbox").count(), 0);
});

test("a reason stays with its risk while the run goes on", async (world) => {
  const { page, server } = world;
  const { runId, risks } = await openNewRun(world);
  const [first, second] = risks.filter(({ shown }) => shown);
  // It stands as a first report, whose first risk folds away when the probes end.
  let hasEnded = false;
  await page.route("**/commands/getRun", async (route) => {
    const json = await server.call("getRun", { runId });
    if (hasEnded) json.run.risks = json.run.risks.filter(({ id }) => id !== first.id);
    else json.run.probes.state = "running";
    await route.fulfill({ json });
  });
  const endProbes = await holdBack(page, "getLiveRun");
  await page.reload();
  const cards = cardsOf(page, "Risks to test");
  for (const [place, reason] of ["For the first", "For the second"].entries()) {
    await named(cards.nth(place), "button", "Not a risk").click();
    await cards.nth(place).getByRole("textbox").fill(reason);
  }

  hasEnded = true;
  const left = cardsOf(page, "Notes that you did not save");
  endProbes();
  await left.getByText("For the first").waitFor();
  await audit(page, "typing-left-note");
  await page.keyboard.press("Enter");
  await cards.first().getByText("Marked Not a risk", { exact: true }).waitFor();
  const { marks } = await server.call("getRunContext", { runId });
  assert.deepEqual(
    marks.map(({ findingId, note }) => [findingId, note]),
    [[second.id, "For the second"]],
  );
  await named(left, "button", "Discard").click();
  await left.waitFor({ state: "detached" });
});

test("an edit says what it masks, keeps no secret, and outlasts a refusal", async (world) => {
  const { page } = world;
  await openThreeDrafts(world);
  const token = ["ghp", "q7Zr2Lw9Xk4Tb8Nm1Vc5Hs3Jd6Fg0Py2Ra9E"].join("_");
  await page.keyboard.press("e");
  const actual = page.locator("[name=actual]");
  await actual.fill(`It failed.\nI signed in with ${token} first.`);
  await page.getByRole("status").getByText("I signed in with").waitFor();
  await audit(page, "typing-masked");
  assert.ok(!(await page.evaluate(() => JSON.stringify(localStorage))).includes(token));

  const tooLong = "word ".repeat(21_000);
  await actual.fill(tooLong);
  await page.keyboard.press("Control+Enter");
  await page.getByRole("alert").getByText("The actual result is too long").waitFor();
  await page.reload();
  assert.equal(await actual.inputValue(), tooLong);
  await named(page, "button", "Discard the changes").click();
});

test("a reason to reject outlasts Escape, a reload and a failure", async (world) => {
  const { page, server } = world;
  const [draftId] = await openThreeDrafts(world);
  await page.keyboard.press("r");
  await hasFocus(page.getByLabel("Reason"));
  await page.keyboard.type("Known since May");
  await page.keyboard.press("Escape");
  await page.reload();
  await hasFocus(page.getByLabel("Reason"));
  await page.route("**/commands/decideDrafts", (route) => route.abort(), { times: 1 });
  await page.keyboard.press("Enter");
  await page.getByRole("dialog").getByText("does not answer").waitFor();
  await audit(page, "typing-reject");
  await page.keyboard.press("Enter");
  await page.locator(".undo-bar", { hasText: "Rejected" }).waitFor();
  assert.equal((await server.call("getDraft", { draftId })).draft.note, "Known since May");
});

test("keys wait for the next draft, and letters meant for a field decide nothing", async (world) => {
  const { page, server } = world;
  const ids = await openThreeDrafts(world);
  const release = await holdBack(page, "getDraft");
  await page.keyboard.type("jjkaea");
  release();
  await page.locator(".draft-form").waitFor();
  assert.equal(openDraftId(page), ids[2]);
  const stillWaiting = (await statesOf(server, ids)).map((state) => state === "waiting");
  assert.deepEqual(stillWaiting, [true, false, true]);
  await named(page, "button", "Cancel").click();
});

test("Z takes back the decision on the open draft, not a later one", async (world) => {
  const { page, server } = world;
  const ids = await openThreeDrafts(world);
  await server.call("decideDrafts", { draftIds: [ids[2]], decision: "reject" });
  await page.keyboard.press("r");
  await named(page.getByRole("dialog"), "button", "Reject").click();
  await page.waitForURL((url) => url.hash.endsWith(ids[1]));
  await visit(page, `/inbox/${ids[2]}`);
  await named(page, "button", "Take the decision back").waitFor();
  await page.keyboard.press("z");
  await named(page, "button", "Approve and file").waitFor();
  assert.deepEqual(await statesOf(server, ids), ["rejected", "waiting", "waiting"]);
});

test("a slow undo leaves the reader on the draft that they have opened since", async (world) => {
  const { page } = world;
  const ids = await openThreeDrafts(world);
  await page.keyboard.press("r");
  await named(page.getByRole("dialog"), "button", "Reject").click();
  await page.waitForURL((url) => url.hash.endsWith(ids[1]));
  await page.locator(".action-bar[aria-busy=false]").waitFor();
  const release = await holdBack(page, "getOverview");
  await page.keyboard.press("z");
  await page.locator(".draft-row a").nth(2).click();
  release();
  await page.locator(".action-bar[aria-busy=false]").waitFor();
  assert.equal(openDraftId(page), ids[2]);
});

test("a description outlasts a reload, and two instant clicks start one review", async (world) => {
  const { page, server, shop } = world;
  await openNewRun(world);
  const runCount = async () => (await server.call("getOverview")).runCount;
  const before = await runCount();
  await visit(page, "/new");
  await page.getByLabel("Repo folder").fill(shop.path.replace(server.home, "~"));
  await page.getByLabel("What the change is meant to do").fill("Doubles the total");
  await page.reload();
  await named(page, "button", "Start review").evaluate((button) => {
    button.click();
    button.click();
  });
  await page.waitForURL(/#\/runs\/\w/);
  await page.locator(".change-summary").waitFor();
  assert.equal(await runCount(), before + 1);
  const { run } = await server.call("getRun", { runId: page.url().split("/").at(-2) });
  assert.equal(run.subject.description, "Doubles the total");
});

test("a slow double click on Check again starts one review", async (world) => {
  const { page, server } = world;
  const { runId } = await openNewRun(world);
  const before = (await server.call("getOverview")).runCount;
  const again = named(page, "button", "Check again");
  await again.click();
  await page.waitForURL((url) => !url.hash.includes(runId));
  await page.locator(".change-summary").waitFor();
  await again.hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await again.and(page.locator(":enabled")).waitFor();
  assert.equal((await server.call("getOverview")).runCount, before + 1);
});

test("two instant clicks start one audit", async ({ page, server, shop }) => {
  await visit(page, "/new-audit");
  await page.getByLabel("Repo folder").fill(shop.path);
  await page.locator("button:enabled", { hasText: "Start the audit" }).evaluate((button) => {
    button.click();
    button.click();
  });
  await page.waitForURL(/#\/audits\/\w/);
  assert.equal((await server.call("listAudits")).length, 1);
});

test("a dot's dialog outlasts a reload, and saves only what was edited", async (world) => {
  const { page, server, shop } = world;
  const settings = { repos: [{ path: shop.path }], tests: { scope: "none" } };
  const { dotId } = await server.call("addDot", { settings });
  await server.call("pauseDot", { dotId, paused: true });
  await visit(page, `/dots/${dotId}`);
  await named(page, "button", "Settings").click();
  await page.getByRole("dialog").getByLabel("Name").fill("Day shop");
  await server.call("updateReviewOptions", { dotId, options: { blockOn: "high" } });
  await page.reload();
  await named(page.getByRole("dialog"), "button", "Save").click();
  await page.getByRole("dialog").waitFor({ state: "detached" });
  const { name, review } = await server.call("getDot", { dotId });
  assert.deepEqual([name, review.blockOn], ["Day shop", "high"]);
});

test("a chip filters the raw diff, and an unknown run names no id", async (world) => {
  const { page } = world;
  const { runId } = await openNewRun(world);
  await visit(page, `/runs/${runId}/files?raw=true`);
  await page.locator(".chip", { hasText: "Search" }).click();
  await until("one file's diff", async () => (await page.locator(".diff-file").count()) === 1);

  await visit(page, "/runs/0123abcd");
  await page.getByRole("alert").getByText("There is no such run.").waitFor();
  assert.doesNotMatch(await page.getByRole("alert").innerText(), /0123abcd|localdost run/);
});
