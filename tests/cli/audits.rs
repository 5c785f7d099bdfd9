//! The audits from the terminal, with tests that really run.

use std::{fs, process::Stdio, thread::sleep, time::Duration};

use serde_json::{Value, json};

use crate::world::*;

const PROTOCOLS: [&str; 4] = ["project", "tribunal", "deep-dive", "board"];

/// The model, and a cart whose `topic` has a bug that the model mends with `fix`.
fn faulty_cart<'a>(world: &'a World, fix: &str) -> (String, Repo<'a>) {
    let program = world.path("auditor.mjs");
    fs::copy(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fakes/auditor.mjs"), &program).unwrap();
    let repo = world.cart(&[("doubles", "assert.equal(cart.double(2), 4)")], &[]);
    repo.edit_cart("Square", &[("a * 2;", &format!("a * a; // bug: It squares => {fix}"))]);
    (format!("command:{}", program.display()), repo)
}

fn audit(world: &World, args: &[&str], status: i32) -> Value {
    world.run(&[&["audit"], args, &["--format", "json"]].concat()).exits(status).json()
}

fn drafts(world: &World) -> Value {
    world.run(&["inbox", "list", "--format", "json"]).exits(0).json()
}

#[test]
fn each_audit_leaves_the_clone_byte_for_byte_and_prints_each_format() {
    let world = World::new();
    let before = files_below(&faulty_cart(&world, "").1.path());
    for protocol in PROTOCOLS {
        let bare = world.run(&["audit", protocol, "cart"]).exits(0).stdout;
        assert!(bare.contains("No reviewer ran") && bare.contains("Estimate: About"), "{bare}");

        let mocked = audit(&world, &[protocol, "cart", "--model", "mock", "--yes"], 0);
        assert_eq!(json!([mocked["state"], mocked["conclusion"]]), json!(["done", "neutral"]));
        let show = |format| {
            world.run(&["audit", "show", text(&mocked["runId"]), "--format", format]).exits(0)
        };
        for format in ["text", "markdown", "sarif"] {
            assert_has(&show(format).stdout, "mock");
        }
        assert!(!list(&show("sarif").json()["runs"][0]["results"]).is_empty());
    }
    assert!(files_below(&world.path("cart")) == before);
    assert_eq!((list(&audit(&world, &["list"], 0)).len(), drafts(&world)), (8, json!([])));
}

#[test]
fn a_fix_that_the_tests_accept_becomes_a_patch_and_on_request_a_branch() {
    let world = World::new();
    let (model, repo) = faulty_cart(&world, "return a + a;");
    let before = files_below(&repo.path());
    for protocol in ["board", "project"] {
        let done =
            audit(&world, &[protocol, "cart", "--model", &model, "--yes", "--out", protocol], 0);
        assert_eq!(done["fixes"][0]["verdict"], "Kept: 1 test passed, and none broke.");
        assert_eq!(done["findings"][0]["standing"], "fixed");
    }
    assert!(files_below(&repo.path()) == before);

    let id = text(&audit(&world, &["list"], 0)[0]["runId"]).to_owned();
    world.write("saved.patch", world.run(&["audit", "patch", &id]).exits(0).stdout);
    world.run(&["audit", "branch", &id, "--name", "mended"]).exits(0);
    world.run(&["audit", "branch", &id, "--name", "main"]).refuses("main", "");
    repo.git(&["apply", "../saved.patch"]);
    assert_has(&repo.git(&["diff"]), "+ return a + a;");
    assert_eq!(repo.git(&["diff", "mended"]), "");
}

#[test]
fn a_fix_that_breaks_a_test_is_rolled_back_and_the_question_waits_in_the_inbox() {
    let world = World::new();
    let (model, repo) = faulty_cart(&world, "return a * 3;");
    let before = files_below(&repo.path());
    let asking = audit(&world, &["project", "cart", "--model", &model], 3);
    let id = text(&asking["runId"]);
    assert_eq!((&asking["pause"]["kind"], &asking["tokensUsed"]), (&json!("estimate"), &json!(0)));
    world.run(&["audit", "answer", id, "maybe"]).refuses("no answer", "start, abort");
    world.run(&["inbox", "approve", text(&drafts(&world)[0]["id"])]).exits(0);

    let stalled = audit(&world, &["show", id], 0);
    assert_has(text(&stalled["fixes"][0]["verdict"]), "Rolled back: 1 test did not pass");
    assert_eq!(each(&drafts(&world), "kind"), ["audit_pause"]);
    audit(&world, &["answer", id, "leave-in-queue"], 1);
    audit(&world, &["project", "--resume", id], 3);
    let ended = audit(&world, &["answer", id, "create-issues-for-rest"], 1);
    assert_eq!(
        each(&ended["decisions"], "choice"),
        ["start", "leave-in-queue", "create-issues-for-rest"]
    );
    assert_eq!(each(&drafts(&world), "title"), ["It squares"]);
    world.run(&["audit", "patch", id]).refuses("no patch", "kept a fix");
    assert!(files_below(&repo.path()) == before);
}

#[test]
fn only_selected_findings_are_filed_and_none_twice() {
    let world = World::new();
    world.shop();
    let tribunal =
        || audit(&world, &["tribunal", "shop", "--model", "mock", "--yes", "--out", "out"], 0);
    let first = tribunal();
    let file = |run: &Value, ids: &[&str]| {
        audit(&world, &[&["file", text(&run["runId"])], ids].concat(), 0)
    };
    let id = text(&first["runId"]);
    world
        .run(&["audit", "not-a-risk", id, "reliability-001", "--reason", "It is guarded."])
        .exits(0);
    world
        .run(&["audit", "file", id, "appsec-001", "nothing-001"])
        .refuses("no finding", "audit show");
    assert_eq!(drafts(&world), json!([]));

    let rejected = file(&first, &["appsec-001"])["rows"][0]["draftId"].clone();
    world.run(&["inbox", "reject", text(&rejected)]).exits(0);
    let filed = file(&first, &["reliability-001", "appsec-001"]);
    world.run(&["inbox", "undo", text(&rejected)]).exits(2);
    assert_eq!(each(&filed["rows"], "outcome"), ["skipped", "drafted"]);
    world.run(&["inbox", "approve", text(&filed["rows"][1]["draftId"])]).exits(0);
    assert_has(&world.run(&["inbox", "export"]).stdout, "dedup_key: appsec:src/checkout/total.js:");
    let logs = files_below(&world.path("out"));
    let triage = logs.iter().find(|(path, _)| path.ends_with("triage.jsonl")).unwrap();
    assert_eq!(String::from_utf8_lossy(&triage.1).matches("issue_ref").count(), 1);

    let second = tribunal();
    let again = file(&second, &["appsec-001", "reliability-001", "architecture-001", "--script"]);
    assert_eq!(each(&again["rows"], "outcome"), ["skipped", "skipped", "scripted"]);
    assert_eq!(
        fs::read_to_string(text(&again["script"])).unwrap().matches("gh issue create").count(),
        1
    );
}

#[test]
fn a_severity_selects_the_open_findings_that_are_as_bad() {
    let world = World::new();
    let (model, _) = faulty_cart(&world, "");
    let done = audit(&world, &["project", "cart", "--model", &model, "--yes", "--no-fix"], 1);
    assert_eq!(each(&done["findings"], "severity"), ["high"]);
    let id = text(&done["runId"]);
    world.run(&["audit", "file", id, "--from", "critical"]).exits(2);
    audit(&world, &["file", id, "--from", "high"], 0);
    assert_eq!(each(&drafts(&world), "title"), ["It squares"]);
}

#[test]
fn a_mark_changes_the_count_wherever_it_shows_and_a_resume_does_not_act_on_it() {
    let world = World::new();
    let (model, _) = faulty_cart(&world, "return a * 3;");
    let left = audit(&world, &["project", "cart", "--model", &model, "--yes"], 1);
    let (id, finding) = (text(&left["runId"]), text(&left["findings"][0]["id"]));
    audit(&world, &["project", "--resume", id], 3);
    world.run(&["audit", "not-a-risk", id, finding, "--reason", "It is meant."]).exits(0);
    assert_has(text(&drafts(&world)[0]["body"]), "0 critical, 0 high");

    let ended = audit(&world, &["answer", id, "create-issues-for-rest"], 0);
    let headline =
        "Nothing critical or high is open. Open: no findings. Marked Not a risk: 1 finding.";
    assert_eq!([&ended["headline"], &audit(&world, &["list"], 0)[0]["headline"]], [headline; 2]);
    assert_eq!((list(&ended["fixes"]).len(), drafts(&world)), (1, json!([])));
    let show = |format| world.run(&["audit", "show", id, "--format", format]).exits(0);
    assert!(!show("markdown").stdout.contains("## Open"));
    assert_eq!(show("sarif").json()["runs"][0]["results"], json!([]));

    world.run(&["audit", "not-a-risk", id, finding, "--undo"]).exits(0);
    assert_eq!(audit(&world, &["list"], 0)[0]["conclusion"], "failure");
    assert_has(&show("markdown").stdout, "## Open");
}

#[test]
fn each_audit_whose_model_fails_is_incomplete_and_resumes_with_another() {
    let world = World::new();
    let (model, _) = faulty_cart(&world, "");
    for protocol in PROTOCOLS {
        let failed = audit(&world, &[protocol, "cart", "--model", "command:false", "--yes"], 3);
        assert_has(text(&failed["headline"]), "The audit is incomplete.");
        assert_eq!(failed["isIncomplete"], true);
        if protocol == "tribunal" {
            let resumed = audit(
                &world,
                &[protocol, "--resume", text(&failed["runId"]), "--model", &model],
                0,
            );
            assert_eq!(resumed["isIncomplete"], false);
        }
    }
    assert_eq!(audit(&world, &["list"], 0)[0]["sides"], json!({ "base": "main", "head": "topic" }));
}

#[test]
fn a_mock_run_stays_within_its_estimate() {
    let world = World::new();
    faulty_cart(&world, "");
    for protocol in PROTOCOLS {
        let done = audit(&world, &[protocol, "cart", "--model", "mock", "--yes"], 0);
        let [used, most] = [&done["tokensUsed"], &done["estimate"]["high"]].map(Value::as_u64);
        assert!(Some(0) < used && used <= most, "{protocol}: {used:?} of {most:?}");
    }
}

#[test]
fn an_audit_that_is_cancelled_or_killed_resumes() {
    for is_killed in [false, true] {
        let world = World::new();
        let (model, _) = faulty_cart(&world, "");
        world.write("auditor.mjs.hold", "");
        let mut command =
            world.localdost(&["audit", "project", "cart", "--model", &model, "--yes", "--no-fix"]);
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let reading = |_| {
            sleep(Duration::from_millis(50));
            let id = audit(&world, &["list"], 0)[0]["runId"].as_str()?.to_owned();
            each(&audit(&world, &["show", &id], 0)["lanes"], "state")
                .contains(&"running")
                .then_some(id)
        };
        let id = (0..1200).find_map(reading).unwrap();
        world.run(&["audit", "project", "--resume", &id]).refuses("is running", "audit cancel");
        if is_killed {
            child.kill().unwrap();
        } else {
            assert_has(&world.run(&["audit", "cancel", &id]).exits(0).stdout, "cancelled");
        }
        child.wait().unwrap();
        fs::remove_file(world.path("auditor.mjs.hold")).unwrap();
        assert_eq!(audit(&world, &["show", &id], 0)["state"], "stopped");
        world
            .run(&["audit", "board", "--resume", &id])
            .refuses("is a project audit", "project --resume");
        assert_eq!(
            each(&audit(&world, &["project", "--resume", &id], 1)["findings"], "title"),
            ["It squares"]
        );
    }
}

#[test]
fn bad_input_names_its_cause() {
    let world = World::new();
    world
        .shop_with(&[(".localdost/board.yml", "rules:\n  - paths: [a]\n    auditors: [nobody]\n")]);
    for (args, cause, fix) in [
        ("project home", "home", "git"),
        ("project shop --scope nowhere", "nowhere has no code", "--scope"),
        ("project shop --domain taste", "no reviewer named", "security"),
        ("tribunal shop --skip-lens taste", "no lens named", "appsec"),
        ("tribunal shop --concurrency 6", "out of range", "1 to 5"),
        ("deep-dive shop --max-explorers 9", "out of range", "1 to 8"),
        ("board shop", "board.yml cannot be used", "base branch"),
        ("show ffff", "ffff", "audit list"),
    ] {
        world
            .run(&Vec::from_iter(["audit"].into_iter().chain(args.split(' '))))
            .refuses(cause, fix);
    }
}
