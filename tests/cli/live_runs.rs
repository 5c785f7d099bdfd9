//! A review that is still running its tests, as other commands and signals meet it.

use std::{
    fs,
    process::{Child, Stdio},
    thread,
    time::Duration,
};

use serde_json::Value;

use crate::world::*;

const ENDLESS_TEST: &str = r#"require("node:test")("never ends", () => {
  console.log("waiting \u202e here");
  return new Promise(() => setInterval(() => {}, 1000));
});"#;
const LOG_LINE: &str = r"waiting \u{202e} here";

fn newest_run(world: &World) -> Value {
    world.run(&["run", "list", "--format", "json"]).exits(0).json()[0].clone()
}

/// The review's process and its run's id, once the test has begun.
fn start(world: &World) -> (Child, String) {
    let shop = world.repo("shop", &[("package.json", r#"{"scripts": {"test": "node --test"}}"#)]);
    shop.commit("Add a test", &[("test/wait.test.js", ENDLESS_TEST)]);
    let mut command = world.localdost(&["review", "shop", "--verbose"]);
    let mut review = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    for _ in 0..600 {
        thread::sleep(Duration::from_millis(200));
        let id = newest_run(world)["runId"].as_str().unwrap_or_default().to_owned();
        if world.run(&["run", "log", &id]).stdout.contains(LOG_LINE) {
            return (review, id);
        }
        if review.try_wait().unwrap().is_some() {
            break;
        }
    }
    review.kill().unwrap();
    panic!("the test never began: {:?}", review.wait_with_output());
}

#[track_caller]
fn assert_cancelled(world: &World, review: Child) {
    let output = review.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(3));
    assert_has(&String::from_utf8(output.stderr).unwrap(), LOG_LINE);
    assert_has(&String::from_utf8(output.stdout).unwrap(), "The tests were stopped");
    let run = newest_run(world);
    assert_eq!((text(&run["state"]), &run["conclusion"]), ("cancelled", &Value::Null));
    assert_has(&world.run(&["run", "show", text(&run["runId"])]).exits(0).stdout, "Add a test");
    assert_eq!(fs::read_dir(world.path("data/scratch")).unwrap().count(), 0);
}

#[test]
fn another_command_cancels_it_and_its_log_stays_until_it_is_deleted() {
    let world = World::new();
    let (review, id) = start(&world);
    assert_has(&world.run(&["run", "show", &id]).exits(0).stdout, "No test has a result yet.");
    world.run(&["run", "delete", &id]).refuses("has not ended", "localdost run cancel");
    assert_has(&world.run(&["run", "cancel", &id[..8]]).exits(0).stdout, "Cancelled run");
    assert_cancelled(&world, review);

    assert_has(&world.run(&["run", "cancel", &id]).exits(0).stdout, "already ended");
    assert_has(&world.run(&["run", "log", &id]).exits(0).stdout, LOG_LINE);
    world.run(&["run", "delete", &id]).exits(0);
    assert!(!world.path("data/runs").join(id).exists());
}

#[test]
fn ctrl_c_and_sigterm_cancel_it() {
    for signal in ["INT", "TERM"] {
        let world = World::new();
        let (review, _) = start(&world);
        let kill = format!("kill -s {signal} {}", review.id());
        Ran::of(world.command("sh").args(["-c", &kill]), b"").exits(0);
        assert_cancelled(&world, review);
    }
}
