//! The report that does not wait for probes.

use std::{
    process::{Child, Stdio},
    thread,
    time::Duration,
};

use super::*;
use crate::{served::*, tested::*};

/// It loads slowly, so that the probes are still at work when a test looks.
const SLOW: &str = "import time\n\ntime.sleep(600)\n";

/// Its cart's test fails. Gives the process, and the first report once it can be read.
fn start(world: &World, args: &[&str]) -> (Child, Value) {
    let repo = world.cart(&[ADDS], &[(FEES, &format!("{SLOW}{OLD_FEES}"))]);
    repo.write(FEES, format!("{SLOW}{}", OLD_FEES.replace(BOUNDARY.0, BOUNDARY.1)));
    repo.edit_cart("Tidy the sum", &[BREAK_ADD]);
    let mut command = world.localdost(&[args, &["--budget", "600", "--format", "json"]].concat());
    let mut process = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    while process.try_wait().unwrap().is_none() {
        thread::sleep(Duration::from_millis(200));
        let id = world.json(&["run", "list"])[0]["runId"].as_str().unwrap_or_default().to_owned();
        let shown = world.run(&["run", "show", &id, "--format", "json"]);
        if shown.status == Some(0) && shown.json()["testsState"] == "done" {
            let report = shown.json();
            assert_eq!(report["probes"]["state"], "running");
            assert_has(text(&report["comment"]), "This is a first report");
            return (process, report);
        }
    }
    panic!("it ended with no first report: {:?}", process.wait_with_output());
}

#[track_caller]
fn assert_kept(world: &World, first: &Value) {
    let kept = world.json(&["run", "show", text(&first["runId"])]);
    assert_eq!((text(&kept["probes"]["state"]), &kept["tests"]), ("stopped", &first["tests"]));
    assert_has(text(&kept["incomplete"][0]), "probes were stopped");
    assert!(!text(&kept["comment"]).contains("first report"));
    assert_eq!(each(&world.json(&["run", "list"]), "state"), ["done"]);
}

#[test]
fn a_cancel_keeps_it() {
    let world = World::with_probes();
    let (review, first) = start(&world, &["review", "cart"]);
    world.run(&["run", "cancel", text(&first["runId"])]).exits(0);
    let output = review.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_has(&String::from_utf8_lossy(&output.stderr), "The check failed. 1 test failed.");
    assert_kept(&world, &first);
}

#[test]
fn a_dot_drafts_from_it_at_once_and_a_crash_keeps_it() {
    let world = World::with_probes();
    let (mut dot, first) = start(&world, &["dot", "add", "cart"]);
    while list(&world.json(&["inbox", "list"])).is_empty() && dot.try_wait().unwrap().is_none() {
        thread::sleep(Duration::from_millis(100));
    }
    dot.kill().unwrap();
    dot.wait().unwrap();
    let draft = world.only_defect();
    assert_kept(&world, &first);
    world.json(&["dot", "check", "cart"]);
    assert_kept(&world, &first);
    assert_eq!(world.only_defect()["id"], draft["id"]);
}

#[test]
fn a_dots_draft_and_its_report_gain_what_the_probes_find() {
    let world = World::with_probes();
    world.broken_cart(&[&BUDGET[..], &["--post-report", "ask"]].concat());
    let drafts = world.json(&["inbox", "list", "--all"]);
    assert_eq!(each(&drafts, "state"), ["waiting", "waiting"]);
    let whole = |kind: &str| {
        let draft = list(&drafts).iter().find(|it| it["kind"] == kind).unwrap();
        world.json(&["inbox", "show", text(&draft["id"])])
    };
    assert_has(text(&whole("issue_create")["defect"]["reproducer"]["source"]), CART);
    assert_has(text(&whole("post_report")["body"]), "Probes ran the old and the new code");
}
