//! The PR's own CI: its logs as evidence, its result in place of a run, and GitHub's preview.

use serde_json::{Value, json};

use super::{fake::REPO, hub::*};
use crate::{served::*, world::*};

const OTHER_WORKFLOW: &str = ".github/workflows/test.yml";
const SWAP: (&str, &str) = ("a + b", "b + a");

/// PR 1, with one thing to try that the test `fills the basket` covers.
fn with_covered_item<'a>(hub: &Hub<'a>) -> Repo<'a> {
    let map = "areas:\n  - name: Cart\n    paths: [src/**]\n    flows: [Fills the basket]\n";
    let tests = [("fills the basket", ADDS.1), ("doubles", "assert.equal(cart.double(2), 4)")];
    let repo = hub.world.cart(&tests, &[(".localdost/review.yml", map)]);
    repo.edit_cart("Swap", &[SWAP]);
    hub.fake.push(&repo, 1);
    repo
}

fn add_jobs(hub: &Hub<'_>, repo: &Repo<'_>, jobs: Value) {
    hub.act(
        "workflowRun",
        json!({ "head_sha": repo.id("HEAD"), "path": OTHER_WORKFLOW, "jobs": jobs }),
    );
}

fn reviewed(hub: &Hub<'_>) -> Value {
    let run = hub.review(1, &["--format", "json"]).exits(0).json();
    assert_eq!(run["wrongCounts"], json!([]));
    run
}

#[test]
fn a_finished_job_settles_an_item_and_no_tick_replaces_that() {
    let world = World::new();
    let hub = world.hub();
    let repo = with_covered_item(&hub);
    let mut node = world.command("node");
    let log = Ran::of(node.args(["--test", "--test-reporter=spec"]).current_dir(repo.path()), b"");
    let log = log.exits(0).stdout;

    add_jobs(&hub, &repo, json!([{ "name": "unit", "log": log }]));
    let run = reviewed(&hub);
    assert_eq!(run["checks"][0]["result"], Value::Null);
    assert_has(text(&run["comment"]), "The CI job unit is still running.");
    assert_eq!(hub.fake.answers_to(&format!("GET /repos/{REPO}/actions/jobs")), [0; 0]);

    let lint = "✖ 31 problems (0 errors, 31 warnings)";
    add_jobs(
        &hub,
        &repo,
        json!([
            { "name": "unit", "conclusion": "success", "log": log },
            { "name": "lint", "conclusion": "failure", "log": lint },
            { "name": "old", "conclusion": "success" },
            { "name": "localdost review", "conclusion": "success", "log": log },
        ]),
    );
    // First by check runs, then as a fine-grained token must.
    for denied in [json!([]), json!(["checks:read"])] {
        hub.fake.control("set", json!({ "denied": denied }));
        let run = reviewed(&hub);
        let (comment, check) = (text(&run["comment"]), &run["checks"][0]);
        assert_eq!(
            check["result"],
            json!({ "passed": true, "note": "Its test passed in CI job unit." })
        );
        assert_has(comment, "The build ran 2 tests: 2 passed.");
        assert_has(
            comment,
            &format!("Tests in CI: 2 passed (job unit) on {:.7}.", repo.id("HEAD")),
        );
        assert_has(comment, "`old`: success. Its log was not read.");
        assert_eq!(run["conclusion"], "neutral");
        let tick = hub.run(&["run", "tested", text(&run["runId"]), text(&check["id"]), "fail"]);
        tick.refuses("passed in CI job unit", "check the change again");
    }

    hub.fake.control("set", json!({ "denied": ["checks:read", "actions:read"] }));
    let run = reviewed(&hub);
    assert_has(text(&run["ci"]["unread"]), "Actions: read");
    assert_eq!((&run["incomplete"], &run["checks"][0]["result"]), (&json!([]), &Value::Null));
}

#[test]
fn only_the_first_5_mb_of_a_log_count_and_only_for_the_reviewed_head() {
    let world = World::new();
    let hub = world.hub();
    let repo = with_covered_item(&hub);
    let filler = format!("{}\n", "-".repeat(4000)).repeat(1400);
    let log = format!("not ok 1 - fills the basket\n{filler}ok 2 - doubles\n");
    add_jobs(&hub, &repo, json!([{ "name": "unit", "conclusion": "failure", "log": log }]));
    let run = reviewed(&hub);
    assert_eq!(run["checks"][0]["result"]["passed"], false);
    assert_has(text(&run["comment"]), "The build ran 1 test: 0 passed, 1 failed.");
    assert_has(text(&run["comment"]), "Only the first 5 MB");

    repo.touch();
    hub.fake.push(&repo, 1);
    assert_eq!(reviewed(&hub)["ci"]["jobs"], json!([]));
}

#[test]
fn a_dot_waits_for_its_workflow_and_adopts_only_what_no_pr_could_forge() {
    let world = World::new();
    let hub = world.hub();
    let repo = world.cart(&[ADDS], &[]);
    repo.edit_cart("Tidy the sum", &[BREAK_ADD]);
    let mut made = repo.on_runner(&world);
    hub.fake.push(&repo, 1);
    let zip = world.zipped(made.to_string());
    let upload = json!({ "head_sha": repo.id("HEAD"), "zip": zip, "status": "in_progress" });
    let id = hub.act("workflowRun", upload);
    let end = json!({ "match": "actions/runs$", "skip": 1, "control": "endWorkflowRuns", "input": { "repo": REPO } });
    hub.fake.control("fault", end);
    let url = hub.fake.repo_url();
    let dot = hub.json(&["dot", "add", &url, "--adopt-ci", "--post-report", "allow"]);
    let shown = |summary: &Value| hub.json(&["run", "show", text(&summary["runId"])]);
    let run = shown(&dot["runs"][0]);
    assert_eq!(run["conclusion"], "failure");
    assert!(!each(&run["steps"], "name").contains(&"Tests"));
    assert_has(&hub.body(1), "These test results come from GitHub Actions.");
    assert_has(&hub.body(1), &format!("{url}/actions/runs/{id}"));
    assert_eq!(world.only_defect()["state"], "waiting");

    hub.json(&["dot", "edit", "shop", "--tests", "none"]);
    let mut declined = |number, pull: Value, is_for_head: bool, mut upload: Value| {
        let head = repo.touch();
        made["head"] = json!(if is_for_head { head.clone() } else { repo.id("HEAD~") });
        (upload["head_sha"], upload["zip"]) = (json!(head), json!(world.zipped(made.to_string())));
        hub.act("workflowRun", upload);
        repo.git(&["push", "-qf", &hub.fake.bare, &format!("HEAD:refs/pull/{number}/head")]);
        hub.act("pull", json!({ "number": number, "fork": pull["fork"] }));
        let run = shown(&hub.check()[0]);
        assert_eq!((&run["ci"]["adopted"], &run["tests"]), (&Value::Null, &json!([])));
        run["notes"].to_string()
    };
    let own = || json!({ "fork": false });
    assert_has(&declined(1, own(), false, json!({})), "The result is for the commit");
    assert_has(&declined(1, own(), true, json!({ "path": OTHER_WORKFLOW })), "has no run");
    assert_has(&declined(1, own(), true, json!({ "event": "push" })), "has no run");
    let of_fork = json!({ "head_repository": { "full_name": "stranger/fork" } });
    assert_has(&declined(1, own(), true, of_fork), "has no run");
    assert_has(&declined(2, json!({ "fork": true }), true, json!({})), "from a fork");
    hub.run(&["run", "import", "localdost.json"]).refuses("from a fork", "localdost review");
    repo.write("jest.config.js", "export default {};\n");
    assert_has(&declined(1, own(), true, json!({})), "edits jest.config.js");
}

#[test]
fn the_preview_is_githubs_once_sanitised_and_else_our_own() {
    let world = World::new();
    let hub = world.hub();
    let repo = world.shop();
    hub.fake.push(&repo, 1);
    let first = hub.add_dot()["runs"][0].clone();
    repo.touch();
    hub.fake.push(&repo, 1);
    hub.json(&["dot", "edit", "shop", "--post-report", "ask"]);
    let second = hub.check().remove(0);
    let served = hub.serve(&[]);
    let call = |name: &str, input: Value| {
        served.call(&format!("POST /api/commands/{name}"), input).is(200)
    };
    let preview = |run: &Value| call("getPreview", json!({ "runId": run["runId"] }));
    let asked = || hub.fake.answers_to("POST /markdown").len();

    hub.json(&["dot", "edit", "shop", "--demo-mode"]);
    assert_eq!((preview(&first), asked()), (Value::Null, 0));
    hub.json(&["dot", "edit", "shop", "--demo-mode=false"]);
    assert_has(
        text(&call("getRun", json!({ "runId": first["runId"] }))["commentHtml"]),
        "localdost:",
    );
    assert_eq!(asked(), 0);

    let html = preview(&first);
    assert_has(text(&html), &format!("<p>GitHub: gfm, {REPO}</p><pre>"));
    assert_eq!((preview(&first), asked()), (html.clone(), 1));

    hub.fake.control("fault", json!({ "match": "POST /markdown", "cut": "before", "times": 9 }));
    assert_eq!((preview(&second), preview(&second)), (Value::Null, Value::Null));
    assert_eq!((preview(&first), asked()), (html, 2));
}
