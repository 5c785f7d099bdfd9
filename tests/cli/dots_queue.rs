//! The queue under `localdost serve`: pushes, crashes and several processes.

use std::net::TcpListener;

use serde_json::{Value, json};

use crate::{served::*, world::*};

/// A run of this change goes on until something stops it.
const HANG: (&str, &str) = ("'Cart'", "'Slow'");
const WAITS: (&str, &str) =
    ("waits", "if (cart.label() === 'Slow') await new Promise((end) => setTimeout(end, 500_000))");

fn states(runs: &Value) -> Vec<&str> {
    each(runs, "state")
}

/// Gives the id of the newest run, once its tests are under way.
#[track_caller]
fn until_testing(server: &Served, runs: usize) -> String {
    let listed =
        server.until("/api/runs", |it| list(it).len() == runs && it[0]["state"] == "running");
    let id = text(&listed[0]["runId"]);
    server.until(&format!("/api/runs/{id}"), |run| run["progress"]["currentStep"] == "Tests");
    id.to_owned()
}

#[test]
fn two_servers_never_take_the_same_run() {
    let world = World::new();
    let (shop, servers) = (world.shop(), [world.serve(&[]), world.serve(&[])]);
    world.json(&["dot", "add", "shop", "--tests", "none"]);
    for number in 1..=6 {
        shop.git(&["checkout", "-q", "--detach", "main"]);
        shop.commit("Add a note", &[(&format!("{number}.md"), "Note\n")]);
        shop.git(&["branch", &format!("note-{number}")]);
    }
    servers[0].until("/api/runs", |runs| {
        assert!(states(runs).iter().filter(|state| **state == "running").count() <= 1, "{runs:#}");
        list(runs).len() >= 7 && states(runs).iter().all(|state| *state == "done")
    });
    assert_eq!(servers.map(|server| server.stop("TERM")), [Some(0); 2]);
    world.json(&["dot", "check", "shop"]);
    let runs = world.json(&["run", "list"]);
    let mut branches = each(&runs, "headName");
    branches.sort_unstable();
    assert_eq!(branches.join(" "), "note-1 note-2 note-3 note-4 note-5 note-6 topic");
}

#[test]
fn a_run_that_is_cut_off_runs_again_until_a_newer_push_replaces_it() {
    let world = World::new();
    let repo = world.cart(&[ADDS, WAITS], &[]);
    repo.edit_cart("Rename", &[HANG]);
    let queued = world.json(&["dot", "add", "cart", "--no-wait"]);
    assert_eq!(states(&queued["runs"]), ["queued"]);

    let killed = world.serve(&[]);
    until_testing(&killed, 1);
    let address = killed.address.clone();
    assert_eq!(killed.stop("KILL"), None);
    assert!(comes_true(|| TcpListener::bind(&address).is_ok()), "a child holds its port");
    assert!(states(&world.json(&["run", "list"])).contains(&"interrupted"));

    let stopped = world.serve(&[]);
    until_testing(&stopped, 2);
    assert_eq!(stopped.stop("TERM"), Some(0));

    let (server, _second) = (world.serve(&[]), world.serve(&[]));
    let replaced = until_testing(&server, 3);
    assert_eq!(each(&server.get("/api/runs"), "head"), [&repo.id("topic"); 3]);
    repo.edit_cart("Tidy the sum", &[BREAK_ADD]);
    let runs = server.until("/api/runs", |runs| runs[0]["state"] == "done");
    assert_eq!(json!([runs[0]["head"], runs[1]["runId"]]), json!([repo.id("topic"), replaced]));
    assert_eq!(json!([runs[1]["state"], runs[3]["state"]]), json!(["cancelled", "interrupted"]));
    server.until("/api/inbox", |inbox| list(inbox).len() == 1);
}

#[test]
fn pausing_or_deleting_a_dot_closes_its_runs_and_drafts() {
    let world = World::new();
    let repo = world.cart(&[ADDS, WAITS], &[]);
    repo.edit_cart("Tidy the sum", &[BREAK_ADD]);
    world.json(&["dot", "add", "cart"]);
    let server = world.serve(&[]);
    repo.git(&["checkout", "-q", "--detach", "main"]);
    repo.edit_cart("Rename", &[HANG]);
    repo.git(&["checkout", "-q", "-b", "slow"]);
    until_testing(&server, 2);

    assert_eq!(world.json(&["dot", "pause", "cart"])["paused"], true);
    server.until("/api/runs", |runs| states(runs) == ["cancelled", "done"]);
    assert_eq!(world.only_defect()["state"], "expired");
    repo.commit("Add notes", &[("NOTES.md", "Notes\n")]);
    assert_has(&world.run(&["dot", "check", "cart"]).exits(2).stderr, "paused");

    world.json(&["dot", "resume", "cart"]);
    until_testing(&server, 3);
    world.json(&["dot", "delete", "cart"]);
    server.until("/api/runs", |runs| states(runs) == ["cancelled", "cancelled", "done"]);
    assert_eq!(server.get("/api/dots"), json!([]));
}
