// Tickets that a change names, and the questions that go back to them.
import assert from "node:assert/strict";
import { makeRepo } from "../window/git.mjs";
import { ALL, testOn } from "./world.mjs";

const SECRET = `ghp_${"a1B2".repeat(9)}`;
const label = (text) => `export const label = () => "${text}";\n`;
const spec = (call) => `import { label } from "../src/label.js";
${call}("names the button", () => {
  expect(label()).toBe("Buy now");
});\n`;

testOn(
  ALL,
  "a ticket feeds the review, and hears each set of questions once",
  async (world, tracker) => {
    await tracker.add({ title: "Unrelated", body: "Nothing names it." });
    const key = await tracker.add({
      title: "Rename the button",
      body: `"Buy now" must go. Use ${SECRET}`,
    });
    const files = {
      "src/label.js": label("Buy now"),
      "test/label.test.js": spec("test"),
      "test/old.test.js": spec("test"),
    };
    world.shop = makeRepo(world, "shop", files);
    const branch = `${key.replace("acme/shop#", "").toLowerCase()}-rename`;
    world.shop.push(branch, "Rename it, unlike SHOP-404 and #404", {
      "src/label.js": label("Pay"),
      "test/old.test.js": spec("test.only"),
    });
    const run = await world.addDot("--tests", "none");

    const [ticket, ...others] = run.subject.tickets;
    assert.deepEqual([ticket.key, ticket.title, others], [key, "Rename the button", []]);
    assert.ok(ticket.body.includes("[masked]") && !JSON.stringify(run).includes(SECRET));
    assert.match(run.comment, /Tests to update[^]*names the button[^]*still has "Buy now"/);

    world.shop.push(branch, "Add a readme", { "README.md": "Shop\n" });
    await world.check();
    const [asked, ...more] = await world.drafts();
    assert.deepEqual(
      [asked.kind, asked.state, asked.issue.key, more],
      ["ticket_comment", "waiting", key, []],
    );
    await world.approve(asked);
    const [comment] = (await tracker.list())[1].comments;
    assert.ok(comment.includes(run.questions[0].text.slice(0, 15)), comment);

    world.shop.push(branch, "Say more", { "README.md": "A shop\n" });
    await world.check();
    assert.equal((await world.drafts()).length, 1);
    world.shop.push(branch, "Add a key", { "src/keys.js": `export const token = "${SECRET}";\n` });
    await world.check();
    assert.deepEqual(
      (await world.drafts()).map(({ state }) => state),
      ["sent", "waiting"],
    );

    // Another PR with the first set of questions asks them too.
    world.shop.push(`${branch}-again`, "Focus on it", { "test/old.test.js": spec("test.only") });
    await world.check();
    assert.equal((await world.drafts()).length, 3);
  },
);
