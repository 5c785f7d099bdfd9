// Whatever happens to a write, an approved draft ends up in its tracker, once.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { ALL, testOn, withBug } from "./world.mjs";

const NAMES = ["apples", "bricks", "candles", "drums", "eggs", "forks", "gloves", "hats"];
const bugs = (count) =>
  Object.fromEntries(NAMES.slice(0, count).map((name) => [`src/${name}.js`, `Wrong ${name}`]));
const PICTURE = Buffer.from("89504e470d0a1a0a0000000d49484452", "hex");

/** A crash needs a fake in this process, to end the command while it waits for its reply. */
const breaks = (tracker) => ["before", "after", ...(tracker.control ? [] : ["crash"])];

async function approveWith(world, draft, match, how) {
  let running;
  const crash = { instead: () => running.child.kill("SIGKILL") };
  await world.tracker.fault({ match, ...(how === "crash" ? crash : { cut: how }) });
  running = world.run(["inbox", "approve", draft.id]);
  await running;
  const { state } = await world.json("inbox", "show", draft.id);
  assert.equal(state, "approved", `${match} ${how}`);
  const [again] = await world.json("inbox", "retry", draft.id);
  assert.equal(again.state, "sent", `${match} ${how}: ${again.note}`);
  return again;
}

testOn(ALL, "a cut before or after an issue, a label or a comment", async (world, tracker) => {
  world.env.LOCALDOST_TRACKER_LAG_SECONDS = "0";
  const ways = breaks(tracker);
  const ofLabels = tracker.writes.label ? ["before", "after"] : [];
  const writes = [
    ...ofLabels.map((how) => [tracker.writes.label, how]),
    ...ways.map((how) => [tracker.writes.issue, how]),
  ];
  const files = bugs(writes.length + ways.length);
  const known = Object.keys(files).slice(writes.length);
  for (const path of known) await tracker.add({ title: "Old", body: `In shop, at ${path}:2` });
  world.shopWith(files);
  await world.addDot(...world.modelFlags());

  const defects = await world.drafts("--kind", "file_defect");
  const comments = await world.drafts("--kind", "ticket_comment");
  assert.deepEqual([defects.length, comments.length], [writes.length, ways.length]);
  const keys = [];
  for (const [at, draft] of defects.entries()) {
    await world.json("inbox", "edit", draft.id, "--label", `new ${at}`);
    keys.push((await approveWith(world, draft, ...writes[at])).issue.key);
  }
  for (const [at, draft] of comments.entries()) {
    await approveWith(world, draft, tracker.writes.comment, ways[at]);
  }

  const issues = await tracker.list();
  assert.deepEqual(
    issues.map(({ title, comments }) => [title, comments.length]),
    [...known.map(() => ["Old", 1]), ...defects.map(({ title }) => [title, 0])],
  );
  assert.deepEqual(
    keys,
    issues.slice(known.length).map(({ key }) => key),
  );
  const labels = tracker.labels?.map(({ name }) => name) ?? [];
  assert.deepEqual(labels, [...new Set(labels)]);
});

testOn(
  ALL.filter((name) => name !== "GitHub"),
  "a cut at a screenshot",
  async (world, tracker) => {
    const cuts = tracker.writes.file.flatMap((match) =>
      ["before", "after"].map((how) => [match, how]),
    );

    world.shopWith({ "src/total.js": "Wrong" });
    await world.addDot("--tests", "none");
    writeFileSync(join(world.home, "shot.png"), PICTURE);
    for (const at of cuts.keys()) {
      world.shop.push(`try-${at}`, "Change it", { "src/total.js": withBug(`Wrong ${at}`) });
      const { runId, checks } = await world.check();
      await world.json("run", "tested", runId, checks[0].id, "fail", "--screenshot", "shot.png");
    }
    const drafts = await world.drafts("--kind", "file_defect");
    for (const [at, draft] of drafts.entries()) await approveWith(world, draft, ...cuts[at]);
    assert.deepEqual(
      tracker.list().map(({ files }) => files),
      drafts.map(({ defect }) => [defect.screenshot]),
    );
    assert.equal(drafts.length, cuts.length);
  },
);

testOn(["Jira Cloud"], "a search that lags is waited for", async (world, tracker) => {
  world.shopWith(bugs(2));
  await world.addDot(...world.modelFlags());
  const [first, second] = await world.drafts();
  tracker.isIndexBehind = true;
  for (const draft of [first, second]) {
    tracker.fault({ match: tracker.writes.issue, cut: "after" });
    assert.match((await world.approve(draft)).note, /reply was lost/);
  }
  assert.match((await world.approve(first)).note, /does not show the draft yet/);
  const moved = await world.run(["dot", "edit", "shop", "--no-tracker"]);
  assert.match(moved.stderr, /may have reached the dot's tracker/);

  tracker.isIndexBehind = false;
  assert.equal((await world.approve(second)).issue.key, "SHOP-2");
  assert.equal(tracker.list().length, 2);
});

testOn(["Linear"], "an issue that a read misses is not made again", async (world, tracker) => {
  world.shopWith(bugs(1));
  await world.addDot(...world.modelFlags());
  const [draft] = await world.drafts();
  tracker.fault({ match: "^issueCreate", cut: "after" });
  await world.approve(draft);
  tracker.fault({
    match: "^issue$",
    status: 200,
    body: { errors: [{ message: "Entity not found: Issue" }] },
  });
  assert.equal((await world.approve(draft)).issue.key, "SHOP-1");
  assert.equal(tracker.list().length, 1);
});

testOn(ALL, "a rate limit holds for each draft, across restarts", async (world, tracker) => {
  world.shopWith(bugs(2));
  await world.addDot(...world.modelFlags());
  const [first, second] = await world.drafts();
  await tracker.fault({ match: tracker.writes.issue, ...tracker.limit });
  const { sending } = await world.approve(first);
  assert.ok(sending.delay.until > Date.now() + 3_000_000);

  const calls = (await tracker.requests).length;
  for (const draft of [first, second])
    assert.match((await world.approve(draft)).note, /rate limit/);
  assert.equal((await tracker.requests).length, calls);
  assert.match((await world.run(["dot", "show", "shop"])).stdout, /Waiting .*rate limit/);
});

testOn(["Jira Cloud", "Linear"], "offline, a draft waits and says why", async (world, tracker) => {
  world.shopWith(bugs(2), "Change the totals for SHOP-9");
  tracker.stop();
  const run = await world.addDot(...world.modelFlags(), "--file-defect", "allow");
  assert.match(run.notes.join(), /lacks linked tickets.*The tracker was not searched/);
  const [first, second] = await world.drafts();
  assert.equal(first.state, "approved");
  assert.match(first.note, /cannot be reached/);
  assert.match((await world.json("dot", "show", "shop")).delays[0].message, /cannot be reached/);
  assert.equal((await world.json("inbox", "list")).length, 2);
  await world.json("inbox", "reject", second.id);
  assert.match((await world.run(["dot", "delete", "shop"])).stderr, /has not gone out yet/);

  await tracker.start();
  assert.equal((await world.approve(first)).state, "sent");
  assert.deepEqual(
    tracker.list().map(({ title }) => title),
    [first.title],
  );
  assert.deepEqual((await world.json("dot", "show", "shop")).delays, []);
});
