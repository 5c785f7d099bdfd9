// Connections, required fields and Test connection.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, readdirSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { JIRA_EMAIL, JIRA_TOKEN, REQUIRED_FIELDS } from "../fakes/trackers/jira.mjs";
import { listen } from "../window/desktop.mjs";
import { until } from "../window/webdriver.mjs";
import { testOn } from "./world.mjs";

const JIRAS = ["Jira Cloud", "Jira Data Center"];
const BUG = { "src/total.js": "A discount comes off twice" };

async function refuses(world, args, pattern, input) {
  const { status, stderr } = await world.run(args, input);
  assert.equal(status, 2);
  assert.match(stderr, pattern);
}

testOn(["Jira Cloud"], "a connection is tested before it is saved", async (world, tracker) => {
  Object.assign(world.env, { JIRA_BASE_URL: "", JIRA_API_TOKEN: "" });
  const connect = ["tracker", "connect", "jira", "--url", `${tracker.url}/`, "--email", JIRA_EMAIL];
  await refuses(world, connect, /no token for Jira/);
  await refuses(world, connect, /does not accept the credentials/, "wrong");
  await refuses(world, connect, /keyring could not keep a key[^]*JIRA_API_TOKEN/, JIRA_TOKEN);
  assert.deepEqual(await world.json("tracker", "list"), []);

  world.env.JIRA_API_TOKEN = JIRA_TOKEN;
  assert.match((await world.json(...connect)).result, /as Test Account/);
  assert.match((await world.run(["key", "list"])).stdout, /jira:127.*from JIRA_API_TOKEN/);
  assert.match((await world.run(["doctor"])).stdout, /Jira.*Signed in/);
  const data = world.env.LOCALDOST_DATA_DIR;
  for (const file of readdirSync(data, { withFileTypes: true }).filter((it) => it.isFile())) {
    assert.ok(!readFileSync(join(data, file.name)).includes(JIRA_TOKEN), file.name);
  }
  tracker.fault({
    match: "myself",
    status: 302,
    headers: { location: `${tracker.url}/login?next=1` },
  });
  await refuses(world, ["tracker", "test", "jira"], /redirects to .*\/login\./);
  await world.run(["tracker", "disconnect", "jira"]);
  assert.deepEqual(await world.json("tracker", "list"), []);
});

testOn(JIRAS, "required fields are named, and then filled in", async (world, tracker) => {
  tracker.fields.push(...REQUIRED_FIELDS);
  world.shopWith(BUG);
  await world.addDot(...world.modelFlags());
  const [draft] = await world.drafts();
  const failed = await world.approve(draft);
  assert.equal(failed.state, "failed");
  assert.match(failed.note, /need a value for Found in \(customfield_7\) and Impact/);
  const { projects, issueTypes, requiredFields } = await world.json("tracker", "choices", "shop");
  assert.deepEqual(
    [projects.length, issueTypes.length, requiredFields[0].choices.length],
    [3, 2, 2],
  );

  const edit = (...flags) => world.json("dot", "edit", "shop", ...flags);
  const testIt = ["tracker", "test", "--dot", "shop"];
  await edit("--jira-field", "Found in=Moon", "--jira-field", "customfield_8=All buyers");
  await refuses(world, testIt, /Found in takes Staging and Production, not Moon/);
  await edit("--jira-field", "Found in=production", "--jira-issue-type", "Defect");
  await refuses(world, testIt, /no issue type Defect, only Task and Bug/);
  await edit("--jira-issue-type", "task");
  tracker.denied = ["CREATE_ISSUES"];
  await refuses(world, testIt, /lacks the permission "Create issues"/);
  assert.match((await world.approve(draft)).note, /lacks the permission "Create issues"/);

  tracker.denied = [];
  assert.match((await world.json(...testIt)).result, /Nothing is missing/);
  await world.approve(draft);
  const { customfield_7, issuetype, priority } = tracker.issues[0].fields;
  assert.deepEqual([customfield_7.id, issuetype.id, priority.id], ["2", "1", "2"]);
});

testOn(JIRAS, "a project with no labels still files once", async (world, tracker) => {
  tracker.fields = tracker.fields.filter(({ fieldId }) => fieldId !== "labels");
  world.shopWith(BUG);
  await world.addDot(...world.modelFlags());
  const [draft] = await world.drafts();
  tracker.fault({ match: tracker.writes.issue, cut: "after" });
  await world.approve(draft);
  assert.deepEqual([(await world.approve(draft)).state, tracker.list().length], ["sent", 1]);
});

testOn(["Linear"], "a wrong setting is named", async (world) => {
  world.shopWith(BUG);
  await world.addDot("--tests", "none");
  const edit = ["dot", "edit", "shop"];
  await refuses(world, [...edit, "--linear-team", 'a" OR b'], /which is no key/);
  await refuses(world, [...edit, "--jira-field", "a=b"], /needs Jira as the tracker/);
  await refuses(world, [...edit, "--jira-project", "SHOP"], /no single Jira site/);
  await world.json(...edit, "--linear-project", "Moon");
  await refuses(world, ["tracker", "test", "--dot", "shop"], /no project named Moon/);
  const { teams, projects } = await world.json("tracker", "choices", "shop");
  assert.deepEqual([teams.length, projects.length], [2, 3]);
  world.env.LINEAR_API_KEY = "wrong";
  await refuses(world, ["tracker", "test", "linear"], /does not accept the credentials/);
});

const JIRA820 = process.env.LOCALDOST_JIRA820;
if (!JIRA820) test("jira820", { skip: "LOCALDOST_JIRA820 does not name its program." });
testOn(
  JIRA820 ? ["Jira Data Center"] : [],
  "jira820 takes an issue and a comment",
  async (world, tracker) => {
    const probe = createServer();
    const port = await listen(probe);
    await once(probe.close(), "close");
    const env = { ...world.env, JIRA820_HOST: "127.0.0.1", JIRA820_PORT: String(port) };
    const server = spawn(JIRA820, { env, cwd: world.home, stdio: "ignore" });
    try {
      world.env.JIRA_BASE_URL = `http://127.0.0.1:${port}`;
      const get = (path) =>
        fetch(`${world.env.JIRA_BASE_URL}/rest/api/2/${path}`).then((it) => it.json());
      await until("jira820 to answer", () => get("myself").catch(() => false));
      tracker.flags = [
        "--jira-project",
        "JIRA820",
        "--file-defect",
        "allow",
        "--ticket-comment",
        "allow",
      ];
      world.shopWith(BUG);
      await world.addDot(...world.modelFlags());
      const [{ issue }] = await world.drafts();
      assert.match(
        (await world.json("tracker", "test", "--dot", "shop")).result,
        /Nothing is missing/,
      );

      world.shop.push("topic", "Add a readme", { "README.md": "Shop\n" });
      world.env.LOCALDOST_DATA_DIR += "-of-a-colleague";
      assert.equal((await world.addDot(...world.modelFlags())).bugs[0].filed.key, issue.key);
      assert.match((await get(`issue/${issue.key}`)).fields.description, /^h3\. Steps/);
      assert.equal((await get(`issue/${issue.key}/comment`)).total, 1);
    } finally {
      server.kill();
    }
  },
);
