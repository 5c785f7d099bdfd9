//! Drafts from the terminal, on a clone whose test really fails.

use std::{fs, os::unix::fs::symlink};

use serde_json::{Value, json};

use crate::{served::*, world::*};

const SWAP_DOUBLE: (&str, &str) = ("a * 2", "2 * a");

/// Commits the cart with these edits, has the dot check it, and gives the run's conclusion.
fn push(world: &World, repo: &Repo, edits: &[(&str, &str)]) -> Value {
    repo.edit_cart("Tidy again", edits);
    world.json(&["dot", "check", "cart"])["runs"][0]["conclusion"].clone()
}

#[test]
fn a_bug_is_drafted_once_and_never_again_after_a_rejection() {
    let world = World::new();
    let repo = world.broken_cart(&[]);
    let draft = world.only_defect();
    let id = text(&draft["id"]);
    assert_eq!(json!([draft["kind"], draft["state"]]), json!(["issue_create", "waiting"]));
    assert_eq!(push(&world, &repo, &[BREAK_ADD, SWAP_DOUBLE]), "failure");
    assert_eq!(each(&world.json(&["inbox", "list", "--all"]), "id"), [id]);
    assert_eq!(
        each(&world.json(&["inbox", "list", "--search", "topic", "--dot", "cart"]), "id"),
        [id]
    );
    assert_has(&world.run(&["inbox", "list", "--search", "nothing"]).stdout, "No draft matches");
    world.run(&["inbox", "retry", id]).refuses("has not failed", "--state failed");

    world.json(&["inbox", "reject", id]);
    assert_eq!(each(&world.json(&["inbox", "undo", id]), "state"), ["waiting"]);
    let partly = world.run(&["inbox", "reject", &id[..8], "nothing", "--reason", "Known"]).exits(2);
    assert_has(&partly.stdout, "rejected");
    assert_has(&partly.stderr, "nothing");
    assert_eq!(push(&world, &repo, &[("a + b", "a * b")]), "failure");
    assert_eq!(world.json(&["inbox", "list"]), json!([]));
    assert_eq!(world.only_defect()["state"], "rejected");
    world.run(&["inbox", "approve", id]).exits(2);
    assert_has(&world.run(&["inbox", "log"]).exits(0).stdout, "(Known)");
}

#[test]
fn a_fix_expires_the_draft() {
    let world = World::new();
    let repo = world.broken_cart(&[]);
    assert_eq!(push(&world, &repo, &[("a + b", "b + a")]), "success");
    let draft = world.only_defect();
    assert_eq!(draft["state"], "expired");
    assert_has(&text(&draft["note"]).to_lowercase(), "fix");
    assert_has(&world.run(&["inbox", "approve", text(&draft["id"])]).exits(2).stderr, "expired");
}

#[test]
fn an_edited_draft_is_sent_once_and_exported() {
    let world = World::new();
    fs::create_dir(world.path("tickets")).unwrap();
    let repo = world.broken_cart(&["--tracker-folder", "tickets", "--post-report", "never"]);
    let draft = world.only_defect();
    let (id, title) = (text(&draft["id"]), "=SUM(1, 2) is \"wrong\"");
    world.json(&[
        "inbox",
        "edit",
        id,
        "--title",
        title,
        "--step",
        "Add 2 and 3",
        "--severity",
        "low",
    ]);
    world.json(&["inbox", "edit", id, "--actual", "-1 \u{1b}[2J\u{202e}"]);
    push(&world, &repo, &[BREAK_ADD, SWAP_DOUBLE]);
    let shown = world.run(&["inbox", "show", id]).exits(0).stdout;
    for part in [title, "Add 2 and 3", "tickets"] {
        assert_has(&shown, part);
    }
    assert!(!shown.contains(['\u{1b}', '\u{202e}']));
    assert_eq!(files_below(&world.path("tickets")), []);

    std::thread::scope(|clicks| {
        for _ in 0..3 {
            clicks.spawn(|| world.json(&["inbox", "approve", id, id]));
        }
    });
    let sent = world.json(&["inbox", "show", id]);
    assert_eq!(sent["state"], "sent");
    assert_eq!(each(&sent["history"], "what").iter().filter(|it| **it == "Approved").count(), 1);
    let tickets = files_below(&world.path("tickets"));
    assert_eq!(tickets.len(), 1);
    assert_has(&String::from_utf8_lossy(&tickets[0].1), "Add 2 and 3");
    world.run(&["inbox", "edit", id, "--title", "Too late"]).exits(2);

    let export = |format| world.run(&["inbox", "export", "--format", format]).exits(0);
    assert_has(&export("markdown").stdout, "Add 2 and 3");
    assert_has(&export("csv").stdout, r#""'=SUM(1, 2) is ""wrong""""#);
    assert_eq!(each(&export("json").json(), "title"), [title]);
}

#[test]
fn allow_sends_without_asking_and_never_drafts_nothing() {
    for (rule, tickets) in [("allow", 1), ("never", 0)] {
        let world = World::new();
        fs::create_dir(world.path("tickets")).unwrap();
        let folder = ["--tracker-folder", "tickets", "--post-report", "never"];
        world.broken_cart(&[&folder[..], &["--issue-create", rule]].concat());
        assert_eq!(each(&world.json(&["inbox", "list", "--all"]), "state"), vec!["sent"; tickets]);
        assert_eq!(files_below(&world.path("tickets")).len(), tickets);
    }
}

#[test]
fn a_failed_send_stays_in_the_inbox_until_it_is_retried() {
    let world = World::new();
    let tickets = world.path("tickets");
    fs::create_dir(&tickets).unwrap();
    world.broken_cart(&["--tracker-folder", "tickets", "--post-report", "never"]);
    fs::remove_dir(&tickets).unwrap();
    world.write("tickets", "A file is in the folder's way.");
    let draft = world.only_defect();
    let id = text(&draft["id"]);
    assert_has(&world.run(&["inbox", "approve", id]).exits(2).stderr, "localdost inbox retry");
    world.serve(&[]).call(&format!("POST /api/inbox/{id}/approve"), Value::Null).is(502);
    assert_eq!(each(&world.json(&["inbox", "list"]), "state"), ["failed"]);

    fs::remove_file(&tickets).and_then(|()| fs::create_dir(&tickets)).unwrap();
    assert_eq!(each(&world.json(&["inbox", "retry", id]), "state"), ["sent"]);
    assert_eq!(files_below(&tickets).len(), 1);
}

#[test]
fn a_dot_in_demo_mode_writes_nothing() {
    let world = World::new();
    fs::create_dir(world.path("tickets")).unwrap();
    world.broken_cart(&["--tracker-folder", "tickets", "--demo-mode"]);
    let sent = world.json(&["inbox", "approve", text(&world.only_defect()["id"])]);
    assert_eq!(json!([sent[0]["state"], sent[0]["sentTo"]]), json!(["sent", null]));
    assert_eq!(files_below(&world.path("tickets")), []);
}

#[test]
fn with_no_sandbox_only_the_owner_can_let_the_tests_run() {
    let world = World::new();
    world.cart(&[ADDS], &[]).edit_cart("Swap", &[("a + b", "b + a")]);
    let node = Ran::of(world.command("node").args(["-p", "process.execPath"]), b"").stdout;
    fs::create_dir(world.path("bin")).unwrap();
    symlink(node.trim(), world.path("bin/node")).unwrap();
    let with_node_alone = |args: &[&str]| {
        Ran::of(world.localdost(args).env("PATH", world.path("bin")), b"").exits(0);
        world.json(&["run", "list"])
    };
    assert_eq!(each(&with_node_alone(&["dot", "add", "cart"]), "conclusion"), ["neutral"]);
    let inbox = world.json(&["inbox", "list"]);
    assert_eq!(each(&inbox, "kind"), ["run_untrusted"]);

    let (id, server) = (text(&inbox[0]["id"]), world.serve(&[]));
    for decision in ["approve", "reject"] {
        server
            .with(&server.phone, &format!("POST /api/inbox/{id}/{decision}"), &Value::Null)
            .is(403);
    }
    server.stop("TERM");
    let runs = with_node_alone(&["inbox", "approve", id]);
    assert_eq!(each(&runs, "conclusion"), ["success", "neutral"]);
}
