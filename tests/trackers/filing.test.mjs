// What a defect becomes in each tracker, and when it becomes a comment instead.
import assert from "node:assert/strict";
import { test } from "node:test";
import { hasOpenApi } from "../fakes/trackers/jira-schemas.mjs";
import { hasLinearSchema } from "../fakes/trackers/linear.mjs";
import { makeRepo } from "../window/git.mjs";
import { ALL, source, testOn, withBug } from "./world.mjs";

const TITLE = "A discount comes off twice";
const BUG = { "src/total.js": TITLE };
const kinds = (drafts) => drafts.map(({ kind }) => kind);

for (const [name, isAtHand] of [
  ["Jira's OpenAPI description", hasOpenApi],
  ["Linear's schema", hasLinearSchema],
]) {
  const skip = "It is neither in LOCALDOST_SERVICE_SCHEMAS nor in ../shared/services.";
  if (!isAtHand) test(`each request fits ${name}`, { skip });
}

testOn(
  ALL,
  "a defect is filed with its evidence, and later reports link it",
  async (world, tracker) => {
    world.shopWith(BUG);
    await world.addDot(...world.modelFlags(), "--tracker-label", "from QA");
    const [draft] = await world.drafts();
    assert.match(draft.destination, /^Approving files this defect in the .*(SHOP|acme\/shop)\.$/);
    assert.deepEqual(await tracker.list(), []);
    await world.json("inbox", "edit", draft.id, "--actual", "@team {code} [~admin]\n```\n😀");
    const { issue, sentTo, note } = await world.approve(draft);

    const [filed] = await tracker.list();
    assert.deepEqual([filed.key, filed.title, sentTo, note], [issue.key, TITLE, issue.url, null]);
    for (const label of ["localdost", "found by reading the code", "from QA"]) {
      assert.ok(filed.labels.includes(tracker.label(label)), `${label} is not in ${filed.labels}`);
    }
    for (const part of [
      "Add one item.",
      "The total is 40.",
      "src/total.js:2",
      "not reproduced",
      "😀",
    ]) {
      assert.ok(filed.body.includes(part), `${part} is not in ${filed.body}`);
    }
    assert.equal(tracker.issues?.[0].project?.name, tracker.projects && "Checkout");

    world.shop.push("topic", "Add a readme", { "README.md": "Shop\n" });
    const { comment } = await world.check();
    assert.ok(
      comment.includes(`Its bug report is filed as [`) && comment.includes(`](${issue.url})`),
      comment,
    );
    assert.equal((await world.drafts()).length, 1);
  },
);

testOn(ALL, "an open match gets one comment for each commit", async (world, tracker) => {
  const key = await tracker.add({
    title: "The discount is taken off twice",
    body: "Seen in shop.",
  });
  await tracker.close(await tracker.add({ title: TITLE, body: "In shop, at src/total.js:2" }));
  for (const repo of ["billing", "search", "mail"])
    await tracker.add({ title: TITLE, body: `In ${repo}.` });
  world.shopWith(BUG);
  const first = await world.addDot(...world.modelFlags(), "--ticket-comment", "allow");
  assert.equal(first.bugs[0].filed.key, key);
  await world.json("dot", "check", "shop", "--branch", "topic");
  world.shop.push("topic", "Add a readme", { "README.md": "Shop\n" });
  const second = await world.check();

  assert.deepEqual(kinds(await world.drafts()), ["ticket_comment", "ticket_comment"]);
  const [{ comments }, ...others] = await tracker.list();
  assert.deepEqual(
    others.flatMap((it) => it.comments),
    [],
  );
  assert.deepEqual(
    comments.map((body, at) => body.includes([first, second][at].head.slice(0, 7))),
    [true, true],
  );

  await tracker.close(key);
  world.shop.push("topic", "Say more", { "README.md": "A shop\n" });
  await world.check();
  assert.equal((await world.drafts()).at(-1).kind, "file_defect");
});

function testedShop(world) {
  return makeRepo(world, "shop", {
    "package.json": `{ "type": "module", "scripts": { "test": "node --test" } }`,
    "src/total.js": source(),
    "test/total.test.js": `import assert from "node:assert";
import { test } from "node:test";
import { total } from "../src/total.js";
test("takes a discount off", () => assert.strictEqual(total(50, 10), 40));\n`,
  });
}

testOn(["Jira Cloud"], "a fixed bug's open issue takes no new bug", async (world, tracker) => {
  world.shop = testedShop(world);
  const push = (line) =>
    world.shop.push("topic", "Edit", { "src/total.js": source(`  ${line}\n`) });
  push("price -= discount;");
  await world.addDot("--issue-create", "allow", "--run-untrusted", "allow", "--budget", "0");
  for (const line of ["price += 0;", "price /= 2;"]) {
    push(line);
    await world.check();
  }
  assert.deepEqual(kinds(await world.drafts()), ["issue_create", "issue_create"]);
  assert.equal(tracker.list().length, 2);
});

testOn(
  ["Jira Cloud"],
  "a failure that repeats becomes a comment, by its signature",
  async (world, tracker) => {
    world.shop = testedShop(world);
    world.shop.push("topic", "Double it", { "src/total.js": source("  price -= discount;\n") });
    await world.addDot("--issue-create", "allow", "--run-untrusted", "allow");
    assert.match(tracker.list()[0].body, /Failed 3 of 3 times.*failure-\w{10}/);

    world.shop.push("topic", "Triple it", { "src/total.js": source("  price -= 2 * discount;\n") });
    await world.check();
    assert.deepEqual(kinds(await world.drafts()), ["issue_create", "ticket_comment"]);

    // A colleague's machine knows nothing of that, and only the signature is left to go by.
    const [signature] = /failure-\w{10}/.exec(tracker.list()[0].body);
    tracker.close("SHOP-1");
    const key = tracker.add({ title: "Reworded", body: signature });
    world.env.LOCALDOST_DATA_DIR += "-of-a-colleague";
    assert.equal((await world.addDot("--run-untrusted", "allow")).bugs[0].filed.key, key);
  },
);

testOn(
  ALL,
  "a defect that is too long goes on in comments, each sent once",
  async (world, tracker) => {
    world.env.LOCALDOST_TRACKER_LAG_SECONDS = "0";
    world.shopWith(BUG);
    await world.addDot(...world.modelFlags());
    const [{ id }] = await world.drafts();
    const words = (word) => Array.from({ length: 4000 }, (_, number) => `${word}${number}`);
    const typed = [...words("want"), ...words("got")];
    const title = "😀".repeat(250);
    const fields = [
      "--expected",
      words("want").join(" 😀😀 "),
      "--actual",
      words("got").join(" `a` "),
    ];
    await world.json("inbox", "edit", id, "--title", title, ...fields);
    await tracker.fault({ match: tracker.writes.comment, cut: "after" });
    assert.equal((await world.approve({ id })).state, "approved");
    assert.equal((await world.json("inbox", "retry", id))[0].state, "sent");

    const [{ body, comments }, ...others] = await tracker.list();
    assert.deepEqual(others, []);
    assert.ok(body.includes(title));
    assert.match(body, new RegExp(`the next comment has more.*localdost-${id}`, "s"));
    assert.deepEqual([body, ...comments].join(" ").match(/(want|got)\d+/g), typed);
  },
);

testOn(
  ["Jira Cloud", "GitHub"],
  "a security finding asks where anyone could read it",
  async (world, tracker) => {
    const makePublic = () => tracker.changeRepo?.({ private: false }) ?? (tracker.isPublic = true);
    world.shopWith({ "src/login.js": "Any password works" });
    await world.addDot(...world.modelFlags(), "--file-defect", "allow");
    assert.equal((await tracker.list()).length, 1);

    await makePublic();
    const more = {
      "src/log.js": withBug("The log shows each password"),
      "src/sum.js": withBug(TITLE),
    };
    world.shop.push("other", "Log more", more);
    const { bugs } = await world.check();
    const reportOn = (path) => bugs.find(({ citations }) => citations[0].path === path).report;
    assert.deepEqual(Object.keys(more).map(reportOn), [
      "Its bug report waits in the Inbox.",
      "Its bug report is on its way.",
    ]);
    const [held, ...rest] = await world.json("inbox", "list");
    assert.match(held.note, /security finding, and anyone can read/);
    assert.deepEqual([rest, (await tracker.list()).length], [[], 2]);
    assert.equal((await world.approve(held)).state, "sent");
  },
);

testOn(ALL, "a dot in demo mode makes no call", async (world, tracker) => {
  world.shopWith(BUG, "Change the totals for SHOP-1 and #101");
  await world.addDot(...world.modelFlags(), "--demo-mode", "--file-defect", "allow");
  const [{ state, sentTo }] = await world.drafts();
  assert.deepEqual([state, sentTo, await tracker.requests], ["sent", null, []]);
});

testOn(
  ["GitHub"],
  "a repo with no tracker gets issues, and says what it drops",
  async (world, tracker) => {
    world.shopWith({ ...BUG, "src/tax.js": "No tax is added" });
    world.exec(
      "git",
      ["push", tracker.bare, "main", "topic", "topic:refs/pull/7/head"],
      world.shop.path,
    );
    const key = await tracker.add({ title: "Totals", body: "They must add up." });
    await tracker.control("pull", { number: 7, body: "Fixes #101, like #7." });
    const { runs } = await world.json(
      "dot",
      "add",
      `${tracker.url}/acme/shop`,
      ...world.modelFlags(),
    );
    const { subject } = await world.json("run", "show", runs[0].runId);
    assert.deepEqual(
      subject.tickets.map((ticket) => ticket.key),
      [key],
    );

    const [first, second] = await world.drafts("--kind", "file_defect");
    await tracker.changeRepo({ access: { tester: "read" } });
    assert.match((await world.approve(first)).note, /dropped its labels/);
    assert.ok((await tracker.list())[1].body.includes(`(${tracker.url}/acme/shop/pull/7)`));
    await tracker.changeRepo({ issuesAreOff: true });
    assert.match((await world.approve(second)).note, /issues turned off/);
  },
);
